/* A patch is its deepest point and, where faces or lines lie against each other, the corners of what they share. */
#include "sdf.h"

enum { CORNERS = 6 };                    /* of an area and of a line, while one turns into the other */
static const double LEAST_SPREAD = 0.12; /* of the pair's finest feature: a patch much smaller than this is one point */
static const double SLOPE = 0.2;      /* of the gap, at which the search for a corner ends if no edge ends it first */
static const double LEAST_ARC = 0.25; /* of the pair's size: a curve counts as flat if it stays closed this far */
/* A surface that flattens may be far flatter close by, and has no edge to end the search. It gets a shorter arc, and a
 * share of the slope that ends it where the gap is still closed. */
static const double FLATTENING_ARC = 0.08, FLATTENING_SLOPE = 0.25;
static const double SAME_CORNER = 0.02; /* of the pair's size */
static const double LEAST_WEIGHT = 2e-3;

typedef struct patch {
    int count;
    meeting points[1 + CORNERS];
    double weights[1 + CORNERS];
    double spread;
} patch;

scree_anchor anchor_meeting(const pairing *pair, const meeting *at, int flatter) {
    scree_vec roll[2];
    scree_set_roll(roll, sym_step(at->bend, SCREE_EDGE_BEND / pair->size, at->edges), at->normal, pair->size,
                   pair->bluntness);
    for (int k = 0; flatter && k < 2; k++) roll[k] = frame_unrotate(pair->turn, roll[k]);
    return (scree_anchor){
        {to_first(pair, vec_step(at->point, at->gap / 2, at->normal)), vec_step(at->point, -at->gap / 2, at->normal)},
        flatter ? at->normal : frame_unrotate(pair->turn, at->normal),
        .weight = 1,
        .roll = {roll[0], roll[1]},
        .flatter = (uint8_t)flatter};
}

static double softness(double opening) { return scree_clamp(2 - opening, 0, 1); }

/* The angle by which the pair can tilt before the next search. */
static double tilt(const pairing *pair) { return (1.5 * pair->tolerance + pair->margin) / pair->size; }

/* Where a slanting edge ends a line, the pull drags its corner sideways off the line, and lifts it. Now that the line's
 * length is known, the least pull that holds a touching corner there lets it back. */
static void ease_onto_line(const pairing *pair, const meeting *deepest, scree_vec pull, meeting *corner) {
    scree_vec way = vec_unit(pull), line = vec_sub(corner->point, deepest->point);
    double length = vec_dot(line, way), sideways = vec_norm(vec_across(vec_across(line, way), deepest->normal));
    double slope = 2 * (scree_max(-deepest->gap, 0) / length + tilt(pair));
    meeting eased;
    if (length > 0 && slope < vec_norm(pull) && sideways > 0.002 * pair->size &&
        slide(pair, corner, vec_scale(way, slope), &eased) && vec_distance(eased.point, corner->point) < length / 3)
        *corner = eased;
}

/* Adds the corners that the pulls lead to, with their weights scaled by `share`. */
static void add_corners(const pairing *pair, const scree_vec *pulls, int pull_count, double share, patch *made) {
    if (share == 0) return;
    const meeting *deepest = &made->points[0];
    scree_point points[1 + CORNERS] = {{deepest->point, deepest->normal}};
    int count = 1;
    for (int k = 0; k < 2 * pull_count; k++) {
        meeting *corner = &made->points[made->count + count - 1];
        scree_vec pull = vec_scale(pulls[k / 2], k % 2 ? -1 : 1);
        if (!slide(pair, deepest, pull, corner)) continue;
        if (pull_count == 1) ease_onto_line(pair, deepest, pull, corner);
        points[count++].position = corner->point;
    }
    scree_weigh_patch(points, count, made->spread);
    for (int k = 1; k < count; k++) made->weights[made->count++] = share * points[k].weight;
}

