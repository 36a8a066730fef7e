#include <scree/spring.h>

typedef struct settings {
    double stiffness;
} settings;
static const scree_param PARAMS[] = {{SCREE_STIFFNESS(settings)}, {0}};
static const scree_property PROPERTIES[] = {SCREE_RESTITUTION, SCREE_FRICTION, {{0}}};
enum { STIFFNESS, DAMPING_RATIO, FRICTION, COEFFICIENTS };

/* Runs once for each pair of materials. `mixed` follows the order of PROPERTIES. */
static void mix(const void *self, const scree_material_pair *materials, double *c) {
    c[STIFFNESS] = ((const settings *)self)->stiffness;
    c[DAMPING_RATIO] = scree_damping_ratio(materials->mixed[0], 1);
    c[FRICTION] = materials->mixed[1];
}

static scree_law_bounds bounds(const double *c, double radius, double overlap) {
    (void)radius, (void)overlap;
    return (scree_law_bounds){c[STIFFNESS], c[STIFFNESS] * 2 / 7, c[DAMPING_RATIO], c[FRICTION]};
}

/* Runs for each contact point at each step. The history is the tangential spring's force. */
SCREE_KERNEL void spring_and_dashpot(scree_contact *contact, const double *c, double *history) {
    double k = c[STIFFNESS], dashpot = 2 * c[DAMPING_RATIO] * sqrt(contact->mass * k);
    double push = scree_push(contact, k * contact->overlap, dashpot);
    scree_grip(contact, history, k * (2.0 / 7), dashpot * sqrt(2.0 / 7), c[FRICTION] * push);
    contact->energy += k * contact->overlap * contact->overlap / 2;
}
SCREE_LAW_LOOP(apply, spring_and_dashpot, COEFFICIENTS, 3)
static const scree_law LAW = {
    {sizeof LAW, SCREE_LAW, "my_plugin", "0.1.0", "a spring and a dashpot, with friction", PARAMS, sizeof(settings)},
    .parts = SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART,
    .properties = PROPERTIES,
    .stiffness = "stiffness",
    .tangent_vectors = 1,
    .is_plain = true,
    .mix = mix,
    .bounds = bounds,
    SCREE_APPLY_LAW(apply)};
SCREE_EXPORT(&LAW.plugin);
