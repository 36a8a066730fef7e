/* Sums up the run at one instant, for the outputs. */
#ifndef SNAPSHOT_H
#define SNAPSHOT_H

#include "simulation.h"

#include <scree/output.h>

typedef struct snapshot {
    scree_snapshot view;
    buffer by_id, order, loads, touches, joints;
    scree_figure solver_figures[SCREE_MAX_SOLVER_FIGURES];
} snapshot;

/* Fills all of `view` but the status, the clock, the findings and the names. */
bool snapshot_take(snapshot *now, const simulation *sim, scree_error *error);
/* The same, but it may leave the particles with the ranks, and `order` NULL. */
bool snapshot_take_sums(snapshot *now, const simulation *sim, scree_error *error);
/* Marks as unknown what a stored run's poses cannot tell. */
void snapshot_forget_loads(snapshot *now);
bool snapshot_touches(snapshot *now, const simulation *sim, scree_list *touches, scree_error *error);
void snapshot_release(snapshot *now);

#endif
