/* The points that two features share. Here z runs along the normal, from the second solid up to the first. */
#ifndef PATCH_H
#define PATCH_H

#include "convex.h"

typedef struct patch_point {
    scree_vec at;     /* its z is unused */
    double height[2]; /* of the two surfaces */
    double weight;
    scree_vec lean; /* of its own normal from z */
    scree_sym bend; /* of the gap, as the solids roll on it */
} patch_point;

static inline double gap_at(const patch_point *point) { return point->height[0] - point->height[1]; }

enum { MOST_POINTS = 8, MOST_CANDIDATES = 4 * SCREE_MAX_CORNERS };

typedef struct patch {
    scree_feature features[2]; /* an endless plane has no corners */
    double size, gap;
    double depth;  /* against which a point's gap counts as large or small */
    double wobble; /* the angle by which the solids can turn before the next search */
    int count;
    patch_point points[MOST_CANDIDATES];
} patch;

static inline bool is_area(const scree_feature *feature) {
    return feature->type == SCREE_FACE || feature->type == SCREE_END_FACE;
}
static inline int dimension(const scree_feature *feature) { return is_area(feature) ? 2 : feature->count - 1; }
static inline scree_vec flattened(scree_vec point) { return vec(point.x, point.y, 0); }
/* Positive if b points to the left of a. */
static inline double leftward(scree_vec a, scree_vec b) { return a.x * b.y - a.y * b.x; }

static inline scree_sym inverse_in_plane(scree_sym m) {
    return sym_scale(sym(m.yy, m.xx, 0, -m.xy, 0, 0), 1 / (m.xx * m.yy - m.xy * m.xy));
}

static inline double height_of_area(const scree_feature *area, scree_vec at) {
    return area->corners[0].z - vec_dot(flattened(vec_sub(at, area->corners[0])), area->normal) / area->normal.z;
}

/* The curvature of a corner that is sharp every way, except for a radius along one unit direction. */
static inline scree_sym bend_along(const patch *made, scree_vec direction, double radius) {
    double sharp = SCREE_EDGE_BEND / made->size;
    return sym_step(sym_diagonal(sharp, sharp, 0), 1 / (radius + 1 / sharp) - sharp, sym_outer(direction));
}

/* features.c. Gives both features, out on the surfaces, in the frame that it returns. */
scree_frame read_features(const pairing *pair, double slope, scree_feature features[2]);
/* The class of a solid's feature, given that at a wider angle, and its class at the last search. */
uint8_t classify(const pairing *pair, int side, const scree_feature *whole, double angle, uint8_t before);

/* clip.c. These take in what misses by less than `margin`, and may find no point. */
void clip_areas(patch *made, double margin);
void clip_line(patch *made, int line, double margin);

bool contains(const scree_feature *area, scree_vec point, double margin);
/* The nearest point, as seen from above, of a line or an area. */
scree_vec nearest_within(const scree_feature *feature, scree_vec point);

/* meet.c. Where one of the features is a point, and where both are lines. */
void meet_at_point(patch *made);
void meet_lines(patch *made);

#endif
