/* Distributions of a shape's numbers. Each is cut into classes, and each class becomes one solid. */
#ifndef SIZES_H
#define SIZES_H

#include "bind.h"

#include <scree/host.h>

enum { MOST_KEYS = 64 }; /* of one shape, that can vary */

/* A range of values and its share; a single value has the same at both ends. */
typedef struct size_band {
    double min, max, share;
} size_band;

typedef struct size_spread {
    const scree_param *param;
    node *place;
    size_band *bands; /* ascending, with shares that sum to 1 */
    size_t band_count;
    bool is_by_mass;
} size_spread;

/* spreads.c. Binds a shape, any of whose numbers may be a distribution. The instance gets the mean of each. */
bool spreads_bind(binder *reader, node *value, instance *shape, size_spread **spreads, size_t *count,
                  scree_error *error);
/* The keys of a distribution, as for a length. */
const scree_param *spreads_params(void);

/* sizes.c. Sets the species' classes and extremes, from its `solid`. */
bool sizes_make(binder *reader, const instance *shape, const size_spread *spreads, size_t count, scree_species *species,
                scree_error *error);
/* The shape with some of its numbers changed, or NULL on an error. */
const scree_solid *sizes_vary(binder *reader, const instance *shape, size_t count, const scree_param *const *params,
                              const double *values, scree_error *error);
/* Whether this is one of the numbers from which that would make the solid again. */
bool sizes_differs(const scree_solid *solid, const scree_solid *nominal, const scree_param *param);
void sizes_forget(binder *reader);

#endif
