#include <scree/spring.h>

typedef struct hooke {
    double stiffness, tangential_ratio;
} hooke;

enum { RESTITUTION, FRICTION };
enum { NORMAL, TANGENTIAL, DAMPING_RATIO, SLIDING, COEFFICIENTS };

static const scree_param PARAMS[] = {
    {SCREE_STIFFNESS(hooke)},
    {SCREE_PARAM(hooke, tangential_ratio), SCREE_NUMBER, NULL, SCREE_POSITIVE, .fallback = "0.2857142857142857",
     .help = "tangential over normal stiffness; 2/7 gives a sphere the same period in both"},
    {0}};

static const char *const HISTORY_NAMES[] = {"grip_x", "grip_y", "grip_z"};

static const scree_property PROPERTIES[] = {SCREE_RESTITUTION, SCREE_FRICTION, {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    const hooke *law = self;
    coefficients[NORMAL] = law->stiffness;
    coefficients[TANGENTIAL] = law->stiffness * law->tangential_ratio;
    coefficients[DAMPING_RATIO] = scree_damping_ratio(materials->mixed[RESTITUTION], 1);
    coefficients[SLIDING] = materials->mixed[FRICTION];
}

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)radius, (void)overlap;
    return (scree_law_bounds){coefficients[NORMAL], coefficients[TANGENTIAL], coefficients[DAMPING_RATIO],
                              coefficients[SLIDING]};
}

SCREE_KERNEL void spring_and_damper(scree_contact *contact, const double *coefficients, double *history) {
    double normal = coefficients[NORMAL], tangential = coefficients[TANGENTIAL],
           damping = 2 * coefficients[DAMPING_RATIO];
    double push = scree_push(contact, normal * contact->overlap, damping * sqrt(contact->mass * normal));
    contact->energy += normal * contact->overlap * contact->overlap / 2;
    scree_grip(contact, history, tangential, damping * sqrt(contact->mass * tangential), coefficients[SLIDING] * push);
}

SCREE_LAW_LOOP(apply, spring_and_damper, COEFFICIENTS, 3)

static const scree_law LAW = {
    {sizeof LAW, SCREE_LAW, "hooke", SCREE_VERSION, "a linear spring and damper, with friction", PARAMS, sizeof(hooke)},
    .parts = SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART,
    .properties = PROPERTIES,
    .stiffness = "stiffness",
    .tangent_vectors = 1,
    .is_plain = true,
    .mix = mix,
    .bounds = bounds,
    SCREE_APPLY_LAW(apply),
    .history_names = HISTORY_NAMES};

SCREE_EXPORT(&LAW.plugin);
