/* Beeman's method. With a- the acceleration a step ago, a the present one and a+ the next:
 *   x += v dt + (4 a - a-) dt^2 / 6        v += (2 a+ + 5 a - a-) dt / 6
 * The rotation is that of velocity Verlet. */
#include <scree/integrator.h>

/* The host keeps these for each particle. They start at zero. */
enum { X, Y, Z, HAS_STARTED, STATE };

SCREE_KERNEL scree_vec recall(const double *state) { return vec(state[X], state[Y], state[Z]); }

/* It must leave the velocity that carried the body over the step. */
SCREE_KERNEL void predict(scree_body *body, double *state, double step) {
    scree_vec now = body->acceleration, earlier = vec_step(recall(state), 1 - state[HAS_STARTED], now);
    body->velocity = vec_step(body->velocity, step / 6, vec_sub(vec_scale(now, 4), earlier));
    body->momentum = vec_step(body->momentum, step / 2, body->torque);
    scree_drift(body, step);
    state[X] = now.x, state[Y] = now.y, state[Z] = now.z, state[HAS_STARTED] = 1;
}

/* The forces are now those at the step's end. */
SCREE_KERNEL void correct(scree_body *body, const double *state, double step) {
    body->velocity = vec_step(body->velocity, step / 6, vec_step(recall(state), 2, body->acceleration));
    body->momentum = vec_step(body->momentum, step / 2, body->torque);
    scree_update_spin(body);
}

SCREE_INTEGRATOR_LOOP(before, predict, STATE, true)
SCREE_INTEGRATOR_LOOP(after, correct, STATE, false)

static const scree_integrator INTEGRATOR = {
    {sizeof INTEGRATOR, SCREE_INTEGRATOR, "my_plugin", "0.1.0", "Beeman's method"},
    .state_count = STATE,
    .before = before,
    .after = after,
    .order = 2};
SCREE_EXPORT(&INTEGRATOR.plugin);
