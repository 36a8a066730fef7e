/* Checks for sources. */
#include "checks.h"

static bool forecast(trial *tried, scree_error *error) {
    const simulation *sim = tried->sim;
    int64_t at_start = sim->free_made, promised = 0;
    for (size_t k = 0; k < sim->host.forecast_count; k++) promised += (int64_t)sim->forecasts[k].count;
    if (!run_to_end(tried, &(uint64_t){0}, error)) return false;
    const int64_t fed = sim->free_made - at_start;
    return fed == promised || sim->forecasts->fills_to_level || (fed < promised && simulation_feeding(sim)) ||
           scree_fail(error,
                      "it forecasts %ld particles and feeds %ld; the stiffness and the step are chosen from that",
                      (long)promised, (long)fed);
}

static bool room(trial *tried, scree_error *error) {
    const scree_particles *p = tried->sim->host.particles;
    int64_t known = 0;
    for (long steps = 0; !steps || (simulation_feeding(tried->sim) && !tried->session->state.is_over); steps = 1) {
        if (!scree_step(tried->session, steps, error)) return false;
        for (size_t i = 0; i < p->count; i++)
            if (p->id[i] >= known && p->overlap[i] > 0.01 * p->solid[i]->facts.width)
                return scree_fail(error, "particle %ld starts with an overlap of %.3g m, and would be shot out",
                                  (long)p->id[i], p->overlap[i]);
        known = tried->sim->free_made;
    }
    return true;
}

const check SOURCE_CHECKS[] = {{"forecast", .on_trial = forecast}, {"room", .on_trial = room}, {0}};
