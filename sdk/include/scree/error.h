/* Errors are values: a function that can fail returns false and fills the caller's scree_error. */
#ifndef SCREE_ERROR_H
#define SCREE_ERROR_H

#include "compiler.h"

#include <stdbool.h>

SCREE_BEGIN

typedef struct scree_error {
    char message[1024];
    bool located; /* the message starts with `file:line:`; if not, the host adds the plugin's place in the scene */
} scree_error;

/* Sets the message. Use scree_fail and scree_fail_at, which also give false. */
void scree_describe(scree_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts `file:line:` before the message, unless it has a place already. Line 0 stands for the whole file. */
void scree_locate(scree_error *error, const char *file, long line);

static inline bool scree_failure(void) { return false; }

/* `return scree_fail(error, "the bore must be under %g m", diameter);` */
#define scree_fail(error, ...) (scree_describe(error, __VA_ARGS__), scree_failure())
#define scree_fail_at(error, file, line, ...) \
    (scree_describe(error, __VA_ARGS__), scree_locate(error, file, line), scree_failure())

SCREE_END
#endif
