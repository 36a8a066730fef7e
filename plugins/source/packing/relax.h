/* Pushes overlapping bodies apart, until none touches another, a wall or the zone's limits. */
#ifndef RELAX_H
#define RELAX_H

#include "zone.h"

/* Only the first `free_count` move. Sets `worst` to the deepest overlap that was left, in widths; 0 if none was. Fails
 * only if memory ran out. */
bool relax(const zone *space, scree_placed *bodies, const int *species, size_t free_count, size_t count, double *worst);

#endif
