/* What the fuzz targets share. Each is driven by libFuzzer, or by seeded.c. */
#ifndef FUZZ_H
#define FUZZ_H

#include "api/session.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The first call loads them, and moves into an empty folder that is removed at exit. */
const registry *fuzz_plugins(void);
/* The settings are as for --set, and end with NULL. */
scree_simulation *fuzz_open(const char *scene, const char *const *settings, scree_error *error);

typedef struct bytes {
    uint8_t *data;
    size_t size;
} bytes;
bytes fuzz_read(const char *path);
void fuzz_write(const char *path, const void *data, size_t size);

/* Aborts unless a property holds. */
void fuzz_require(bool holds, const char *what);

#endif
