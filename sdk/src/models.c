#include <scree/surface.h>

#include <stdlib.h>

static const double CELLS_ACROSS_WIDTH = 24, CELLS_ACROSS_WALL = 4, LEAST_ACROSS_WALL = 2.5;
static const double CELLS_ON_BOX = 12000; /* on its faces, unless thin walls need more */
static const double CELLS_ACROSS_PLANE = 8, CELLS_ACROSS_CLIP = 48, WALL_TOLERANCE = 0.05 /* of a cell */;
static const double AREA_TOLERANCE = 5e-4;

typedef struct shrunk {
    const scree_solid *solid;
    double by;
} shrunk;

static double shrunk_distance(const void *context, scree_vec point) {
    const shrunk *shape = context;
    return scree_solid_distance(shape->solid, point) + shape->by;
}

/* It stops once it is over `enough`. */
static double furthest_off(const scree_mesh *mesh, const scree_model *model, const shrunk *shape, double enough) {
    const scree_vec shift = vec_add(model->shift, shape->solid->facts.centre);
    double furthest = 0;
    for (size_t k = 0; k < mesh->vertex_count + mesh->triangle_count && furthest <= enough; k++) {
        const scree_vec point =
            k < mesh->vertex_count ? mesh->vertices[k] : scree_mesh_middle(mesh, k - mesh->vertex_count);
        furthest = scree_max(furthest, fabs(shrunk_distance(shape, vec_add(vec_times(point, model->scale), shift))));
    }
    return furthest;
}

/* Stretches an item's box onto the solid's. */
static scree_model stretch(const scree_models *models, size_t item, const scree_solid *solid) {
    const scree_box from = box_grown(models->items[item].solid->facts.box, -models->shrink),
                    to = box_grown(solid->facts.box, -models->shrink);
    const scree_vec scale = vec_over(box_size(to), box_size(from));
    return (scree_model){item, scale, vec_sub(vec_sub(to.min, vec_times(from.min, scale)), solid->facts.centre)};
}

static bool fits(const scree_models *models, const scree_model *model, const scree_solid *solid) {
    const struct scree_traced *item = &models->items[model->item];
    if (item->solid == solid || (item->solid->is_ball && solid->is_ball)) return true;
    const scree_shape_facts *from = &item->solid->facts, *to = &solid->facts;
    const double filling = to->volume / box_volume(to->box) / (from->volume / box_volume(from->box));
    const double allowed = 1.2 * scree_max(item->error / from->width, models->tolerance) * to->width;
    return item->solid->plugin == solid->plugin && fabs(filling - 1) < 5 * models->tolerance &&
           furthest_off(&item->mesh, model, &(shrunk){solid, models->shrink}, allowed) <= allowed;
}

static bool trace(scree_models *models, const scree_solid *solid, scree_model *model, scree_error *error) {
    const scree_shape_facts *facts = &solid->facts;
    const scree_vec size = box_size(facts->box);
    const double wall = facts->thickness - 2 * models->shrink,
                 box_area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    if (wall < facts->thickness / 4)
        return scree_fail(error, "shrinking by %g m leaves little of a %s, whose walls are %g m thick", models->shrink,
                          solid->plugin->name, facts->thickness);
    const double cell =
        scree_clamp(sqrt(box_area / CELLS_ON_BOX),
                    scree_min(facts->width / CELLS_ACROSS_WIDTH, wall / CELLS_ACROSS_WALL), wall / LEAST_ACROSS_WALL);
    /* The lattice's own chords set a floor, and a thin wall a ceiling. */
    const double tolerance = scree_clamp(models->tolerance * facts->width, cell * cell / (4 * facts->width), wall / 12);
    struct scree_traced *grown = realloc(models->items, (models->count + 1) * sizeof *grown);
    if (!grown) return scree_fail(error, "out of memory");
    models->items = grown;
    struct scree_traced *item = &grown[models->count++];
    const shrunk shape = {solid, models->shrink};
    item->solid = solid;
    if (!scree_trace_surface(&item->mesh, (scree_implicit){shrunk_distance, &shape}, facts->box, cell, tolerance,
                             error))
        return scree_fail(error, "a %s: %s", solid->plugin->name, error->message);
    *model = stretch(models, models->count - 1, solid);
    item->error = furthest_off(&item->mesh, model, &shape, INFINITY);
    return true;
}

