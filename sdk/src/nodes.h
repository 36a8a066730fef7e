#ifndef SCREE_NODES_H
#define SCREE_NODES_H

#include <scree/solid.h>

/* Fills `solid->nodes`. `area` is an estimate of the surface's. */
bool scree_spread_nodes(scree_solid *solid, double area, scree_error *error);

#endif
