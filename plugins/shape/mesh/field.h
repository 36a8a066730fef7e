/* A mesh's signed distance, sampled on a grid.
 *
 * One grid rounds every sharp edge by a fraction of a cell, which is more than a bed's whole overlap. So where the mesh
 * is a few smooth regions that meet in sharp edges, as a pellet from CAD is, each region also gets a grid of its own,
 * continued past its edges. Those are the shape's faces, and the edges stay sharp. */
#ifndef FIELD_H
#define FIELD_H

#include <scree/mesh.h>
#include <scree/shape.h>

enum { MAX_REGIONS = 16 };

typedef struct lattice {
    scree_vec origin;
    double spacing;
    int size[3];
} lattice;

typedef struct field {
    lattice nodes;
    float *whole;
    int face_count;
    float *faces[MAX_REGIONS]; /* coefficients of quadratic B-splines */
} field;

static inline size_t lattice_count(const lattice *nodes) {
    return (size_t)nodes->size[0] * (size_t)nodes->size[1] * (size_t)nodes->size[2];
}
static inline size_t lattice_stride(const lattice *nodes, int axis) {
    return axis == 0 ? 1 : (size_t)nodes->size[0] * (axis == 1 ? 1 : (size_t)nodes->size[1]);
}

/* field_build.c. Release the field even after a failure. */
bool field_build(field *made, const scree_mesh *mesh, double spacing, scree_error *error);
void field_release(field *made);

/* field.c */
double field_distance(const field *grid, scree_vec point);
/* The faces that are within `band` of the nearest. */
int field_faces(const field *grid, scree_vec point, double band, scree_face *faces);

#endif
