/* A sheet as a wall: its triangles, and the distance to them. */
#include <scree/sheet.h>

/* In bounding radii of the largest particle. A search from deep inside a drum would have to look at every triangle. */
static const double RANGE = 2;

void scree_sheet_add(void *context, scree_vec a, scree_vec b, scree_vec c) {
    scree_sheet *sheet = context;
    scree_mesh *mesh = &sheet->mesh;
    if (!sheet->has_failed && mesh->triangle_count == sheet->room) {
        sheet->room = 2 * sheet->room + 64;
        scree_vec *vertices = realloc(mesh->vertices, 3 * sheet->room * sizeof *vertices);
        uint32_t(*triangles)[3] = realloc(mesh->triangles, sheet->room * sizeof *triangles);
        mesh->vertices = vertices ? vertices : mesh->vertices,
        mesh->triangles = triangles ? triangles : mesh->triangles;
        sheet->has_failed = !vertices || !triangles;
    }
    if (sheet->has_failed) return;
    const scree_vec corners[3] = {a, b, c};
    for (int k = 0; k < 3; k++) {
        mesh->triangles[mesh->triangle_count][k] = (uint32_t)mesh->vertex_count;
        mesh->vertices[mesh->vertex_count++] = corners[k];
    }
    mesh->triangle_count++;
}

static double distance_to(const scree_sheet *sheet, scree_vec point) {
    const double beyond = box_beyond(sheet->mesh.box, point);
    if (!(beyond < sheet->range)) return beyond;
    const scree_nearest found = scree_bvh_nearest_within(sheet->bvh, point, sheet->range);
    return found.triangle == SCREE_NO_TRIANGLE ? sheet->range : vec_distance(point, found.point);
}

void scree_sheet_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                           double *distance) {
    for (size_t i = 0; i < count; i++) distance[i] = distance_to(self, vec(x[i], y[i], z[i]));
}

int scree_sheet_faces(const void *self, scree_vec point, scree_face *faces) {
    const scree_sheet *sheet = self;
    const scree_nearest near = scree_bvh_nearest(sheet->bvh, point, SCREE_NO_TRIANGLE);
    const scree_vec away = vec_sub(point, near.point);
    faces[0] = scree_flat_face(
        vec_norm(away),
        vec_unit(vec_norm2(away) > 0 ? away : scree_mesh_area(scree_bvh_mesh(sheet->bvh), near.triangle)));
    return 1;
}

static void draw(const void *self, scree_take_triangle *take, void *context) {
    const scree_mesh *mesh = &((const scree_sheet *)self)->mesh;
    for (size_t t = 0; t < mesh->triangle_count; t++)
        take(context, mesh->vertices[mesh->triangles[t][0]], mesh->vertices[mesh->triangles[t][1]],
             mesh->vertices[mesh->triangles[t][2]]);
}

bool scree_sheet_wall(scree_sheet *sheet, const scree_host *host, scree_layout *layout, scree_error *error) {
    if (sheet->has_failed || (sheet->room && !scree_mesh_connect(&sheet->mesh)))
        return scree_fail(error, "out of memory");
    if (!sheet->mesh.triangle_count) return scree_fail(error, "it has no triangles with any area");
    if (!(sheet->bvh = scree_bvh_build(&sheet->mesh, NULL, 0))) return scree_fail(error, "out of memory");
    for (size_t s = 0; s < host->species_count; s++)
        sheet->range = scree_max(sheet->range, RANGE * host->species[s].most_reach);
    layout->walls[layout->wall_count++] =
        (scree_wall_shape){sheet, scree_sheet_distances, scree_sheet_faces, .draw = draw, .sheet = sheet->bvh};
    layout->extent = box_joined(layout->extent, sheet->mesh.box);
    return true;
}

void scree_sheet_release(scree_sheet *sheet) { scree_bvh_release(sheet->bvh), scree_mesh_release(&sheet->mesh); }

void scree_plane_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                           double *distance) {
    (void)self, (void)x, (void)y;
    for (size_t i = 0; i < count; i++) distance[i] = z[i];
}

int scree_plane_faces(const void *self, scree_vec point, scree_face *faces) {
    (void)self;
    faces[0] = scree_flat_face(point.z, vec(0, 0, 1));
    return 1;
}

static const scree_plugin PLANE_NAME = {sizeof PLANE_NAME, SCREE_BOUNDARY, "plane"};
const scree_solid scree_plane = {&PLANE_NAME,
                                 NULL,
                                 scree_plane_distances,
                                 scree_plane_faces,
                                 {.reach = INFINITY, .width = INFINITY, .thickness = INFINITY, .convex = true},
                                 .is_wall = true,
                                 .is_plane = true,
                                 .equal_radius = INFINITY};
