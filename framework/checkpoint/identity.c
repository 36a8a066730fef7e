#include "identity.h"

enum { MOST_NAMED = 4 };
static const char *const UNPHYSICAL[] = {"checkpoint", "guards", "requires", "contact.skin", NULL};
static const char *const ENDINGS[] = {"duration", "steps", "revolutions", "until", "patience", "broken_bonds", NULL};
static const char *const SCHEDULE[] = {"every", "during", NULL};

typedef struct comparison {
    arena *memory;
    binder *reader;
    texts names, digests;  /* of the files that the run read */
    const folder *results; /* or, if this is set, those in it count */
    bool spares_files;
    /* Those in what the user wrote, and those in what Scree chose from that. */
    struct differences {
        const node *place;
        const char *text;
        int count;
    } found[2];
} comparison;

static bool is_among(const char *const *names, const char *name) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names != NULL;
}

static void note(comparison *both, const node *place, const char *text) {
    struct differences *own = &both->found[place->is_chosen];
    if (!own->count) own->place = place, own->text = text;
    else if (own->count <= MOST_NAMED)
        own->text = arena_format(both->memory, "%s; %s", own->text, own->count < MOST_NAMED ? text : "and more");
    own->count++;
}

static const char *shown(arena *memory, const node *value) {
    return !value ? "absent"
           : value->kind == NODE_SCALAR
               ? arena_format(memory, "%.40s", value->text)
               : arena_format(memory, "a %s of %zu", value->kind == NODE_MAP ? "map" : "list", value->count);
}

static bool is_same_text(const char *a, const char *b) {
    char *ends[2];
    const double first = strtod(a, &ends[0]), second = strtod(b, &ends[1]);
    return strcmp(a, b) == 0 || (ends[0] != a && ends[1] != b && first == second && strcmp(ends[0], ends[1]) == 0);
}

static const char *stored_digest(const comparison *both, const char *name, char *room) {
    const size_t k = texts_find(both->names, name);
    if (both->results) return digest_file(folder_path(both->results, name), room) ? room : "";
    return k < both->digests.count ? both->digests.items[k] : "";
}

/* Returns whether the value names one. */
static bool compare_file(comparison *both, const node *was, node *now) {
    bool is_file = false;
    for (size_t k = 0; k < both->reader->input_count; k++) {
        input_file *input = &both->reader->inputs[k];
        char room[DIGEST_SIZE];
        if (input->mention != now) continue;
        if (both->spares_files) return true;
        if (digest_file(input->path, input->digest) && strcmp(input->digest, stored_digest(both, was->text, room)) == 0)
            now->text = arena_format(&both->reader->memory, "%s", was->text);
        else if (!is_file)
            note(both, now,
                 arena_format(both->memory,
                              "%s does not hold what it held; the folder has its own copy, which `scree run FOLDER "
                              "--resume` uses",
                              input->path));
        is_file = true;
    }
    return is_file;
}

static const char *within(const comparison *both, const char *path, const char *key) {
    return arena_format(both->memory, "%s%s%s", path, path[0] ? "." : "", key);
}

static void compare(comparison *both, const char *path, const node *was, node *now, const node *place);

static void compare_maps(comparison *both, const char *path, const node *was, node *now, const char *const *spared) {
    for (size_t k = 0; k < now->count + was->count; k++) {
        const char *key = (k < now->count ? now->entries[k] : was->entries[k - now->count]).key->text;
        if ((k >= now->count && node_get(now, key)) || is_among(spared, key)) continue;
        compare(both, within(both, path, key), node_get(was, key), node_get(now, key), now);
    }
}

static void compare(comparison *both, const char *path, const node *was, node *now, const node *place) {
    if (is_among(UNPHYSICAL, path)) return;
    const bool are_alike = was && now && was->kind == now->kind && (was->kind != NODE_LIST || was->count == now->count);
    if (!are_alike ||
        (now->kind == NODE_SCALAR && !compare_file(both, was, now) && !is_same_text(was->text, now->text))) {
        note(both, now ? now : place,
             arena_format(both->memory, "%s was %s, and is now %s", path, shown(both->memory, was),
                          shown(both->memory, now)));
    } else if (now->kind == NODE_MAP) {
        compare_maps(both, path, was, now, (const char *[]){NULL});
    } else {
        for (size_t k = 0; k < now->count; k++)
            compare(both, within(both, path, arena_format(both->memory, "%zu", k)), was->entries[k].value,
                    now->entries[k].value, now);
    }
}

