/* Willett et al.'s force, with Lian et al.'s distance of rupture. */
#include <scree/spring.h>

typedef struct settings {
    double volume, surface_tension;
} settings;

enum { TENSION, VOLUME, RUPTURE, COEFFICIENTS };
static const char *const HISTORY_NAMES[] = {"is_bridged"};

static const scree_param PARAMS[] = {
    {SCREE_PARAM(settings, volume), SCREE_NUMBER, "m3", SCREE_POSITIVE, .help = "of each bridge", .example = "0.1 uL"},
    {SCREE_PARAM(settings, surface_tension), SCREE_NUMBER, "N/m", SCREE_POSITIVE, .fallback = "0.072",
     .help = "of the liquid; by default water's"},
    {0}};
static const scree_property PROPERTIES[] = {
    {{SCREE_PROPERTY("contact_angle"), "rad", SCREE_BETWEEN, 0, 1.5708, "0", "of the liquid on it", "20 deg"},
     SCREE_UNMIXED,
     NAN},
    {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    const settings *law = self;
    const double first = materials->first[0], second = materials->second[0];
    coefficients[TENSION] = law->surface_tension * (cos(first) + cos(second)) / 2, coefficients[VOLUME] = law->volume;
    coefficients[RUPTURE] = (1 + (first + second) / 4) * cbrt(law->volume);
}

static double reach(const double *coefficients, double radius) { return (void)radius, coefficients[RUPTURE]; }

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)coefficients, (void)radius, (void)overlap;
    return (scree_law_bounds){0};
}

/* The integral of one over the force's divisor. */
SCREE_KERNEL double stretching_work(double stretch) {
    const double root = sqrt(4 * 2.5 - 1.05 * 1.05);
    return 2 / root * atan((2 * 2.5 * stretch + 1.05) / root);
}

SCREE_KERNEL void liquid_bridge(scree_contact *contact, const double *coefficients, double *history) {
    const double gap = scree_max(-contact->overlap, 0), radius = 2 * contact->radius,
                 scale = sqrt(coefficients[VOLUME] / radius), stretch = gap / scale;
    history[0] = contact->overlap > 0 ? 1 : gap < coefficients[RUPTURE] ? history[0] : 0;
    const double at_touch = history[0] * 2 * SCREE_PI * radius * coefficients[TENSION];
    contact->force = vec_step(contact->force, -at_touch / (1 + stretch * (1.05 + 2.5 * stretch)), contact->normal);
    contact->energy -= at_touch * (scale * (stretching_work(coefficients[RUPTURE] / scale) - stretching_work(stretch)) +
                                   scree_max(contact->overlap, 0));
}

SCREE_LAW_LOOP(apply, liquid_bridge, COEFFICIENTS, 1)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "liquid_bridge", SCREE_VERSION,
                               "the capillary pull of a bridge that forms at a touch, and holds until it ruptures",
                               PARAMS, sizeof(settings)},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .reach = reach,
                              .history_names = HISTORY_NAMES};

SCREE_EXPORT(&LAW.plugin);
