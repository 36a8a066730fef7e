/* Decides when a bed has settled: when a further second would move no particle by 1% of its width. */
#ifndef SETTLING_H
#define SETTLING_H

#include "simulation.h"

typedef struct settling_mark {
    double time;
    struct pose {
        scree_vec position;
        scree_quat orientation;
    } * poses;     /* by id, and then of the boundaries */
    double moved;  /* the most since then, in widths */
    int64_t mover; /* the particle that did */
} settling_mark;

typedef struct settling {
    settling_mark recent, lasting;
    double began, next_look;
    bool is_settled;
} settling;

/* Call after each step. Fails if the bed still moves long after the sources finished. */
bool settling_check(settling *watch, const simulation *sim, scree_error *error);
/* How long to wait, beyond the time that was expected. */
double settling_patience(const simulation *sim);
void settling_release(settling *watch);

#endif
