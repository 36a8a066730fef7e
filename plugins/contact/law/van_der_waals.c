#include <scree/spring.h>

typedef struct settings {
    double separation, cutoff;
} settings;

enum { HAMAKER, SEPARATION, CUTOFF, COEFFICIENTS };

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(settings, separation), .fallback = "0.4 nm",
     .help = "that is left between surfaces that touch; for rough ones, the height of the roughness"},
    {SCREE_LENGTH(settings, cutoff), .fallback = SCREE_OPTIONAL,
     .help = "the widest gap across which it acts; by default 100 separations"},
    {0}};
static const scree_property PROPERTIES[] = {{{SCREE_PROPERTY("hamaker_constant"), "J", SCREE_NOT_NEGATIVE, 0, 0, NULL,
                                              "in the medium between the particles", "1e-21"},
                                             SCREE_GEOMETRIC_MEAN,
                                             NAN},
                                            {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    const settings *law = self;
    coefficients[HAMAKER] = materials->mixed[0], coefficients[SEPARATION] = law->separation;
    coefficients[CUTOFF] = isnan(law->cutoff) ? 100 * law->separation : law->cutoff;
}

static double reach(const double *coefficients, double radius) { return (void)radius, coefficients[CUTOFF]; }

/* The pull only grows as the gap closes, so it drives no oscillation that a step would have to follow. */
static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)coefficients, (void)radius, (void)overlap;
    return (scree_law_bounds){0};
}

SCREE_KERNEL void van_der_waals(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const double strength = -contact->overlap < coefficients[CUTOFF] ? coefficients[HAMAKER] * contact->radius / 6 : 0;
    const double apart = scree_max(-contact->overlap, 0) + coefficients[SEPARATION], pull = strength / (apart * apart);
    contact->force = vec_step(contact->force, -pull, contact->normal);
    contact->energy -= strength * (1 / apart - 1 / (coefficients[CUTOFF] + coefficients[SEPARATION])) +
                       pull * scree_max(contact->overlap, 0);
}

SCREE_LAW_LOOP(apply, van_der_waals, COEFFICIENTS, 0)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "van_der_waals", SCREE_VERSION,
                               "Hamaker's attraction, also across a gap", PARAMS, sizeof(settings)},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .reach = reach};

SCREE_EXPORT(&LAW.plugin);
