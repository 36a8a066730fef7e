/* Checks for fields. */
#include "checks.h"

#include <scree/field.h>

static scree_vec acceleration(const simulation *sim, scree_vec position, scree_vec velocity) {
    const scree_particles *p = sim->host.particles;
    const instance *field = &sim->scene->fields[0];
    scree_set(p->position, 0, position), scree_set(p->velocity, 0, velocity), scree_set(p->spin, 0, vec(0, 0, 0));
    scree_set(p->applied_force, 0, vec(0, 0, 0));
    ((const scree_field *)field->plugin)->apply(field->self, &sim->host, 0, 1);
    return vec_scale(scree_get(p->applied_force, 0), p->inverse_mass[0]);
}

static bool bounds(trial *tried, scree_error *error) {
    const simulation *sim = tried->sim;
    const scree_load_bounds most = sim->host.applied;
    const double nudge = 1e-7;
    for (long n = 0; n < 300; n++) {
        const scree_vec at = scree_spread_in_box(sim->interior, n), rest = {0},
                        step = vec_with(rest, (int)(n % 3), nudge);
        const scree_vec still = acceleration(sim, at, rest);
        if (!(vec_norm(still) <= 1.01 * most.acceleration))
            return scree_fail(error, "it gives %.4g m/s2 to a particle at rest, but its bounds say %.4g",
                              vec_norm(still), most.acceleration);
        const double rate = fmax(vec_distance(acceleration(sim, at, step), still) / nudge,
                                 sqrt(vec_distance(acceleration(sim, vec_add(at, step), rest), still) / nudge));
        if (!(rate <= 1.01 * most.rate))
            return scree_fail(
                error, "it responds at a rate of %.4g /s, but its bounds say %.4g; the time step would be too long",
                rate, most.rate);
    }
    return true;
}

static bool adds(trial *tried, scree_error *error) {
    const scree_particles *p = tried->sim->host.particles;
    const instance *field = &tried->sim->scene->fields[0];
    scree_vec given[2];
    for (int earlier = 0; earlier < 2; earlier++) {
        scree_set(p->applied_force, 1, vec(earlier, 0, 0));
        ((const scree_field *)field->plugin)->apply(field->self, &tried->sim->host, 1, 2);
        given[earlier] = scree_get(p->applied_force, 1);
    }
    return vec_distance(vec_sub(given[1], given[0]), vec(1, 0, 0)) < 1e-9 ||
           scree_fail(error, "it sets the force, and so drops that of the fields before it; add to it");
}

const check FIELD_CHECKS[] = {{"bounds", .on_trial = bounds}, {"adds", .on_trial = adds}, {0}};
