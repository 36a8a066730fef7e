#include "hull.h"

#include <stdlib.h>

enum { FEW_VERTICES = 24, SECTORS = 4 };

/* In the units that it is drawn in. All the particles of a species share one. */
typedef struct model {
    hull hull;
    scree_shape_facts facts;
    uint32_t starts[2 * SECTORS][2 * SECTORS][2 * SECTORS]; /* the furthest vertex towards each cell of a cube */
} model;

typedef struct polyhedron {
    scree_list vertices;
    const char *path;
    int units;
    double scale;
    scree_turn rotate;
    scree_vec translate;
    model *owned;
    const model *model;
    double factor;
} polyhedron;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(polyhedron, vertices), SCREE_VECTORS, "m", .fallback = SCREE_OPTIONAL,
     .help = "in any order; those inside the hull are ignored",
     .example = "[[0, 0, 0], [12 mm, 0, 0], [0, 10 mm, 0], [0, 0, 9 mm], [8 mm, 8 mm, 7 mm]]"},
    {SCREE_PARAM(polyhedron, path), SCREE_PATH, .fallback = SCREE_OPTIONAL,
     .help = "or an STL, OBJ or PLY file to take them from"},
    {SCREE_FILE_UNITS(polyhedron)},
    SCREE_MESH_PLACE(polyhedron),
    {SCREE_SCALE(polyhedron)},
    {0}};

static uint32_t scan(const hull *solid, scree_vec direction) {
    uint32_t best = 0;
    double highest = -INFINITY;
    for (uint32_t v = 0; v < solid->mesh.vertex_count; v++) {
        double height = vec_dot(solid->mesh.vertices[v], direction);
        if (height > highest) highest = height, best = v;
    }
    return best;
}

static int sector(double part) { return (int)scree_clamp((part + 1) * SECTORS, 0, 2 * SECTORS - 1); }

/* On a convex solid, a vertex with no higher neighbour is the highest. */
static uint32_t furthest_vertex(const model *drawn, scree_vec direction) {
    const hull *solid = &drawn->hull;
    if (solid->mesh.vertex_count <= FEW_VERTICES) return scan(solid, direction);
    uint32_t best = drawn->starts[sector(direction.x)][sector(direction.y)][sector(direction.z)];
    double highest = vec_dot(solid->mesh.vertices[best], direction);
    for (uint32_t last = UINT32_MAX; last != best;) {
        last = best;
        for (size_t k = solid->first_link[last]; k < solid->first_link[last + 1]; k++) {
            double height = vec_dot(solid->mesh.vertices[solid->links[k].neighbour], direction);
            if (height > highest) highest = height, best = solid->links[k].neighbour;
        }
    }
    return best;
}

static scree_vec vertex(const polyhedron *shape, uint32_t v) {
    return vec_scale(shape->model->hull.mesh.vertices[v], shape->factor);
}

static scree_vec support(const void *self, scree_vec direction) {
    return vertex(self, furthest_vertex(((const polyhedron *)self)->model, direction));
}

/* A face with too many corners gives some, evenly spread from the furthest. */
static void take_face(const polyhedron *shape, const hull_face *face, uint32_t top, scree_feature *found) {
    const uint32_t *corners = shape->model->hull.corners + face->begin;
    size_t start = 0, count = face->count < SCREE_MAX_CORNERS ? face->count : SCREE_MAX_CORNERS;
    while (corners[start] != top) start++;
    scree_polygon_feature(found, face->normal);
    for (size_t k = 0; k < count; k++)
        found->corners[found->count++] = vertex(shape, corners[(start + k * face->count / count) % face->count]);
}

static void feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    const polyhedron *shape = self;
    const hull *solid = &shape->model->hull;
    uint32_t top = furthest_vertex(shape->model, direction), beside = top;
    const hull_face *face = NULL;
    double facing = sqrt(1 - slope * slope), falling = slope;
    for (const hull_link *link = solid->links + solid->first_link[top];
         link < solid->links + solid->first_link[top + 1]; link++) {
        double cosine = vec_dot(solid->faces[link->face].normal, direction);
        double sine =
            vec_dot(vec_unit(vec_sub(solid->mesh.vertices[top], solid->mesh.vertices[link->neighbour])), direction);
        if (cosine > facing) facing = cosine, face = &solid->faces[link->face];
        if (sine < falling) falling = sine, beside = link->neighbour;
    }
    if (face) take_face(shape, face, top, found);
    else if (beside != top)
        scree_line_feature(found, SCREE_EDGE, vertex(shape, top), vertex(shape, beside), sym_diagonal(0, 0, 0));
    else scree_point_feature(found, SCREE_VERTEX, vertex(shape, top), sym_diagonal(0, 0, 0));
}

