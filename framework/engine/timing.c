/* How long the stages will take. */
#include "run.h"

double step_in(const simulation *sim, const scene_time *stage) {
    return isnan(stage->step) ? sim->chosen_step : stage->step;
}

/* Rounding in the quotient must not add a step of no length. */
long steps_in(const simulation *sim, const scene_time *stage) {
    return isnan(stage->duration) ? stage->steps : (long)ceil(stage->duration / step_in(sim, stage) * (1 - 1e-14));
}

long run_total_steps(const simulation *sim) {
    long total = 0;
    for (const scene_time *stage = sim->scene->stages; stage < sim->scene->stages + sim->scene->stage_count; stage++) {
        if (stage->until >= 0) return -1;
        total += steps_in(sim, stage);
    }
    return total;
}

double expected_time(const simulation *sim, int number) {
    const scene_time *stage = &sim->scene->stages[number];
    if (stage->until < 0) return isnan(stage->duration) ? (double)stage->steps * step_in(sim, stage) : stage->duration;
    double busy = sim->stage_motion[number], unpaced = 0, g = vec_norm(sim->host.gravity);
    for (const scree_forecast *own = sim->forecasts; own < sim->forecasts + sim->host.forecast_count; own++) {
        if (own->stage != number) continue;
        unpaced += own->is_unpaced ? own->duration : 0;
        busy = scree_max(scree_max(busy, unpaced), own->duration);
    }
    return stage->until == UNTIL_POURED ? busy : busy + (g > 0 ? 40 * sqrt(sim->max_reach / g) : 1);
}

double run_expected_time(const simulation *sim) {
    double total = 0;
    for (int stage = 0; stage < (int)sim->scene->stage_count; stage++) total += expected_time(sim, stage);
    return total;
}
