/* The elastic constants of a pair, for the laws that build on Hertz's. */
#ifndef ELASTIC_H
#define ELASTIC_H

#include <scree/spring.h>

/* Such a law's properties and coefficients begin with these. */
enum { RESTITUTION, FRICTION, YOUNGS_MODULUS, POISSON_RATIO, ELASTIC_PROPERTIES };
enum { NORMAL_MODULUS, SHEAR_MODULUS, DAMPING_RATIO, SLIDING, ELASTIC_COEFFICIENTS };

static inline double normal_compliance(const double *material) {
    return (1 - material[POISSON_RATIO] * material[POISSON_RATIO]) / material[YOUNGS_MODULUS];
}

static inline double shear_compliance(const double *material) {
    return 2 * (2 - material[POISSON_RATIO]) * (1 + material[POISSON_RATIO]) / material[YOUNGS_MODULUS];
}

static inline void mix_elastic(const void *self, const scree_material_pair *materials, double *coefficients) {
    (void)self;
    coefficients[NORMAL_MODULUS] = 1 / (normal_compliance(materials->first) + normal_compliance(materials->second));
    coefficients[SHEAR_MODULUS] = 1 / (shear_compliance(materials->first) + shear_compliance(materials->second));
    coefficients[DAMPING_RATIO] = scree_damping_ratio(materials->mixed[RESTITUTION], 1.5);
    coefficients[SLIDING] = materials->mixed[FRICTION];
}

#endif