/* Particles know their species by its place in the scene. */
static void compare_order(comparison *both, const node *was, const node *now) {
    bool is_same = true;
    for (size_t k = 0; was && was->kind == NODE_MAP && k < was->count && k < now->count; k++)
        is_same &= strcmp(was->entries[k].key->text, now->entries[k].key->text) == 0;
    if (!is_same && !both->found->count) note(both, now, "the species are listed in another order");
}

/* A stage that has not ended may end otherwise, and those that have not begun may come and go. */
static void compare_stages(comparison *both, const node *was, const scene *loaded, size_t stage,
                           const char *const *spared) {
    const node *list = node_get(was, "stages"), *time = node_get(was, "time");
    const bool has_list = list && list->kind == NODE_LIST;
    const size_t count = has_list ? list->count : time != NULL;
    if (has_list != (loaded->stages->name != NULL) || !count || stage >= loaded->stage_count ||
        (!*spared && count != loaded->stage_count)) {
        note(both, loaded->stages->place, has_list ? "it had other stages" : "it had 'time', and not 'stages'");
        return;
    }
    for (size_t k = 0; k < count && k < loaded->stage_count; k++) {
        const node *old = has_list ? list->entries[k].value : time;
        const char *path = has_list ? arena_format(both->memory, "stages.%zu", k) : "time";
        if (k >= stage && old->kind == NODE_MAP) compare_maps(both, path, old, loaded->stages[k].place, spared);
        else compare(both, path, old, loaded->stages[k].place, loaded->root);
    }
}

static bool refuse(const comparison *both, scree_error *error) {
    const struct differences *own = &both->found[!both->found->count];
    return !own->count ||
           node_fail(error, own->place, "cannot resume, since this is not the scene that was run: %s", own->text);
}

static bool check_scene(comparison *both, const node *was, const scene *loaded, size_t stage, scree_error *error) {
    if (was->kind != NODE_MAP) return node_fail(error, was, "this is not a scene");
    compare_maps(both, "", was, loaded->root, (const char *[]){"time", "stages", "outputs", NULL});
    compare_order(both, node_get(was, "species"), loaded->species_map);
    compare_stages(both, was, loaded, stage, ENDINGS);
    return refuse(both, error);
}

/* An interval that Scree filled in is no change. */
static bool has_other_plans(state *kept, const node *was) {
    const scene *loaded = kept->sim->scene;
    comparison both = {&kept->file.memory, &kept->sim->scene->reader, .spares_files = true};
    const node *old = node_get(was, "outputs");
    for (size_t k = 0; old && k < old->count && k < loaded->output_list->count; k++)
        if (!node_get(loaded->output_list->entries[k].value, "every")) node_remove(old->entries[k].value, "every");
    compare(&both, "outputs", old, loaded->output_list, loaded->root);
    compare_stages(&both, was, loaded, 0, (const char *[]){NULL});
    return both.found[0].count + both.found[1].count > 0;
}

typedef struct credits {
    texts names, versions;
} credits;

static credits keep_credits(vault *file, credits given) {
    return (credits){vault_texts(file, "scene/plugins", given.names),
                     vault_texts(file, "scene/plugin_versions", given.versions)};
}

static credits list_credits(arena *memory, const scree_host *host) {
    credits all = {0};
    for (size_t k = 0; k < host->plugin_count; k++) {
        const scree_plugin *own = host->plugins[k];
        ARENA_APPEND(memory, all.names.items, all.names.count,
                     arena_format(memory, "%s '%s'", scree_kind_name(own->kind), own->name));
        ARENA_APPEND(memory, all.versions.items, all.versions.count, own->version);
    }
    return all;
}

