#ifndef SOFT_H
#define SOFT_H

#include <scree/solver.h>

typedef struct soft {
    double *tolerances; /* for the detectors, by pair of materials */
} soft;

typedef struct interaction {
    const soft *solver;
    const scree_world *world;
    double step;
} interaction;

/* Contacts on their way through the laws. */
typedef struct batch {
    _Alignas(64) scree_column coefficients[SCREE_MAX_COEFFICIENTS];
    scree_column history[SCREE_MAX_HISTORY];
    scree_column twist; /* the mean spin of the two bodies about the normal */
    scree_contact_block contacts;
} batch;

/* Turns the history with the contacts, and sets force, torque and energy. */
void batch_apply(batch *block, const scree_laws *laws);

/* Tasks over ranges of pairs. Their context is an interaction. */
void collide_balls(void *context, size_t begin, size_t end);
void collide_shapes(void *context, size_t begin, size_t end);

bool soft_plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error);

#endif
