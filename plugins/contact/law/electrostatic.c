#include <scree/spring.h>

typedef struct settings {
    double debye_length, permittivity, cutoff;
} settings;

static const double VACUUM_PERMITTIVITY = 8.8541878128e-12;
enum { STRENGTH, SCREENING, CUTOFF, COEFFICIENTS };

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(settings, debye_length), .help = "over which the force falls by a factor of e", .example = "10 um"},
    {SCREE_PARAM(settings, permittivity), SCREE_NUMBER, NULL, SCREE_POSITIVE,
     .help = "of the medium, over that of a vacuum", .example = "78.5"},
    {SCREE_LENGTH(settings, cutoff), .fallback = SCREE_OPTIONAL,
     .help = "the widest gap across which it acts; by default 10 Debye lengths"},
    {0}};
static const scree_property PROPERTIES[] = {
    {{SCREE_PROPERTY("surface_potential"), "V", SCREE_ANY, 0, 0, NULL, "with its sign; like ones repel", "25 mV"},
     SCREE_UNMIXED,
     0},
    {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    const settings *law = self;
    coefficients[STRENGTH] = 4 * SCREE_PI * VACUUM_PERMITTIVITY * law->permittivity *
                             (materials->first[0] * materials->second[0]) / law->debye_length;
    coefficients[SCREENING] = law->debye_length,
    coefficients[CUTOFF] = isnan(law->cutoff) ? 10 * law->debye_length : law->cutoff;
}

static double reach(const double *coefficients, double radius) { return (void)radius, coefficients[CUTOFF]; }

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)overlap;
    return (scree_law_bounds){fabs(coefficients[STRENGTH]) * radius / coefficients[SCREENING]};
}

SCREE_KERNEL void electrostatic(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const double length = coefficients[SCREENING],
                 at_touch = -contact->overlap < coefficients[CUTOFF] ? coefficients[STRENGTH] * contact->radius : 0;
    const double push = at_touch * exp(scree_min(contact->overlap, 0) / length);
    contact->force = vec_step(contact->force, push, contact->normal);
    contact->energy +=
        (push - at_touch * exp(-coefficients[CUTOFF] / length)) * length + push * scree_max(contact->overlap, 0);
}

SCREE_LAW_LOOP(apply, electrostatic, COEFFICIENTS, 0)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "electrostatic", SCREE_VERSION,
                               "the screened force between charged surfaces, also across a gap", PARAMS,
                               sizeof(settings)},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .reach = reach};

SCREE_EXPORT(&LAW.plugin);
