/* A patch is its deepest point and, where faces or lines lie against each other, the corners of what they share. */
#include "patch.h"

#include <scree/points.h>

static const double LEAST_SPREAD = 0.25; /* of the pair's finest feature: a smaller patch is one point */
/* The slope of the gap that ends the search for a corner. It rises with the depth, so that a curved contact's corners
 * stay near the deepest point or come clear of the surface. */
static const double LEAST_SLOPE = 0.05, SLOPE_PER_DEPTH = 10, MOST_SLOPE = 0.3;

/* Whether the gap could open by less than `rise` over `distance`, in some direction. */
static bool may_be_flat(const meeting *at, scree_vec u, scree_vec v, double distance, double rise) {
    scree_sym opening = sym_step(sym_scale(at->bend, distance * distance / (2 * rise)), distance * distance / (rise * rise), at->wedging);
    double uu = sym_form(opening, u) - 1, vv = sym_form(opening, v) - 1, uv = vec_dot(u, sym_apply(opening, v));
    return uu < 0 || uu * vv < uv * uv;
}

static tie tie_at(const pairing *pair, const meeting *at) {
    return (tie){{to_first(pair, vec_step(at->point, at->gap / 2, at->normal)), vec_step(at->point, -at->gap / 2, at->normal)}};
}

static int find_corners(const pairing *pair, const meeting *deepest, patch *made, meeting *corners) {
    double feature = scree_finest_feature(pair->solid[0], pair->solid[1]), depth = scree_max(-deepest->gap, 0);
    double slope = scree_min(LEAST_SLOPE + SLOPE_PER_DEPTH * depth / feature, MOST_SLOPE);
    double tilt = 1.5 * pair->tolerance / pair->size; /* that can come about before the next search */
    made->spread = scree_max(LEAST_SPREAD * feature, 2 * depth / slope);
    /* The directions are fixed in the second solid, and skew to its axes, so that corners stay put and miss no edge. */
    scree_vec u = vec_unit(vec_across(vec(0.7549, 0.5698, 0.3247), deepest->normal)), v = vec_cross(deepest->normal, u);
    double rise = depth + tilt * made->spread;
    if (!(rise > 0) || !may_be_flat(deepest, u, v, made->spread, rise)) return 0;

    int count = 0;
    bool is_wide = false;
    for (int k = 0; k < MAX_CORNERS; k++) {
        meeting *corner = &corners[count];
        if (!slide(pair, deepest, vec_scale(k % 2 ? v : u, k < 2 ? slope : -slope), corner)) continue;
        double distance = vec_distance(corner->point, deepest->point);
        bool wanted = corner->gap < scree_max(deepest->gap, 0) + pair->tolerance + tilt * distance;
        for (int j = 0; j < count; j++) wanted &= vec_distance(corners[j].point, corner->point) > SCREE_ONE_POINT * feature;
        count += wanted, is_wide |= wanted && distance > made->spread;
    }
    return is_wide ? count : 0;
}

void patch_make(const pairing *pair, const meeting *deepest, int room, patch *made) {
    bool may_touch = deepest->gap < 1.5 * pair->tolerance && room > 0;
    *made = (patch){.budget = may_touch ? pair->tolerance : scree_max(0.8 * deepest->gap, 0), .points = may_touch, .flatter = deepest->flatter,
                    .normal = deepest->flatter ? deepest->normal : frame_unrotate(pair->turn, deepest->normal)};
    made->anchors[0] = tie_at(pair, deepest);
    meeting corners[MAX_CORNERS];
    int count = may_touch && room > MAX_CORNERS ? find_corners(pair, deepest, made, corners) : 0;
    for (int k = 0; k < count; k++) made->anchors[k + 1] = tie_at(pair, &corners[k]);
    made->points += count;
}

int patches_publish(const pairing *pair, const pair_state *state, scree_anchor *anchors) {
    int count = 0;
    const patch *p = first_patch(state);
    for (int index = 0; index < (int)state->patches; index++, p = next_patch(p))
        for (int k = 0; k < (int)p->points; k++)
            anchors[count++] = (scree_anchor){{vec_sub(p->anchors[k].on[0], pair->solid[0]->facts.centre), vec_sub(p->anchors[k].on[1], pair->solid[1]->facts.centre)},
                                              p->normal, 0, k == 0 ? p->spread : 0, (uint8_t)p->flatter, (uint8_t)index};
    return count;
}
