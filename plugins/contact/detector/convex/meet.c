/* Features that share no area: a point against anything, and two lines. */
#include "patch.h"

static const double NEARLY_PARALLEL = 0.5; /* the sine up to which two lines may touch along their length */

static scree_vec across_line(const scree_feature *line) {
    scree_vec along = vec_sub(line->corners[1], line->corners[0]);
    return vec_unit(vec(-along.y, along.x, 0));
}

static scree_sym bend_of(const patch *made, const scree_feature *feature) {
    double sharp = made->size / SCREE_EDGE_BEND;
    if (is_area(feature)) return sym_diagonal(0, 0, 0);
    if (feature->count == 1) return inverse_in_plane(sym_step(feature->radii, sharp, sym_diagonal(1, 1, 0)));
    scree_vec across = across_line(feature);
    return sym_scale(sym_outer(across), 1 / (sym_form(feature->radii, across) + sharp));
}

/* Each surface draws away from its own furthest point by its curvature, and the gap is least between the two. The
 * heights are those of the furthest points: the caller sets the gap. */
void meet_at_point(patch *made) {
    const scree_feature *f = made->features;
    int point = dimension(&f[0]) > 0;
    scree_sym other = bend_of(made, &f[!point]), bend = sym_step(other, 1, bend_of(made, &f[point]));
    scree_vec apart = flattened(vec_sub(f[!point].corners[0], f[point].corners[0]));
    scree_vec at = vec_add(f[point].corners[0], sym_apply(inverse_in_plane(bend), sym_apply(other, apart)));
    /* Where a surface is nearly flat, a slight error in the normal moves its furthest point a long way. */
    if (dimension(&f[!point]) > 0) at = nearest_within(&f[!point], at);
    made->points[0] = (patch_point){at, {f[point].corners[0].z, f[point].corners[0].z}, 1, .bend = bend};
    made->points[0].height[!point] += point ? made->gap : -made->gap;
    made->count = 1;
}

/* The contact between a point of each line, where the two are abreast. */
static patch_point between(const patch *made, const scree_vec on[2], scree_vec across) {
    const double sharp = made->size / SCREE_EDGE_BEND;
    double first = sym_form(made->features[0].radii, across) + sharp,
           second = sym_form(made->features[1].radii, across) + sharp;
    double lean = vec_dot(vec_sub(on[0], on[1]), across) / (first + second);
    return (patch_point){vec_step(on[1], lean * second, across),
                         {on[0].z + first * lean * lean / 2, on[1].z - second * lean * lean / 2},
                         1,
                         vec_scale(across, lean),
                         bend_along(made, across, first * second / (first + second))};
}

static patch_point abreast(const patch *made, scree_vec way, double distance) {
    scree_vec on[2];
    for (int side = 0; side < 2; side++) {
        const scree_vec *ends = made->features[side].corners, along = vec_sub(ends[1], ends[0]);
        on[side] = vec_step(ends[0], (distance - vec_dot(ends[0], way)) / vec_dot(along, way), along);
    }
    return between(made, on, vec(-way.y, way.x, 0));
}

static void cross_lines(patch *made) {
    const scree_vec *a = made->features[0].corners, *b = made->features[1].corners;
    scree_vec along = vec_sub(a[1], a[0]), other = vec_sub(b[1], b[0]);
    scree_vec at =
        vec_step(a[0], scree_clamp(leftward(vec_sub(b[0], a[0]), other) / leftward(along, other), 0, 1), along);
    made->points[0] =
        (patch_point){at,
                      {at.z, at.z - made->gap},
                      1,
                      .bend = sym_step(bend_of(made, &made->features[0]), 1, bend_of(made, &made->features[1]))};
    made->count = 1;
}

/* Along the stretch that they share, the gap is a parabola. Its ends are the contact. As the lines turn across each
 * other, the weight passes from the ends to its lowest point. */
void meet_lines(patch *made) {
    const scree_feature *f = made->features;
    scree_vec first = across_line(&f[0]), second = across_line(&f[1]);
    if (fabs(leftward(first, second)) > NEARLY_PARALLEL) {
        cross_lines(made);
        return;
    }
    scree_vec across = vec_unit(vec_step(first, copysign(1, vec_dot(first, second)), second)),
              way = vec(across.y, -across.x, 0);
    double low = -INFINITY, high = INFINITY;
    for (int side = 0; side < 2; side++) {
        double from = vec_dot(f[side].corners[0], way), to = vec_dot(f[side].corners[1], way);
        low = scree_max(low, scree_min(from, to)), high = scree_min(high, scree_max(from, to));
    }
    if (low > high) low = high = (low + high) / 2;
    patch_point *points = made->points, middle = abreast(made, way, (low + high) / 2);
    points[0] = abreast(made, way, low), points[1] = abreast(made, way, high), made->count = 2;
    double rise = gap_at(&points[1]) - gap_at(&points[0]),
           sag = 2 * (gap_at(&points[0]) + gap_at(&points[1])) - 4 * gap_at(&middle);
    if (!(sag > fabs(rise))) return;
    double share = 0.5 - rise / (2 * sag);
    patch_point *lowest = &points[made->count++];
    *lowest = abreast(made, way, low + share * (high - low));
    lowest->weight = scree_min(sag * share * (1 - share) / made->depth, 1);
    lowest->bend = sym_step(bend_of(made, &f[0]), 1, bend_of(made, &f[1]));
    points[0].weight -= lowest->weight * (1 - share), points[1].weight -= lowest->weight * share;
}
