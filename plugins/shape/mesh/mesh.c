#include "field.h"

#include <scree/solid.h>

#include <stdlib.h>

static const double CELLS_ACROSS_WIDTH = 40, CELLS_ACROSS_WALL = 8, USUAL_NODES = 1.5e6, MOST_NODES = 6e7;

static const double COARSE_FACET = 8; /* in square cells: a larger triangle shows in the grid as a flat with corners */

/* In the file's units. All the particles of a species share one. */
typedef struct model {
    scree_mesh mesh;
    scree_vec *normals;
    field field;
    scree_shape_facts facts;
} model;

typedef struct mesh_shape {
    const char *path;
    double scale, cell;
    int units;
    scree_turn rotate;
    scree_vec translate;
    model *owned;
    const model *model;
    double factor;
} mesh_shape;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(mesh_shape, path), SCREE_PATH, .help = "an STL, OBJ or PLY file", .example = "meshes/horseshoe.obj"},
    {SCREE_FILE_UNITS(mesh_shape)},
    SCREE_MESH_PLACE(mesh_shape),
    {SCREE_SCALE(mesh_shape), .example = "0.005"},
    {SCREE_LENGTH(mesh_shape, cell), .fallback = SCREE_OPTIONAL,
     .help = "of the distance grid; by default from its width and its walls"},
    {0}};

static void unscaled_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                               double *distance) {
    for (size_t i = 0; i < count; i++) distance[i] = field_distance(self, vec(x[i], y[i], z[i]));
}

static bool is_one_closed_shell(const scree_mesh *mesh) {
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            if (mesh->across[t][k] == SCREE_NO_TRIANGLE) return false;
    uint32_t *groups = calloc(mesh->triangle_count + 1, sizeof *groups);
    bool is_one = groups && scree_mesh_group(mesh, NULL, groups) == 1;
    free(groups);
    return is_one;
}

static bool build(model *made, const mesh_shape *shape, scree_error *error) {
    const char *path = shape->path;
    double cell = shape->cell / shape->factor;
    const scree_mesh *mesh = &made->mesh;
    if (!scree_mesh_read(&made->mesh, path, error) ||
        !scree_mesh_place(&made->mesh, shape->rotate, vec_scale(shape->translate, 1 / shape->factor), error))
        return false;
    scree_shape_facts *facts = &made->facts;

    bool tight = scree_mesh_measure(mesh, facts);
    const double area = facts->area;
    scree_vec size = vec_sub(mesh->box.max, mesh->box.min);
    if (!(facts->volume > 1e-4 * area * vec_norm(size)))
        return scree_fail_at(error, path, 0, "this mesh is a sheet, and encloses no volume");
    double room = size.x * size.y * size.z;
    if (isnan(cell))
        cell = scree_max(scree_min(facts->width / CELLS_ACROSS_WIDTH, 2 * facts->volume / area / CELLS_ACROSS_WALL),
                         cbrt(room / USUAL_NODES));
    if (room / (cell * cell * cell) > MOST_NODES)
        return scree_fail(error, "'cell' is too small: the grid would have over %.0f nodes", MOST_NODES);
    if (cell > facts->volume / area)
        return scree_fail_at(error, path, 0,
                             "its walls are under two cells of the distance grid thick; give a smaller 'cell'");
    if (!field_build(&made->field, mesh, cell, error)) return false;

    if (!is_one_closed_shell(mesh)) {
        scree_shape_facts sampled = *facts;
        scree_sample_mass(unscaled_distances, &made->field, (int)scree_max(1.5 * cbrt(room) / cell, 96), &sampled);
        if (!tight || fabs(sampled.volume / facts->volume - 1) > 0.005) *facts = sampled;
        facts->area = 0; /* some of its triangles may lie inside it */
    }
    facts->thickness = scree_min(2 * facts->volume / area, facts->width);
    facts->faceted = made->field.face_count == 1 && area / (double)mesh->triangle_count > COARSE_FACET * cell * cell;
    made->normals = calloc(mesh->vertex_count, sizeof *made->normals);
    if (!made->normals) return scree_fail(error, "out of memory");
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++)
            made->normals[mesh->triangles[t][k]] =
                vec_add(made->normals[mesh->triangles[t][k]], scree_mesh_area(mesh, t));
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        made->normals[v] = vec_unit(made->normals[v]);
        facts->reach = scree_max(facts->reach, vec_distance(mesh->vertices[v], facts->centre) +
                                                   cell / 8); /* the grid's surface may bulge */
    }
    return true;
}

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    mesh_shape *shape = self;
    double s = shape->factor = shape->scale * scree_file_metres[shape->units];
    if (!nominal && !(shape->owned = calloc(1, sizeof(model)))) return scree_fail(error, "out of memory");
    if (!nominal && !build(shape->owned, shape, error)) return false;
    shape->model = nominal ? ((const mesh_shape *)nominal)->model : shape->owned;
    *facts = scree_scale_facts(shape->model->facts, s);
    return true;
}

static void distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                      double *distance) {
    const mesh_shape *shape = self;
    double inverse = 1 / shape->factor;
    for (size_t i = 0; i < count; i++)
        distance[i] = shape->factor * field_distance(&shape->model->field, vec_scale(vec(x[i], y[i], z[i]), inverse));
}
SCREE_ON_DEVICE(distances, mesh_shape)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const mesh_shape *shape = self;
    double inverse = 1 / shape->factor;
    int count = field_faces(&shape->model->field, vec_scale(point, inverse), 0.3 * shape->model->facts.width, faces);
    for (int k = 0; k < count; k++)
        faces[k].distance *= shape->factor, faces[k].curvature = sym_scale(faces[k].curvature, inverse);
    return count;
}
SCREE_ON_DEVICE(faces, mesh_shape)

static scree_vertices vertices(const void *self) {
    const mesh_shape *shape = self;
    return (scree_vertices){shape->model->mesh.vertex_count, shape->model->mesh.vertices, shape->model->normals,
                            shape->factor};
}

static void release(void *self) {
    model *owned = ((mesh_shape *)self)->owned;
    if (!owned) return;
    scree_mesh_release(&owned->mesh);
    field_release(&owned->field);
    free(owned->normals);
    free(owned);
}

static bool carry(void *copy, scree_carrier *carrier, scree_error *error) {
    (void)error;
    mesh_shape *shape = copy;
    model carried = {.field = shape->model->field, .facts = shape->model->facts};
    const size_t bytes = lattice_count(&carried.field.nodes) * sizeof(float);
    carried.field.whole = scree_carry(carrier, carried.field.whole, bytes);
    for (int f = 0; f < carried.field.face_count; f++)
        carried.field.faces[f] = scree_carry(carrier, carried.field.faces[f], bytes);
    shape->model = carrier->carry(carrier, shape->model, &carried, sizeof carried);
    return true;
}

static const scree_carries_table CARRIES = {carry};
static const scree_faces_table FACES = {faces};
static const scree_vertices_table VERTICES = {vertices};
static const scree_ability ABILITIES[] = {
    {SCREE_FACES, &FACES}, {SCREE_VERTICES, &VERTICES}, {SCREE_CARRIES, &CARRIES}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "mesh", SCREE_VERSION,
                                   "any body from a file of triangles; it may be concave or open", PARAMS,
                                   sizeof(mesh_shape), ABILITIES, release},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
