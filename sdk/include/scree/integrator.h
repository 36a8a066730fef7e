/* Integrators advance rigid bodies. A step is `before`, then new forces, then `after`. Between the two, velocity and
 * spin must be those that carried the body over the step, for friction is accumulated from them. After `after`, they
 * must be those at the step's end. */
#ifndef SCREE_INTEGRATOR_H
#define SCREE_INTEGRATOR_H

#include "particles.h"

SCREE_BEGIN

typedef struct scree_stride {
    size_t begin, end; /* the particles to advance */
    double step;
    bool all_balls; /* no body in the scene needs its inertia tensor turned */
} scree_stride;

/* Any thread; the ranges of concurrent calls are disjoint. */
typedef void scree_integrate(const scree_particles *particles, const scree_stride *stride);

typedef struct scree_integrator {
    scree_plugin plugin;
    int state_count; /* values per particle, in scree_particles.state */
    scree_integrate *before, *after;
    int order; /* the power of the step in its error; `scree plugin test` measures it */
} scree_integrator;

/* One body, as a kernel sees it. */
typedef struct scree_body {
    scree_vec position, velocity, momentum, spin;
    scree_quat orientation;
    scree_vec acceleration, torque;
    scree_sym inverse_inertia;
    bool is_ball;
} scree_body;

/* Sets the spin from the angular momentum. */
SCREE_KERNEL void scree_update_spin(scree_body *body) {
    scree_quat q = body->orientation;
    body->spin = body->is_ball ? vec_scale(body->momentum, body->inverse_inertia.xx)
                               : quat_rotate(q, sym_apply(body->inverse_inertia, quat_unrotate(q, body->momentum)));
}

/* Applies the force and torque for a time. */
SCREE_KERNEL void scree_kick(scree_body *body, double time) {
    body->velocity = vec_step(body->velocity, time, body->acceleration);
    body->momentum = vec_step(body->momentum, time, body->torque);
}

/* One round of the implicit midpoint rule for Euler's equations, in the body's frame. */
SCREE_KERNEL scree_vec scree_midpoint_round(const scree_body *body, scree_vec start, scree_vec middle, double time) {
    return vec_step(start, -time / 2, vec_cross(sym_apply(body->inverse_inertia, middle), middle));
}

/* Moves and turns the body freely for a time, to second order, and leaves the mean spin. The midpoint rule keeps the
 * energy of a tumbling body; four rounds solve it to the fifth power of the angle turned. */
SCREE_KERNEL void scree_drift(scree_body *body, double time) {
    body->position = vec_step(body->position, time, body->velocity);
    if (body->is_ball) {
        scree_update_spin(body);
    } else {
        scree_vec start = quat_unrotate(body->orientation, body->momentum);
        scree_vec middle = scree_midpoint_round(body, start, scree_midpoint_round(body, start, start, time), time);
        middle = scree_midpoint_round(body, start, scree_midpoint_round(body, start, middle, time), time);
        body->spin = quat_rotate(body->orientation, sym_apply(body->inverse_inertia, middle));
    }
    scree_vec half = vec_scale(body->spin, time / 2);
    body->orientation = quat_unit(quat_mul(quat(1, half.x, half.y, half.z), body->orientation));
}

#define SCREE_BODY_LOOP(kernel, state_count, moves, ball)                       \
    SCREE_INDEPENDENT                                                           \
    for (size_t i = begin; i < end; i++) {                                      \
        scree_body body = {scree_get(p.position, i),                            \
                           scree_get(p.velocity, i),                            \
                           scree_get(p.momentum, i),                            \
                           scree_get(p.spin, i),                                \
                           scree_orientation(&p, i),                            \
                           vec_scale(scree_get(p.force, i), p.inverse_mass[i]), \
                           scree_get(p.torque, i),                              \
                           scree_inverse_inertia(&p, i),                        \
                           ball};                                               \
        double state[(state_count) + 1];                                        \
        for (int k = 0; k < (state_count); k++) state[k] = p.state[k][i];       \
        kernel(&body, state, step);                                             \
        for (int k = 0; k < (state_count); k++) p.state[k][i] = state[k];       \
        scree_set(p.velocity, i, body.velocity);                                \
        scree_set(p.momentum, i, body.momentum);                                \
        scree_set(p.spin, i, body.spin);                                        \
        if (moves) {                                                            \
            scree_set(p.position, i, body.position);                            \
            scree_set_orientation(&p, i, body.orientation);                     \
        }                                                                       \
    }

/* Defines a scree_integrate from `SCREE_KERNEL void kernel(scree_body *, double *state, double step)`. `moves` is true
 * for `before`, and false for `after`, which may not change the pose. */
#define SCREE_INTEGRATOR_LOOP(name, kernel, state_count, moves)                                       \
    SCREE_KERNEL void name##_of_one(scree_body *scree_a, double *scree_b, double scree_c) {           \
        kernel(scree_a, scree_b, scree_c);                                                            \
    }                                                                                                 \
    SCREE_VECTORISED static void name(const scree_particles *particles, const scree_stride *stride) { \
        const scree_particles p = *particles;                                                         \
        const size_t begin = stride->begin, end = stride->end;                                        \
        const double step = stride->step;                                                             \
        if (stride->all_balls) {                                                                      \
            SCREE_BODY_LOOP(name##_of_one, state_count, moves, true)                                  \
        } else {                                                                                      \
            SCREE_BODY_LOOP(name##_of_one, state_count, moves, false)                                 \
        }                                                                                             \
    }                                                                                                 \
    SCREE_ON_DEVICE(name, char)

SCREE_END
#endif
