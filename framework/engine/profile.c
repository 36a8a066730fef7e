#include "profile.h"

profile profile_start(void) {
    return (profile){OUTSIDE, .phases = {[SETTING_UP] = {"setting up"},
                                         [FEEDING] = {"sources"},
                                         [MOVING] = {"moving"},
                                         [SORTING] = {"sorting"},
                                         [LISTING] = {"neighbour lists"},
                                         [LOADING] = {"fields and bonds"},
                                         [COLLIDING] = {"contacts"},
                                         [GUARDING] = {"guards and settling"},
                                         [RECORDING] = {"outputs"},
                                         [SAVING] = {"checkpoints"},
                                         [CLOSING] = {"final outputs"}}};
}

void profile_switch(profile *times, run_phase next) {
    const double now = clock_seconds();
    if (times->now != OUTSIDE) times->phases[times->now].seconds += now - times->since;
    times->now = next, times->since = now,
    parallel_seconds = next == OUTSIDE ? NULL : &times->phases[next].shared_seconds;
}
