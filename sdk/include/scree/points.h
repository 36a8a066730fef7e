/* For solvers: where a pair's anchored points are now, and how much each one counts. */
#ifndef SCREE_POINTS_H
#define SCREE_POINTS_H

#include "detector.h"

SCREE_BEGIN

typedef struct scree_point {
    scree_vec position; /* midway between the surfaces, from the first solid's centre */
    scree_vec normal;   /* the way the first solid is pushed */
    double gap;         /* negative where they overlap */
    double weight;      /* scales the law's force */
} scree_point;

/* `offset` leads from the first solid's centre to the second's. */
SCREE_KERNEL scree_point scree_place_anchor(const scree_anchor *anchor, const scree_frame *first, const scree_frame *second, scree_vec offset) {
    scree_vec normal = frame_rotate(*(anchor->flatter ? second : first), anchor->normal);
    scree_vec on_first = frame_rotate(*first, anchor->on[0]), on_second = vec_add(frame_rotate(*second, anchor->on[1]), offset);
    double gap = vec_dot(vec_sub(on_first, on_second), normal) - anchor->rounding, inward = anchor->rounding + gap / 2;
    scree_point point = {anchor->flatter ? vec_step(on_first, -inward, normal) : vec_step(on_second, inward, normal), normal, gap, 1};
    return point;
}

/* The length by which a pair's patches count as large or small. */
static inline double scree_finest_feature(const scree_solid *first, const scree_solid *second) {
    return scree_min(scree_min(first->facts.width, second->facts.width), 2 * scree_min(first->facts.thickness, second->facts.thickness));
}

/* In units of that length: points this close count as one. */
#define SCREE_ONE_POINT 0.02

/* Sets the weights of two or more placed points, such that the force has no jump when points merge or part, or when a
 * patch passes through flat. */
void scree_weigh_points(const scree_anchor *anchors, scree_point *points, int count, double finest_feature);

SCREE_END
#endif
