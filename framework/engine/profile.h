/* Where the time of the clock goes, by phase. */
#ifndef PROFILE_H
#define PROFILE_H

#include "parallel.h"

#include <scree/scree.h>

typedef enum run_phase {
    SETTING_UP,
    FEEDING,
    MOVING,
    SORTING,
    LISTING,
    LOADING,
    COLLIDING,
    GUARDING,
    RECORDING,
    SAVING,
    CLOSING,
    OUTSIDE,
    PHASE_COUNT = OUTSIDE
} run_phase;

typedef struct profile {

    run_phase now;
    double since;
    scree_phase phases[PHASE_COUNT];
} profile;

profile profile_start(void);
void profile_switch(profile *times, run_phase next);

/* Returns the one that it leaves. `times` may be NULL. */
static inline run_phase profile_enter(profile *times, run_phase next) {
    const run_phase left = times ? times->now : OUTSIDE;
    if (times) profile_switch(times, next);
    return left;
}

#endif
