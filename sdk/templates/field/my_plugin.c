#include <scree/field.h>

typedef struct fluid {
    double viscosity;
    scree_vec velocity;
} fluid;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(fluid, viscosity), SCREE_NUMBER, "Pa s", SCREE_POSITIVE, .help = "dynamic", .example = "0.1 Pa s"},
    {SCREE_PARAM(fluid, velocity), SCREE_VECTOR, "m/s", .fallback = "[0, 0, 0]", .help = "of the fluid, everywhere"},
    {0}};

/* The time step, and any stiffness that is left open, are chosen from these. */
static scree_load_bounds bounds(const void *self, double mass, double radius) {
    const fluid *around = self;
    double on_speed = 6 * SCREE_PI * around->viscosity * radius / mass, flow = vec_norm(around->velocity);
    /* A sphere's spin dies away 10/3 times as fast as its speed. */
    return (scree_load_bounds){.acceleration = on_speed * flow, .speed = flow, .rate = on_speed * 10 / 3};
}

/* Runs for each particle at each step. */
SCREE_KERNEL void stokes_drag(const fluid *around, scree_field_body *body) {
    double scale = SCREE_PI * around->viscosity * body->radius;
    body->force = vec_step(body->force, 6 * scale, vec_sub(around->velocity, body->velocity));
    body->torque = vec_step(body->torque, -8 * scale * body->radius * body->radius, body->spin);
}
SCREE_FIELD_LOOP(apply, fluid, stokes_drag)

static const scree_field FIELD = {
    {sizeof FIELD, SCREE_FIELD, "my_plugin", "0.1.0", "Stokes's drag in a uniform flow", PARAMS, sizeof(fluid)},
    .bounds = bounds,
    .apply = apply};
SCREE_EXPORT(&FIELD.plugin);
