/* A solid is a prepared shape or wall, as detectors and outputs see it. It never changes, and the host owns it. */
#ifndef SCREE_SOLID_H
#define SCREE_SOLID_H

#include "shape.h"

SCREE_BEGIN

#define SCREE_NODE_NEIGHBOURS 8
#define SCREE_CLUSTER_SIZE 32

typedef struct scree_cluster {
    scree_vec centre;
    double radius;
    size_t begin, count; /* at most SCREE_CLUSTER_SIZE nodes */
} scree_cluster;

/* Points spread evenly over the surface and along its sharp edges, whatever mesh the shape came from. */
#define SCREE_MAX_NODES 4096
/* For sizing an array. On a device, where every thread has its own, it is what the scene needs, and may be 0. */
#define SCREE_NODE_ROOM SCREE_EITHER(SCREE_MAX_NODES, scree_node_room)
typedef struct scree_nodes {
    size_t count, cluster_count;
    double spacing;
    double cover;     /* no point of the surface is further than this from a node */
    bool has_creases; /* sharp hollow edges, as between lobes */
    scree_vec *points;
    bool *on_edge;
    uint16_t (*neighbours)[SCREE_NODE_NEIGHBOURS]; /* none beside a crease */
    scree_cluster *clusters;
} scree_nodes;

typedef struct scree_solid scree_solid;
typedef struct scree_bvh scree_bvh;

/* A solid with its centre of mass at `position`. For an endless wall, that is the origin of its frame. */
typedef struct scree_placed {
    const scree_solid *solid;
    scree_vec position;
    scree_quat orientation;
} scree_placed;

/* Ability of a shape: it is the union of other solids, which may overlap and have no parts of their own. Detectors
 * then meet it part by part. */
#define SCREE_PARTS "scree.parts/1"
#define SCREE_MAX_PARTS 1000
#define SCREE_PART_ROOM SCREE_EITHER(SCREE_MAX_PARTS, scree_part_room) /* as SCREE_NODE_ROOM */
typedef struct scree_parts {
    size_t count;
    const scree_placed *items; /* in the shape's frame; owned by the instance */
} scree_parts;
typedef struct scree_parts_table {
    scree_parts (*parts)(const void *self);
} scree_parts_table;

struct scree_solid {
    const scree_plugin *plugin;
    const void *self;
    scree_distances *distances;
    int (*faces)(const void *self, scree_vec point, scree_face *faces); /* or NULL; call scree_solid_faces */
    scree_shape_facts facts; /* of a wall, only `convex`; its lengths are infinite */
    bool is_ball, is_wall;
    bool is_plane;                     /* a wall that is one endless flat face */
    double equal_radius;               /* of the ball with the same volume; infinite for a wall */
    const scree_support_table *convex; /* or NULL */
    scree_parts parts;                 /* none unless it is a union */
    scree_nodes nodes;                 /* none for a ball or a wall */
    const scree_bvh *sheet;            /* the triangles of a wall that is solid from both sides, or NULL; see sheet.h */
};

/* Conversions between the world and a placed solid's own frame. */
static inline scree_vec scree_to_solid(const scree_placed *placed, scree_vec point) {
    return vec_add(quat_unrotate(placed->orientation, vec_sub(point, placed->position)), placed->solid->facts.centre);
}
static inline scree_vec scree_to_world(const scree_placed *placed, scree_vec point) {
    return vec_add(quat_rotate(placed->orientation, vec_sub(point, placed->solid->facts.centre)), placed->position);
}

/* The value of one of its shape's number parameters. */
static inline double scree_solid_number(const scree_solid *solid, const scree_param *param) {
    return *(const double *)((const char *)solid->self + param->offset);
}

/* Prepares an instance of a shape whose parameters are set, and works out all that it left open. */
bool scree_solid_make(scree_solid *solid, const scree_shape *shape, void *self, const void *nominal,
                      scree_error *error);
void scree_solid_release(scree_solid *solid);

/* These take points in the solid's own frame, and may be called from any thread. */
#ifdef SCREE_DEVICE
void scree_solid_distances(const scree_solid *solid, size_t count, const double *x, const double *y, const double *z,
                           double *distance);
#else
static inline void scree_solid_distances(const scree_solid *solid, size_t count, const double *x, const double *y,
                                         const double *z, double *distance) {
    solid->distances(solid->self, count, x, y, z, distance);
}
#endif
static inline double scree_solid_distance(const scree_solid *solid, scree_vec point) {
    double distance;
    scree_solid_distances(solid, 1, &point.x, &point.y, &point.z, &distance);
    return distance;
}
/* This one takes a point of the world. */
static inline double scree_placed_distance(const scree_placed *placed, scree_vec point) {
    return scree_solid_distance(placed->solid, scree_to_solid(placed, point));
}
int scree_solid_faces(const scree_solid *solid, scree_vec point, scree_face faces[SCREE_MAX_FACES]);
/* What that does for a solid that names none. */
int scree_probe_faces(const scree_solid *solid, scree_vec point, scree_face *faces);
/* The distance and direction from the nearest face or edge. */
scree_face scree_solid_nearest_part(const scree_solid *solid, scree_vec point);

/* See scree_support_table. The solid must have `convex`. */
void scree_solid_feature(const scree_solid *solid, scree_vec direction, double slope, scree_feature *found);
/* What kind of place a contact is on, from the faces within `range` of the point. A face counts as touching if it
 * leans from `outward` by less than `slope`. */
scree_feature_type scree_solid_feature_at(const scree_solid *solid, scree_vec point, scree_vec outward, double range,
                                          double slope);

/* The shortest move that brings one, two or three faces to the given distance, to first order. Faces too nearly
 * parallel to an earlier one are left out. */
scree_vec scree_move_onto_faces(const scree_face *faces, int count, double distance);

/* Volume, centre and inertia from the integrals over the solid of r and of r times its transpose, with r taken from
 * `origin`. */
void scree_set_mass(scree_shape_facts *facts, double volume, scree_vec origin, scree_vec first, scree_sym second);

/* Volume, centre and inertia from the distance function, on a lattice of about `cells` cubed in `facts->box`. */
void scree_sample_mass(scree_distances *distances, const void *self, int cells, scree_shape_facts *facts);

/* The least that `width` gives over all unit directions, by search. */
double scree_least_width(double (*width)(const void *context, scree_vec direction), const void *context);

/* The radius of the ball with the same volume. */
static inline double scree_equal_radius(double volume) { return cbrt(volume * 3 / (4 * SCREE_PI)); }

SCREE_END
#endif
