/* One point at which two bodies touch, as a solver reports it and an output reads it. */
#ifndef SCREE_TOUCH_H
#define SCREE_TOUCH_H

#include "vector.h"

#include <stdbool.h>
#include <stdint.h>

SCREE_BEGIN

typedef struct scree_touch {
    uint32_t first, second; /* indices of particles, the lower id first; or the second of a wall */
    bool is_wall;
    uint8_t point, patch; /* their numbers within the pair */
    uint8_t feature[2];   /* a scree_feature_type for each body */
    scree_vec position;   /* midway between the surfaces, beside the first body */
    scree_vec normal;     /* the way the first body is pushed */
    double depth;         /* negative for a force across a gap */
    scree_vec force;      /* on the first body */
} scree_touch;

typedef void scree_take_touch(void *context, const scree_touch *touch);

SCREE_END
#endif
