#ifndef SOFT_H
#define SOFT_H

#include <scree/device.h>
#include <scree/pairs.h>
#include <scree/quad.h>

typedef scree_quad quad;

enum { STAY_AWAKE, DOZE };

typedef struct soft {
    int at_rest;        /* its parameter */
    double *tolerances; /* for the detectors, by pair of materials */
    size_t tolerance_count;
    struct dozing {
        int first_state; /* of the particles' values */
        double calm_rounds, drag;
        long steps;                 /* since all were last woken */
        long builds;                /* of the lists, at the last step */
        bool is_active;             /* some may be dozing */
        bool is_rebuilt, wakes_all; /* in this step */
    } doze;
} soft;

typedef struct interaction {
    const soft *solver;
    const scree_world *world;
    double step;
} interaction;

/* Sets the mass and the radius of a pair's anchors. Returns the travel for which they hold. */
double set_masses(const scree_host *host, const scree_pair *pair, scree_manifold *manifold);

enum { PAIR_GRAIN = 256 };

/* Fills the slots of at most PAIR_GRAIN pairs. */
void collide_shapes(const interaction *now, size_t begin, size_t end);
/* Sets the force, torque, energy and overlap of a tile's particles to what its pairs of balls give. */
void collide_balls(const interaction *now, const scree_tile *tile);

/* fluxes.c. These do nothing unless the laws carry a quantity. `pairs` are the tile's that are in the batch's lanes. */
void clear_tile_fluxes(const scree_world *world, const scree_tile *tile);
void gather_tile_quantities(const scree_world *world, const scree_tile *tile, const uint32_t *pairs,
                            scree_batch *batch);
void add_tile_fluxes(const scree_world *world, const scree_tile *tile, const uint32_t *pairs, const scree_batch *batch);
void gather_pair_quantities(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold,
                            scree_batch *batch, size_t lane);
SCREE_KERNEL double carried_by_second(const scree_host *host, const scree_pair *pair, bool is_wall, int quantity) {
    return is_wall ? host->held[host->walls[pair->second].boundary][quantity]
                   : host->particles->carried[quantity][pair->second];
}
void set_slot_flux(const scree_world *world, const scree_pair *pair, int quantity, double flux);
/* From the lanes of the manifold's points; zero without a batch. */
void set_slot_fluxes(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold,
                     const scree_batch *batch, size_t lane);
void sum_fluxes(const scree_world *world, size_t begin, size_t end);

/* doze.c. A body that a bed holds still takes one step in DOZE_STRIDE, and is frozen in the others. */
enum { DOZE_STRIDE = 16 };
enum { IS_DOZING, STIRRED_AT, CALM, MEMORY, DOZE_STATE = MEMORY + 6 };
bool doze_plan(soft *solver, const scree_world *world, bool is_chosen, double step, double layers, scree_error *error);
/* Call it first in each `interact`. */
void doze_count(soft *solver, const scree_world *world, double step);
/* In this step, for each particle: not 0 if it is frozen. NULL if none is. */
static inline const double *frozen_ones(const soft *solver, const scree_particles *p, long steps_ahead) {
    return solver->doze.is_active && (solver->doze.steps + steps_ahead) % DOZE_STRIDE
               ? p->state[solver->doze.first_state + IS_DOZING]
               : NULL;
}
/* Call it for each particle before it is judged. */
void doze_forget(const soft *solver, const scree_particles *p, size_t begin, size_t end);
/* Before and after a step that all take. */
void doze_thaw(const soft *solver, const scree_particles *p, size_t begin, size_t end);
void doze_judge(const soft *solver, const scree_world *world, size_t begin, size_t end);
/* For a frozen one whose forces have been summed anew. */
void doze_wake_if_loose(const soft *solver, const scree_world *world, size_t i);

/* Hands over the points of one pair. Two balls need no anchors, only the history of one. */
void soft_list_pair(const scree_world *world, const scree_pair *pair, scree_manifold *manifold, bool is_balls,
                    scree_take_touch *take, void *context);

void soft_list_touches(const void *self, const scree_world *world, scree_take_touch *take, void *context);
void soft_move(const void *self, const scree_world *world, size_t begin, size_t end, double step);
void soft_interact(void *self, const scree_world *world, double step);

/* The same in the steps that a device takes; see scree_device_steps_table. */
void soft_begin(void *self, const scree_world *world, double step);
bool soft_is_due(const void *self, const scree_world *world, size_t index);
void soft_detect(const void *self, const scree_world *world, size_t index);
void soft_collide_pair(const void *self, const scree_world *world, size_t index, bool was_due, double step);
void soft_collide_ball(const void *self, const scree_world *world, const scree_partners *near, size_t i, double step);
void soft_finish(const void *self, const scree_world *world, size_t i, double step);

void soft_weigh(const void *self, const scree_world *world, size_t count, float *work);

/* `at_rest` must be set, or -1 to have it chosen. */
bool soft_plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error);

#endif
