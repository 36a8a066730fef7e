#include "elastic.h"

enum { COEFFICIENTS = ELASTIC_COEFFICIENTS };
enum { GRIP, LAST_CONTACT_RADIUS = GRIP + 3, HISTORY };

static const char *const HISTORY_NAMES[] = {"grip_x", "grip_y", "grip_z", "contact_radius"};

static const scree_property PROPERTIES[] = {
    SCREE_RESTITUTION,
    SCREE_FRICTION,
    {{SCREE_PROPERTY("youngs_modulus"), "Pa", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
      .help = "if left out, the softest that holds contact.overlap", .example = "100 MPa"},
     SCREE_UNMIXED,
     INFINITY},
    SCREE_POISSON_RATIO,
    {{0}}};

static scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    double contact_radius = sqrt(radius * overlap);
    return (scree_law_bounds){2 * coefficients[NORMAL_MODULUS] * contact_radius,
                              8 * coefficients[SHEAR_MODULUS] * contact_radius, coefficients[DAMPING_RATIO],
                              coefficients[SLIDING]};
}

SCREE_KERNEL void hertz_mindlin(scree_contact *contact, const double *coefficients, double *history) {
    double contact_radius = sqrt(contact->radius * contact->overlap);
    double normal = 2 * coefficients[NORMAL_MODULUS] * contact_radius,
           tangential = 8 * coefficients[SHEAR_MODULUS] * contact_radius;
    double spring = 2.0 / 3 * normal * contact->overlap, damping = 2 * coefficients[DAMPING_RATIO];
    double push = scree_push(contact, spring, damping * sqrt(contact->mass * normal));
    contact->energy += 0.4 * spring * contact->overlap;

    scree_ease_grip(history + GRIP, history + LAST_CONTACT_RADIUS, contact_radius);
    scree_grip(contact, history + GRIP, tangential, damping * sqrt(contact->mass * tangential),
               coefficients[SLIDING] * push);
}

SCREE_LAW_LOOP(apply, hertz_mindlin, COEFFICIENTS, HISTORY)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "hertz_mindlin", SCREE_VERSION,
                               "Hertz's elastic contact, with damping and Mindlin's friction"},
                              .parts = SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART,
                              .properties = PROPERTIES,
                              .stiffness = "youngs_modulus",
                              .tangent_vectors = 1,
                              .is_plain = true,
                              .mix = mix_elastic,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .history_names = HISTORY_NAMES};

SCREE_EXPORT(&LAW.plugin);
