/* The outputs: when each is due, what it holds, and how far its files had got. */
#include "identity.h"

typedef struct schedule {
    double every, next_time;
    long recorded_step;
    bool can_resume;
} schedule;

static const member SCHEDULE[] = {MEMBER(schedule, every),
                                  MEMBER(schedule, next_time),
                                  MEMBER(schedule, recorded_step),
                                  MEMBER(schedule, can_resume),
                                  {0}};
static const member MARK[] = {MEMBER(stream_mark, length), MEMBER(stream_mark, check), {0}};

static const scree_output *plugin_of(const scene_output *own) { return (const scree_output *)own->instance.plugin; }

static const char *group_of(vault *file, const scene *loaded, const scene_output *own) {
    return own->stage == WHOLE_RUN ? vault_name(file, "outputs", own->instance.plugin->name)
                                   : arena_format(&file->memory, "outputs/" STAGES_FOLDER "/%s/%s",
                                                  loaded->stages[own->stage].name, own->instance.plugin->name);
}

static void keep_streams(vault *file, const char *group, outputs *all, size_t index) {
    for (size_t k = 0, number = 0; k < all->streams.count; k++) {
        stream *own = &all->streams.items[k];
        if (own->owner != index || !own->file || file->has_failed) continue;
        if (!file->is_loading) vault_check(file, stream_take_mark(own, file->error));
        vault_records(file, arena_format(&file->memory, "%s/file_%zu", group, number++), MARK, &own->mark, 1, 0);
        if (file->is_loading && !file->has_failed) vault_check(file, stream_check_mark(own, file->error));
    }
}

void writers_save(state *kept, outputs *all) {
    vault *file = &kept->file;
    const scene *loaded = kept->sim->scene;
    texts recording = {0};
    for (size_t i = 0; i < all->count; i++) {
        const scene_output *own = &loaded->outputs[i];
        const output_state *now = &all->states[i];
        if (own->stage > kept->sim->stage) continue;
        const char *group = group_of(file, loaded, own), *keys = node_text(&file->memory, own->instance.place);
        if (!vault_check(file, keys || scree_fail(file->error, "out of memory"))) return;
        vault_text(file, vault_name(file, group, "keys"), keys);
        if (!now->is_open) continue;
        vault_records(file, group, SCHEDULE,
                      &(schedule){own->every, now->next_time, now->recorded_step, output_can_resume(plugin_of(own))}, 1,
                      0);
        archive_keep(kept, vault_name(file, group, "state"), plugin_of(own)->keep, own->instance.self);
        keep_streams(file, group, all, i);
        if (plugin_of(own)->keep && now->recorded_step >= 0)
            ARENA_APPEND(&file->memory, recording.items, recording.count, group);
    }
    vault_texts(file, "outputs/.recording", recording);
}

/* An interval that Scree chose stays, though the run may now be longer. */
static void take_schedule(outputs *all, size_t index, const schedule *stored) {
    scene_output *own = &all->sim->scene->outputs[index];
    output_state *now = &all->states[index];
    if (!now->has_interval && now->next_time < INFINITY && stored->every > 0)
        outputs_set_interval(all, index, stored->every);
    if (now->next_time < INFINITY && own->every == stored->every) now->next_time = stored->next_time;
    else if (now->next_time < INFINITY) outputs_schedule(all, index);
    now->recorded_step = stored->recorded_step;
}

static void load(state *kept, outputs *all, size_t index, const char *group) {
    vault *file = &kept->file;
    const scene_output *own = &kept->sim->scene->outputs[index];
    const char *keys = vault_text(file, vault_name(file, group, "keys"), NULL), *name = own->instance.plugin->name;
    const bool has_ended = own->stage != WHOLE_RUN && own->stage < kept->sim->stage;
    if (!keys[0]) {
        vault_check(file, !has_ended || node_fail(file->error, own->instance.place,
                                                  "cannot resume with '%s' added to a stage that has ended", name));
        return;
    }
    if (has_ended || plugin_of(own)->record) identity_check_output(kept, keys, &own->instance);
    if (has_ended) return;
    schedule stored = {0};
    vault_records(file, group, SCHEDULE, &stored, 1, 0);
    if (file->has_failed ||
        !vault_check(file, stored.can_resume || node_fail(file->error, own->instance.place,
                                                          "the output '%s' cannot be resumed, since its plugin has no "
                                                          "`keep`; to resume without it, take it out of 'outputs'",
                                                          name)) ||
        !vault_check(file, outputs_reopen(all, index, file->error)))
        return;
    take_schedule(all, index, &stored), keep_streams(file, group, all, index);
    archive_keep(kept, vault_name(file, group, "state"), plugin_of(own)->keep, own->instance.self);
}

void writers_load(state *kept, outputs *all) {
    vault *file = &kept->file;
    const scene *loaded = kept->sim->scene;
    const texts recording = vault_texts(file, "outputs/.recording", (texts){0});
    texts groups = {0};
    for (size_t i = 0; i < all->count; i++)
        ARENA_APPEND(&file->memory, groups.items, groups.count, group_of(file, loaded, &loaded->outputs[i]));
    for (size_t k = 0; k < recording.count && !file->has_failed; k++)
        vault_check(file,
                    texts_find(groups, recording.items[k]) < groups.count ||
                        node_fail(file->error, loaded->output_list,
                                  "cannot resume without %s, which would be left unfinished", recording.items[k]));
    for (size_t i = 0; i < groups.count && !file->has_failed; i++)
        if (loaded->outputs[i].stage <= kept->sim->stage) load(kept, all, i, groups.items[i]);
}
