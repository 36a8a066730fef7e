/* Checks for fields. */
#include "checks.h"

#include <scree/field.h>
#include <scree/random.h>

typedef struct body_state {
    scree_vec position, velocity, spin;
} body_state;

/* The rates of change of the velocity and the spin. */
static body_state respond(const simulation *sim, body_state at) {
    const scree_particles *p = sim->host.particles;
    const instance *field = &sim->scene->fields[0];
    scree_set(p->position, 0, at.position), scree_set(p->velocity, 0, at.velocity), scree_set(p->spin, 0, at.spin);
    scree_set(p->applied_force, 0, vec(0, 0, 0)), scree_set(p->applied_torque, 0, vec(0, 0, 0));
    ((const scree_field *)field->plugin)->apply(field->self, &sim->host, 0, 1);
    return (body_state){.velocity = vec_scale(scree_get(p->applied_force, 0), p->inverse_mass[0]),
                        .spin = vec_scale(scree_get(p->applied_torque, 0), p->inverse_inertia[0][0])};
}

static double rate_of_response(const simulation *sim, body_state at, int axis) {
    const double nudge = 1e-7;
    const scree_vec step = vec_with(vec(0, 0, 0), axis, nudge);
    const body_state here = respond(sim, at),
                     moved = respond(sim, (body_state){vec_add(at.position, step), at.velocity, at.spin});
    const body_state faster = respond(sim, (body_state){at.position, vec_add(at.velocity, step), at.spin});
    const body_state spun = respond(sim, (body_state){at.position, at.velocity, vec_add(at.spin, step)});
    return fmax(sqrt(vec_distance(moved.velocity, here.velocity) / nudge),
                fmax(vec_distance(faster.velocity, here.velocity), vec_distance(spun.spin, here.spin)) / nudge);
}

static bool bounds(trial *tried, scree_error *error) {
    simulation *sim = tried->sim;
    const scree_load_bounds most = sim->host.applied;
    const scree_box speeds = {vec(-0.5, -0.5, -0.5), vec(0.5, 0.5, 0.5)};
    scree_random random = {4};
    for (long n = 0; n < 1000; n++) {
        const scree_vec at = scree_random_in_box(&random, space_interior(sim)),
                        velocity = scree_random_in_box(&random, speeds);
        sim->host.time = 10 * scree_random_uniform(&random);
        const double still = vec_norm(respond(sim, (body_state){at}).velocity);
        if (!(still <= 1.01 * most.acceleration))
            return scree_fail(error, "it gives %.4g m/s2 to a particle at rest, but its bounds say %.4g", still,
                              most.acceleration);
        const double rate = rate_of_response(
            sim, (body_state){at, velocity, vec_scale(scree_random_in_box(&random, speeds), 100)}, (int)(n % 3));
        if (!(rate <= 1.01 * most.rate))
            return scree_fail(error,
                              "at %.2g m/s it responds at a rate of %.4g /s, but its bounds say %.4g; the time step "
                              "would be too long",
                              vec_norm(velocity), rate, most.rate);
    }
    return true;
}

static bool adds(trial *tried, scree_error *error) {
    const scree_particles *p = tried->sim->host.particles;
    const instance *field = &tried->sim->scene->fields[0];
    scree_vec given[2];
    for (int earlier = 0; earlier < 2; earlier++) {
        scree_set(p->applied_force, 1, vec(earlier, 0, 0)), scree_set(p->applied_torque, 1, vec(0, earlier, 0));
        ((const scree_field *)field->plugin)->apply(field->self, &tried->sim->host, 1, 2);
        given[earlier] = vec_add(scree_get(p->applied_force, 1), scree_get(p->applied_torque, 1));
    }
    return vec_distance(vec_sub(given[1], given[0]), vec(1, 1, 0)) < 1e-9 ||
           scree_fail(error, "it sets the force or the torque, and so drops that of the fields before it; add to it");
}

const check FIELD_CHECKS[] = {{"bounds", .on_trial = bounds}, {"adds", .on_trial = adds}, {0}};
