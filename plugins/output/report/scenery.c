#include "scenery.h"

#include <scree/surface.h>

/* As a share of the width. Many particles are each drawn small, and need fewer triangles. */
static const double FINEST = 0.003, COARSEST = 0.02, PARTICLES_AT_FINEST = 3000;
static const double SMOOTH =
    0.8; /* the cosine within which a corner takes the true normal in place of its triangle's */

/* An array of floats that grows. */
typedef struct floats {
    FILE *stream;
    char *bytes;
    size_t size;
} floats;

static bool floats_open(floats *array, scree_error *error) {
    *array = (floats){0};
    return (array->stream = open_memstream(&array->bytes, &array->size)) || scree_fail(error, "out of memory");
}

static void put(floats *array, scree_vec v) {
    fwrite((float[]){(float)v.x, (float)v.y, (float)v.z}, sizeof(float), 3, array->stream);
}

/* NULL if memory ran out. */
static json_t *floats_close(floats *array) {
    const bool is_whole = !ferror(array->stream);
    json_t *text = fclose(array->stream) == 0 && is_whole ? scree_json_bytes(array->bytes, array->size) : NULL;
    free(array->bytes);
    return text;
}

/* Each corner of each triangle: its place, and then its normal. */
static bool describe_mesh(json_t *meshes, const struct scree_traced *item, scree_error *error) {
    floats corners;
    if (!floats_open(&corners, error)) return false;
    for (size_t t = 0; t < item->mesh.triangle_count; t++)
        for (int k = 0; k < 3; k++) {
            const scree_vec corner = item->mesh.vertices[item->mesh.triangles[t][k]],
                            flat = vec_unit(scree_mesh_area(&item->mesh, t));
            const scree_vec within = vec_step(corner, 0.1, vec_sub(scree_mesh_middle(&item->mesh, t), corner));
            const scree_vec normal = scree_implicit_normal(
                scree_implicit_of(item->solid), vec_step(within, item->error, flat), 1e-5 * item->solid->facts.width);
            put(&corners, corner), put(&corners, vec_dot(normal, flat) > SMOOTH ? normal : flat);
        }
    return json_array_append_new(meshes, floats_close(&corners)) == 0 || scree_fail(error, "out of memory");
}

/* Each body: its mesh, its species and its bounding radius; its scale; and its shift. */
static bool describe_bodies(json_t *data, const film *reel, scree_models *models, scree_error *error) {
    floats table;
    if (!floats_open(&table, error)) return false;
    bool ok = true;
    for (const body *own = reel->bodies; ok && own < reel->bodies + reel->body_count; own++) {
        scree_model model;
        if ((ok = scree_model_of(models, own->solid, &model, error)))
            put(&table, vec((double)model.item, own->species, own->solid->facts.reach)), put(&table, model.scale),
                put(&table, model.shift);
    }
    ok &= json_object_set_new(data, "bodies", floats_close(&table)) == 0 || scree_fail(error, "out of memory");
    json_t *meshes = json_array();
    for (size_t k = 0; ok && k < models->count; k++) ok = describe_mesh(meshes, &models->items[k], error);
    json_object_set_new(data, "meshes", meshes);
    return ok;
}

static void take_triangle(void *corners, scree_vec a, scree_vec b, scree_vec c) {
    put(corners, a), put(corners, b), put(corners, c);
}

/* Endless walls are drawn a little past all that has an end. */
static scree_box find_clip(const film *reel, const scree_host *host) {
    scree_box box = box_of_nothing();
    for (const film_frame *frame = reel->frames; frame < reel->frames + reel->count; frame++)
        for (const pose *own = frame->poses; own < frame->poses + frame->count; own++)
            if (isfinite(own->position[0] + own->position[1] + own->position[2]))
                box = box_joined(box, box_around(vec(own->position[0], own->position[1], own->position[2]),
                                                 reel->bodies[own->body].solid->facts.reach));
    for (size_t w = 0; w < host->wall_count; w++)
        if (reel->walls[w].placed.solid && isfinite(box_volume(reel->walls[w].extent)))
            box = box_joined(box, reel->walls[w].extent);
    if (!(box_least_side(box) > 0)) box = box_around(vec(0, 0, 0), 10 * host->species->solid->facts.reach);
    const scree_vec middle = vec_middle(box.min, box.max);
    for (size_t w = 0; w < host->wall_count; w++) {
        const scree_placed *wall = &reel->walls[w].placed;
        if (!wall->solid || !wall->solid->is_plane) continue;
        const scree_face face = scree_solid_nearest_part(wall->solid, scree_to_solid(wall, middle));
        box = box_joined(box,
                         box_around(vec_step(middle, -face.distance, quat_rotate(wall->orientation, face.normal)), 0));
    }
    return scree_fit_to_cell(&host->cell, box_grown(box, 0.15 * vec_norm(box_size(box))));
}

/* For each frame: null if the wall is absent, or else the shift and the turn from where it is drawn. */
static json_t *describe_moves(const film *reel, size_t w) {
    json_t *all = json_array();
    for (const film_frame *frame = reel->frames; frame < reel->frames + reel->count; frame++) {
        const scree_quat turn = quat_mul(frame->walls[w].orientation, quat_inverse(reel->walls[w].placed.orientation));
        const scree_vec shift = vec_sub(frame->walls[w].position, quat_rotate(turn, reel->walls[w].placed.position));
        json_array_append_new(all, frame->walls[w].solid ? json_pack("[o[ffff]]", scree_json_vector(shift), turn.x,
                                                                     turn.y, turn.z, turn.w)
                                                         : json_null());
    }
    return all;
}

static bool describe_equipment(json_t *data, const film *reel, const scree_snapshot *now, scree_error *error) {
    const scree_host *host = now->host;
    const scree_box clip = find_clip(reel, host);
    scree_models models = {FINEST};
    json_t *all = json_array();
    bool ok = true;
    for (size_t w = 0; ok && w < host->wall_count; w++) {
        const scree_wall *wall = &reel->walls[w];
        floats corners;
        if (!wall->placed.solid) continue;
        if (!(ok = floats_open(&corners, error))) break;
        ok = scree_draw_wall(&models, wall, clip, take_triangle, &corners, error);
        json_array_append_new(all,
                              json_pack("{ss sb sb so so}", "name", now->boundaries[wall->boundary].name, "is_obstacle",
                                        wall->is_fitting, "is_sheet", wall->placed.solid->sheet != NULL, "moves",
                                        describe_moves(reel, w), "corners", floats_close(&corners)));
    }
    json_object_set_new(data, "equipment", all);
    if (vec_norm2(host->cell.length) > 0)
        json_object_set_new(data, "cell", json_pack("[oo]", scree_json_vector(clip.min), scree_json_vector(clip.max)));
    scree_models_release(&models);
    return ok;
}

bool scenery_describe(json_t *data, const film *reel, const scree_snapshot *now, scree_error *error) {
    const double drawn = reel->count ? (double)reel->frames[reel->count - 1].count : 0;
    scree_models models = {scree_clamp(FINEST * sqrt(drawn / PARTICLES_AT_FINEST), FINEST, COARSEST)};
    const bool ok = describe_bodies(data, reel, &models, error) && describe_equipment(data, reel, now, error);
    scree_models_release(&models);
    return ok;
}
