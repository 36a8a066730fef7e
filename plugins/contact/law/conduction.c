/* Batchelor and O'Brien's conductance of a circle of contact. Its radius is Hertz's for the load and the real moduli,
 * so a contact that is softened for speed conducts no better for it. */
#include <scree/spring.h>

enum { CONDUCTIVITY, HEAT_CAPACITY, REAL_MODULUS, POISSON };
enum { CONDUCTANCE_PER_RADIUS, COMPLIANCE, COEFFICIENTS };

static const scree_property PROPERTIES[] = {
    {{SCREE_PROPERTY("conductivity"), "W/(m K)", SCREE_NOT_NEGATIVE, .help = "of heat, in the solid", .example = "30"},
     SCREE_UNMIXED,
     INFINITY},
    {{SCREE_PROPERTY("heat_capacity"), "J/(kg K)", SCREE_POSITIVE, .help = "specific", .example = "880"},
     SCREE_UNMIXED,
     INFINITY},
    {{SCREE_PROPERTY("real_modulus"), "Pa", SCREE_POSITIVE,
      .help = "Young's modulus of the real solid, which sets a contact's area; by default a given youngs_modulus",
      .example = "300 GPa"},
     SCREE_UNMIXED,
     INFINITY,
     "youngs_modulus"},
    SCREE_POISSON_RATIO,
    {{0}}};

static const scree_quantity TEMPERATURE = {
    {SCREE_PROPERTY("temperature"), "K", SCREE_POSITIVE, .fallback = "293.15",
     .help = "of a species at the start, or that a boundary is held at; one with none passes no heat"},
    "heat_capacity",
    "W"};

static double compliance(const double *material) {
    return (1 - material[POISSON] * material[POISSON]) / material[REAL_MODULUS];
}

/* Each side resists as 1 / (4 k a). */
static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    (void)self;
    coefficients[CONDUCTANCE_PER_RADIUS] =
        4 / (1 / materials->first[CONDUCTIVITY] + 1 / materials->second[CONDUCTIVITY]);
    coefficients[COMPLIANCE] = compliance(materials->first) + compliance(materials->second);
}

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    return (void)overlap, (scree_law_bounds){.conductance = coefficients[CONDUCTANCE_PER_RADIUS] * radius};
}

SCREE_KERNEL void conduct(scree_contact *contact, const double *coefficients, const double *history) {
    (void)history;
    const double radius =
        scree_min(cbrt(0.75 * scree_load(contact) * contact->radius * coefficients[COMPLIANCE]), contact->radius);
    contact->flux = coefficients[CONDUCTANCE_PER_RADIUS] * radius * (contact->carried[1] - contact->carried[0]);
}

SCREE_LAW_LOOP(apply, conduct, COEFFICIENTS, 0)

static const scree_law LAW = {
    {sizeof LAW, SCREE_LAW, "conduction", SCREE_VERSION, "heat, through the contacts between particles and with walls"},
    .properties = PROPERTIES,
    .mix = mix,
    .bounds = bounds,
    SCREE_APPLY_LAW(apply),
    .quantity = &TEMPERATURE};

SCREE_EXPORT(&LAW.plugin);
