/* The warm start. Near the last normal, the two features and their radii give the depth as a quadratic in the tilt,
 * and a line or a face holds the normal at right angles to itself. Newton's step goes to the least. It counts only if
 * the contact lies within both features, and the support functions bear out the depth that was foretold. */
#include "patch.h"

static const double SLOPE = 0.012; /* about as far as a normal turns between searches */
static const double LONGEST_STEP = 0.1;
enum { MAX_ROUNDS = 4 };

/* The overlap is `base.z`, plus `base` dotted with the tilt, plus half of `stiffness` formed on it. */
typedef struct model {
    const scree_feature *features;
    scree_vec base;
    scree_sym stiffness;
} model;

/* How far apart, sideways, the two features' first corners are after a tilt. Moving along the features must undo it. */
static scree_vec mismatch(const model *near, scree_vec tilt) {
    return vec_add(flattened(near->base), sym_apply(near->stiffness, tilt));
}

/* The way that the mismatch changes from a line's first corner to its second. */
static scree_vec run_of(const model *near, int side) {
    const scree_vec *ends = near->features[side].corners;
    return vec_sub(ends[side], ends[!side]);
}

static bool is_share(double share) { return share >= 0 && share <= 1; }

static bool tilt_freely(const model *near, scree_vec *tilt) {
    scree_sym k = near->stiffness;
    *tilt = vec_scale(sym_apply(inverse_in_plane(k), near->base), -1);
    return k.xx > 0 && k.xx * k.yy > k.xy * k.xy;
}

static bool tilt_about_line(const model *near, int side, scree_vec *tilt) {
    scree_vec run = run_of(near, side), across = vec(-run.y, run.x, 0);
    double square = vec_norm2(across), stiffness = sym_form(near->stiffness, across);
    *tilt = vec_scale(flattened(run), -run.z / square);
    *tilt = vec_step(*tilt, -vec_dot(mismatch(near, *tilt), across) / stiffness, across);
    return stiffness > 0 && is_share(-vec_dot(mismatch(near, *tilt), run) / square);
}

static bool tilt_onto_lines(const model *near, scree_vec *tilt) {
    scree_vec first = run_of(near, 0), second = run_of(near, 1), normal = vec_cross(first, second);
    *tilt = vec_scale(flattened(normal), 1 / normal.z);
    scree_vec off = mismatch(near, *tilt);
    return is_share(leftward(second, off) / normal.z) && is_share(leftward(off, first) / normal.z);
}

static bool tilt_onto_area(const model *near, int side, scree_vec *tilt) {
    const scree_feature *area = &near->features[side];
    *tilt = vec_scale(flattened(area->normal), 1 / area->normal.z);
    return contains(area, vec_step(area->corners[0], side ? -1 : 1, mismatch(near, *tilt)), 0);
}

static bool find_tilt(const model *near, scree_vec *tilt) {
    int first = dimension(&near->features[0]), second = dimension(&near->features[1]);
    if (first + second == 0) return tilt_freely(near, tilt);
    if (first + second == 1) return tilt_about_line(near, second, tilt);
    if (first == 1 && second == 1) return tilt_onto_lines(near, tilt);
    return first + second == 2 && tilt_onto_area(near, second == 2, tilt);
}

bool follow_features(pairing *pair) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
        scree_feature features[2];
        scree_frame axes = read_features(pair, SLOPE, features);
        model near = {features, vec_sub(features[1].corners[0], features[0].corners[0])};
        near.stiffness =
            sym_step(sym_step(features[0].radii, 1, features[1].radii), -near.base.z, sym_diagonal(1, 1, 0));
        scree_vec tilt;
        if (!find_tilt(&near, &tilt) || !(vec_norm2(tilt) < LONGEST_STEP * LONGEST_STEP)) return false;
        double foretold =
            near.base.z + vec_dot(near.base, tilt) + sym_form(near.stiffness, tilt) / 2 - rounding_of(pair);
        double before = pair->depth;
        probe(pair, vec_unit(frame_rotate(axes, vec(tilt.x, tilt.y, 1))));
        if (fabs(pair->depth - foretold) <= precision_needed(pair)) return true;
        if (!(pair->depth < before)) return false;
    }
    return false;
}