static void check_plugins(state *kept) {
    vault *file = &kept->file;
    const scree_host *host = &kept->sim->host;
    const credits was = keep_credits(file, (credits){0}), now = list_credits(&file->memory, host);
    vault_require(file, was.names.count == was.versions.count, "scene/plugins");
    for (size_t k = 0; k < now.names.count && !file->has_failed; k++) {
        const size_t old = texts_find(was.names, now.names.items[k]);
        if (old < was.names.count)
            vault_check(file, strcmp(was.versions.items[old], now.versions.items[k]) == 0 ||
                                  scree_fail_at(file->error, file->path, 0,
                                                "cannot resume: the %s had version %s, and now has %s. Use that "
                                                "version, or begin a new scene here with 'start_from'",
                                                now.names.items[k], was.versions.items[old], now.versions.items[k]));
        else
            vault_check(file, host->plugins[k]->kind == SCREE_OUTPUT ||
                                  scree_fail_at(file->error, file->path, 0,
                                                "cannot resume: the run did not use the %s, which is chosen now",
                                                now.names.items[k]));
    }
}

void identity_save(state *kept, const folder *results) {
    vault *file = &kept->file;
    const binder *reader = &results->scene->reader;
    texts names = {0}, digests = {0};
    for (size_t k = 0; k < reader->input_count; k++) {
        ARENA_APPEND(&file->memory, names.items, names.count, reader->inputs[k].mention->text);
        ARENA_APPEND(&file->memory, digests.items, digests.count, reader->inputs[k].digest);
    }
    vault_text(file, "scene/text", results->scene_text), vault_text(file, "scene/made_by", kept->sim->host.made_by);
    vault_texts(file, "scene/inputs", names), vault_texts(file, "scene/input_digests", digests);
    keep_credits(file, list_credits(&file->memory, &kept->sim->host));
}

static const node *read_stored(vault *file, const char *text) {
    const node *was =
        file->has_failed ? NULL : node_read_text(&file->memory, text, &(node){.file = file->path}, file->error);
    return vault_check(file, was != NULL) ? was : NULL;
}

void identity_check(state *kept, bool *has_changed) {
    vault *file = &kept->file;
    scene *loaded = kept->sim->scene;
    comparison both = {&file->memory, &loaded->reader, vault_texts(file, "scene/inputs", (texts){0}),
                       vault_texts(file, "scene/input_digests", (texts){0})};
    uint32_t stage;
    vault_array(file, "simulation/stage", UINT32, &stage, 1, 1);
    const node *was = read_stored(file, vault_text(file, "scene/text", NULL));
    if (!was || !vault_check(file, check_scene(&both, was, loaded, stage, file->error))) return;
    check_plugins(kept);
    *has_changed = has_other_plans(kept, was);
}

bool identity_check_resolved(const folder *results, scree_error *error) {
    binder *reader = &results->scene->reader;
    const node *was = node_read_file(&reader->memory, folder_path(results, RESOLVED_FILE), error);
    return was &&
           check_scene(&(comparison){&reader->memory, reader, .results = results}, was, results->scene, 0, error);
}

void identity_check_output(state *kept, const char *stored, const instance *output) {
    comparison both = {&kept->file.memory, &kept->sim->scene->reader, .spares_files = true};
    const node *was = read_stored(&kept->file, stored);
    if (!was || !vault_require(&kept->file, was->kind == NODE_MAP, "an output's keys")) return;
    compare_maps(&both, output->plugin->name, was, output->place, SCHEDULE);
    vault_check(&kept->file, refuse(&both, kept->file.error));
}

/* A later release may have more keys, so only those that both have count. */
void identity_check_boundary(state *kept, size_t stored, const scene_boundary *boundary) {
    vault *file = &kept->file;
    comparison both = {&file->memory, &kept->sim->scene->reader, .spares_files = true};
    const node *was = read_stored(file, vault_text(file, "scene/text", NULL)),
               *list = was ? node_get(was, "boundaries") : NULL;
    if (!vault_require(file, list && stored < list->count, "scene/text") || !list) return;
    for (const scree_param *param = boundary->instance.plugin->params; param && param->name; param++) {
        const node *old = node_get(list->entries[stored].value, param->name);
        node *own = node_get(boundary->instance.place, param->name);
        if (old && own) compare(&both, param->name, old, own, own);
    }
    vault_check(file, !both.found->count || node_fail(file->error, both.found->place,
                                                      "the other run has moved '%s', but %s. Keep its keys for it to "
                                                      "go on from there, or give it another name to place it anew",
                                                      boundary->name, both.found->text));
}
