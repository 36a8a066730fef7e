/* Boundaries: walls, periodic faces and fixed particles. A boundary describes itself in its own frame. The host reads
 * the keys that all share (`name`, `material`, `rotate`, `translate`, `motion`, `during`), and places and moves what it
 * builds. */
#ifndef SCREE_BOUNDARY_H
#define SCREE_BOUNDARY_H

#include "host.h"

SCREE_BEGIN

#define SCREE_MAX_BOUNDARY_WALLS 8

/* A wall is a solid, so it meets particles through the same detectors and laws as they meet each other. Make it one
 * that a ball can touch in only one place: a box is six walls. */
typedef struct scree_wall_shape {
    const void *self; /* given to the two functions; it must live as long as the instance */
    scree_distances *distances;
    int (*faces)(const void *self, scree_vec point, scree_face *faces);
    bool convex;
    bool is_plane;          /* one endless flat face */
    scree_draw *draw;       /* optional; without it, the wall is drawn from its distances, within the extent */
    bool is_fitting;        /* see scree_wall */
    const scree_bvh *sheet; /* set by scree_sheet_wall */
} scree_wall_shape;

typedef struct scree_layout {
    int wall_count;
    scree_wall_shape walls[SCREE_MAX_BOUNDARY_WALLS];
    /* The space that it encloses or supports; infinite where it has no end. A particle that falls below that of every
     * boundary has escaped. It arrives empty. The host adds the fixed particles to it. */
    scree_box extent;
    bool is_container; /* the middle of `extent` is inside it */
    scree_cell cell;   /* for a periodic boundary */
    /* A shape, or NULL. It meets particles as one of them would, so it may be concave. */
    const scree_solid *obstacle;
    bool may_contain; /* it is a container if the scene has no other */
    scree_vec axis;   /* about which it usually turns, or zero */
    /* For an outlet, with the boundary's instance: a particle is removed once this is negative at its centre. */
    scree_distances *outlet;
} scree_layout;

typedef struct scree_boundary {
    scree_plugin plugin;
    /* Called once, before any source. It may add fixed particles through the host. */
    bool (*build)(void *self, const scree_host *host, scree_layout *layout, scree_error *error);
} scree_boundary;

SCREE_END
#endif
