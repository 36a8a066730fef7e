/* The cell lists: they find the particles near a particle. Where sizes differ widely there are several levels, each
 * with cells that suit its own particles. A grid wraps around at its ends. That serves periodic faces, and lets a small
 * grid hold a scattered scene: far cells then share a bin, and the distance test parts them. */
#ifndef GRID_H
#define GRID_H

#include "buffer.h"

#include <scree/host.h>

enum { MAX_LEVELS = 12 };

typedef struct grid_level {
    double most_reach; /* with half the skin, as are all reaches here */
    double origin[3], per_length[3];
    long size[3];
    bool wraps[3];
    size_t first_bin;
} grid_level;

typedef struct grid {
    scree_cell cell;
    double skin, mean_reach; /* the second is without the skin */
    int level_count;
    grid_level levels[MAX_LEVELS]; /* the coarsest first */
    uint32_t *first, *index;       /* bin b holds the items from first[b] up to first[b + 1], in any order */
    uint32_t *bins;                /* of each particle, during a build */
    double *items[4];              /* their positions and reaches */
    buffer first_room, index_room, item_room, bin_room;
} grid;

bool grid_build(grid *cells, const scree_particles *particles, const scree_cell *cell, double skin);
void grid_release(grid *cells);

/* The steps of a build, which a device takes too. */
/* Class c has the reaches, with half the skin, from the greatest over 2^c down to half of that. */
typedef struct grid_census {
    scree_box box;
    double least, most, sum;
    size_t counts[MAX_LEVELS];
    double greatest[MAX_LEVELS];
} grid_census;
bool grid_take_census(const scree_particles *particles, double skin, grid_census *all);
/* Returns the number of bins. `first` needs two more, and starts as zeros. */
size_t grid_choose_levels(grid *cells, const grid_census *all);
/* Between these two, `first` is turned into its running sum. Any thread. */
void grid_count_items(const grid *cells, const scree_particles *particles, size_t begin, size_t end);
void grid_place_items(const grid *cells, const scree_particles *particles, size_t begin, size_t end);

/* grid_find.c. Counts the others whose bounding spheres are within the skin of particle i's. They are in `found`, in
 * any order, if the count is less than `room`. Any thread. */
size_t grid_find(const grid *cells, const scree_particles *particles, size_t i, uint32_t *found, size_t room);

/* The same, with `found` in order. */
size_t grid_find_in_order(const grid *cells, const scree_particles *particles, size_t i, uint32_t *found, size_t room);

/* Before any wrapping. */
SCREE_KERNEL long grid_coordinate(const grid_level *level, int axis, double position) {
    return (long)floor(scree_clamp((position - level->origin[axis]) * level->per_length[axis], -1e15, 1e15));
}

SCREE_KERNEL long grid_wrap(long index, long size) {
    return index >= 0 && index < size ? index : (index % size + size) % size;
}

#endif
