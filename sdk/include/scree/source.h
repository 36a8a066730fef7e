/* Sources add particles, at the start or as the run goes. */
#ifndef SCREE_SOURCE_H
#define SCREE_SOURCE_H

#include "host.h"

SCREE_BEGIN

typedef struct scree_source {
    scree_plugin plugin;
    size_t state_size; /* of plain data that changes during the run; the host owns it, and zeroes it first */
    /* Called once, after the boundaries. Adds the particles that are there from the start, and forecasts the rest.
     * One with no `feed` that acts in a later stage is first tried out, and a second instance is prepared when that
     * begins. */
    bool (*prepare)(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error);
    /* Optional. Called between steps: at time 0, then once `*next_time` has come, until it is set to INFINITY. A
     * particle added here must touch nothing. Failure ends the run. */
    bool (*feed)(const void *self, void *state, const scree_host *host, double *next_time, scree_error *error);
} scree_source;

SCREE_END
#endif
