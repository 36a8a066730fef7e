#include <scree/spring.h>

/* Of m* R*^2: half the least inertia that the torque meets. It takes no more spin from that in a step than there is,
 * or a sphere at rest would be kicked to and fro. */
#define STOPPED_INERTIA 0.2

enum { FRICTION, COEFFICIENTS };
static const scree_property PROPERTIES[] = {SCREE_ROLLING_FRICTION, {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    (void)self;
    coefficients[FRICTION] = materials->mixed[0];
}

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)coefficients, (void)radius, (void)overlap;
    return (scree_law_bounds){0};
}

SCREE_KERNEL void rolling_constant(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const scree_vec rolling = vec_across(contact->spin, contact->normal);
    const double stopping =
        STOPPED_INERTIA * contact->mass * contact->radius * vec_norm(rolling) / scree_max(contact->step, SCREE_TINY);
    contact->torque =
        vec_step(contact->torque, -contact->radius * scree_min(coefficients[FRICTION] * scree_load(contact), stopping),
                 vec_unit(rolling));
}

SCREE_LAW_LOOP(apply, rolling_constant, COEFFICIENTS, 0)

static const scree_law LAW = {
    {sizeof LAW, SCREE_LAW, "rolling_constant", SCREE_VERSION, "a constant torque against rolling"},
    .properties = PROPERTIES,
    .mix = mix,
    .bounds = bounds,
    SCREE_APPLY_LAW(apply),
    .parts = SCREE_ROLLING_PART};

SCREE_EXPORT(&LAW.plugin);
