/* Helpers for triangle meshes: reading, and nearest-point and inside queries. Link Scree::mesh to read one. */
#ifndef SCREE_MESH_H
#define SCREE_MESH_H

#include "shape.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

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
static inline void scree_mesh_release(scree_mesh *mesh) {
    free(mesh->vertices), free(mesh->triangles), free(mesh->across);
}

/* For a mesh whose vertices and triangles are set: welds it, drops triangles with no area, and sets the rest. Returns
 * false if memory ran out. */
bool scree_mesh_connect(scree_mesh *mesh);

/* Turns the mesh about the origin, and then moves it. SCREE_MESH_PLACE declares the two keys for that. */
bool scree_mesh_place(scree_mesh *mesh, scree_turn rotate, scree_vec shift, scree_error *error);
#define SCREE_MESH_PLACE(type)                                                                         \
    {SCREE_TURN(type, rotate), .help = "turns the drawing, as to bring a pellet's axis along z"}, {    \
        SCREE_PARAM(type, translate), SCREE_VECTOR, "m", .fallback = "[0, 0, 0]",                      \
                                                         .help = "moves it, after scaling and turning" \
    }

/* Sets the box, the least width, the mass properties and the area. It sums tetrahedra, which is exact for a surface
 * with no holes and no overlap. Returns whether it has no holes. */
bool scree_mesh_measure(const scree_mesh *mesh, scree_shape_facts *facts);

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
/* With its mesh. Returns its address on the device. */
scree_bvh *scree_bvh_carry(const scree_bvh *bvh, scree_carrier *carrier);

typedef struct scree_nearest {
    scree_vec point;
    uint32_t triangle;
} scree_nearest;

/* `guess` is one of its triangles that is likely to be near, or SCREE_NO_TRIANGLE. */
scree_nearest scree_bvh_nearest(const scree_bvh *bvh, scree_vec point, uint32_t guess);

/* The same within a range; if nothing is, the triangle is SCREE_NO_TRIANGLE. */
scree_nearest scree_bvh_nearest_within(const scree_bvh *bvh, scree_vec point, double range);
/* Whether any triangle is within a range; it stops at the first. */
bool scree_bvh_is_within(const scree_bvh *bvh, scree_vec point, double range);
/* Visits the triangles that come within a range of a point. `is_near`, if given, may turn down any ball of them. */
typedef struct scree_visitor {
    void (*visit)(void *context, scree_nearest found);
    bool (*is_near)(void *context, scree_vec centre, double radius);
    void *context;
} scree_visitor;
void scree_bvh_visit(const scree_bvh *bvh, scree_vec point, double range, const scree_visitor *visitor);
/* How far a ray of unit direction goes before it meets a triangle; `limit` if it meets none sooner. */
double scree_bvh_cast(const scree_bvh *bvh, scree_vec from, scree_vec direction, double limit);
const scree_mesh *scree_bvh_mesh(const scree_bvh *bvh);
scree_vec scree_nearest_on_triangle(const scree_mesh *mesh, uint32_t triangle, scree_vec point);
/* The generalised winding number: about 1 inside and 0 outside, even where the mesh has holes. */
double scree_bvh_winding(const scree_bvh *bvh, scree_vec point);

SCREE_END
#endif
