#ifndef CARVE_H
#define CARVE_H

#include <stddef.h>

/* Takes the next array from a block, on a cache line's boundary. With no block, it only adds up the bytes. */
static inline void *carve(char *block, size_t *used, size_t count, size_t size) {
    size_t at = *used;
    *used += (count * size + 63) / 64 * 64;
    return block ? block + at : NULL;
}

#endif
