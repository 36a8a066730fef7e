/* Two detectors, which differ only in how they find the normal. */
#include "convex.h"

static const double FINEST = 1e-10;   /* of the size: the precision of the depth where anchors are not carried */
static const double PRECISION = 1e-4; /* of the tolerance, where they are */
/* A normal that is followed from step to step stays a local best. While anchors are carried, all directions are
 * searched only when the overlap has grown by this factor, and only for one that is better by this share. */
static const double GROWTH = 1.5, WORTH_TURNING = 0.05;
static const double WIDE_ENOUGH = 0.6; /* of the last gap: a bound that keeps this much of it is not refined */

typedef struct pair_state {
    scree_mark mark;
    scree_vec normal;
    double gap;      /* at the last refinement */
    double searched; /* the depth at which all directions were last searched */
    uint8_t types[2];
} pair_state;

typedef void find_normal(pairing *pair, pair_state *state, bool is_warm);

static bool names_features(const scree_solid *part) { return part->is_plane || part->convex->feature; }

static void find_by_gjk_epa(pairing *pair, pair_state *state, bool is_warm) {
    if (!is_warm || !names_features(pair->solid[0]) || !names_features(pair->solid[1]) || !follow_features(pair))
        gjk_descend(pair);
    state->searched = scree_clamp(pair->depth, 0, state->searched);
    if (pair->depth <= pair->precision + (pair->tolerance > 0 ? GROWTH * state->searched : 0)) return;
    double local = pair->depth;
    epa_search(pair, 10 * pair->precision + (pair->tolerance > 0 ? WORTH_TURNING * local : 0));
    if (pair->depth < local - pair->precision) gjk_descend(pair);
    state->searched = scree_max(pair->depth, 0);
}

static void find_by_common_plane(pairing *pair, pair_state *state, bool is_warm) {
    (void)state;
    tilt_common_plane(pair, is_warm ? 0.02 : 0.5);
}

static void face_the_plane(pairing *pair, scree_vec centre) {
    scree_face plane = scree_solid_nearest_part(pair->solid[1], centre);
    pair->normal = plane.normal;
    pair->depth =
        -plane.distance - vec_dot(vec_sub(furthest_of_first(pair, vec_scale(plane.normal, -1)), centre), plane.normal);
}

static void detect_pair(const settings *chosen, scree_query *query, find_normal *find) {
    const scree_solid *first = query->first.solid, *second = query->second.solid;
    scree_mark now = scree_mark_now(query);
    double travel;
    if (scree_answer_holds(query, &now, &travel)) return;
    pairing pair = {{first, second},
                    chosen,
                    frame_of(now.orientation),
                    .size = scree_min(first->facts.width, second->facts.width),
                    .depth = INFINITY};
    pair.origin = vec_sub(now.position, frame_rotate(pair.turn, first->facts.centre));
    pair.tolerance = query->tolerance * pair.size,
    pair.precision = scree_max(FINEST * pair.size, PRECISION * pair.tolerance);
    pair.range = pair.tolerance + query->margin;
    scree_vec apart = vec_unit(vec_sub(now.position, second->facts.centre));
    pair_state *state = (pair_state *)query->new_state;
    *state = query->state ? *(const pair_state *)query->state
                          : (pair_state){.normal = vec_norm2(apart) > 0.5 ? apart : vec(0, 0, 1)};

    if (second->is_plane) {
        face_the_plane(&pair, now.position);
    } else {
        probe(&pair, state->normal);
        if (-pair.depth - rounding_of(&pair) <= scree_max(WIDE_ENOUGH * state->gap, 2 * pair.range)) {
            find(&pair, state, query->state != NULL);
            state->gap = -pair.depth - rounding_of(&pair);
        }
    }
    now.budget = -pair.depth - rounding_of(&pair), query->anchor_count = 0;
    if (now.budget <= pair.range) now.budget = anchor_features(&pair, state->types, query);
    else state->types[0] = state->types[1] = SCREE_UNCLASSED;
    state->mark = now, state->normal = pair.normal;
    query->slack = now.budget, query->new_state_count = sizeof *state / sizeof(double);
}

static void pair_by_gjk_epa(const void *self, scree_query *query) { detect_pair(self, query, find_by_gjk_epa); }
static void pair_by_common_plane(const void *self, scree_query *query) {
    detect_pair(self, query, find_by_common_plane);
}
static void gjk_epa(const void *self, scree_query *query) { scree_detect_by_parts(pair_by_gjk_epa, self, query); }
static void common_plane(const void *self, scree_query *query) {
    scree_detect_by_parts(pair_by_common_plane, self, query);
}

static bool has_support(const scree_solid *part) { return part->convex || part->is_plane; }

static bool serves(const scree_solid *solid, scree_error *why_not) {
    const scree_solid *unfit = scree_find_unfit(solid, has_support);
    if (!unfit) return true;
    if (unfit->is_wall) return scree_fail(why_not, "it needs walls that are planes");
    return scree_fail(why_not,
                      "it needs convex shapes with a support function, and a %s %s; `auto` and `sdf` serve every shape",
                      unfit->plugin->name, unfit->facts.convex ? "has none" : "may be concave");
}

/* Probing for features is slower than `sdf`, and gives a face that is only nearly flat one point. */
static int rank_gjk_epa(const scree_solid *first, const scree_solid *second, scree_error *why_not) {
    if (!serves(first, why_not) || !serves(second, why_not)) return 0;
    return scree_find_unfit(first, names_features) || scree_find_unfit(second, names_features) ? 8 : 50;
}

static int rank_common_plane(const scree_solid *first, const scree_solid *second, scree_error *why_not) {
    return serves(first, why_not) && serves(second, why_not) ? 5 : 0;
}

static const char *const POINTS[] = {[PATCH] = "patch", [SINGLE] = "single", NULL};
static const scree_param PARAMS[] = {
    {SCREE_PARAM(settings, points), SCREE_CHOICE, .fallback = "patch", .choices = POINTS,
     .help = "single keeps only the deepest, so flat faces rock; it is for comparison"},
    {SCREE_PARAM(settings, angle), SCREE_NUMBER, "rad", SCREE_BETWEEN, 1e-3, 0.1, .fallback = "1 deg",
     .help = "within this of the contact plane, a face or line is classed as one; it stays one up to twice this"},
    {SCREE_BLUNTNESS(settings)},
    {0}};

static const scree_detector GJK_EPA = {{sizeof GJK_EPA, SCREE_DETECTOR, "gjk_epa", SCREE_VERSION,
                                        "convex shapes and unions of them, by GJK and EPA", PARAMS, sizeof(settings)},
                                       rank_gjk_epa,
                                       gjk_epa};
static const scree_detector COMMON_PLANE = {{sizeof COMMON_PLANE, SCREE_DETECTOR, "common_plane", SCREE_VERSION,
                                             "the same shapes, by tilting a plane between them; for comparison", PARAMS,
                                             sizeof(settings)},
                                            rank_common_plane,
                                            common_plane};

SCREE_EXPORT(&GJK_EPA.plugin, &COMMON_PLANE.plugin);
