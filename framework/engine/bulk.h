/* Memory for arrays that span the whole scene. In a run across ranks no process has room for those, so the large ones
 * are files, which the system pages in and out. Any thread. */
#ifndef BULK_H
#define BULK_H

#include "buffer.h"

/* From now on, files are made in this folder, which must outlive them; with NULL, none is. */
void bulk_use_folder(const char *path);
bool bulk_is_filed(size_t bytes);
/* Zeroed; NULL on a failure. A file begins on a page's boundary. */
void *bulk_allocate(size_t count, size_t size);
/* These two also take what came from malloc. */
void *bulk_resize(void *memory, size_t old_bytes, size_t bytes);
void bulk_free(void *memory);
/* As buffer_fit, for a buffer that only these two touch. */
void *buffer_fit_bulk(buffer *room, size_t count, size_t size);
void buffer_release_bulk(buffer *room);
/* The errno with which a file could not be made, or 0. */
int bulk_failure(void);

#endif
