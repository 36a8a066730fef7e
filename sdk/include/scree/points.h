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

/* An anchor as its sharper solid sees it. */
typedef struct scree_tip {
    scree_vec point, foot, outward; /* the last two are the plane, in the flatter solid's frame */
    scree_vec easy, hard;           /* the anchor's `roll` */
    double rounding;
} scree_tip;

/* Places it as if the sharper solid were the first. `offset` leads from its centre to the flatter one's. */
SCREE_KERNEL scree_point scree_place_tip(scree_tip tip, scree_frame sharper, scree_frame flatter, scree_vec offset) {
    scree_vec outward = frame_rotate(flatter, tip.outward), seen = frame_unrotate(sharper, outward);
    double u = vec_dot(seen, tip.easy), v = vec_dot(seen, tip.hard), lowered = tip.rounding - (u * u + v * v) / 2;
    scree_vec rolled = frame_rotate(sharper, vec_step(vec_step(tip.point, -u, tip.easy), -v, tip.hard));
    double gap = vec_dot(vec_sub(rolled, offset), outward) - vec_dot(tip.foot, tip.outward) - lowered;
    scree_point point = {vec_step(rolled, -lowered - gap / 2, outward), outward, gap, 1};
    return point;
}

/* `offset` leads from the first solid's centre to the second's. */
SCREE_KERNEL scree_point scree_place_anchor(const scree_anchor *anchor, const scree_frame *first,
                                            const scree_frame *second, scree_vec offset) {
    const int flatter = anchor->flatter;
    const double side = flatter ? 1 : -1;
    scree_tip tip = {anchor->on[!flatter], anchor->on[flatter], vec_scale(anchor->normal, side),
                     anchor->roll[0],      anchor->roll[1],     anchor->rounding};
    scree_point seen =
        scree_place_tip(tip, *(flatter ? first : second), *(flatter ? second : first), vec_scale(offset, side));
    scree_point point = {vec_step(seen.position, !flatter, offset), vec_scale(seen.normal, side), seen.gap,
                         anchor->weight};
    return point;
}

/* The eigenvalues of a tensor within the plane across `normal`, ascending, and the direction of the lesser. */
typedef struct scree_principal {
    double low, high;
    scree_vec direction;
} scree_principal;
scree_principal scree_in_plane(scree_sym tensor, scree_vec normal);

/* Curvatures, in units of one over the smaller width: that which stands for an edge, and the least that an anchor is
 * given. A point must not roll off its patch within one tolerance. */
#define SCREE_EDGE_BEND 1e4
#define SCREE_LEAST_BEND 0.02

/* A sharp anchor on a round body would topple off its point, and roll on for ever. So it gets the radii on which the
 * pair rolls, made blunter, so that what error is left can only take energy away. `bend` is the gap's curvature. */
void scree_set_roll(scree_vec roll[2], scree_sym bend, scree_vec normal, double size, double bluntness);
#define SCREE_BLUNTNESS(type)                                               \
    SCREE_PARAM(type, bluntness), SCREE_NUMBER, NULL, SCREE_BETWEEN, 1, 10, \
        .fallback = "2",                                                    \
        .help = "of points between searches; each unit over 1 acts as a rolling friction of about 0.001"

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
