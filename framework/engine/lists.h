/* Verlet lists: the pairs within a skin of touching, with the history and state that follow each pair. */
#ifndef LISTS_H
#define LISTS_H

#include "grid.h"
#include "store.h"

#include <scree/solver.h>

/* Which detector serves each pair. Row s is for a first body of species s; its columns are the species, then the walls. */
typedef struct detector_table {
    uint8_t *choice;
    size_t columns;
    bool has_ball_path;
} detector_table;

/* The pairs that one build made. Particle i owns those in which it is first. */
typedef struct list_generation {
    buffer balls, history, general, manifolds, first_ball, first_general;
    size_t general_count;
} list_generation;

typedef struct lists {
    scree_pairs pairs;
    int history_count;
    double skin;
    grid cells;
    list_generation now, before;
    buffer first_slot, slots, touching;
    buffer *partners; /* for each piece of the store, its particles' partners end to end */
    size_t piece_count;
} lists;

bool lists_build(lists *near, store *all, const scree_host *host, const detector_table *detectors);
void lists_release(lists *near);

#endif
