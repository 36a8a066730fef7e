#include <scree/spring.h>

enum { WORK, COEFFICIENTS };
static const scree_property PROPERTIES[] = {SCREE_ADHESION, {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    (void)self;
    coefficients[WORK] = materials->mixed[0];
}

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)coefficients, (void)radius, (void)overlap;
    return (scree_law_bounds){0};
}

SCREE_KERNEL void dmt(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const double pull = 2 * SCREE_PI * coefficients[WORK] * contact->radius;
    contact->force = vec_step(contact->force, -pull, contact->normal), contact->energy -= pull * contact->overlap;
}

SCREE_LAW_LOOP(apply, dmt, COEFFICIENTS, 0)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "dmt", SCREE_VERSION,
                               "Derjaguin, Muller and Toporov's constant pull, while two bodies touch"},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply)};

SCREE_EXPORT(&LAW.plugin);
