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

typedef struct scree_solid {
    const scree_plugin *plugin;
    const void *self;
    scree_distances *distances;
    int (*faces)(const void *self, scree_vec point, scree_face *faces); /* or NULL; call scree_solid_faces */
    scree_shape_facts facts; /* of a wall, only `convex`; its lengths are infinite */
    bool is_ball, is_wall;
    scree_nodes nodes; /* none for a ball or a wall */
} scree_solid;

/* Prepares an instance of a shape whose parameters are set, and works out all that it left open. */
bool scree_solid_make(scree_solid *solid, const scree_shape *shape, void *self, const void *nominal,
                      scree_error *error);
void scree_solid_release(scree_solid *solid);

/* These take points in the solid's own frame, and may be called from any thread. */
static inline double scree_solid_distance(const scree_solid *solid, scree_vec point) {
    double distance;
    solid->distances(solid->self, 1, &point.x, &point.y, &point.z, &distance);
    return distance;
}
int scree_solid_faces(const scree_solid *solid, scree_vec point, scree_face faces[SCREE_MAX_FACES]);
/* The distance and direction from the nearest face or edge. */
scree_face scree_solid_nearest_part(const scree_solid *solid, scree_vec point);

/* The shortest move that brings one, two or three faces to the given distance, to first order. Faces too nearly
 * parallel to an earlier one are left out. */
scree_vec scree_move_onto_faces(const scree_face *faces, int count, double distance);

/* Volume, centre and inertia from the integrals over the solid of r and of r times its transpose, with r taken from
 * `origin`. */
void scree_set_mass(scree_shape_facts *facts, double volume, scree_vec origin, scree_vec first, scree_sym second);

/* Volume, centre and inertia from the distance function, on a lattice of about `cells` cubed in `facts->box`. */
void scree_sample_mass(scree_distances *distances, const void *self, int cells, scree_shape_facts *facts);

/* The radius of the ball with the same volume. */
static inline double scree_equal_radius(double volume) { return cbrt(volume * 3 / (4 * SCREE_PI)); }

SCREE_END
#endif
