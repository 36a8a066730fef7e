#include "replay.h"

#include <scree/table.h>

static bool keep_row(void *context, int64_t id, const scree_new_particle *particle, scree_error *error) {
    ending *end = context;
    if (end->count == end->room) {
        stored_row *grown = realloc(end->rows, (end->room = 2 * end->room + 1024) * sizeof *grown);
        if (!grown) return scree_fail(error, "out of memory");
        end->rows = grown;
    }
    end->rows[end->count++] = (stored_row){id, *particle};
    return true;
}

static int by_id(const void *left, const void *right) {
    const stored_row *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

bool replay_read_table(ending *end, simulation *sim, const char *path, scree_error *error) {
    if (!scree_read_stored_particles(&sim->host, path, keep_row, end, error)) return false;
    if (end->count) qsort(end->rows, end->count, sizeof *end->rows, by_id);
    for (size_t k = 1; k < end->count; k++)
        if (end->rows[k].id == end->rows[k - 1].id)
            return scree_fail_at(error, path, 0, "the id %ld is repeated", (long)end->rows[k].id);
    return true;
}

static double stage_start(const ending *end, const scene_time *stage) {
    const json_t *start =
        json_object_get(json_object_get(json_object_get(end->summary, STAGES_FOLDER), stage->name), "start");
    return json_is_number(start) ? json_number_value(start) : INFINITY;
}

/* Brings the boundaries to a time, which is never earlier than the last. A frame on which a stage ends belongs to it.
 */
static bool move_equipment(const ending *end, simulation *sim, double time, scree_error *error) {
    while (sim->stage + 1 < (int)sim->scene->stage_count && stage_start(end, stage_of(sim) + 1) < time) {
        sim->host.time = stage_start(end, stage_of(sim) + 1);
        motion_advance(sim, 0, sim->step);
        motion_begin_stage(sim);
        sim->stage_start = sim->host.time;
        if (!equipment_enter_stage(sim, sim->stage + 1, error)) return false;
    }
    sim->host.time = time;
    motion_advance(sim, 0, sim->step);
    return true;
}

/* Where a free boundary went is stored for the end alone. */
static void place_free_boundaries(const ending *end, simulation *sim) {
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        equipment *own = &sim->equipment[b];
        scree_vec shift;
        if (json_unpack((json_t *)end->summary, "{s{s{s[FFF]}}}", "boundaries", own->described->name, "shift", &shift.x,
                        &shift.y, &shift.z) != 0)
            continue;
        own->pose.position = vec_add(own->described->translate, shift);
        equipment_place(sim, own);
    }
}

bool replay_end(const ending *end, simulation *sim, scree_error *error) {
    if (!move_equipment(end, sim, end->time, error) || !bodies_remove_free(sim, error)) return false;
    place_free_boundaries(end, sim);
    equipment_carry_fixed(sim, 0, sim->store.particles.count, 0);
    for (size_t k = 0; k < end->count; k++)
        if (!bodies_restore(sim, end->rows[k].id, &end->rows[k].particle, error)) return false;
    sim->steps = end->steps;
    return simulation_find_contacts(sim, error);
}

typedef struct showing {
    const ending *end;
    outputs *all;
} showing;

static scree_vec triple(const double *values, size_t k) {
    return vec(values[3 * k], values[3 * k + 1], values[3 * k + 2]);
}

/* Only the final table has the sizes that vary, so a particle that has escaped since has its species' own. */
static bool restore(const ending *end, simulation *sim, const scree_stored_frame *frame, size_t k, scree_error *error) {
    if (!(frame->id[k] < INT32_MAX && frame->species[k] >= 0 && frame->species[k] < (double)sim->host.species_count))
        return scree_fail(error, "the frame at %g s does not belong to this scene", frame->time);
    const stored_row key = {(int64_t)frame->id[k]},
                     *last = end->count ? bsearch(&key, end->rows, end->count, sizeof key, by_id) : NULL;
    const double *q = frame->orientation + 4 * k;
    scree_new_particle particle = {(int)frame->species[k],     last ? last->particle.solid : NULL,
                                   triple(frame->position, k), triple(frame->velocity, k),
                                   triple(frame->spin, k),     quat(q[0], q[1], q[2], q[3])};
    particle.carries = ~0U; /* what it carried then is not known */
    for (int n = 0; n < SCREE_MAX_QUANTITIES; n++) particle.carried[n] = NAN;
    return bodies_restore(sim, key.id, &particle, error);
}

static bool show_frame(void *context, const scree_stored_frame *frame, scree_error *error) {
    const showing *show = context;
    simulation *sim = show->all->sim;
    if (frame->time >= show->end->time) return true;
    if (!move_equipment(show->end, sim, frame->time, error) || !bodies_remove_free(sim, error)) return false;
    equipment_carry_fixed(sim, 0, sim->store.particles.count, 0);
    for (size_t k = 0; k < frame->count; k++)
        if (!(frame->id[k] < 0) && !restore(show->end, sim, frame, k, error)) return false;
    sim->steps = lround(frame->time / sim->step);
    return outputs_record_due(show->all, error);
}

bool replay_frames(const ending *end, const folder *run, outputs *all, scree_error *error) {
    const registry *plugins = all->sim->scene->reader.plugins;
    for (const registry_entry *entry = plugins->entries; entry < plugins->entries + plugins->count; entry++) {
        const scree_replay_table *table = scree_find_ability(entry->plugin, SCREE_REPLAY);
        const char *file =
            table && entry->plugin->kind == SCREE_OUTPUT ? ((const scree_output *)entry->plugin)->file : NULL;
        const char *path = file ? folder_path(run, file) : NULL;
        if (path && path_exists(path)) return table->replay(path, show_frame, &(showing){end, all}, error);
    }
    return true;
}
