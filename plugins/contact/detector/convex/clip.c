/* What a face shares with another face, or with a line. */
#include "patch.h"

static const double LEVEL = 1e-9; /* a smaller tilt has no direction worth following */

/* Polygons seen from above run anticlockwise if they face up. */
static double inside_edge(const scree_feature *polygon, int edge, scree_vec point) {
    scree_vec from = polygon->corners[edge],
              along = flattened(vec_sub(polygon->corners[(edge + 1) % polygon->count], from));
    return copysign(1, polygon->normal.z) * leftward(along, vec_sub(point, from)) /
           scree_max(vec_norm(along), SCREE_TINY);
}

/* The vector in a disc's own plane that looks like this one from above. */
static scree_vec along_disc(const scree_feature *disc, scree_vec seen) {
    return vec(seen.x, seen.y, -vec_dot(flattened(seen), disc->normal) / disc->normal.z);
}

/* How far its rim seems to be from its centre, in a direction. */
static double seeming_radius(const scree_feature *disc, scree_vec direction) {
    return disc->radius / scree_max(vec_norm(along_disc(disc, vec_unit(flattened(direction)))), 1);
}

bool contains(const scree_feature *area, scree_vec point, double margin) {
    if (area->radius > 0) return vec_norm(along_disc(area, vec_sub(point, area->corners[0]))) <= area->radius + margin;
    for (int k = 0; k < area->count; k++)
        if (inside_edge(area, k, point) < -margin) return false;
    return true;
}

/* Narrows `span`, in shares of the way from one point to the other, to what lies over the area. */
static bool cut_to_area(const scree_feature *area, scree_vec from, scree_vec to, double margin, double span[2]) {
    span[0] = 0, span[1] = 1;
    if (area->radius > 0) {
        scree_vec along = along_disc(area, vec_sub(to, from)),
                  centre = along_disc(area, vec_sub(area->corners[0], from));
        double square = scree_max(vec_norm2(along), SCREE_TINY), middle = vec_dot(centre, along) / square;
        double half = (area->radius + margin) * (area->radius + margin) - vec_norm2(vec_step(centre, -middle, along));
        if (half < 0) return false;
        span[0] = scree_max(middle - sqrt(half / square), 0), span[1] = scree_min(middle + sqrt(half / square), 1);
    }
    for (int k = 0; area->radius == 0 && k < area->count && span[0] <= span[1]; k++) {
        double start = inside_edge(area, k, from) + margin, end = inside_edge(area, k, to) + margin;
        if (start < 0 && end < 0) return false;
        if (start < 0) span[0] = scree_max(span[0], start / (start - end));
        if (end < 0) span[1] = scree_min(span[1], start / (start - end));
    }
    return span[0] <= span[1];
}

scree_vec nearest_within(const scree_feature *feature, scree_vec point) {
    if (is_area(feature) && contains(feature, point, 0)) return point;
    const scree_vec *corners = feature->corners, arm = flattened(vec_sub(point, corners[0]));
    if (feature->radius > 0) return vec_step(corners[0], seeming_radius(feature, arm), vec_unit(arm));
    scree_vec nearest = corners[0];
    for (int k = 0; k < feature->count; k++) {
        scree_vec along = flattened(vec_sub(corners[(k + 1) % feature->count], corners[k]));
        double share = vec_dot(vec_sub(point, corners[k]), along) / scree_max(vec_norm2(along), SCREE_TINY);
        scree_vec foot = vec_step(corners[k], scree_clamp(share, 0, 1), along);
        if (vec_norm2(flattened(vec_sub(foot, point))) < vec_norm2(flattened(vec_sub(nearest, point)))) nearest = foot;
    }
    return nearest;
}

void clip_line(patch *made, int line, double margin) {
    const scree_feature *area = &made->features[!line];
    const scree_vec *ends = made->features[line].corners, along = vec_sub(ends[1], ends[0]);
    scree_vec across = vec_unit(vec(-along.y, along.x, 0));
    double span[2];
    made->count = cut_to_area(area, ends[0], ends[1], margin, span) ? 2 : 0;
    for (int k = 0; k < made->count; k++) {
        patch_point *point = &made->points[k];
        *point = (patch_point){vec_step(ends[0], span[k], along), .weight = 1,
                               .bend = bend_along(made, across, sym_form(made->features[line].radii, across))};
        point->height[line] = point->at.z, point->height[!line] = height_of_area(area, point->at);
    }
}

static void add_corner(patch *made, scree_vec at, scree_vec along, double radius) {
    if (made->count < MOST_CANDIDATES)
        made->points[made->count++] =
            (patch_point){flattened(at),
                          {height_of_area(&made->features[0], at), height_of_area(&made->features[1], at)},
                          .bend = bend_along(made, along, radius)};
}

static void add_sharp_corner(patch *made, scree_vec at) { add_corner(made, at, vec(1, 0, 0), 0); }

/* A rim is four points, the first where the faces lean together. That one rolls along the rim as a coin does, until the
 * faces are so nearly level that the points beside it take over. */
