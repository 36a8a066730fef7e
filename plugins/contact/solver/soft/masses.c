/* The mass that a push meets at a patch's centre of pressure, shared among its points. With it, an impact anywhere on a
 * body, and on one point or on four, rebounds as the material's restitution says. */
#include "queue.h"

#include <scree/points.h>

/* Of a patch's depth: until the bodies have travelled this far, its centre of pressure is taken as fixed. */
static const double STEADY = 0.1;

typedef struct posed_pair {
    const scree_particles *particles;
    uint32_t index[2];
    int bodies; /* a wall does not count */
    scree_vec offset;
    scree_frame frame[2];
} posed_pair;

static double mass_at(const posed_pair *posed, scree_vec position, scree_vec normal) {
    double inverse = 0;
    for (int b = 0; b < posed->bodies; b++) {
        size_t i = posed->index[b];
        scree_vec lever =
            frame_unrotate(posed->frame[b], vec_cross(b ? vec_sub(position, posed->offset) : position, normal));
        inverse += posed->particles->inverse_mass[i] + sym_form(scree_inverse_inertia(posed->particles, i), lever);
    }
    return 1 / inverse;
}

/* Returns the travel for which the masses hold. */
static double share_mass(const posed_pair *posed, scree_anchor *anchors, int count) {
    scree_point nearest = {.gap = INFINITY};
    scree_vec centre = {0};
    double total = 0;
    for (int k = 0; k < count; k++) {
        scree_point point = scree_place_anchor(&anchors[k], &posed->frame[0], &posed->frame[1], posed->offset);
        double load = point.weight * scree_max(-point.gap, 0);
        centre = vec_step(centre, load, point.position), total += load;
        if (point.gap < nearest.gap) nearest = point;
    }
    double mass =
        total > 0 ? mass_at(posed, vec_scale(centre, 1 / total), nearest.normal) * scree_min(-nearest.gap / total, 1)
                  : mass_at(posed, nearest.position, nearest.normal);
    for (int k = 0; k < count; k++) anchors[k].mass = mass;
    return count == 1 ? INFINITY : total > 0 ? -STEADY * nearest.gap : nearest.gap;
}

double set_masses(const scree_host *host, const scree_pair *pair, scree_manifold *manifold) {
    const scree_particles *p = host->particles;
    scree_placed first, second;
    scree_pose_pair(host, pair, manifold->is_wall, &first, &second);
    const posed_pair posed = {p,
                              {pair->first, pair->second},
                              manifold->is_wall ? 1 : 2,
                              second.position,
                              {frame_of(first.orientation), frame_of(second.orientation)}};
    double radius = p->equal_radius[pair->first], holds = INFINITY;
    if (!manifold->is_wall) radius *= p->equal_radius[pair->second] / (radius + p->equal_radius[pair->second]);
    scree_anchor *anchors = manifold->anchors;
    for (int begin = 0, end = 0; begin < manifold->point_count; begin = end) {
        for (; end < manifold->point_count && anchors[end].patch == anchors[begin].patch; end++)
            if (anchors[end].radius == 0) anchors[end].radius = radius;
        holds = scree_min(holds, share_mass(&posed, anchors + begin, end - begin));
    }
    return holds;
}
