/* The cell list: finds the particles near a particle. The grid wraps around at its ends. That serves periodic faces,
 * and lets a small grid hold a scattered scene: far cells then share a bin, and the distance test parts them. */
#ifndef GRID_H
#define GRID_H

#include "buffer.h"

#include <scree/host.h>

typedef struct grid_item {
    scree_vec position;
    double reach; /* with half the skin */
} grid_item;

typedef struct grid {
    scree_cell cell;
    bool periodic;
    double skin, origin[3], per_length[3];
    long size[3];
    uint32_t *first, *index; /* bin b holds the items from first[b] up to first[b + 1] */
    grid_item *items;
    buffer first_room, index_room, item_room, bin_room;
} grid;

bool grid_build(grid *cells, const scree_particles *particles, const scree_cell *cell, double skin);
/* Counts the others whose bounding spheres are within the skin of particle i's. They are in `found` if the count is
 * less than `room`. */
size_t grid_find(const grid *cells, const scree_particles *particles, size_t i, uint32_t *found, size_t room);
void grid_release(grid *cells);

#endif
