#include <scree/spring.h>

enum { STRENGTH, COEFFICIENTS };
static const scree_property PROPERTIES[] = {{{SCREE_PROPERTY("cohesion"), "J/m3", SCREE_NOT_NEGATIVE, 0, 0, NULL,
                                              "the energy density: the pull on a unit of contact area", "10 kJ/m3"},
                                             SCREE_GEOMETRIC_MEAN,
                                             NAN},
                                            {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    (void)self;
    coefficients[STRENGTH] = materials->mixed[0];
}

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)coefficients, (void)radius, (void)overlap;
    return (scree_law_bounds){0};
}

SCREE_KERNEL void linear_cohesion(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const double pull = coefficients[STRENGTH] * 2 * SCREE_PI * contact->radius * contact->overlap;
    contact->force = vec_step(contact->force, -pull, contact->normal), contact->energy -= pull * contact->overlap / 2;
}

SCREE_LAW_LOOP(apply, linear_cohesion, COEFFICIENTS, 0)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "linear_cohesion", SCREE_VERSION,
                               "a pull in proportion to the area that two spheres' overlap cuts"},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply)};

SCREE_EXPORT(&LAW.plugin);
