/* Helpers for triangle meshes: reading, and nearest-point and inside queries. Link Scree::mesh to use them. */
#ifndef SCREE_MESH_H
#define SCREE_MESH_H

#include "shape.h"

#include <stddef.h>
#include <stdint.h>

SCREE_BEGIN

#define SCREE_NO_TRIANGLE UINT32_MAX

typedef struct scree_mesh {
    size_t vertex_count, triangle_count;
    scree_vec *vertices;
    uint32_t (*triangles)[3];
    uint32_t (*across)[3]; /* the triangle beyond the edge from corner k to the next, if there is exactly one */
    scree_box box;
} scree_mesh;

/* Reads STL, OBJ or PLY. Welds vertices, drops triangles with no area, and winds each shell so that its normals point
 * out of the solid: a shell wholly inside another is a cavity. Release the mesh even after a failure. */
bool scree_mesh_read(scree_mesh *mesh, const char *path, scree_error *error);
void scree_mesh_release(scree_mesh *mesh);

/* The units that a file may be drawn in. A shape declares `int units` with SCREE_MESH_UNITS. */
extern const char *const scree_mesh_units[];
extern const double scree_mesh_metres[];
#define SCREE_MESH_UNITS(type)                                                            \
    SCREE_PARAM(type, units), SCREE_CHOICE, .fallback = "m", .choices = scree_mesh_units, \
                                            .help = "that its file is drawn in"

/* Sets the box, the least width, the mass properties and the area. It sums tetrahedra, which is exact for a surface
 * with no holes and no overlap. Returns whether it has no holes. */
bool scree_mesh_measure(const scree_mesh *mesh, scree_shape_facts *facts, double *area);

/* Twice the triangle's area, along its normal. */
static inline scree_vec scree_mesh_area(const scree_mesh *mesh, size_t triangle) {
    const uint32_t *t = mesh->triangles[triangle];
    const scree_vec *v = mesh->vertices;
    return vec_cross(vec_sub(v[t[1]], v[t[0]]), vec_sub(v[t[2]], v[t[0]]));
}

static inline scree_vec scree_mesh_middle(const scree_mesh *mesh, size_t triangle) {
    const uint32_t *t = mesh->triangles[triangle];
    const scree_vec *v = mesh->vertices;
    return vec_scale(vec_add(vec_add(v[t[0]], v[t[1]]), v[t[2]]), 1.0 / 3);
}

/* Numbers the groups of triangles that are joined across the edges which `joins` accepts; NULL accepts all. Returns
 * their count, or 0 if memory ran out. */
uint32_t scree_mesh_group(const scree_mesh *mesh, bool (*joins)(const scree_mesh *, uint32_t, uint32_t),
                          uint32_t *group);

/* A hierarchy of boxes over some of a mesh's triangles. The mesh must outlive it. Queries run on any thread. */
typedef struct scree_bvh scree_bvh;

/* Takes the triangles whose `group` is `wanted`, or all if `group` is NULL. Returns NULL if memory ran out. */
scree_bvh *scree_bvh_build(const scree_mesh *mesh, const uint32_t *group, uint32_t wanted);
void scree_bvh_release(scree_bvh *bvh);

typedef struct scree_nearest {
    scree_vec point;
    uint32_t triangle;
} scree_nearest;

/* `guess` is one of its triangles that is likely to be near, or SCREE_NO_TRIANGLE. */
scree_nearest scree_bvh_nearest(const scree_bvh *bvh, scree_vec point, uint32_t guess);

/* The generalised winding number: about 1 inside and 0 outside, even where the mesh has holes. */
double scree_bvh_winding(const scree_bvh *bvh, scree_vec point);

SCREE_END
#endif
