/* Weighs and anchors the points that the two features share. */
#include "patch.h"

/* A feature is taken whole well before its far side can touch, so that a change of class never changes the force: when
 * a tenth of the size along it rises by less than the depth and the tolerance. */
static const double SHORTEST_REACH = 0.1, STEEPEST = 0.3, TIGHTEST = 5e-4;
static const double ONE_POINT = 0.03, TWO_POINTS = 0.24; /* of the finest feature: between these, weights are shared */
static const double FLEETING = 0.02; /* of the tolerance: how far a contact with no one normal is carried */
static const double LEAST_WEIGHT = 2e-3, EXACT = 1e-9;

static void share_points(patch *made) {
    int first = dimension(&made->features[0]), second = dimension(&made->features[1]);
    if (first == 0 || second == 0) {
        meet_at_point(made);
        return;
    }
    if (first == 1 && second == 1) {
        meet_lines(made);
        return;
    }
    /* Features that meet only at their outlines can miss by rounding. */
    made->count = 0;
    for (int attempt = 0; attempt < 12 && made->count == 0; attempt++) {
        double margin = EXACT * made->size * (double)(1L << 3 * attempt);
        if (first == second) clip_areas(made, margin);
        else clip_line(made, second == 1, margin);
    }
}

/* Points that come together count as one, and the patch is never softer than its deepest point alone. */
static void weigh(patch *made, double least_gap, double finest_feature) {
    double crowd[MOST_POINTS], bearing = 0;
    for (int k = 0; k < made->count; k++) {
        crowd[k] = 0;
        for (const patch_point *other = made->points; other < made->points + made->count; other++)
            crowd[k] += other->weight *
                        (1 - scree_ramp(vec_norm(flattened(vec_sub(other->at, made->points[k].at))) / finest_feature,
                                        ONE_POINT, TWO_POINTS));
    }
    for (int k = 0; k < made->count; k++) {
        double as_deep = scree_max(1 - (gap_at(&made->points[k]) - least_gap) / made->depth, 0);
        made->points[k].weight /= scree_max(crowd[k], 1);
        bearing += made->points[k].weight * as_deep * sqrt(as_deep);
    }
    for (int k = 0; bearing < 1 && k < made->count; k++) made->points[k].weight /= scree_max(bearing, 0.05);
}

/* Where several are as deep, their middle is. Returns whether another could become the deepest within the tolerance. */
static bool keep_deepest(patch *made, double least_gap, double tolerance) {
    patch_point deepest = made->points[0];
    scree_vec sum = {0};
    int tied = 0, close = 0;
    for (const patch_point *point = made->points; point < made->points + made->count; point++) {
        close += gap_at(point) <= least_gap + 2 * tolerance;
        if (gap_at(point) <= least_gap + EXACT * made->size)
            deepest = *point, sum = vec_add(sum, vec(point->at.x, point->at.y, point->height[1])), tied++;
    }
    deepest.at = vec_scale(sum, 1.0 / tied), deepest.weight = 1;
    deepest.height[0] = deepest.at.z + least_gap, deepest.height[1] = deepest.at.z;
    made->points[0] = deepest, made->count = 1;
    return close > 1;
}

static int flatter_side(const patch *made) {
    const scree_feature *f = made->features;
    if (dimension(&f[0]) != dimension(&f[1])) return dimension(&f[1]) > dimension(&f[0]);
    return sym_trace(f[1].radii) >= sym_trace(f[0].radii);
}

static scree_anchor anchor_point(const pairing *pair, scree_frame axes, const patch_point *point, double gap,
                                 int flatter) {
    scree_vec normal = vec_unit(vec(point->lean.x, point->lean.y, 1));
    scree_vec middle = vec(point->at.x, point->at.y, (point->height[0] + point->height[1]) / 2);
    scree_anchor made = {{vec_sub(frame_rotate(axes, vec_step(middle, gap / 2, normal)), pair->origin),
                          frame_rotate(axes, vec_step(middle, -gap / 2, normal))},
                         frame_rotate(axes, normal),
                         .weight = point->weight,
                         .flatter = (uint8_t)flatter};
    made.on[0] = frame_unrotate(pair->turn, made.on[0]);
    for (int side = 0; side < 2; side++) made.on[side] = vec_sub(made.on[side], pair->solid[side]->facts.centre);
    if (!flatter) made.normal = frame_unrotate(pair->turn, made.normal);
    if (pair->solid[!flatter]->is_ball) {
        made.on[!flatter] = vec(0, 0, 0), made.rounding = pair->solid[!flatter]->facts.reach;
        return made;
    }
    scree_set_roll(made.roll, point->bend, normal, pair->size, pair->chosen->bluntness);
    for (int k = 0; k < 2; k++) {
        made.roll[k] = frame_rotate(axes, made.roll[k]);
        if (flatter) made.roll[k] = frame_unrotate(pair->turn, made.roll[k]);
    }
    return made;
}

/* Two corners, a corner and an edge, or two parallel edges have no one normal: the least motion swings it round. */
static bool is_fleeting(const patch *made) {
    const scree_feature *f = made->features;
    return f[0].type <= SCREE_EDGE && f[1].type <= SCREE_EDGE && (f[0].count + f[1].count < 4 || made->count > 1);
}

double anchor_features(const pairing *pair, uint8_t types[2], scree_query *query) {
    patch made;
    made.size = pair->size, made.gap = -pair->depth - rounding_of(pair), made.wobble = pair->tolerance / pair->size;
    double overlap = scree_max(-made.gap, 0), slack = pair->tolerance;
    made.depth = overlap + pair->tolerance / 4 + pair->precision;
    double angle = scree_clamp(overlap / pair->size, pair->chosen->angle, STEEPEST / 2);
    double slope = scree_clamp((overlap + pair->range) / (SHORTEST_REACH * pair->size), 2 * angle, STEEPEST);
    /* A smooth surface that is taken for a face does not keep energy exactly, and a lossless pair has no need to rest.
     */
    if (pair->tolerance == 0 && (pair->solid[0]->facts.flattens || pair->solid[1]->facts.flattens)) slope = TIGHTEST;
    scree_frame axes = read_features(pair, slope, made.features);
    for (int side = 0; side < 2; side++) types[side] = classify(pair, side, &made.features[side], angle, types[side]);
    share_points(&made);
    if (is_fleeting(&made)) slack = scree_clamp(made.gap, FLEETING * pair->tolerance, pair->tolerance);

    double least_gap = INFINITY;
    scree_vec deepest_lean = {0};
    for (int k = 0; k < made.count; k++)
        if (gap_at(&made.points[k]) < least_gap)
            least_gap = gap_at(&made.points[k]), deepest_lean = made.points[k].lean;
    if (made.count > 1 && pair->chosen->points == PATCH)
        weigh(&made, least_gap, scree_finest_feature(pair->solid[0], pair->solid[1]));
    else if (made.count > 1 && keep_deepest(&made, least_gap, pair->tolerance)) slack = scree_max(made.gap, 0);
    for (patch_point *point = made.points; point < made.points + made.count; point++) {
        /* The depth and the normal are the search's. The features say only how the other points lie beside the deepest.
         */
        point->lean = vec_sub(point->lean, deepest_lean);
        double gap = gap_at(point) - least_gap + made.gap;
        if (gap > pair->range || point->weight < LEAST_WEIGHT) continue;
        scree_anchor *anchor = &query->anchors[query->anchor_count++];
        *anchor = anchor_point(pair, axes, point, gap, flatter_side(&made));
        anchor->feature[0] = types[0], anchor->feature[1] = types[1];
    }
    return slack;
}
