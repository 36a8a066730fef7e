/* A ball touches a convex body in one place: where the body's distance function says it is nearest to the centre. */
#include <scree/detector.h>

static bool is_convex(const scree_solid *solid) { return solid->facts.convex && !solid->parts.count; }

/* `auto` takes the highest rank. The built-in sdf has 10, gjk_epa 50, and sphere 100. Beneath them all, this one acts
 * only in a scene that names it. Raise it once it is the better choice. */
static int rank(const scree_solid *first, const scree_solid *second, scree_error *why_not) {
    if ((first->is_ball && is_convex(second)) || (second->is_ball && is_convex(first))) return 1;
    scree_describe(why_not, "'my_plugin' needs a sphere and a convex shape");
    return 0;
}

static double distance_to(const scree_placed *body, scree_vec point) { return scree_placed_distance(body, point); }

/* The gradient of the distance, by central differences. */
static scree_vec away_from(const scree_placed *body, scree_vec point, double nudge) {
    scree_vec rise = {0};
    for (int axis = 0; axis < 3; axis++) {
        scree_vec step = vec_with(vec(0, 0, 0), axis, nudge);
        rise = vec_with(rise, axis, distance_to(body, vec_add(point, step)) - distance_to(body, vec_sub(point, step)));
    }
    return vec_unit(rise);
}

/* It keeps no state, and leaves the slack at 0, so it is asked again at each step. */
static void detect(const void *self, scree_query *query) {
    (void)self;
    const bool ball_is_first = query->first.solid->is_ball;
    const scree_placed *ball = ball_is_first ? &query->first : &query->second;
    const scree_placed *body = ball_is_first ? &query->second : &query->first;
    const double radius = ball->solid->facts.reach, gap = distance_to(body, ball->position) - radius;
    const scree_vec outward = away_from(body, ball->position, 1e-5 * radius);
    const scree_vec midway = vec_step(ball->position, -radius - gap / 2, outward);
    query->anchors[0] = scree_anchor_at(query, midway, vec_scale(outward, ball_is_first ? 1 : -1), gap, ball_is_first);
    query->anchor_count = 1;
}
SCREE_ON_DEVICE(detect, char)

static const scree_detector DETECTOR = {
    {sizeof DETECTOR, SCREE_DETECTOR, "my_plugin", "0.1.0", "a sphere against any convex shape"}, rank, detect};
SCREE_EXPORT(&DETECTOR.plugin);
