#include "turning.h"

enum { TORQUE, STIFFNESS = TORQUE + 3, HISTORY };
static const char *const HISTORY_NAMES[] = {"rolling_x", "rolling_y", "rolling_z", "rolling_stiffness"};
static const scree_param PARAMS[] = {TURNING_DAMPING, {0}};
static const scree_property PROPERTIES[] = {SCREE_ROLLING_FRICTION, {{0}}};

SCREE_KERNEL void rolling_spring(scree_contact *contact, const double *coefficients, double *history) {
    const scree_vec kept = resist_turning(contact, vec_across(contact->spin, contact->normal),
                                          vec(history[TORQUE], history[TORQUE + 1], history[TORQUE + 2]),
                                          history + STIFFNESS, coefficients[FRICTION], coefficients[DAMPING_RATIO]);
    history[TORQUE] = kept.x, history[TORQUE + 1] = kept.y, history[TORQUE + 2] = kept.z;
}

SCREE_LAW_LOOP(apply, rolling_spring, COEFFICIENTS, HISTORY)

static const scree_law LAW = {{sizeof LAW, SCREE_LAW, "rolling_spring", SCREE_VERSION,
                               "elastic-plastic rolling resistance, which holds a sphere on a slope", PARAMS,
                               sizeof(settings)},
                              .properties = PROPERTIES,
                              .mix = mix,
                              .bounds = bounds,
                              SCREE_APPLY_LAW(apply),
                              .parts = SCREE_ROLLING_PART,
                              .tangent_vectors = 1,
                              .history_names = HISTORY_NAMES};

SCREE_EXPORT(&LAW.plugin);
