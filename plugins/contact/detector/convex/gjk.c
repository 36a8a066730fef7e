/* Gilbert, Johnson and Keerthi's search for the nearest point of the difference. Where the cores overlap, they are
 * first parted along the best normal so far, and the line between their nearest points gives a better one. */
#include "convex.h"

static const double CLEARANCE = 0.25;       /* of the depth: how far apart overlapping cores are held */
static const double LEAST_CLEARANCE = 1e-7; /* of the size: closer than this, rounding would blur the direction */
static const double BRACKET = 0.008;        /* radians: about as far as a normal turns between searches */
static const double DEEP = 0.1;             /* of the size */
enum { MAX_STEPS = 48, MAX_PASSES = 200 };

/* Its points are taken from the place whose nearest point is sought. */
typedef struct simplex {
    int count;
    scree_vec points[3], nearest;
} simplex;

/* These two take `fresh` to be part of the answer. */
SCREE_KERNEL simplex on_segment(scree_vec fresh, scree_vec other) {
    scree_vec along = vec_sub(other, fresh);
    double share = -vec_dot(fresh, along), whole = vec_norm2(along);
    if (!(share > 0)) return (simplex){1, {fresh}, fresh};
    if (share >= whole) return (simplex){1, {other}, other};
    /* Unlike a step along the segment, this stays at right angles to it however close it passes. */
    return (simplex){2, {fresh, other}, vec_scale(vec_cross(vec_cross(along, fresh), along), 1 / whole)};
}

static const simplex *nearer(const simplex *a, const simplex *b) {
    return vec_norm2(b->nearest) < vec_norm2(a->nearest) ? b : a;
}

static simplex on_triangle(scree_vec fresh, scree_vec b, scree_vec c) {
    scree_vec to_b = vec_sub(b, fresh), to_c = vec_sub(c, fresh), normal = vec_cross(to_b, to_c);
    double area = vec_norm2(normal);
    scree_vec moment = vec_cross(fresh, normal);
    double share_b = vec_dot(to_c, moment), share_c = -vec_dot(to_b, moment);
    bool is_sliver = !(area > 1e-26 * vec_norm2(to_b) * vec_norm2(to_c));
    if (!is_sliver && share_b >= 0 && share_c >= 0)
        return share_b + share_c > area ? on_segment(b, c)
                                        : (simplex){3, {fresh, b, c}, vec_scale(normal, vec_dot(fresh, normal) / area)};
    if (!is_sliver && share_b >= 0) return on_segment(fresh, b);
    if (!is_sliver && share_c >= 0) return on_segment(fresh, c);
    simplex first = on_segment(fresh, b), second = on_segment(fresh, c);
    return *nearer(&first, &second);
}

/* The usual case, in which the new point takes the place of one corner of a triangle: the one whose opposite side, with
 * the new point, spans the way to the origin. Returns that corner. */
static int likeliest_to_go(const simplex *old, scree_vec fresh) {
    const scree_vec *p = old->points;
    scree_vec moment = vec_cross(fresh, old->nearest);
    double side = vec_dot(vec_cross(vec_sub(p[1], p[0]), vec_sub(p[2], p[0])), old->nearest);
    bool left[3] = {vec_dot(p[0], moment) * side < 0, vec_dot(p[1], moment) * side < 0,
                    vec_dot(p[2], moment) * side < 0};
    return (left[2] && !left[0]) + 2 * (left[0] && !left[1]);
}

static simplex grown(const simplex *old, scree_vec fresh) {
    const scree_vec *p = old->points;
    if (old->count == 0) return (simplex){1, {fresh}, fresh};
    if (old->count == 1) return on_segment(fresh, p[0]);
    if (old->count == 2) return on_triangle(fresh, p[0], p[1]);
    simplex best = {.nearest = {INFINITY}};
    for (int k = 0, gone = likeliest_to_go(old, fresh); k < 3; k++, gone = (gone + 1) % 3) {
        simplex other = on_triangle(fresh, p[(gone + 1) % 3], p[(gone + 2) % 3]);
        if (vec_dot(vec_sub(p[gone], other.nearest), other.nearest) >= 0) return other;
        best = *nearer(&best, &other);
    }
    return best;
}

/* Takes in a point only if it leads nearer, which is what `grown` assumes. */
static void offer(simplex *known, scree_vec point) {
    if (known->count == 0 || vec_dot(vec_sub(point, known->nearest), known->nearest) < 0) *known = grown(known, point);
}

/* Returns the direction from the difference to `place`, which is outside it. */
static scree_vec approach(pairing *pair, scree_vec place, simplex *known) {
    scree_vec direction = pair->normal;
    for (int steps = 0; steps < MAX_STEPS && vec_norm2(known->nearest) > 0; steps++) {
        direction = vec_unit(vec_scale(known->nearest, -1));
        scree_vec point = vec_sub(probe(pair, direction), place);
        if (vec_dot(vec_sub(point, known->nearest), direction) <= precision_needed(pair)) break;
        *known = grown(known, point);
    }
    return direction;
}

static scree_vec parting(const pairing *pair) {
    double least = LEAST_CLEARANCE * pair->size;
    return vec_scale(pair->normal, scree_max(pair->depth + scree_max(CLEARANCE * pair->depth, least), 0));
}

/* On a curved surface one point says little of the next direction, and the search would have to halve its way back
 * from a wild one. So it starts from three points around the old normal. */
static int bracket(pairing *pair, scree_vec points[3]) {
    scree_vec normal = pair->normal, u = vec_scale(vec_perpendicular(normal), BRACKET), v = vec_cross(normal, u);
    points[0] = probe(pair, vec_unit(vec_step(normal, 1, u)));
    points[1] = probe(pair, vec_unit(vec_step(vec_step(normal, -0.5, u), 0.866, v)));
    points[2] = probe(pair, vec_unit(vec_step(vec_step(normal, -0.5, u), -0.866, v)));
    return 3;
}

/* In a deep overlap of round solids the depth barely changes with direction, and each pass turns the normal only a
 * little. This carries the turn on while it helps. */
static void carry_on(pairing *pair, scree_vec from) {
    for (double before = INFINITY; pair->depth < before && vec_dot(pair->normal, from) > 0.5;) {
        before = pair->depth;
        probe(pair, vec_unit(vec_sub(vec_scale(pair->normal, 2 * vec_dot(pair->normal, from)), from)));
    }
}

void gjk_descend(pairing *pair) {
    scree_vec points[3];
    int count = bracket(pair, points);
    for (int passes = 0; passes < MAX_PASSES; passes++) {
        scree_vec place = parting(pair);
        simplex known = {0};
        for (int k = 0; k < count; k++) offer(&known, vec_sub(points[k], place));
        double before = pair->depth;
        scree_vec direction = approach(pair, place, &known);
        if (pair->depth > DEEP * pair->size) carry_on(pair, vec_unit(place));
        /* It is done when parting them has not shifted them sideways. */
        if (vec_norm2(vec_across(place, direction)) <= pair->precision * fabs(pair->depth) || !(pair->depth < before))
            return;
        for (count = 0; count < known.count; count++) points[count] = vec_add(known.points[count], place);
    }
}
