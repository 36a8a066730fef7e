/* The parts of a surface that can touch. */
#ifndef SCREE_FEATURE_H
#define SCREE_FEATURE_H

#include "vector.h"

SCREE_BEGIN

typedef enum scree_feature_type {
    SCREE_UNCLASSED,
    SCREE_VERTEX,
    SCREE_EDGE,     /* straight and sharp */
    SCREE_FACE,     /* flat */
    SCREE_END_FACE, /* flat, with a round outline */
    SCREE_SIDE,     /* straight one way and curved the other */
    SCREE_RIM,      /* curved and sharp */
    SCREE_SURFACE   /* curved both ways */
} scree_feature_type;

static inline const char *scree_feature_name(scree_feature_type type) {
    static const char *const NAMES[] = {"unclassed", "vertex", "edge", "face", "end_face", "side", "rim", "surface"};
    return NAMES[type];
}

#define SCREE_MAX_CORNERS 64

/* What a convex shape offers to a plane: a point, a line, a polygon or a disc. */
typedef struct scree_feature {
    scree_feature_type type;
    int count;        /* of the corners: 1 for a point or a disc's centre, 2 for a line, more for a polygon */
    double radius;    /* of a disc; otherwise 0 */
    scree_vec normal; /* of a polygon or a disc, outward */
    /* The radii of curvature there, as the sum of each principal radius times its direction's sym_outer. They are zero
     * across an edge, and are left out along a line or over a face. */
    scree_sym radii;
    scree_vec corners[SCREE_MAX_CORNERS]; /* a polygon's run anticlockwise about its normal */
} scree_feature;

/* These leave the unused corners alone, which an initialiser would spend time clearing. */
static inline void scree_point_feature(scree_feature *made, scree_feature_type type, scree_vec point, scree_sym radii) {
    made->type = type, made->count = 1, made->radius = 0, made->normal = vec(0, 0, 0), made->radii = radii;
    made->corners[0] = point;
}

static inline void scree_line_feature(scree_feature *made, scree_feature_type type, scree_vec from, scree_vec to,
                                      scree_sym radii) {
    scree_point_feature(made, type, from, radii);
    made->corners[made->count++] = to;
}

/* Add the corners afterwards. */
static inline void scree_polygon_feature(scree_feature *made, scree_vec normal) {
    scree_point_feature(made, SCREE_FACE, vec(0, 0, 0), sym_diagonal(0, 0, 0));
    made->count = 0, made->normal = normal;
}

static inline void scree_disc_feature(scree_feature *made, scree_vec centre, scree_vec normal, double radius) {
    scree_point_feature(made, SCREE_END_FACE, centre, sym_diagonal(0, 0, 0));
    made->normal = normal, made->radius = radius;
}

SCREE_END
#endif
