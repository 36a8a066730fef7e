/* Checks for integrators, on a body that hangs on a spring and swings as a pendulum. */
#include "checks.h"

enum { COARSE_STEPS = 200, REFERENCE_STEPS = 4000 };
static const double DURATION = 3; /* the angular frequencies are about 1 */

typedef struct swing {
    scree_vec position, velocity, momentum;
    scree_quat orientation;
} swing;

typedef struct pendulum {
    const scree_integrator *integrator;
    const scree_particles *p;
    scree_stride stride;
    scree_sym inverse_inertia;
    swing start;
} pendulum;

static scree_vec spin_of(const pendulum *body, swing at) {
    return quat_rotate(at.orientation, sym_apply(body->inverse_inertia, quat_unrotate(at.orientation, at.momentum)));
}

static scree_vec torque_on(const pendulum *body, scree_quat orientation) {
    return vec_scale(vec_cross(quat_rotate(orientation, vec(0, 0, 1)), vec(0, 0, 1)), 1 / body->inverse_inertia.xx);
}

static pendulum hang(const trial *tried) {
    const simulation *sim = tried->sim;
    pendulum body = {sim->world.integrator,
                     sim->host.particles,
                     {0, 1, 0, sim->world.all_balls},
                     scree_inverse_inertia(sim->host.particles, 0)};
    body.start = (swing){vec(1, 0, 0.5), vec(0, 0.7, 0.2), vec_scale(vec(0.3, -0.5, 0.8), 1 / body.inverse_inertia.xx),
                         quat_unit(quat(4, 1, 2, 1))};
    return body;
}

/* `at` plus `time` times the rates of change at `from`. */
static swing flow(const pendulum *body, swing at, swing from, double time) {
    from.orientation = quat_unit(from.orientation);
    const scree_vec half = vec_scale(spin_of(body, from), time / 2);
    const scree_quat q = at.orientation, change = quat_mul(quat(0, half.x, half.y, half.z), from.orientation);
    return (swing){vec_step(at.position, time, from.velocity), vec_step(at.velocity, -time, from.position),
                   vec_step(at.momentum, time, torque_on(body, from.orientation)),
                   quat(q.w + change.w, q.x + change.x, q.y + change.y, q.z + change.z)};
}

/* Runge and Kutta's classical method. */
static swing reference(const pendulum *body) {
    const double h = DURATION / REFERENCE_STEPS;
    swing at = body->start;
    for (int step = 0; step < REFERENCE_STEPS; step++) {
        const swing second = flow(body, at, at, h / 2), third = flow(body, at, second, h / 2),
                    fourth = flow(body, at, third, h);
        at = flow(body, flow(body, flow(body, flow(body, at, at, h / 6), second, h / 3), third, h / 3), fourth, h / 6);
    }
    return at;
}

static void set_forces(const pendulum *body) {
    scree_set(body->p->force, 0, vec_scale(scree_get(body->p->position, 0), -body->p->mass[0]));
    scree_set(body->p->torque, 0, torque_on(body, scree_orientation(body->p, 0)));
}

static void release(pendulum *body, int steps) {
    const scree_particles *p = body->p;
    scree_set(p->position, 0, body->start.position), scree_set(p->velocity, 0, body->start.velocity);
    scree_set(p->momentum, 0, body->start.momentum), scree_set(p->spin, 0, spin_of(body, body->start));
    scree_set_orientation(p, 0, body->start.orientation);
    for (int k = 0; k < body->integrator->state_count; k++) p->state[k][0] = 0;
    set_forces(body);
    body->stride.step = DURATION / steps;
}

/* Of the position, the velocity, the orientation and the spin. */
static void measure_errors(pendulum *body, int steps, swing exact, double errors[4]) {
    const scree_particles *p = body->p;
    release(body, steps);
    for (int step = 0; step < steps; step++) {
        body->integrator->before(p, &body->stride);
        set_forces(body);
        body->integrator->after(p, &body->stride);
    }
    errors[0] = vec_distance(scree_get(p->position, 0), exact.position),
    errors[1] = vec_distance(scree_get(p->velocity, 0), exact.velocity);
    errors[2] = quat_chord(scree_orientation(p, 0), exact.orientation),
    errors[3] = vec_distance(scree_get(p->spin, 0), spin_of(body, exact));
}

static bool order(trial *tried, scree_error *error) {
    static const char *const NAMES[] = {"position", "velocity", "orientation", "spin"};
    pendulum body = hang(tried);
    if (body.integrator->order < 1) return scree_fail(error, "it declares no `order`");
    const swing exact = reference(&body);
    double coarse[4], fine[4];
    measure_errors(&body, COARSE_STEPS, exact, coarse), measure_errors(&body, 2 * COARSE_STEPS, exact, fine);
    for (int k = 0; k < 4; k++)
        if (!(fine[k] < 1e-11 || log2(coarse[k] / fine[k]) > body.integrator->order - 0.2))
            return scree_fail(error, "the error in a %s's %s falls at order %.2f, but it declares %d",
                              body.stride.all_balls ? "ball" : "brick", NAMES[k], log2(coarse[k] / fine[k]),
                              body.integrator->order);
    return true;
}

static bool order_of_both(trial *tried, scree_error *error) {
    trial bricks;
    if (!order(tried, error)) return false;
    bool ok = trial_open(&bricks, tried->tested, "bricks", NULL, error) && order(&bricks, error);
    trial_close(&bricks);
    return ok;
}

static bool carriage(trial *tried, scree_error *error) {
    pendulum body = hang(tried);
    const scree_particles *p = body.p;
    release(&body, COARSE_STEPS);
    for (int step = 0; step < 10; step++) {
        const scree_vec start = scree_get(p->position, 0);
        body.integrator->before(p, &body.stride);
        if (!(vec_distance(scree_get(p->position, 0), vec_step(start, body.stride.step, scree_get(p->velocity, 0))) <
              1e-12))
            return scree_fail(
                error, "`before` leaves a velocity other than that which carried the body, so friction would creep");
        set_forces(&body);
        body.integrator->after(p, &body.stride);
    }
    return true;
}

const check INTEGRATOR_CHECKS[] = {{"order", .on_trial = order_of_both}, {"velocity", .on_trial = carriage}, {0}};
