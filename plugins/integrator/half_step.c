/* Leapfrog. The velocities that it advances lie half a step behind the positions, and are its state. Those at whole
 * steps are only for the outputs. */
#include <scree/integrator.h>

enum { VELOCITY, MOMENTUM = VELOCITY + 3, LAST_STEP = MOMENTUM + 3, STATE };

SCREE_KERNEL scree_vec recall(const double *kept, bool started, scree_vec initial) {
    return vec(started ? kept[0] : initial.x, started ? kept[1] : initial.y, started ? kept[2] : initial.z);
}

SCREE_KERNEL void keep(double *kept, scree_vec value) { kept[0] = value.x, kept[1] = value.y, kept[2] = value.z; }

SCREE_KERNEL void leap(scree_body *body, double *state, double step) {
    bool started = state[LAST_STEP] > 0;
    body->velocity = recall(state + VELOCITY, started, body->velocity);
    body->momentum = recall(state + MOMENTUM, started, body->momentum);
    scree_kick(body, (state[LAST_STEP] + step) / 2);
    keep(state + VELOCITY, body->velocity);
    keep(state + MOMENTUM, body->momentum);
    state[LAST_STEP] = step;
    scree_drift(body, step);
}

SCREE_KERNEL void report(scree_body *body, const double *state, double step) {
    (void)state;
    scree_kick(body, step / 2);
    scree_update_spin(body);
}

SCREE_INTEGRATOR_LOOP(before, leap, STATE, true)
SCREE_INTEGRATOR_LOOP(after, report, 0, false)

static const scree_integrator INTEGRATOR = {
    {sizeof INTEGRATOR, SCREE_INTEGRATOR, "half_step", SCREE_VERSION, "leapfrog; second order"},
    .state_count = STATE,
    .before = before,
    .after = after,
    .order = 2};

SCREE_EXPORT(&INTEGRATOR.plugin);
