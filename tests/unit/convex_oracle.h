/* A slow judge of convex overlap. It has its own description of each body, and shares no method with the detectors. */
#ifndef CONVEX_ORACLE_H
#define CONVEX_ORACLE_H

#include <scree/random.h>

#include <stdbool.h>

enum { MOST_VERTICES = 32, MOST_AXES = 100 };

/* About its centre of mass, once `centre` is taken off. */
typedef struct model {
    enum { POLYHEDRON, CYLINDER, CAPSULE, SUPERQUADRIC } kind;
    char shape[4096]; /* for a scene */
    scree_vec half;   /* a capsule's z is half its spine */
    double exponent;
    int vertex_count, face_count, edge_count;
    scree_vec vertices[MOST_VERTICES];
    scree_vec faces[MOST_AXES],
        edges[MOST_AXES]; /* the normals of its flats, and the directions of its straight lines */
    scree_vec centre;
} model;

model model_box(scree_vec size);
model model_polyhedron(const scree_vec *vertices, int count);
model model_cylinder(double diameter, double length);
model model_sphere(double diameter);
model model_capsule(double diameter, double length);
model model_superquadric(scree_vec size, double exponent);

/* The second is unmoved at the origin, with its own turn. */
typedef struct pose {
    const model *bodies[2];
    scree_vec position;
    scree_quat turns[2];
} pose;

/* How far the first must move along a unit direction to come clear. */
double overlap_along(const pose *two, scree_vec direction);

typedef struct verdict {
    double depth;
    scree_vec normal;
    bool is_exact; /* by separating axes; otherwise the best that a long search found */
} verdict;
verdict least_overlap(const pose *two, scree_random *random);

#endif
