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
    bool has_ball_path, serves_only_balls;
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
    size_t listed_particles, listed_pairs; /* at the last build; the second counts those of balls too */
    /* During a build, so many at the store's end are ghosts: copies of other ranks' particles. They are listed only as
     * the partners of the rest, and are not among `listed_particles`. */
    size_t ghost_count;
    uint32_t *partners; /* on a device, the one for each slot; on the CPU the tiles have them */
    grid cells;
    list_generation now, before;
    tiling tiling;
    buffer first_slot, fluxes, tiles;
} lists;

bool lists_build(lists *near, store *all, const scree_host *host, const detector_table *detectors);
/* Frees what the manifolds of a generation keep, and empties it. */
void lists_drop_pairs(list_generation *generation);
void lists_release(lists *near);

/* pairing.c. Once each particle's partners and first slot are known, makes the pairs of a range of particles that lies
 * within one tile, with what they kept. A partner is an index, or a wall's number with WALL_BIT. Any thread. */
#define WALL_BIT 0x80000000U
void lists_fill_pairs(lists *near, const store *all, const scree_host *host, const detector_table *detectors,
                      size_t begin, size_t end);
/* When all have been made. Any thread. */
void lists_note_places(const store *all, size_t begin, size_t end);

/* skin.c. Call it before a build, with the steps since the last. `was_crossed` says that something used the skin up. */
void lists_tune_skin(lists *near, size_t particles, long steps, bool was_crossed);
/* The steps after which lists that are still valid have cost more than thinner ones would. */
long lists_patience(const lists *near, size_t particles);

#endif
