/* Faces, lines and points of a solid that does not name them itself. */
#include <scree/points.h>

enum { RING = 8 };
/* Of the rise that the slope gives over a feature's extent. A ball stands a quarter of it above its ring. */
static const double STRAIGHT = 0.01;
static const double SHARP = 1e-3; /* of the width: a smaller extent or radius counts as none */

/* A smooth surface counts as flat where a tilt of this slope moves its furthest point by this much of the width. */
static const double FLAT_SLOPE = 0.012, FLAT_EXTENT = 0.25;

/* The furthest points in one direction, and in a ring of directions that lean from it. */
typedef struct probes {
    const scree_probed *shape;
    scree_vec direction, u, v, top, ring[RING];
    double slope, least;
    double least_extent, roughness; /* of a face or a line; the second is allowed beyond STRAIGHT */
} probes;

static scree_vec leaning(const probes *seen, scree_vec way) {
    return seen->shape->support(seen->shape->self, vec_unit(vec_step(seen->direction, seen->slope, way)));
}

static bool is_face(const probes *seen, double length, scree_feature *found) {
    scree_vec area = {0};
    for (int k = 0; k < RING; k++)
        area =
            vec_add(area, vec_cross(vec_sub(seen->ring[k], seen->top), vec_sub(seen->ring[(k + 1) % RING], seen->top)));
    double breadth = vec_norm(area) / length;
    scree_vec normal = vec_unit(area);
    if (!(breadth > seen->least_extent) || vec_norm(vec_across(normal, seen->direction)) > seen->slope) return false;
    for (int k = 0; k < RING; k++)
        if (fabs(vec_dot(vec_sub(seen->ring[k], seen->top), normal)) >
            STRAIGHT * seen->slope * breadth + seen->roughness)
            return false;
    scree_polygon_feature(found, normal);
    for (int k = 0; k < RING; k++) {
        scree_vec here = seen->ring[k], next = seen->ring[(k + 1) % RING];
        if (vec_distance(here, next) < seen->least) continue;
        found->corners[found->count++] = here;
        /* The furthest point goes in where it lies outside the ring. */
        scree_vec out = vec_unit(vec_cross(vec_sub(next, here), normal));
        if (vec_dot(vec_sub(seen->top, here), out) > seen->least) found->corners[found->count++] = seen->top;
    }
    return found->count > 2;
}

static bool is_line(const probes *seen, scree_vec chord, scree_feature *found) {
    scree_vec ends[2], along = {0};
    for (int round = 0; round < 2; round++, chord = vec_sub(ends[1], ends[0])) {
        along = vec_unit(vec_across(chord, seen->direction));
        ends[0] = leaning(seen, vec_scale(along, -1)), ends[1] = leaning(seen, along);
    }
    double length = vec_norm(chord);
    scree_vec off = vec_across(vec_sub(seen->top, ends[0]), vec_unit(chord)),
              across = vec_cross(seen->direction, along);
    if (!(length > seen->least_extent) ||
        vec_dot(off, seen->direction) > STRAIGHT * seen->slope * length + seen->roughness)
        return false;
    double radius =
        vec_dot(vec_sub(leaning(seen, across), leaning(seen, vec_scale(across, -1))), across) / (2 * seen->slope);
    bool is_round = radius > seen->least || seen->shape->facts->rounding > 0;
    scree_line_feature(found, is_round ? SCREE_SIDE : SCREE_EDGE, ends[0], ends[1],
                       sym_scale(sym_outer(across), radius));
    return true;
}

static void describe_point(const probes *seen, scree_feature *found) {
    scree_vec by_u = vec_scale(vec_sub(seen->ring[0], seen->ring[RING / 2]), 0.5 / seen->slope),
              by_v = vec_scale(vec_sub(seen->ring[RING / 4], seen->ring[3 * RING / 4]), 0.5 / seen->slope);
    double uu = vec_dot(by_u, seen->u), vv = vec_dot(by_v, seen->v), most = sqrt(scree_max(uu * vv, 0));
    double uv = scree_clamp((vec_dot(by_u, seen->v) + vec_dot(by_v, seen->u)) / 2, -most, most);
    scree_sym radii =
        sym_step(sym_step(sym_scale(sym_outer(vec_add(seen->u, seen->v)), uv), uu - uv, sym_outer(seen->u)), vv - uv,
                 sym_outer(seen->v));
    scree_principal axes = scree_in_plane(radii, seen->direction);
    bool is_round = axes.low > seen->least + STRAIGHT * axes.high || seen->shape->facts->rounding > 0;
    scree_point_feature(found,
                        is_round                  ? SCREE_SURFACE
                        : axes.high > seen->least ? SCREE_RIM
                                                  : SCREE_VERTEX,
                        seen->top, radii);
}

