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
    buffer pairs, manifolds, first_pair, slots;
    size_t count;
} list_generation;

typedef struct lists {
    scree_pairs pairs;
    int history_count;
    double skin, lookahead; /* a pair is listed within their sum */
    double mean_reach;
    grid cells;
    list_generation now, before;
    tiling tiling;
    buffer first_slot, fluxes, tiles;
} lists;

bool lists_build(lists *near, store *all, const scree_host *host, const detector_table *detectors);
void lists_release(lists *near);

/* skin.c. Call it before a build, with the steps since the last. `was_crossed` says that something used the skin up. */
void lists_tune_skin(lists *near, size_t particles, long steps, bool was_crossed);
/* The steps after which lists that are still valid have cost more than thinner ones would. */
long lists_patience(const lists *near, size_t particles);

#endif
