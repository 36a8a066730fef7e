/* What each solid offers to the plane across the normal. */
#include "patch.h"

static void find_feature(const pairing *pair, int side, double slope, scree_feature *found) {
    scree_vec direction = side ? pair->normal : frame_unrotate(pair->turn, vec_scale(pair->normal, -1));
    if (!pair->solid[side]->is_plane) {
        scree_solid_feature(pair->solid[side], direction, slope, found);
        return;
    }
    scree_polygon_feature(found, direction);
    found->corners[0] = vec_step(furthest_of_first(pair, vec_scale(direction, -1)), pair->depth, direction);
}

/* A face or a line must come within the angle to be classed as one, and must leave twice that to stop being one. */
uint8_t classify(const pairing *pair, int side, const scree_feature *whole, double angle, uint8_t before) {
    if (pair->solid[side]->is_plane || dimension(whole) == 0) return (uint8_t)whole->type;
    scree_feature strict, loose;
    find_feature(pair, side, angle, &strict);
    if (strict.type == before || strict.type == whole->type || before == SCREE_UNCLASSED) return (uint8_t)strict.type;
    find_feature(pair, side, 2 * angle, &loose);
    return loose.type == before ? before : (uint8_t)strict.type;
}

/* Into the frame `axes`, and from the core out to the surface. */
static void transform(const pairing *pair, int side, scree_frame axes, scree_feature *feature) {
    scree_vec shift = side ? vec(0, 0, 0) : frame_unrotate(axes, pair->origin);
    if (!side)
        axes = (scree_frame){frame_unrotate(pair->turn, axes.x), frame_unrotate(pair->turn, axes.y),
                             frame_unrotate(pair->turn, axes.z)};
    double rounding = pair->solid[side]->facts.rounding;
    shift.z += side ? rounding : -rounding;
    for (int k = 0; k == 0 || k < feature->count; k++)
        feature->corners[k] = vec_add(frame_unrotate(axes, feature->corners[k]), shift);
    feature->normal = frame_unrotate(axes, feature->normal);
    scree_vec by_x = sym_apply(feature->radii, axes.x);
    feature->radii = sym(vec_dot(by_x, axes.x) + rounding, sym_form(feature->radii, axes.y) + rounding, 0,
                         vec_dot(by_x, axes.y), 0, 0);
}

scree_frame read_features(const pairing *pair, double slope, scree_feature features[2]) {
    scree_vec u = vec_perpendicular(pair->normal);
    scree_frame axes = {u, vec_cross(pair->normal, u), pair->normal};
    for (int side = 0; side < 2; side++) {
        find_feature(pair, side, slope, &features[side]);
        transform(pair, side, axes, &features[side]);
    }
    return axes;
}
