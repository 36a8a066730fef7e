/* What the laws against rolling and twisting share. */
#ifndef TURNING_H
#define TURNING_H

#include <scree/spring.h>

/* Iwashita and Oda's spring, as Ai et al. give it: this many normal stiffnesses, times the square of the torque's
 * lever. */
#define TURNING_SPRING 2.25
/* Of a sphere on a wall, over m* R*^2: the least that a pair of spheres can have. */
#define LEAST_INERTIA 0.4

/* An elastic-plastic spring with a damper beside it. `kept` is the spring's torque, and `last` its stiffness. */
SCREE_KERNEL scree_vec resist_turning(scree_contact *contact, scree_vec spin, scree_vec kept, double *last,
                                      double friction, double damping_ratio) {
    const double lever = friction * contact->radius, limit = lever * scree_load(contact);
    const double stiffness = TURNING_SPRING * lever * lever * scree_secant(contact);
    /* As in scree_ease_grip. */
    kept = vec_step(vec_scale(kept, stiffness / scree_max(scree_max(*last, stiffness), SCREE_TINY)),
                    -stiffness * contact->step, spin);
    kept = vec_scale(kept, scree_min(limit / scree_max(vec_norm(kept), SCREE_TINY), 1));
    const double damper = 2 * damping_ratio * contact->radius * sqrt(LEAST_INERTIA * contact->mass * stiffness);
    const scree_vec torque = vec_step(kept, -damper, spin);
    contact->torque = vec_step(contact->torque, scree_min(limit / scree_max(vec_norm(torque), SCREE_TINY), 1), torque);
    contact->energy += vec_norm2(kept) / scree_max(2 * stiffness, SCREE_TINY);
    *last = stiffness;
    return kept;
}

typedef struct settings {
    double damping;
} settings;

enum { FRICTION, DAMPING_RATIO, COEFFICIENTS };

#define TURNING_DAMPING                                                            \
    {                                                                              \
        SCREE_PARAM(settings, damping), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0, 1,   \
            .fallback = "0.3", .help = "the ratio of the damper beside the spring" \
    }

static inline void mix(const void *self, const scree_material_pair *materials, double *coefficients) {
    coefficients[FRICTION] = materials->mixed[0], coefficients[DAMPING_RATIO] = ((const settings *)self)->damping;
}

static inline scree_law_bounds bounds(const double *coefficients, double radius, double overlap) {
    (void)overlap;
    return (scree_law_bounds){.turning_area = TURNING_SPRING * pow(coefficients[FRICTION] * radius, 2)};
}

#endif
