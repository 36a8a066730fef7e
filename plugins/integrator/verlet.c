#include <scree/integrator.h>

SCREE_KERNEL void kick_and_drift(scree_body *body, const double *state, double step) {
    (void)state;
    scree_kick(body, step / 2);
    scree_drift(body, step);
}

SCREE_KERNEL void kick(scree_body *body, const double *state, double step) {
    (void)state;
    scree_kick(body, step / 2);
    scree_update_spin(body);
}

SCREE_INTEGRATOR_LOOP(before, kick_and_drift, 0, true)
SCREE_INTEGRATOR_LOOP(after, kick, 0, false)

static const scree_integrator INTEGRATOR = {
    {sizeof INTEGRATOR, SCREE_INTEGRATOR, "verlet", SCREE_VERSION, "velocity Verlet; second order"},
    .before = before,
    .after = after,
    .order = 2};

SCREE_EXPORT(&INTEGRATOR.plugin);
