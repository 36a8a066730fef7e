#include <scree/integrator.h>

SCREE_KERNEL void kick_and_drift(scree_body *body, const double *state, double step) {
    (void)state;
    scree_kick(body, step);
    scree_drift(body, step);
}

SCREE_KERNEL void update_spin(scree_body *body, const double *state, double step) {
    (void)state, (void)step;
    scree_update_spin(body);
}

SCREE_INTEGRATOR_LOOP(before, kick_and_drift, 0, true)
SCREE_INTEGRATOR_LOOP(after, update_spin, 0, false)

static const scree_integrator INTEGRATOR = {{sizeof INTEGRATOR, SCREE_INTEGRATOR, "endpoint_euler", SCREE_VERSION,
                                             "moves with the velocity at the step's end; first order"},
                                            .before = before,
                                            .after = after,
                                            .order = 1};

SCREE_EXPORT(&INTEGRATOR.plugin);
