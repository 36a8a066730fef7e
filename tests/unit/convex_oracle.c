#include "convex_oracle.h"

#include <stdio.h>
#include <string.h>

static const scree_vec Z = {0, 0, 1};

static void add_axis(scree_vec *axes, int *count, scree_vec axis) {
    for (int k = 0; k < *count; k++)
        if (vec_norm(vec_cross(axes[k], axis)) < 1e-9) return;
    axes[(*count)++] = axis;
}

/* The unit normal of three vertices if no other lies on each side of their plane, or else zero. */
static scree_vec face_through(const model *made, int i, int j, int k) {
    const scree_vec *v = made->vertices;
    scree_vec normal = vec_unit(vec_cross(vec_sub(v[j], v[i]), vec_sub(v[k], v[i])));
    bool above = false, below = false;
    for (int n = 0; n < made->vertex_count; n++) {
        double height = vec_dot(vec_sub(v[n], v[i]), normal) / vec_distance(v[i], v[j]);
        above |= height > 1e-9, below |= height < -1e-9;
    }
    return above && below ? vec(0, 0, 0) : normal;
}

model model_polyhedron(const scree_vec *vertices, int count) {
    model made = {POLYHEDRON, "{type: polyhedron, vertices: [", .vertex_count = count};
    for (int n = 0; n < count; n++) {
        made.vertices[n] = vertices[n];
        sprintf(made.shape + strlen(made.shape), "[%.17g, %.17g, %.17g]%s", vertices[n].x, vertices[n].y, vertices[n].z,
                n + 1 < count ? ", " : "]}");
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            scree_vec beside[MOST_AXES];
            int faces = 0;
            for (int k = 0; k < count; k++) {
                scree_vec normal = k == i || k == j ? vec(0, 0, 0) : face_through(&made, i, j, k);
                if (vec_norm(normal) > 0.5)
                    add_axis(beside, &faces, normal), add_axis(made.faces, &made.face_count, normal);
            }
            if (faces > 1) add_axis(made.edges, &made.edge_count, vec_unit(vec_sub(vertices[i], vertices[j])));
        }
    return made;
}

model model_box(scree_vec size) {
    scree_vec corners[8];
    for (int k = 0; k < 8; k++)
        corners[k] = vec(size.x * ((k & 1) - 0.5), size.y * ((k >> 1 & 1) - 0.5), size.z * ((k >> 2) - 0.5));
    model made = model_polyhedron(corners, 8);
    sprintf(made.shape, "{type: box, size: [%.17g, %.17g, %.17g]}", size.x, size.y, size.z);
    return made;
}

model model_cylinder(double diameter, double length) {
    model made = {CYLINDER,        .half = {diameter / 2, diameter / 2, length / 2},
                  .face_count = 1, .edge_count = 1,
                  .faces = {Z},    .edges = {Z}};
    sprintf(made.shape, "{type: cylinder, diameter: %.17g, length: %.17g}", diameter, length);
    return made;
}

model model_capsule(double diameter, double length) {
    model made = {CAPSULE, .half = {diameter / 2, diameter / 2, (length - diameter) / 2}, .edge_count = 1,
                  .edges = {Z}};
    sprintf(made.shape, "{type: capsule, diameter: %.17g, length: %.17g}", diameter, length);
    return made;
}

model model_sphere(double diameter) {
    model made = model_capsule(diameter, diameter);
    sprintf(made.shape, "{type: sphere, diameter: %.17g}", diameter);
    return made;
}

model model_superquadric(scree_vec size, double exponent) {
    model made = {SUPERQUADRIC, .half = vec_scale(size, 0.5), .exponent = exponent};
    sprintf(made.shape, "{type: superquadric, size: [%.17g, %.17g, %.17g], blockiness: %g}", size.x, size.y, size.z,
            exponent);
    return made;
}

