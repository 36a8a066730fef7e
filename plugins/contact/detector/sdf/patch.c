/* A patch is its deepest point and, where faces or lines lie against each other, the corners of what they share. As it
 * flattens, the force passes smoothly from the deepest point, whose place is then arbitrary, to the corners. */
#include "patch.h"

/* In units of the pair's finest feature. */
static const double LEAST_SPREAD = 0.25; /* a smaller patch is one point */
static const double ONE_POINT = 0.02, TWO_POINTS = 0.2; /* between these distances, points go from sharing a weight to each having its own */
/* The slope of the gap that ends the search for a corner. It rises with the depth, so that a curved contact's corners
 * stay near the deepest point or come clear of the surface. */
static const double LEAST_SLOPE = 0.05, SLOPE_PER_DEPTH = 10, MOST_SLOPE = 0.3;

static double finest_feature(const pairing *pair) {
    double second = pair->solid[1]->is_wall ? INFINITY : pair->solid[1]->facts.thickness;
    return scree_min(pair->size, 2 * scree_min(pair->solid[0]->facts.thickness, second));
}

/* Whether the gap could open by less than `rise` over `distance`, in some direction. */
static bool may_be_flat(const meeting *at, scree_vec u, scree_vec v, double distance, double rise) {
    scree_sym opening = sym_step(sym_scale(at->bend, distance * distance / (2 * rise)), distance * distance / (rise * rise), at->wedging);
    double uu = sym_form(opening, u) - 1, vv = sym_form(opening, v) - 1, uv = vec_dot(u, sym_apply(opening, v));
    return uu < 0 || uu * vv < uv * uv;
}

static anchor anchor_at(const pairing *pair, const meeting *at) {
    return (anchor){{to_first(pair, vec_step(at->point, at->gap / 2, at->normal)), vec_step(at->point, -at->gap / 2, at->normal)}};
}

static int find_corners(const pairing *pair, const meeting *deepest, patch *made, meeting *corners) {
    double feature = finest_feature(pair), depth = scree_max(-deepest->gap, 0);
    double slope = scree_min(LEAST_SLOPE + SLOPE_PER_DEPTH * depth / feature, MOST_SLOPE);
    double tilt = 1.5 * pair->tolerance / pair->size; /* that can come about before the next search */
    made->near = scree_max(LEAST_SPREAD * feature, 2 * depth / slope);
    /* The directions are fixed in the second solid, and skew to its axes, so that corners stay put and miss no edge. */
    scree_vec u = vec_unit(vec_across(vec(0.7549, 0.5698, 0.3247), deepest->normal)), v = vec_cross(deepest->normal, u);
    double rise = depth + tilt * made->near;
    if (!(rise > 0) || !may_be_flat(deepest, u, v, made->near, rise)) return 0;

    int count = 0;
    bool spread = false;
    for (int k = 0; k < MAX_CORNERS; k++) {
        meeting *corner = &corners[count];
        if (!slide(pair, deepest, vec_scale(k % 2 ? v : u, k < 2 ? slope : -slope), corner)) continue;
        double distance = vec_distance(corner->point, deepest->point);
        bool wanted = corner->gap < scree_max(deepest->gap, 0) + pair->tolerance + tilt * distance;
        for (int j = 0; j < count; j++) wanted &= vec_distance(corners[j].point, corner->point) > ONE_POINT * feature;
        count += wanted, spread |= wanted && distance > made->near;
    }
    return spread ? count : 0;
}

void patch_make(const pairing *pair, const meeting *deepest, int room, patch *made) {
    bool may_touch = deepest->gap < 1.5 * pair->tolerance && room > 0;
    *made = (patch){.budget = may_touch ? pair->tolerance : scree_max(0.8 * deepest->gap, 0), .points = may_touch, .flatter = deepest->flatter,
                    .normal = deepest->flatter ? deepest->normal : frame_unrotate(pair->turn, deepest->normal)};
    made->anchors[0] = anchor_at(pair, deepest);
    meeting corners[MAX_CORNERS];
    int count = may_touch && room > MAX_CORNERS ? find_corners(pair, deepest, made, corners) : 0;
    for (int k = 0; k < count; k++) made->anchors[k + 1] = anchor_at(pair, &corners[k]);
    made->points += count;
}

static void weigh_corners(const patch *p, scree_point *points, int count) {
    double deepest = 0, flatness = 0, far[MAX_CORNERS + 1];
    for (int k = 0; k < count; k++) deepest = scree_min(deepest, points[k].gap);
    for (int k = 1; k < count; k++) {
        far[k] = ramp(vec_distance(points[k].position, points[0].position), p->near, 2 * p->near);
        if (points[k].gap < 0) flatness = scree_max(flatness, far[k] * ramp(points[k].gap / deepest, 0, 0.5));
    }
    points[0].weight = 1 - flatness;
    for (int k = 1; k < count; k++) points[k].weight = far[k] + (1 - far[k]) * flatness;
}

/* Points that come together count as one, whichever patches they belong to. */
static void share_weights(const pairing *pair, scree_point *points, int count) {
    double feature = finest_feature(pair), crowd[SCREE_MAX_POINTS];
    for (int i = 0; i < count; i++) crowd[i] = points[i].weight;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i && points[i].gap < 0; j++) {
            double square = vec_norm2(vec_sub(points[i].position, points[j].position));
            if (!(points[j].gap < 0) || square > TWO_POINTS * TWO_POINTS * feature * feature) continue;
            double alike = (1 - ramp(sqrt(square) / feature, ONE_POINT, TWO_POINTS)) * ramp(vec_dot(points[i].normal, points[j].normal), 0.7, 0.95);
            crowd[i] += alike * points[j].weight * scree_min(points[j].gap / points[i].gap, 1);
            crowd[j] += alike * points[i].weight * scree_min(points[i].gap / points[j].gap, 1);
        }
    for (int i = 0; i < count; i++) points[i].weight /= scree_max(crowd[i], 1);
}

int patches_place(const pairing *pair, const pair_state *state, scree_point *points) {
    int count = 0;
    const patch *p = first_patch(state);
    for (int index = 0; index < (int)state->patches; index++, p = next_patch(p)) {
        int own = (int)p->points;
        if (own == 0) continue;
        bool second_is_flatter = p->flatter != 0;
        scree_vec normal = second_is_flatter ? p->normal : frame_rotate(pair->turn, p->normal);
        for (int k = 0; k < own; k++) {
            /* The sharper solid's point slides on the flatter one's tangent plane, so the force has a potential. */
            scree_vec first = from_first(pair, p->anchors[k].on[0]), second = p->anchors[k].on[1];
            double gap = vec_dot(vec_sub(first, second), normal);
            points[count + k] = (scree_point){second_is_flatter ? vec_step(first, -gap / 2, normal) : vec_step(second, gap / 2, normal),
                                              normal, gap, 1, index, count + k};
        }
        if (own > 1) weigh_corners(p, points + count, own);
        count += own;
    }
    if (count > 1) share_weights(pair, points, count);
    return count;
}