static void add_rim(patch *made, int side, double margin) {
    const scree_feature *disc = &made->features[side], *first = &made->features[0], *second = &made->features[1];
    scree_vec closing =
        flattened(vec_step(vec_scale(first->normal, 1 / first->normal.z), -1 / second->normal.z, second->normal));
    double tilt = vec_norm(closing),
           rolling = disc->radius * tilt / (tilt * tilt + made->wobble * made->wobble + SCREE_TINY);
    scree_vec out = tilt > LEVEL ? vec_unit(closing) : vec(1, 0, 0);
    for (int k = 0; k < 4; k++) {
        scree_vec at = vec_step(disc->corners[0], seeming_radius(disc, out), out);
        out = vec(-out.y, out.x, 0);
        if (contains(&made->features[!side], at, margin)) add_corner(made, at, out, k ? 0 : rolling);
    }
}

static void add_rim_crossings(patch *made, double margin) {
    const scree_feature *a = &made->features[0], *b = &made->features[1];
    scree_vec apart = flattened(vec_sub(b->corners[0], a->corners[0])), way = vec_unit(apart);
    double distance = vec_norm(apart);
    if (distance > a->radius + b->radius + margin || distance <= fabs(a->radius - b->radius) + margin) return;
    for (int sign = -1; sign <= 1; sign += 2) {
        scree_vec arm = {0};
        /* The second round allows for the discs being seen aslant. */
        for (int round = 0; round < 2; round++) {
            double first = seeming_radius(a, arm), second = seeming_radius(b, round ? vec_sub(arm, apart) : arm);
            double ahead = scree_clamp((distance + (first - second) * (first + second) / distance) / 2, -first, first);
            arm = vec_step(vec_scale(way, ahead), sign * sqrt(first * first - ahead * ahead), vec(-way.y, way.x, 0));
        }
        add_sharp_corner(made, vec_add(a->corners[0], arm));
    }
}

/* Each edge gives the ends of its stretch over the other area. That is every corner of it inside, and every crossing.
 */
static void add_outline(patch *made, int side, double margin) {
    const scree_feature *polygon = &made->features[side];
    for (int k = 0; k < polygon->count; k++) {
        scree_vec from = polygon->corners[k], to = polygon->corners[(k + 1) % polygon->count];
        double span[2];
        if (!cut_to_area(&made->features[!side], from, to, margin, span)) continue;
        add_sharp_corner(made, vec_step(from, span[0], vec_sub(to, from)));
        if (span[1] < 1) add_sharp_corner(made, vec_step(from, span[1], vec_sub(to, from)));
    }
}

/* Rises with the angle, from -2 to 2. */
static double bearing(scree_vec arm) {
    return copysign(1 - arm.x / scree_max(fabs(arm.x) + fabs(arm.y), SCREE_TINY), arm.y);
}

static void sort_round(patch *made) {
    scree_vec middle = {0};
    for (int k = 0; k < made->count; k++) middle = vec_step(middle, 1.0 / made->count, made->points[k].at);
    for (int k = 0; k < made->count; k++) {
        patch_point moving = made->points[k];
        moving.weight = bearing(vec_sub(moving.at, middle));
        int at = k;
        for (; at > 0 && made->points[at - 1].weight > moving.weight; at--) made->points[at] = made->points[at - 1];
        made->points[at] = moving;
    }
}

static scree_vec edge_after(const patch *made, int k) {
    return vec_sub(made->points[(k + 1) % made->count].at, made->points[k % made->count].at);
}

static void drop(patch *made, int gone) {
    for (made->count--; gone < made->count; gone++) made->points[gone] = made->points[gone + 1];
}

/* Drops repeats, and then the corners that cut off the least area. The deepest stays. */
static void simplify(patch *made, double same) {
    for (int k = made->count - 1; k >= 0 && made->count > 1; k--) {
        int next = (k + 1) % made->count;
        if (vec_norm(edge_after(made, k)) > same) continue;
        if (sym_trace(made->points[k].bend) < sym_trace(made->points[next].bend)) made->points[next] = made->points[k];
        drop(made, k);
    }
    while (made->count > MOST_POINTS) {
        int deepest = 0, gone = 0;
        for (int k = 1; k < made->count; k++)
            if (gap_at(&made->points[k]) < gap_at(&made->points[deepest])) deepest = k;
        double least = INFINITY;
        for (int k = 0; k < made->count; k++) {
            double area = fabs(leftward(edge_after(made, k + made->count - 1), edge_after(made, k)));
            if (k != deepest && area < least) least = area, gone = k;
        }
        drop(made, gone);
    }
}

void clip_areas(patch *made, double margin) {
    made->count = 0;
    for (int side = 0; side < 2; side++)
        if (made->features[side].radius > 0) add_rim(made, side, margin);
        else add_outline(made, side, margin);
    if (made->features[0].radius > 0 && made->features[1].radius > 0) add_rim_crossings(made, margin);
    sort_round(made);
    simplify(made, 1e3 * scree_min(margin, 1e-6 * made->size));
    /* A corner weighs the angle that the outline turns there, so nothing jumps as corners appear, split and merge. */
    for (int k = 0; k < made->count; k++) {
        scree_vec in = edge_after(made, k + made->count - 1), out = edge_after(made, k);
        made->points[k].weight =
            made->count > 2 ? atan2(fabs(leftward(in, out)), vec_dot(in, out)) / (SCREE_PI / 2) : 1;
    }
}
