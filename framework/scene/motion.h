/* How a scene says that a boundary moves. */
#ifndef SCENE_MOTION_H
#define SCENE_MOTION_H

#include "node.h"

#include <scree/param.h>

#include <stdint.h>

/* A bit for each stage. */
typedef uint64_t stage_set;
enum { MAX_STAGES = 64, WHOLE_RUN = -1 };

typedef struct oscillation {
    scree_vec amplitude;
    double frequency, interval;
    long count;
} oscillation;

typedef struct waypoint {
    double time, angle;
    scree_vec shift;
} waypoint;

typedef struct free_travel {
    scree_vec along;
    double load, mass, speed;
} free_travel;

/* What the scene leaves out is NaN, or empty. */
typedef struct scene_motion {
    node *place, *during;
    stage_set stages;
    scree_vec velocity, spin, centre, axis;
    double froude;
    oscillation vibration, taps;
    scree_list table; /* of waypoint */
    free_travel free;
} scene_motion;

const scree_param *scene_motion_params(void);

#endif
