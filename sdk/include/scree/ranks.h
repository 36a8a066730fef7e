/* What a solver or a source declares to run across ranks. Other kinds of plugin need nothing, and none sees MPI. */
#ifndef SCREE_RANKS_H
#define SCREE_RANKS_H

#include "solver.h"

SCREE_BEGIN

/* Ability of a solver; without it, it is refused. Each rank plans with all the particles, and then steps its own.
 *
 * A pair may then have a ghost: a copy of another rank's particle, at an index past the store's `count`. It has slots,
 * but no tile and no walls. Before `interact` it gets its owner's pose, velocity, spin, travel, quantities and the
 * solver's state; among balls in tiles alone, not the orientation or the travel. Both ranks work the pair out, so the
 * solver must read nothing else of a partner that changes. `self` must change alike on every rank, `keep` must name no
 * solid and never fail, and the lookahead must stay as it was planned. */
#define SCREE_ACROSS_RANKS "scree.across_ranks/1"

typedef struct scree_across_ranks_table {
    /* Adds to the work of the first `count` particles what a step costs now; a ball that touches nothing costs 1. The
     * indices from `count` on are not to be read. */
    void (*weigh)(const void *self, const scree_world *world, size_t count, float *work);
} scree_across_ranks_table;

/* Shares a pair's work among those of its two particles that are not ghosts. For a wall, give the first twice. */
static inline void scree_charge_pair(float *work, size_t count, size_t first, size_t second, float amount) {
    work[first < count ? first : second] += amount / 2, work[second < count ? second : first] += amount / 2;
}

/* Ability of a source; its table is any pointer but NULL. Without it, all the particles are brought to one rank for
 * each call of `feed`, which is slow. With it, `feed` is called on every rank with the same state, and sees only that
 * rank's particles and those that it adds. It must do the same on each, so it passes all that it learns from
 * `particles` through the host's `greatest` or `total`, as scree_vacancy_fits does. */
#define SCREE_FEEDS_IN_PARTS "scree.feeds_in_parts/1"

SCREE_END
#endif
