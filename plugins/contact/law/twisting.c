#include "turning.h"

enum { TORQUE, STIFFNESS, HISTORY };
static const char *const HISTORY_NAMES[] = {"twisting_torque", "twisting_stiffness"};
static const scree_param PARAMS[] = {TURNING_DAMPING, {0}};
static const scree_property PROPERTIES[] = {{{SCREE_PROPERTY("twisting_friction"), NULL, SCREE_BETWEEN, 0, 2, NULL,
                                              "the greatest torque against twisting, over the load times R*", "0.1"},
                                             SCREE_LESSER,
                                             NAN},
                                            {{0}}};

SCREE_KERNEL void twisting(scree_contact *contact, const double *coefficients, double *history) {
    const scree_vec normal = contact->normal, spin = vec_scale(normal, vec_dot(contact->spin, normal));
    history[TORQUE] = vec_dot(resist_turning(contact, spin, vec_scale(normal, history[TORQUE]), history + STIFFNESS,
                                             coefficients[FRICTION], coefficients[DAMPING_RATIO]),
                              normal);
}

SCREE_LAW_LOOP(apply, twisting, COEFFICIENTS, HISTORY)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "twisting", SCREE_VERSION,
                               "elastic-plastic resistance to twisting about the normal", PARAMS, sizeof(settings)},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .parts = SCREE_TWISTING_PART,
                              .history_names = HISTORY_NAMES};

SCREE_EXPORT(&LAW.plugin);
