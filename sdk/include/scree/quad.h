/* Four doubles as one value, for loops that the compiler cannot turn into vector code by itself. */
#ifndef SCREE_QUAD_H
#define SCREE_QUAD_H

#include "compiler.h"

#include <stdint.h>

typedef double scree_quad __attribute__((vector_size(4 * sizeof(double)), may_alias));
/* The same at any address of a double. */
typedef double scree_loose_quad __attribute__((vector_size(sizeof(scree_quad)), aligned(sizeof(double)), may_alias));
typedef uint64_t scree_quad_mask __attribute__((vector_size(sizeof(scree_quad))));

/* As scree_fold, on each. */
SCREE_KERNEL void scree_fold_quad(scree_quad *offsets, double length) {
    const scree_quad lengths = {length, length, length, length};
    *offsets += (scree_quad)((scree_quad_mask)lengths & (scree_quad_mask)(*offsets < -length / 2)) -
                (scree_quad)((scree_quad_mask)lengths & (scree_quad_mask)(*offsets > length / 2));
}

#endif
