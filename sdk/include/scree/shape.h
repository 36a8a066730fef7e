/* Shapes. A shape needs only a signed distance function and a box around it; the rest makes it faster or more exact.
 * It is described in its own frame, whose origin need not be its centre of mass. */
#ifndef SCREE_SHAPE_H
#define SCREE_SHAPE_H

#include "feature.h"
#include "plugin.h"

SCREE_BEGIN

/* The host works out, by sampling the distance function, whatever is left zero. */
typedef struct scree_shape_facts {
    scree_box box; /* required */
    double volume; /* give the volume, the centre and the inertia together, or none of them */
    scree_vec centre;
    scree_sym inertia; /* about the centre, at unit density */
    double reach;      /* the bounding radius about the centre */
    double width;      /* the least overall width */
    double thickness;  /* of the thinnest wall */
    double rounding;   /* it is a core grown by this radius, and SCREE_SUPPORT describes the core */
    double area;       /* of its surface; if it is left zero, analyses measure it */
    bool convex;
    bool flattens; /* it is smooth, but nearly flat in places, so its curvature at a point says little of what is beside
                      it */
    bool faceted;  /* it has blunt corners that its faces leave out, so contacts can lie closer together than usual */
} scree_shape_facts;

/* Signed distances of `count` points, at most SCREE_BLOCK: negative inside, true near the surface, and never more than
 * the true distance outside. */
typedef void scree_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                             double *distance);

typedef struct scree_shape {
    scree_plugin plugin;
    /* Checks the parameters and fills `facts`. Any number parameter may differ per particle: the host then makes one
     * instance for each set of values, from the parameters alone. `nominal` is NULL for the species' own instance.
     * For the others it is that instance, which outlives them, so they may share its data. */
    bool (*prepare)(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error);
    scree_distances *distances;
} scree_shape;

/* Defines the scree_distances `name` from `SCREE_KERNEL double kernel(const type *self, scree_vec point)`. */
#define SCREE_DISTANCE_LOOP(name, type, kernel)                                                                    \
    SCREE_KERNEL double name##_of_one(const type *scree_a, scree_vec scree_b) { return kernel(scree_a, scree_b); } \
    SCREE_VECTORISED static void name(const void *self, size_t count, const double *x, const double *y,            \
                                      const double *z, double *scree_out) {                                        \
        const type shape = *(const type *)self;                                                                    \
        SCREE_INDEPENDENT                                                                                          \
        for (size_t i = 0; i < count; i++) scree_out[i] = name##_of_one(&shape, vec(x[i], y[i], z[i]));            \
    }                                                                                                              \
    SCREE_ON_DEVICE(name, type)

/* Ability: near any point, the solid is the intersection of a few smooth faces, each continued past its edges. A
 * cylinder has its side and two ends. Where solids are joined, give the faces of the nearest one. Without this ability
 * the faces are found by probing the distance function, at several times the cost. */
#define SCREE_FACES "scree.faces/1"
#define SCREE_MAX_FACES 4
typedef struct scree_face {
    double distance;     /* signed, to this face alone */
    scree_vec normal;    /* its gradient, of unit length */
    scree_sym curvature; /* its Hessian */
} scree_face;
typedef struct scree_faces_table {
    /* Writes from 1 to SCREE_MAX_FACES faces, those with the greatest distance, and returns their number. */
    int (*faces)(const void *self, scree_vec point, scree_face *faces);
} scree_faces_table;

/* Ability: the shape is convex, and knows its furthest point in any direction. Directions are of unit length. */
#define SCREE_SUPPORT "scree.support/1"
typedef struct scree_support_table {
    scree_vec (*support)(const void *self, scree_vec direction);
    /* Optional. The face at that point, if it leans from the plane across `direction` by less than `slope`, which is a
     * sine under 0.5; or else such a line; or else the point. Without it, they are found by probing `support`. */
    void (*feature)(const void *self, scree_vec direction, double slope, scree_feature *found);
} scree_support_table;

/* That probing, for a shape that names its features only where it is easy. It costs up to 15 calls of `support`. */
typedef struct scree_probed {
    const void *self;
    scree_vec (*support)(const void *self, scree_vec direction);
    const scree_shape_facts *facts;
} scree_probed;
void scree_probe_feature(const scree_probed *shape, scree_vec direction, double slope, scree_feature *found);

/* Ability: the shape is a ball of radius `reach`. Its table is any pointer but NULL. */
#define SCREE_BALL "scree.ball/1"

/* Ability: the shape is drawn from a mesh, with these vertices. */
#define SCREE_VERTICES "scree.vertices/1"
typedef struct scree_vertices {
    size_t count;
    const scree_vec *points, *normals; /* owned by the instance; the normals point outward */
    double scale;                      /* multiplies the points */
} scree_vertices;
typedef struct scree_vertices_table {
    scree_vertices (*vertices)(const void *self);
} scree_vertices_table;

static inline scree_shape_facts scree_scale_facts(scree_shape_facts facts, double s) {
    facts.box.min = vec_scale(facts.box.min, s), facts.box.max = vec_scale(facts.box.max, s);
    facts.volume *= s * s * s, facts.centre = vec_scale(facts.centre, s);
    facts.inertia = sym_scale(facts.inertia, s * s * s * s * s);
    facts.reach *= s, facts.width *= s, facts.thickness *= s, facts.rounding *= s, facts.area *= s * s;
    return facts;
}

/* A face that stands `radius` from a line along z; `offset` is the point less the line's position. `side` is 1 for
 * the outside of a rod and -1 for the inside of a hole. */
SCREE_KERNEL scree_face scree_round_face(scree_vec offset, double radius, double side) {
    double r = sqrt(offset.x * offset.x + offset.y * offset.y);
    scree_vec out = r > 0 ? vec(offset.x / r, offset.y / r, 0) : vec(1, 0, 0);
    double bend = side / scree_max(r, radius / 8);
    scree_face face = {side * (r - radius), vec_scale(out, side), sym_scale(sym_outer(vec(-out.y, out.x, 0)), bend)};
    return face;
}

/* The outside of a ball; `offset` is the point less its centre. */
SCREE_KERNEL scree_face scree_ball_face(scree_vec offset, double radius) {
    double r = vec_norm(offset);
    scree_vec out = r > 0 ? vec_scale(offset, 1 / r) : vec(0, 0, 1);
    scree_face face = {r - radius, out,
                       sym_scale(sym_step(sym_diagonal(1, 1, 1), -1, sym_outer(out)), 1 / scree_max(r, radius / 8))};
    return face;
}

SCREE_KERNEL scree_face scree_flat_face(double distance, scree_vec normal) {
    scree_face face = {distance, normal, sym_diagonal(0, 0, 0)};
    return face;
}

/* The distance to a solid bounded by two faces that meet at right angles, from the distance to each. */
SCREE_KERNEL double scree_corner_distance(double a, double b) {
    double out_a = scree_max(a, 0), out_b = scree_max(b, 0);
    return sqrt(out_a * out_a + out_b * out_b) + scree_min(scree_max(a, b), 0);
}

SCREE_END
#endif
