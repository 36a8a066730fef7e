/* The lists of pairs of balls, one for each tile. */
#ifndef TILES_H
#define TILES_H

#include "buffer.h"
#include "store.h"

#include <scree/solver.h>

typedef struct ball_pair {
    uint64_t key; /* both names, the lower in the upper half */
    uint32_t index[2];
} ball_pair;

typedef struct tile_memory {
    buffer history, pairs, touching, guests;
    buffer names;    /* of its particles and guests, who may have moved in the store by the next build */
    buffer partners; /* its particles' partners that are not in a pair of balls, end to end */
    size_t count;
    /* During a build: the keys and the history of the pairs that touched before it. */
    uint64_t *kept_keys;
    double *kept_history;
    size_t kept_count;
} tile_memory;

typedef struct tiling {
    tile_memory *memory;
    size_t capacity;       /* tiles that have memory */
    size_t size, old_size; /* particles in each, now and before this build: powers of two */
} tiling;

/* Flipping the top bit keeps the order of the negative ids of fixed particles. */
static inline uint32_t ball_name(int64_t id) { return (uint32_t)id ^ 0x80000000U; }

static inline ball_pair ball_pair_of(const int64_t *id, uint32_t i, uint32_t j) {
    uint32_t first = id[i] < id[j] ? i : j, second = i ^ j ^ first;
    return (ball_pair){(uint64_t)ball_name(id[first]) << 32 | ball_name(id[second]), {first, second}};
}

/* A build sets every old tile's history aside, fits the tiles, fills them, and then drops what was set aside. */
bool tile_set_aside(tile_memory *memory, size_t history_stride);
void tile_drop_aside(tile_memory *memory);
bool tiling_fit(tiling *tiles, size_t count, size_t size);
/* Fills a tile whose range is set. `found` is overwritten, and must have room for three times its `count`. */
bool tile_build(scree_tile *tile, tile_memory *memory, ball_pair *found, size_t count, const tiling *tiles,
                const store *all, size_t history_stride);
void tiling_release(tiling *tiles);

#endif
