#include "elastic.h"

enum { WORK = ELASTIC_COEFFICIENTS, COEFFICIENTS };
enum { GRIP, LAST_CONTACT_RADIUS = GRIP + 3, HISTORY };
static const char *const HISTORY_NAMES[] = {"grip_x", "grip_y", "grip_z", "contact_radius"};

static const scree_property PROPERTIES[] = {
    SCREE_RESTITUTION,
    SCREE_FRICTION,
    {{SCREE_PROPERTY("youngs_modulus"), "Pa", SCREE_POSITIVE,
      .help = "an adhesive contact needs the real one, or one that you scale with the adhesion", .example = "100 MPa"},
     SCREE_UNMIXED,
     INFINITY},
    SCREE_POISSON_RATIO,
    SCREE_ADHESION,
    {{0}}};

static void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    mix_elastic(self, materials, coefficients);
    coefficients[WORK] = materials->mixed[ELASTIC_PROPERTIES];
}

/* The overlap is a^2 / R - tack sqrt(a), for a contact of radius a. */
SCREE_KERNEL double tack_of(const double *coefficients) {
    return sqrt(2 * SCREE_PI * coefficients[WORK] / coefficients[NORMAL_MODULUS]);
}

/* The root of the contact's radius at which the neck snaps. */
SCREE_KERNEL double least_root(double tack, double radius) { return cbrt(tack * radius / 4); }

/* Newton's method, from above. At the snap the root is double, and each round only halves the error. */
SCREE_KERNEL double contact_root(double tack, double radius, double overlap, double least) {
    double root = scree_max(2 * least, sqrt(sqrt(2 * radius * scree_max(overlap, 0))));
    SCREE_UNROLLED
    for (int round = 0; round < 12; round++) {
        const double cube = root * root * root;
        root = scree_max(root - (root * (cube - tack * radius) - overlap * radius) /
                                    scree_max(4 * cube - tack * radius, SCREE_TINY),
                         least);
    }
    return root;
}

static double reach(const double *coefficients, double radius) {
    return 3 * pow(least_root(tack_of(coefficients), radius), 4) / radius;
}

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    const double tack = tack_of(coefficients),
                 contact_radius = pow(contact_root(tack, radius, overlap, least_root(tack, radius)), 2);
    return (scree_law_bounds){2 * coefficients[NORMAL_MODULUS] * contact_radius,
                              8 * coefficients[SHEAR_MODULUS] * contact_radius, coefficients[DAMPING_RATIO],
                              coefficients[SLIDING]};
}

/* Friction follows the force plus twice the pull-off force, as Thornton has it. The damper never pulls more than that.
 */
SCREE_KERNEL void jkr(scree_contact *contact, const double *coefficients, double *history) {
    const double modulus = coefficients[NORMAL_MODULUS], radius = contact->radius, overlap = contact->overlap;
    const double tack = tack_of(coefficients), least = least_root(tack, radius);
    const double snap = history[LAST_CONTACT_RADIUS] > 0 ? -3 * least * least * least * least / radius : 0,
                 holds = overlap > snap ? 1 : 0;
    const double root = holds * contact_root(tack, radius, overlap, least), a = root * root;
    const double spring = modulus * a * (4 * a * a / (3 * radius) - 2 * tack * root),
                 clamping = holds * 3 * SCREE_PI * coefficients[WORK] * radius;
    const double tangential = 8 * coefficients[SHEAR_MODULUS] * a, damping = 2 * coefficients[DAMPING_RATIO],
                 secant = contact->secant;
    const double load = scree_push(contact, spring + clamping, damping * sqrt(contact->mass * 2 * modulus * a));
    contact->force = vec_step(contact->force, -clamping, contact->normal),
    contact->secant = secant + 4 * modulus * a / 3;
    contact->energy += modulus * a * (overlap * overlap + a * a / radius * (a * a / (5 * radius) - 2 * overlap / 3)) -
                       SCREE_PI * coefficients[WORK] * a * a;
    scree_ease_grip(history + GRIP, history + LAST_CONTACT_RADIUS, a);
    scree_grip(contact, history + GRIP, tangential, damping * sqrt(contact->mass * tangential),
               coefficients[SLIDING] * load);
}

SCREE_LAW_LOOP(apply, jkr, COEFFICIENTS, HISTORY)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "jkr", SCREE_VERSION,
                               "Johnson, Kendall and Roberts's adhesive contact, with damping and Mindlin's friction"},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .parts = SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART,
                              .tangent_vectors = 1,
                              .reach = reach,
                              .history_names = HISTORY_NAMES};

SCREE_EXPORT(&LAW.plugin);
