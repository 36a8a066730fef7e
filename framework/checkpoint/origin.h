/* Starts a new scene from the state in which another run ended: the scene's `start_from`. */
#ifndef ORIGIN_H
#define ORIGIN_H

#include "../engine/simulation.h"

typedef struct state state;

/* Call these in order, as the simulation is prepared. Each does nothing if the scene has no origin. */
/* Before the boundaries are built; it sets where those start that the other run has moved. */
bool origin_open(state **origin, simulation *sim, scree_error *error);
/* Before the sources. */
bool origin_add_particles(state *origin);
/* Last. */
bool origin_add_contacts(state *origin);
void origin_close(state *origin);

#endif
