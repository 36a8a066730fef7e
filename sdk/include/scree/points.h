/* Contact points in space: where an anchor is now, and how a detector can weigh its points. */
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
SCREE_KERNEL scree_point scree_place_anchor(const scree_anchor *anchor, const scree_frame *first,
                                            const scree_frame *second, scree_vec offset) {
    const int sharper = !anchor->flatter;
    const scree_frame *own = sharper ? second : first, *other = sharper ? first : second;
    const double side = sharper ? -1 : 1;
    scree_vec outward = vec_scale(frame_rotate(*other, anchor->normal), side); /* from the plane */
    scree_vec seen = frame_unrotate(*own, outward);
    double u = vec_dot(seen, anchor->roll[0]), v = vec_dot(seen, anchor->roll[1]);
    scree_vec tip =
        frame_rotate(*own, vec_step(vec_step(anchor->on[sharper], -u, anchor->roll[0]), -v, anchor->roll[1]));
    scree_vec apart = vec_step(vec_sub(tip, frame_rotate(*other, anchor->on[!sharper])), -side, offset);
    double lowered = anchor->rounding - (u * u + v * v) / 2, gap = vec_dot(apart, outward) - lowered;
    scree_point point = {vec_step(vec_step(tip, sharper, offset), -lowered - gap / 2, outward),
                         vec_scale(outward, side), gap, anchor->weight};
    return point;
}

/* The length by which a pair's patches count as large or small. */
static inline double scree_finest_feature(const scree_solid *first, const scree_solid *second) {
    return scree_min(scree_min(first->facts.width, second->facts.width),
                     2 * scree_min(first->facts.thickness, second->facts.thickness));
}

/* Weighs a patch, given as its deepest point and then the corners of the region that the surfaces share. The deepest
 * point always counts in full, so a curved contact is one point. Each corner counts once, less its share of the deepest
 * point. On a flat patch it therefore makes no difference where that point is, and the torque has no jump as a patch
 * tilts through flat. Corners within about `spread` count as one. */
void scree_weigh_patch(scree_point *points, int count, double spread);

/* Lowers the weights of points of different patches that come together, so that they count as one. `tolerance` is the
 * length by which their gaps may yet change. */
void scree_share_weights(scree_point *points, const uint8_t *patches, int count, double finest_feature,
                         double tolerance);

SCREE_END
#endif