/* To the furthest face's plane, which beyond an edge or a corner is less than the true distance. */
SCREE_VECTORISED static void distances(const void *self, size_t count, const double *x, const double *y,
                                       const double *z, double *distance) {
    const polyhedron *shape = self;
    const hull *solid = &shape->model->hull;
    for (size_t i = 0; i < count; i++) distance[i] = -INFINITY;
    for (size_t f = 0; f < solid->face_count; f++) {
        const scree_vec normal = solid->faces[f].normal;
        const double offset = solid->faces[f].offset * shape->factor;
        SCREE_INDEPENDENT
        for (size_t i = 0; i < count; i++)
            distance[i] = scree_max(distance[i], vec_dot(vec(x[i], y[i], z[i]), normal) - offset);
    }
}
SCREE_ON_DEVICE(distances, polyhedron)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const polyhedron *shape = self;
    const hull *solid = &shape->model->hull;
    int count = 0, deepest = 0;
    for (const hull_face *face = solid->faces; face < solid->faces + solid->face_count; face++) {
        double distance = vec_dot(point, face->normal) - face->offset * shape->factor;
        if (count == SCREE_MAX_FACES && distance <= faces[deepest].distance) continue;
        faces[count < SCREE_MAX_FACES ? count++ : deepest] = scree_flat_face(distance, face->normal);
        for (int k = 0; k < count; k++)
            if (faces[k].distance < faces[deepest].distance) deepest = k;
    }
    return count;
}
SCREE_ON_DEVICE(faces, polyhedron)

static bool build_hull(const polyhedron *shape, hull *solid, scree_error *error) {
    if (!shape->path == !shape->vertices.count) return scree_fail(error, "give either 'vertices' or 'path'");
    if (!shape->path && shape->units)
        return scree_fail(error, "'units' is for a file; write each length with its unit, or give 'scale'");
    if (!shape->path && (!isnan(shape->rotate.angle) || vec_norm2(shape->translate) > 0))
        return scree_fail(error, "'rotate' and 'translate' are for a file; write the vertices where they belong");
    if (!shape->path) return hull_build(solid, shape->vertices.items, shape->vertices.count, error);
    scree_mesh read = {0};
    bool ok = scree_mesh_read(&read, shape->path, error) &&
              scree_mesh_place(&read, shape->rotate, vec_scale(shape->translate, 1 / shape->factor), error);
    if (ok && !(ok = hull_build(solid, read.vertices, read.vertex_count, error))) scree_locate(error, shape->path, 0);
    scree_mesh_release(&read);
    return ok;
}

static bool build(const polyhedron *shape, model *made, scree_error *error) {
    const hull *solid = &made->hull;
    if (!build_hull(shape, &made->hull, error)) return false;
    scree_mesh_measure(&solid->mesh, &made->facts);
    if (made->facts.width < 1e-3 * vec_distance(solid->mesh.box.min, solid->mesh.box.max))
        return scree_fail(error, "the vertices lie nearly in one plane");
    made->facts.thickness = made->facts.width;
    for (size_t v = 0; v < solid->mesh.vertex_count; v++)
        made->facts.reach = scree_max(made->facts.reach, vec_distance(solid->mesh.vertices[v], made->facts.centre));
    for (int x = 0; x < 2 * SECTORS; x++)
        for (int y = 0; y < 2 * SECTORS; y++)
            for (int z = 0; z < 2 * SECTORS; z++)
                made->starts[x][y][z] = scan(solid, vec(x + 0.5 - SECTORS, y + 0.5 - SECTORS, z + 0.5 - SECTORS));
    return true;
}

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    polyhedron *shape = self;
    shape->factor = shape->scale * scree_file_metres[shape->units];
    if (!nominal && !(shape->owned = calloc(1, sizeof(model)))) return scree_fail(error, "out of memory");
    if (!nominal && !build(shape, shape->owned, error)) return false;
    shape->model = nominal ? ((const polyhedron *)nominal)->model : shape->owned;
    *facts = scree_scale_facts(shape->model->facts, shape->factor);
    return true;
}

static void release(void *self) {
    model *owned = ((polyhedron *)self)->owned;
    if (owned) hull_release(&owned->hull);
    free(owned);
}

static bool carry(void *copy, scree_carrier *carrier, scree_error *error) {
    (void)error;
    polyhedron *shape = copy;
    const hull *solid = &shape->model->hull;
    const model carried = {.hull = {.face_count = solid->face_count,
                                    scree_carry(carrier, solid->faces, solid->face_count * sizeof *solid->faces)}};
    shape->model = carrier->carry(carrier, shape->model, &carried, sizeof carried);
    return true;
}

static const scree_carries_table CARRIES = {carry};
static const scree_faces_table FACES = {faces};
static const scree_support_table SUPPORT = {support, feature};
static const scree_ability ABILITIES[] = {
    {SCREE_FACES, &FACES}, {SCREE_SUPPORT, &SUPPORT}, {SCREE_CARRIES, &CARRIES}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "polyhedron", SCREE_VERSION,
                                   "the convex hull of some vertices, or of a mesh file", PARAMS, sizeof(polyhedron),
                                   ABILITIES, release},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