bool scree_model_of(scree_models *models, const scree_solid *solid, scree_model *model, scree_error *error) {
    for (size_t item = 0; item < models->count; item++)
        if (*model = stretch(models, item, solid), fits(models, model, solid)) return true;
    return trace(models, solid, model, error);
}

void scree_models_release(scree_models *models) {
    while (models->count) scree_mesh_release(&models->items[--models->count].mesh);
    free(models->items), models->items = NULL;
}

bool scree_measure_area(const scree_solid *solid, double *area, scree_error *error) {
    scree_models models = {AREA_TOLERANCE};
    scree_model model;
    const bool ok = trace(&models, solid, &model, error);
    *area = 0;
    for (size_t t = 0; ok && t < models.items->mesh.triangle_count; t++)
        *area += vec_norm(scree_mesh_area(&models.items->mesh, t)) / 2;
    scree_models_release(&models);
    return ok;
}

bool scree_draw_solid(scree_models *models, const scree_placed *placed, scree_take_triangle *take, void *context,
                      scree_error *error) {
    scree_model model;
    if (!scree_model_of(models, placed->solid, &model, error)) return false;
    const scree_mesh *mesh = &models->items[model.item].mesh;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        scree_vec corners[3];
        for (int k = 0; k < 3; k++) corners[k] = scree_model_vertex(models, &model, placed, mesh->triangles[t][k]);
        take(context, corners[0], corners[1], corners[2]);
    }
    return true;
}

typedef struct wall_view {
    const scree_placed *wall;
    scree_box clip;
    scree_take_triangle *take;
    void *context;
} wall_view;

static void take_placed(void *context, scree_vec a, scree_vec b, scree_vec c) {
    const wall_view *view = context;
    view->take(view->context, scree_to_world(view->wall, a), scree_to_world(view->wall, b),
               scree_to_world(view->wall, c));
}

/* The space in front of the wall is a closed solid, within the box. */
static double free_space(const void *context, scree_vec point) {
    const wall_view *view = context;
    return scree_max(-scree_placed_distance(view->wall, point), box_beyond(view->clip, point));
}

bool scree_draw_wall(scree_models *models, const scree_wall *wall, scree_box clip, scree_take_triangle *take,
                     void *context, scree_error *error) {
    wall_view view = {&wall->placed, box_shared(clip, wall->extent), take, context};
    if (wall->is_absent) return true;
    if (scree_is_obstacle(wall)) return scree_draw_solid(models, &wall->placed, take, context, error);
    if (wall->draw) return wall->draw(wall->placed.solid->self, take_placed, &view), true;
    if (!(box_least_side(view.clip) > 0)) return true;
    const double cell = scree_min(cbrt(box_volume(view.clip)), 4 * box_least_side(view.clip)) /
                        (wall->placed.solid->is_plane ? CELLS_ACROSS_PLANE : CELLS_ACROSS_CLIP);
    view.clip = box_grown(view.clip, 0.01 * cell); /* a wall on one of its faces must be told from that face */
    scree_mesh mesh;
    const bool ok = scree_trace_surface(&mesh, (scree_implicit){free_space, &view}, view.clip, cell,
                                        (wall->placed.solid->is_plane ? 0.02 : 1) * WALL_TOLERANCE * cell, error);
    for (size_t t = 0; ok && t < mesh.triangle_count; t++) {
        const scree_vec middle = scree_mesh_middle(&mesh, t), *v = mesh.vertices;
        if (fabs(scree_placed_distance(view.wall, middle)) < fabs(box_beyond(view.clip, middle)))
            take(context, v[mesh.triangles[t][2]], v[mesh.triangles[t][1]], v[mesh.triangles[t][0]]);
    }
    scree_mesh_release(&mesh);
    return ok;
}
