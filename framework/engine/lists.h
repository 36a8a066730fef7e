/* Verlet lists: the pairs within a skin of touching, with the history and state that follow each pair. */
#ifndef LISTS_H
#define LISTS_H

#include "grid.h"
#include "tiles.h"

#include <scree/solver.h>

/* Which detector serves each pair. Row s is for a first body of species s; its columns are the species, then the walls.
 */
typedef struct detector_table {
    uint8_t *choice;
    size_t columns;
    bool has_ball_path;
} detector_table;

/* The pairs that one build made. Particle i owns those in which it is first. */
typedef struct list_generation {
    tiling tiles;
    buffer pairs, manifolds, first_pair;
    size_t count;
} list_generation;

typedef struct lists {
    scree_pairs pairs;
    int history_count;
    double skin, lookahead; /* a pair is listed within their sum */
    grid cells;
    list_generation now, before;
    buffer first_slot, slots, fluxes, tiles;
} lists;

bool lists_build(lists *near, store *all, const scree_host *host, const detector_table *detectors);
void lists_release(lists *near);

#endif
