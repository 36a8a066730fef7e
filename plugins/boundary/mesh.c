#include <scree/sheet.h>

/* A drawing that is larger than both of these, and gives no unit, is taken to be in the wrong one. */
static const double MOST_METRES = 20, MOST_WIDTHS = 2000;

typedef struct mesh_wall {
    const char *path;
    int units;
    double scale;
    scree_sheet sheet;
} mesh_wall;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(mesh_wall, path), SCREE_PATH, .help = "an STL, OBJ or PLY file", .example = "meshes/double_cone.stl"},
    {SCREE_PARAM(mesh_wall, units), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = scree_file_units,
     .help = "that its file is drawn in; by default m", .example = "mm"},
    {SCREE_PARAM(mesh_wall, scale), SCREE_NUMBER, NULL, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "multiplies its size"},
    {0}};

static bool check_size(const mesh_wall *wall, const scree_host *host, scree_error *error) {
    const double size = vec_norm(box_size(wall->sheet.mesh.box));
    double widest = 0;
    for (size_t s = 0; s < host->species_count; s++) widest = scree_max(widest, host->species[s].largest->facts.width);
    return wall->units >= 0 || !isnan(wall->scale) || size < scree_max(MOST_METRES, MOST_WIDTHS * widest) ||
           scree_fail(error,
                      "it is %.4g m across, and the particles %.3g m; if it is drawn in millimetres, set `scale: "
                      "0.001` or `units: mm`, and if in metres, `units: m`",
                      size, widest);
}

/* It surrounds its own middle, in some plane through that. The host's `rotate` may stand it up any way. */
static bool surrounds_middle(const scree_sheet *sheet) {
    enum { RAYS = 16 };
    const scree_vec middle = vec_middle(sheet->mesh.box.min, sheet->mesh.box.max);
    for (int axis = 0; axis < 3; axis++) {
        int met = 0;
        for (int k = 0; k < RAYS; k++) {
            const double angle = 2 * SCREE_PI * (k + 0.3) / RAYS;
            const double length = scree_bvh_cast(
                sheet->bvh, middle,
                vec_with(vec_with(vec(0, 0, 0), (axis + 1) % 3, cos(angle)), (axis + 2) % 3, sin(angle)), INFINITY);
            met += length > sheet->range / 2 && length < INFINITY;
        }
        if (met == RAYS) return true;
    }
    return false;
}

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    mesh_wall *wall = self;
    scree_mesh *mesh = &wall->sheet.mesh;
    if (!scree_mesh_read(mesh, wall->path, error)) return false;
    const double factor =
        (isnan(wall->scale) ? 1 : wall->scale) * (wall->units < 0 ? 1 : scree_file_metres[wall->units]);
    for (size_t v = 0; v < mesh->vertex_count; v++) mesh->vertices[v] = vec_scale(mesh->vertices[v], factor);
    mesh->box = box_between(vec_scale(mesh->box.min, factor), vec_scale(mesh->box.max, factor));
    if (!check_size(wall, host, error) || !scree_sheet_wall(&wall->sheet, host, layout, error)) return false;
    layout->may_contain = surrounds_middle(&wall->sheet);
    return true;
}

static void release(void *self) { scree_sheet_release(&((mesh_wall *)self)->sheet); }

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "mesh", SCREE_VERSION,
                                         "a wall of triangles, open or closed, and solid from both sides", PARAMS,
                                         sizeof(mesh_wall), .release = release},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
