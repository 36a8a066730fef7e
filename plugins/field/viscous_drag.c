/* Stokes's force and torque on the ball of the same volume. */
#include <scree/field.h>

typedef struct drag {
    double viscosity;
    scree_vec velocity;
} drag;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(drag, viscosity), SCREE_NUMBER, "Pa s", SCREE_POSITIVE, .help = "of the fluid; dynamic",
     .example = "0.1"},
    {SCREE_PARAM(drag, velocity), SCREE_VECTOR, "m/s", .fallback = "[0, 0, 0]", .help = "of the fluid"},
    {0}};

/* The spin dies away 10/3 times as fast as the speed does. */
static scree_load_bounds bounds(const void *self, double mass, double radius) {
    const drag *fluid = self;
    const double rate = 6 * SCREE_PI * fluid->viscosity * radius / mass;
    return (scree_load_bounds){rate * vec_norm(fluid->velocity), vec_norm(fluid->velocity), 10 * rate / 3};
}

SCREE_KERNEL void stokes(const drag *fluid, scree_field_body *body) {
    const double common = SCREE_PI * fluid->viscosity * body->radius;
    body->force = vec_step(body->force, 6 * common, vec_sub(fluid->velocity, body->velocity));
    body->torque = vec_step(body->torque, -8 * common * body->radius * body->radius, body->spin);
}

SCREE_FIELD_LOOP(apply, drag, stokes)

static const scree_field FIELD = {{sizeof FIELD, SCREE_FIELD, "viscous_drag", SCREE_VERSION,
                                   "Stokes's drag in a fluid that is still, or flows evenly", PARAMS, sizeof(drag)},
                                  .bounds = bounds,
                                  .apply = apply};

SCREE_EXPORT(&FIELD.plugin);