static void find_corners(const pairing *pair, double feature, patch *made) {
    const meeting *deepest = &made->points[0];
    double depth = scree_max(-deepest->gap, 0);
    /* A curved surface has come clear by the time its slope is reached this far off. */
    made->spread = scree_max(LEAST_SPREAD * feature, 2 * depth / SLOPE);
    double span = 1.5 * made->spread, rise = depth + tilt(pair) * span;
    if (!(rise > 0)) return;
    bool flattens = pair->solid[0]->facts.flattens || pair->solid[1]->facts.flattens;
    double arc = flattens ? FLATTENING_ARC * pair->size : scree_max(span, LEAST_ARC * pair->size),
           gentle = scree_min(2 * rise / span, SLOPE) * (flattens ? FLATTENING_SLOPE : 1);
    /* Under 1 in directions where the gap stays closed over the span. Only along those are corners sought. */
    scree_principal opening = scree_in_plane(
        sym_step(sym_scale(deepest->bend, arc * arc / (2 * rise)), span * span / (rise * rise), deepest->wedging),
        deepest->normal);
    if (softness(opening.low) == 0) return;
    /* An area's directions are fixed in the second solid, and skew to its axes, so that corners stay put and miss no
     * edge. */
    scree_vec u =
        vec_scale(vec_unit(vec_across(vec(0.7549, 0.5698, 0.3247), deepest->normal)), flattens ? gentle : SLOPE);
    add_corners(pair, (scree_vec[]){u, vec_cross(deepest->normal, u)}, 2, softness(opening.high), made);
    add_corners(pair, (scree_vec[]){vec_scale(opening.direction, gentle)}, 1,
                softness(opening.low) - softness(opening.high), made);
}

/* Whether a patch only repeats the corners of deeper ones, as every start on one flat face does. */
static bool repeats(const pairing *pair, const patch *made, const scree_point *earlier, int earlier_count) {
    int wide = 0;
    for (int k = 1; k < made->count; k++) {
        bool found = false;
        for (int j = 0; j < earlier_count; j++)
            found |= vec_distance(earlier[j].position, made->points[k].point) < SAME_CORNER * pair->size;
        if (!found) return false;
        wide += vec_distance(made->points[k].point, made->points[1].point) > 2.5 * made->spread;
    }
    return wide > 0;
}

int make_patches(const pairing *pair, const meeting *deepest, int count, scree_anchor *anchors) {
    double feature = scree_finest_feature(pair->solid[0], pair->solid[1]);
    scree_point all[MAX_PATCHES * (1 + CORNERS)], bearing[SCREE_MAX_POINTS];
    uint8_t patches[SCREE_MAX_POINTS];
    int seen = 0, used = 0;
    for (int index = 0; index < count; index++) {
        patch made;
        made.count = 1, made.points[0] = deepest[index], made.weights[0] = 1;
        /* Every patch keeps room for its deepest point. */
        if (used + CORNERS + count - index <= SCREE_MAX_POINTS) find_corners(pair, feature, &made);
        if (repeats(pair, &made, all, seen)) continue;
        scree_point *points = all + seen;
        for (int k = 0; k < made.count; k++)
            all[seen++] =
                (scree_point){made.points[k].point, made.points[k].normal, made.points[k].gap, made.weights[k]};
        for (int k = 0; k < made.count; k++) {
            double reachable = scree_max(points[0].gap, 0) + pair->tolerance + pair->margin +
                               tilt(pair) * vec_distance(points[k].position, points[0].position);
            if (points[k].weight < LEAST_WEIGHT || points[k].gap > reachable) continue;
            scree_anchor *anchor = &anchors[used];
            *anchor = anchor_meeting(pair, &made.points[k], deepest[index].flatter);
            for (int side = 0; side < 2; side++)
                anchor->on[side] = vec_sub(anchor->on[side], pair->solid[side]->facts.centre);
            bearing[used] = points[k], patches[used++] = anchor->patch = (uint8_t)index;
        }
    }
    if (count > 1) scree_share_weights(bearing, patches, used, feature, pair->tolerance);
    for (int k = 0; k < used; k++) anchors[k].weight = bearing[k].weight;
    return used;
}