/* Returns whether it found a face or a line. */
static bool probe_ring(probes *seen, scree_feature *found) {
    scree_vec way = seen->u, chord = {0};
    for (int k = 0; k < RING; k++, way = vec_unit(vec_add(way, vec_cross(seen->direction, way))))
        seen->ring[k] = leaning(seen, way);
    for (int k = 0; k < RING / 2; k++) {
        scree_vec across = vec_sub(seen->ring[k], seen->ring[k + RING / 2]);
        if (vec_norm2(across) > vec_norm2(chord)) chord = across;
    }
    return vec_norm(chord) > seen->least_extent &&
           (is_face(seen, vec_norm(chord), found) || is_line(seen, chord, found));
}

void scree_probe_feature(const scree_probed *shape, scree_vec direction, double slope, scree_feature *found) {
    const double width = shape->facts->width;
    probes seen = {shape,
                   direction,
                   vec_perpendicular(direction),
                   .top = shape->support(shape->self, direction),
                   .slope = slope,
                   .least = SHARP * width,
                   .least_extent = SHARP * width};
    seen.v = vec_cross(direction, seen.u);
    if (shape->facts->flattens)
        seen.slope = scree_min(slope, FLAT_SLOPE), seen.least_extent = FLAT_EXTENT * width,
        seen.roughness = 2 * seen.least;
    if (!probe_ring(&seen, found)) describe_point(&seen, found);
}

void scree_solid_feature(const scree_solid *solid, scree_vec direction, double slope, scree_feature *found) {
    if (solid->convex->feature) solid->convex->feature(solid->self, direction, slope, found);
    else
        scree_probe_feature(&(scree_probed){solid->self, solid->convex->support, &solid->facts}, direction, slope,
                            found);
}

/* In how many directions a face is curved. */
static int bends(const scree_solid *solid, const scree_face *face) {
    scree_principal axes = scree_in_plane(face->curvature, face->normal);
    double most = scree_max(fabs(axes.low), fabs(axes.high));
    double least = solid->is_wall ? 0.01 * most : scree_max(0.01 * most, 0.05 / solid->facts.reach);
    return (fabs(axes.low) > least) + (fabs(axes.high) > least);
}

scree_feature_type scree_solid_feature_at(const scree_solid *solid, scree_vec point, scree_vec outward, double range,
                                          double slope) {
    scree_face faces[SCREE_MAX_FACES], near[SCREE_MAX_FACES];
    int count = scree_solid_faces(solid, point, faces), near_count = 0, curved = 0;
    double nearest = -INFINITY;
    for (int k = 0; k < count; k++)
        nearest = scree_max(nearest, faces[k].distance), curved += bends(solid, &faces[k]) > 0;
    for (int k = 0; k < count; k++)
        if (faces[k].distance >= nearest - range) near[near_count++] = faces[k];
    const scree_feature_type by_bends[] = {curved && !solid->is_wall ? SCREE_END_FACE : SCREE_FACE, SCREE_SIDE,
                                           SCREE_SURFACE};
    for (int k = 0; k < near_count; k++)
        if (near_count == 1 || vec_distance(near[k].normal, outward) < slope) return by_bends[bends(solid, &near[k])];
    for (int j = 0; j < near_count; j++)
        for (int k = 0; k < j; k++)
            if (near_count == 2 || fabs(vec_dot(vec_unit(vec_cross(near[j].normal, near[k].normal)), outward)) < slope)
                return bends(solid, &near[j]) || bends(solid, &near[k]) ? SCREE_RIM : SCREE_EDGE;
    return SCREE_VERTEX;
}