static double extent(const model *own, scree_vec d) {
    scree_vec h = own->half;
    if (own->kind == CYLINDER) return h.x * sqrt(d.x * d.x + d.y * d.y) + h.z * fabs(d.z);
    if (own->kind == CAPSULE) return h.x + h.z * fabs(d.z);
    if (own->kind == SUPERQUADRIC) {
        double dual = own->exponent / (own->exponent - 1);
        return pow(pow(fabs(h.x * d.x), dual) + pow(fabs(h.y * d.y), dual) + pow(fabs(h.z * d.z), dual), 1 / dual);
    }
    double furthest = -INFINITY;
    for (int n = 0; n < own->vertex_count; n++) furthest = scree_max(furthest, vec_dot(own->vertices[n], d));
    return furthest - vec_dot(own->centre, d);
}

double overlap_along(const pose *two, scree_vec direction) {
    return extent(two->bodies[1], quat_unrotate(two->turns[1], direction)) +
           extent(two->bodies[0], quat_unrotate(two->turns[0], vec_scale(direction, -1))) -
           vec_dot(two->position, direction);
}

static bool try(const pose *two, scree_vec direction, verdict *best) {
    if (vec_norm(direction) < 1e-13) return false;
    double depth = overlap_along(two, direction = vec_unit(direction));
    if (!(depth < best->depth)) return false;
    best->depth = depth, best->normal = direction;
    return true;
}

static void try_both_ways(const pose *two, scree_vec axis, verdict *best) {
    try(two, axis, best), try(two, vec_scale(axis, -1), best);
}

static void separating_axes(const pose *two, verdict *best) {
    for (int side = 0; side < 2; side++)
        for (int f = 0; f < two->bodies[side]->face_count; f++)
            try_both_ways(two, quat_rotate(two->turns[side], two->bodies[side]->faces[f]), best);
    for (int i = 0; i < two->bodies[0]->edge_count; i++)
        for (int j = 0; j < two->bodies[1]->edge_count; j++)
            try_both_ways(two,
                          vec_cross(quat_rotate(two->turns[0], two->bodies[0]->edges[i]),
                                    quat_rotate(two->turns[1], two->bodies[1]->edges[j])),
                          best);
}

/* Steps of every length, from a radian down to nothing, and only across `held` if that is not zero. */
static void wander(const pose *two, verdict *best, scree_vec held, int trials, scree_random *random) {
    for (int k = 0; k < trials; k++) {
        scree_vec step =
            vec_scale(quat_rotate(scree_random_orientation(random), Z), pow(10, -6 * scree_random_uniform(random)));
        while (try(two, vec_across(vec_add(best->normal, step), held), best)) step = vec_scale(step, 2);
    }
}

/* A least overlap often lies in a crease, at right angles to a straight line of one of the bodies. */
static void search_crease(const pose *two, scree_vec line, verdict *best, scree_random *random) {
    verdict own = {INFINITY};
    scree_vec u = vec_perpendicular(line), v = vec_cross(line, u);
    for (int k = 0; k < 60; k++)
        try(two, vec_step(vec_scale(u, cos(k * SCREE_PI / 30)), sin(k * SCREE_PI / 30), v), &own);
    wander(two, &own, line, 60, random);
    try(two, own.normal, best);
}

verdict least_overlap(const pose *two, scree_random *random) {
    verdict best = {INFINITY, .is_exact = two->bodies[0]->kind == POLYHEDRON && two->bodies[1]->kind == POLYHEDRON};
    separating_axes(two, &best);
    if (best.is_exact) return best;
    for (int side = 0; side < 2; side++)
        for (int e = 0; e < two->bodies[side]->edge_count; e++)
            search_crease(two, quat_rotate(two->turns[side], two->bodies[side]->edges[e]), &best, random);
    for (int start = 0; start < 4; start++) {
        verdict own = {INFINITY};
        for (int k = 0; k < 100; k++) try(two, quat_rotate(scree_random_orientation(random), Z), &own);
        wander(two, &own, vec(0, 0, 0), 150, random);
        try(two, own.normal, &best);
    }
    wander(two, &best, vec(0, 0, 0), 600, random);
    return best;
}
