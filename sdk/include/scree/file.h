/* Writing files so that no failed write goes unseen. */
#ifndef SCREE_FILE_H
#define SCREE_FILE_H

#include "error.h"

#include <stdio.h>

SCREE_BEGIN

FILE *scree_create_file(const char *path, scree_error *error);
/* These two report any write that failed since the file was created. */
bool scree_flush_file(FILE *file, const char *path, scree_error *error);
bool scree_close_file(FILE *file, const char *path, scree_error *error);

/* Copies the whole of another file into it. */
bool scree_append_file(FILE *file, const char *source, scree_error *error);

/* Waits until a file or a folder is on the disk. */
bool scree_sync_path(const char *path, scree_error *error);
/* Renames a finished file in such a way that, after a kill or a power cut, `path` is either the old one or all of it.
 */
bool scree_put_in_place(const char *finished, const char *path, scree_error *error);

SCREE_END
#endif
