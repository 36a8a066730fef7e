/* The hybrid solver. It takes the hard solver's long steps, and gives each crowded island to the soft solver, which
 * crosses the step in many short ones. No contact joins two islands, so the two sides never meet within a step. An
 * island turns soft only with no spring compressed, and hard again only when none is, so no energy changes hands. */
#ifndef HYBRID_H
#define HYBRID_H

#include "../hard/hard.h"
#include "../soft/soft.h"

/* A soft particle's SHIFT is as a hard one's, and its TWIST is the whole of its turn. */
enum { IS_SOFT = STATE, SOFT_TRAVEL, HYBRID_STATE };

typedef struct hybrid {
    long crowding;
    double substep;
    hard impulses;
    soft springs;
    size_t soft_count, free_count;

} hybrid;

/* The soft islands, copied into a world of their own. */
typedef struct crowd {
    scree_world world; /* first, so that a service finds the crowd from it */
    const stepping *outer;
    scree_host host;
    scree_particles particles;
    scree_pairs pairs;
    scree_wall *walls;
    size_t fixed_count;
    uint32_t *members;      /* each particle's index in the outer world */
    uint32_t *numbers;      /* each outer particle's index here, or NO_MEMBER */
    uint32_t *origins;      /* each pair's index in the outer list */
    uint32_t *ball_origins; /* the same for each tile's pairs, end to end */
} crowd;

#define NO_MEMBER UINT32_MAX

static inline bool is_pair_of_balls(const scree_world *world, size_t index) {
    const scree_solid *const *solid = world->host->particles->solid;
    const scree_pair *pair = &world->pairs->pairs[index];
    return world->ball_detector && !world->pairs->manifolds[index].is_wall && solid[pair->first]->is_ball &&
           solid[pair->second]->is_ball;
}

/* crowd.c. Copies the contacts that were taken out of the step, with their bodies. Returns false if memory ran out. */
bool crowd_gather(crowd *made, const stepping *outer);
/* Takes the walls over a short step, and gives the fixed particles back the spin that the integrator took. */
void crowd_move_boundaries(const crowd *made, double step);
/* Gives the pairs their history back, and marks those that still touch. */
void crowd_return_pairs(const crowd *done);

#endif
