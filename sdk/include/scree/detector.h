/* Detectors turn two solids into contact points, grouped in patches. They know nothing of force. */
#ifndef SCREE_DETECTOR_H
#define SCREE_DETECTOR_H

#include "solid.h"

SCREE_BEGIN

#define SCREE_MAX_POINTS 24
#define SCREE_MAX_PAIR_STATE 512

/* A solid with its centre of mass at `position`. For a wall, that is the origin of its frame. */
typedef struct scree_placed {
    const scree_solid *solid;
    scree_vec position;
    scree_quat orientation;
} scree_placed;

typedef struct scree_point {
    scree_vec position; /* midway between the surfaces */
    scree_vec normal;   /* the way the first solid is pushed */
    double gap;         /* negative where they overlap */
    /* Scales the law's force. A lone point has 1. Points that merge share it, so that the force has no jump. */
    double weight;
    int patch;  /* the points of a patch are adjacent in the list */
    int parent; /* the point of the previous call whose history this one inherits, or -1 */
} scree_point;

typedef struct scree_query {
    /* Set by the host. Only `second` can be a wall. */
    scree_placed first, second;
    /* The error allowed in a point's position, as a share of the smaller width; 0 asks for a fresh answer. */
    double tolerance;
    const double *state; /* what the detector last stored for this pair */
    int state_count;     /* 0 when the bounding spheres have just met */
    int previous_points;

    /* Set by the detector. They arrive as 0, 0 and -1. */
    int point_count; /* points that do not yet touch may be among them */
    double slack;    /* the surfaces can move this far against each other without touching */
    int new_state_count; /* left at -1, the state stays as it is */
    scree_point points[SCREE_MAX_POINTS];
    double new_state[SCREE_MAX_PAIR_STATE];
} scree_query;

typedef struct scree_detector {
    scree_plugin plugin;
    /* How well it serves this pair of shapes: `auto` takes the highest rank. To refuse, return 0 and say why. */
    int (*rank)(const scree_solid *first, const scree_solid *second, scree_error *why_not);
    /* The answer must depend on the query alone. Any thread. */
    void (*detect)(const void *self, scree_query *query);
} scree_detector;

/* Ability: pairs of balls, a block at a time and with no state. Any thread. */
#define SCREE_BALL_PAIRS "scree.ball_pairs/1"
typedef struct scree_ball_block {
    size_t count;
    double offset[3][SCREE_BLOCK]; /* in: first centre less second; out: the normal */
    double radius[2][SCREE_BLOCK];
    double gap[SCREE_BLOCK];    /* out */
    double arm[2][SCREE_BLOCK]; /* out: from each centre to the contact point */
} scree_ball_block;
typedef struct scree_ball_pairs_table {
    void (*detect)(scree_ball_block *block);
} scree_ball_pairs_table;

/* Conversions between the world and a placed solid's own frame. */
static inline scree_vec scree_to_solid(const scree_placed *placed, scree_vec point) {
    return vec_add(quat_unrotate(placed->orientation, vec_sub(point, placed->position)), placed->solid->facts.centre);
}
static inline scree_vec scree_to_world(const scree_placed *placed, scree_vec point) {
    return vec_add(quat_rotate(placed->orientation, vec_sub(point, placed->solid->facts.centre)), placed->position);
}

SCREE_END
#endif
