/* A sealed HDF5 file of named arrays. Each function either saves or loads, so one list of calls serves both. The first
 * failure is remembered; after it nothing is saved, and zeros are loaded. */
#ifndef VAULT_H
#define VAULT_H

#include "../arena.h"
#include "../engine/bulk.h"

#include <scree/error.h>
#include <scree/vector.h>

#include <stdint.h>

typedef struct vault {
    int64_t file;
    const char *path;
    size_t bytes; /* of a file that is being loaded */
    bool is_loading, has_failed;
    scree_error *error;
    arena memory; /* holds the texts that are loaded */
} vault;

typedef enum value_type { REAL, INT64, UINT64, INT32, UINT32, UINT16, BYTE, FLAG } value_type;

/* A member of a struct, which is stored as an array of its own. */
typedef struct member {
    const char *name;
    size_t offset, size;
    value_type type;
} member;

/* Anything that is not named here must be made of doubles. */
#define VALUE_TYPE(value)       \
    _Generic(value, int64_t     \
             : INT64, uint64_t  \
             : UINT64, int32_t  \
             : INT32, uint32_t  \
             : UINT32, uint16_t \
             : UINT16, uint8_t  \
             : BYTE, uint8_t *  \
             : BYTE, bool       \
             : FLAG, default    \
             : REAL)
#define NAMED_MEMBER(name, type, path) \
    { name, offsetof(type, path), sizeof(((type *)0)->path), VALUE_TYPE(((type *)0)->path) }
#define MEMBER(type, path) NAMED_MEMBER(#path, type, path)

/* Close it even after a failure. */
bool vault_create(vault *kept, const char *path, scree_error *error);
bool vault_open(vault *kept, const char *path, scree_error *error);
/* Returns whether all went well. */
bool vault_close(vault *kept);

const char *vault_name(vault *kept, const char *group, const char *name);
/* 0 if there is no such array. */
size_t vault_rows(vault *kept, const char *name);
void vault_array(vault *kept, const char *name, value_type type, void *values, size_t rows, size_t width);
/* `members` ends with {0}. */
void vault_records(vault *kept, const char *group, const member *members, void *items, size_t count, size_t stride);
/* The same for as many as are stored. `items` is the address of an array as ARRAY_APPEND makes it, which is replaced.
 */
void vault_list(vault *kept, const char *group, const member *members, void *items, size_t *count, size_t stride);
/* Row k is element order[k] of each column, or element k if `order` is NULL. */
void vault_columns(vault *kept, const char *name, double *const *columns, size_t width, const uint32_t *order,
                   size_t rows);

typedef struct texts {
    const char **items;
    size_t count;
} texts;
/* Each returns what it was given, or what it loads. */
texts vault_texts(vault *kept, const char *name, texts given);
const char *vault_text(vault *kept, const char *name, const char *given);
/* Its place among them, or their count. */
size_t texts_find(texts all, const char *wanted);

/* Zeroed memory for the caller to free; NULL after any failure. */
void *vault_allocate(vault *kept, size_t count, size_t size);
/* The same for an array that spans the scene, and is for bulk_free. */
void *vault_bulk(vault *kept, size_t count, size_t size);
/* These two return whether all is still well. The first takes the result of a call that was given `error`. */
bool vault_check(vault *kept, bool ok);
bool vault_require(vault *kept, bool holds, const char *what);

/* seal.c. HDF5 trusts what it reads, so a checksum in the file's first bytes is checked before it sees the rest. */
enum { SEAL_BYTES = 512, CHECKPOINT_FORMAT = 1 };
bool seal_write(const char *path, scree_error *error);
bool seal_check(const char *path, size_t *bytes, scree_error *error);

#endif
