/* When a detector gives a pair new points, they take over from the old ones. */
#ifndef HANDOVER_H
#define HANDOVER_H

#include <scree/solver.h>

/* Writes the history of the query's new anchors, and eases them so that they bring in no energy. */
void hand_over(const scree_manifold *manifold, scree_query *query, size_t history_count, double *history, bool lifts);

#endif
