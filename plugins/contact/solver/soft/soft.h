#ifndef SOFT_H
#define SOFT_H

#include <scree/batch.h>
#include <scree/pairs.h>

typedef double quad __attribute__((vector_size(4 * sizeof(double)), may_alias));

typedef struct soft {
    double *tolerances; /* for the detectors, by pair of materials */
} soft;

typedef struct interaction {
    const soft *solver;
    const scree_world *world;
    double step;
} interaction;

/* Sets the mass and the radius of a pair's anchors. Returns the travel for which they hold. */
double set_masses(const scree_host *host, const scree_pair *pair, scree_manifold *manifold);

enum { PAIR_GRAIN = 256 };

/* A task over at most PAIR_GRAIN pairs, whose context is an interaction. It fills their slots. */
void collide_shapes(void *context, size_t begin, size_t end);
/* Sets the force, torque, energy and overlap of a tile's particles to what its pairs of balls give. */
void collide_balls(const interaction *now, const scree_tile *tile);

/* fluxes.c. These do nothing unless the laws carry a quantity. `pairs` are the tile's that are in the batch's lanes. */
void clear_tile_fluxes(const scree_world *world, const scree_tile *tile);
void gather_tile_quantities(const scree_world *world, const scree_tile *tile, const uint32_t *pairs,
                            scree_batch *batch);
void add_tile_fluxes(const scree_world *world, const scree_tile *tile, const uint32_t *pairs, const scree_batch *batch);
void gather_pair_quantities(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold,
                            scree_batch *batch, size_t lane);
/* From the lanes of the manifold's points; zero without a batch. */
void set_slot_fluxes(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold,
                     const scree_batch *batch, size_t lane);
void sum_fluxes(const scree_world *world, size_t begin, size_t end);

/* Hands over the points of one pair. Two balls need no anchors, only the history of one. */
void soft_list_pair(const scree_world *world, const scree_pair *pair, scree_manifold *manifold, bool is_balls,
                    scree_take_touch *take, void *context);

void soft_list_touches(const void *self, const scree_world *world, scree_take_touch *take, void *context);
void soft_move(const void *self, const scree_world *world, size_t begin, size_t end, double step);
void soft_interact(void *self, const scree_world *world, double step);

bool soft_plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error);

#endif
