/* The lists of pairs of balls, one for each tile. */
#ifndef TILES_H
#define TILES_H

#include "buffer.h"
#include "store.h"

#include <scree/solver.h>

typedef struct ball_pair {
    uint64_t key; /* both ids, the lower in the upper half */
    uint32_t index[2];
} ball_pair;

typedef struct tile_memory {
    buffer keys, history, pairs, touching, guests;
    buffer partners; /* its particles' partners that are not in a pair of balls, end to end */
    size_t count;
} tile_memory;

typedef struct tiling {
    tile_memory *memory;
    size_t capacity, size; /* tiles that have memory, and particles in each: a power of two */
} tiling;

/* Flipping the top bit keeps the order of the negative ids of fixed particles. */
static inline ball_pair ball_pair_of(const int64_t *id, uint32_t i, uint32_t j) {
    uint32_t first = id[i] < id[j] ? i : j, second = i ^ j ^ first;
    return (ball_pair){(uint64_t)((uint32_t)id[first] ^ 0x80000000U) << 32 | ((uint32_t)id[second] ^ 0x80000000U),
                       {first, second}};
}

bool tiling_fit(tiling *tiles, size_t count, size_t size);
/* Fills a tile whose range is set. `found` is overwritten, and must have room for three times its `count`. */
bool tile_build(scree_tile *tile, tile_memory *memory, ball_pair *found, size_t count, const tiling *before,
                const store *all, size_t history_stride);
void tiling_release(tiling *tiles);

#endif
