#include "handover.h"

#include <scree/points.h>

#include <string.h>

static const double MOST_EASING = 0.25; /* of the tolerance */
/* In widths, added to a lifted point's radii. A blunt point errs on the deep side, which wears the lift off again. On a
 * faceted body, whose radii say nothing of the next facet, it would otherwise grow to its limit. */
static const double MOST_BLUNTING = 6;

/* The nearest old point that faces the same way. One that does not touch has no history, so it counts as further. */
static int find_parent(const scree_point *point, const scree_point *old, int old_count, double size) {
    int parent = -1;
    double nearest = INFINITY;
    for (int k = 0; k < old_count; k++) {
        double distance = vec_distance(point->position, old[k].position) + (old[k].gap < 0 ? 0 : 0.1 * size);
        if (vec_dot(point->normal, old[k].normal) > 0.7 && distance < nearest) nearest = distance, parent = k;
    }
    return parent;
}

/* To the power 2/5, by Newton's method from the power 51/128. `pow` would round in another way on each device. */
static double two_fifths_power(double x) {
    if (!(x > 0)) return 0;
    const double fourth = sqrt(sqrt(x)), eighth = sqrt(fourth), sixty_fourth = sqrt(sqrt(sqrt(eighth)));
    double root = fourth * eighth * sixty_fourth * sqrt(sixty_fourth);
    for (int round = 0; round < 3; round++) {
        const double ratio = x / (root * root);
        root = 0.8 * root + 0.2 * ratio * ratio;
    }
    return root;
}

/* The one depth that would store the same energy as all the points, were each a Hertzian contact. Other laws differ
 * only in how points of unequal depth are weighed. */
static double joint_depth(const scree_point *points, int count, double easing) {
    if (count == 1 && points->weight == 1) return scree_max(-points->gap - easing, 0);
    double sum = 0;
    for (int k = 0; k < count; k++) {
        double depth = scree_max(-points[k].gap - easing, 0);
        sum += points[k].weight * depth * depth * sqrt(depth);
    }
    return two_fifths_power(sum);
}

/* Carried anchors are a little off, and each correction that deepens them gives energy for nothing. That is enough to
 * keep a pellet rattling for ever. So the new points are lifted until they store no more than the old ones. */
static double easing(const scree_point *fresh, int count, double old_depth, double most) {
    double lift = 0, weight = 0;
    for (int k = 0; k < count; k++) weight += fresh[k].gap < 0 ? fresh[k].weight : 0;
    for (int round = 0; round < 4; round++) {
        double excess = joint_depth(fresh, count, lift) - old_depth;
        if (excess <= 1e-3 * most) break;
        lift += weight > 1 ? excess / two_fifths_power(weight) : excess;
    }
    return scree_min(lift, most);
}

void hand_over(const scree_manifold *manifold, scree_query *query, size_t history_count, double *history, bool lifts) {
    const int count = query->anchor_count, old_count = manifold->point_count;
    memset(history, 0, (size_t)count * history_count * sizeof *history);
    if (old_count == 0 || count <= 0) return;
    const scree_solid *first = query->first.solid, *second = query->second.solid;
    scree_frame frames[2] = {frame_of(query->first.orientation), frame_of(query->second.orientation)};
    scree_vec offset = vec_sub(query->second.position, query->first.position);
    scree_point old[SCREE_MAX_POINTS], fresh[SCREE_MAX_POINTS];
    for (int k = 0; k < old_count; k++)
        old[k] = scree_place_anchor(&manifold->anchors[k], &frames[0], &frames[1], offset);
    for (int k = 0; k < count; k++, history += history_count) {
        fresh[k] = scree_place_anchor(&query->anchors[k], &frames[0], &frames[1], offset);
        int parent = find_parent(&fresh[k], old, old_count, scree_finest_feature(first, second));
        if (parent >= 0)
            memcpy(history, scree_point_history(manifold) + (size_t)parent * history_count,
                   history_count * sizeof *history);
    }
    if (!lifts || query->slack == 0) return; /* they store no energy, or will not be carried */
    double size = scree_min(first->facts.width, second->facts.width), most = MOST_EASING * query->tolerance * size;
    double lift = easing(fresh, count, joint_depth(old, old_count, 0), most);
    for (scree_anchor *anchor = query->anchors; lift > 0 && anchor < query->anchors + count; anchor++) {
        anchor->rounding -= lift;
        for (int k = 0; k < 2; k++) {
            double radius = vec_norm2(anchor->roll[k]) + MOST_BLUNTING * size * lift / most;
            anchor->roll[k] = vec_scale(vec_unit(anchor->roll[k]), sqrt(radius));
        }
    }
}
