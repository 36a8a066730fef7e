#include "scene.h"

#include "../defaults.h"
#include "requires.h"

#include <scree/output.h>

#include <string.h>

static bool expect(const node *value, node_kind kind, size_t most, const char *key, scree_error *error) {
    if (value->kind != kind)
        return node_fail(error, value, "'%s' must be %s", key,
                         kind == NODE_LIST ? "a list, with `- ` before each item" : "a map of names");
    return value->count <= most ||
           node_fail(error, value, "'%s' can have at most %zu entries, not %zu", key, most, value->count);
}

/* The rest of an agglomerate is read with the bonds. */
static bool read_one_species(scene *loaded, node *value, scene_species *species, scree_error *error) {
    typedef struct parts {
        node *material, *shape;
    } parts;
    static const scree_param PARTS[] = {
        {SCREE_PARAM(parts, material), SCREE_DEFERRED, .help = "the name of a material"},
        {SCREE_PARAM(parts, shape), SCREE_DEFERRED, .help = "such as {type: sphere, diameter: 5 mm}"},
        {0}};
    static const scree_param WHOLE[] = {
        {SCREE_KEY("agglomerate", scene_species, agglomerate_place), SCREE_DEFERRED, .help = "its spheres and bonds"},
        {0}};
    binder *reader = &loaded->reader;
    const char *what = arena_format(&reader->memory, "the species '%s'", species->name);
    if (node_get(value, WHOLE->name))
        return bind_map(
            reader, value, what,
            &(binding){scene_with_quantities(loaded, WHOLE, offsetof(scene_species, carried), false), species}, 1,
            error);
    parts given = {0};
    const binding bindings[] = {{PARTS, &given}, {scene_with_quantities(loaded, NULL, 0, true), species->carried}};
    return bind_map(reader, value, what, bindings, 2, error) &&
           bind_name(loaded->materials, given.material, "material", &species->material, error) &&
           spreads_bind(reader, given.shape, &species->shape, &species->spreads, &species->spread_count, error);
}

static bool read_species(scene *loaded, scree_error *error) {
    for (size_t i = 0; i < loaded->species_map->count; i++) {
        scene_species species = {.name = loaded->species_map->entries[i].key->text};
        if (!read_one_species(loaded, loaded->species_map->entries[i].value, &species, error)) return false;
        ARENA_APPEND(&loaded->reader.memory, loaded->species, loaded->species_count, species);
    }
    return true;
}

static bool name_is_taken(const scene *loaded, const char *name) {
    for (size_t i = 0; i < loaded->boundary_list->count; i++) {
        const node *given = node_get(loaded->boundary_list->entries[i].value, "name");
        if (given && given->kind == NODE_SCALAR && strcmp(given->text, name) == 0) return true;
    }
    return false;
}

static bool name_boundary(scene *loaded, scene_boundary *boundary, scree_error *error) {
    arena *memory = &loaded->reader.memory;
    node *place = boundary->instance.place;
    for (size_t i = 0; boundary->name && i < loaded->boundary_count; i++)
        if (strcmp(loaded->boundaries[i].name, boundary->name) == 0)
            return node_fail(error, place, "two boundaries are named '%s'", boundary->name);
    if (boundary->name) return true;
    boundary->name = boundary->instance.plugin->name;
    for (int number = 2; name_is_taken(loaded, boundary->name); number++)
        boundary->name = arena_format(memory, "%s_%d", boundary->instance.plugin->name, number);
    node_put(memory, place, "name", node_new(memory, NODE_SCALAR, boundary->name, place));
    return true;
}

static bool read_boundaries(scene *loaded, scree_error *error) {
    const scree_param *shared =
        scene_with_quantities(loaded, scene_shared_params(SCREE_BOUNDARY), offsetof(scene_boundary, held), false);
    for (size_t i = 0; i < loaded->boundary_list->count; i++) {
        node *item = loaded->boundary_list->entries[i].value;
        scene_boundary boundary = {.material = (int)loaded->materials->count};
        if (!bind_plugin(&loaded->reader, item, SCREE_BOUNDARY, (binding){shared, &boundary}, &boundary.instance,
                         error) ||
            (boundary.material_name &&
             !bind_name(loaded->materials, boundary.material_name, "material", &boundary.material, error)) ||
            !name_boundary(loaded, &boundary, error) ||
            !scene_read_during(loaded, boundary.during, &boundary.stages, error) ||
            !scene_read_motions(loaded, &boundary, error))
            return false;
        if (!scree_read_turn(boundary.rotate, &boundary.orientation, error))
            return node_fail(error, item, "%s", error->message);
        boundary.start = (scree_placed){NULL, boundary.translate, boundary.orientation};
        ARENA_APPEND(&loaded->reader.memory, loaded->boundaries, loaded->boundary_count, boundary);
    }
    return true;
}

static bool add_instance(scene *loaded, node *value, scree_kind kind, instance **instances, size_t *count,
                         scree_error *error) {
    instance made;
    if (!bind_plugin(&loaded->reader, value, kind, (binding){0}, &made, error)) return false;
    ARENA_APPEND(&loaded->reader.memory, *instances, *count, made);
    return true;
}

/* Takes a list of plugins, or just one. */
static bool add_instances(scene *loaded, node *value, scree_kind kind, instance **instances, size_t *count,
                          scree_error *error) {
    if (value->kind != NODE_LIST) return add_instance(loaded, value, kind, instances, count, error);
    if (value->count == 0) return node_fail(error, value, "this list needs at least one %s", scree_kind_name(kind));
    for (size_t i = 0; i < value->count; i++)
        if (!add_instance(loaded, value->entries[i].value, kind, instances, count, error)) return false;
    return true;
}

/* The stage after `stage` that an item with `during` has an instance in; start from WHOLE_RUN. Returns it after the
 * last. */
static int next_stage(const node *during, stage_set stages, int stage) {
    while (during && ++stage < MAX_STAGES)
        if (stages >> stage & 1) return stage;
    return WHOLE_RUN;
}

static bool add_source(scene *loaded, node *item, scree_error *error) {
    for (int stage = WHOLE_RUN;;) {
        scene_source source = {0};
        stage_set stages;
        if (!bind_plugin(&loaded->reader, item, SCREE_SOURCE, (binding){scene_shared_params(SCREE_SOURCE), &source},
                         &source.instance, error) ||
            !scene_read_during(loaded, source.during, &stages, error))
            return false;
        source.stage = stage = next_stage(source.during, stages, stage);
        ARENA_APPEND(&loaded->reader.memory, loaded->sources, loaded->source_count, source);
        if (next_stage(source.during, stages, stage) == WHOLE_RUN) return true;
    }
}

static bool read_sources(scene *loaded, scree_error *error) {
    for (size_t i = 0; i < loaded->source_list->count; i++)
        if (!add_source(loaded, loaded->source_list->entries[i].value, error)) return false;
    return loaded->source_count || loaded->start_from ||
           node_fail(error, loaded->source_list, "the scene needs 'sources', a list of where the particles come from");
}

static bool needs_parameters(const scree_plugin *plugin) {
    for (const scree_param *param = plugin->params; param && param->name; param++)
        if (!param->fallback) return true;
    return false;
}

static bool read_detectors(scene *loaded, scree_error *error) {
    node *chosen = loaded->contact.detector;
    loaded->names_detector = chosen->kind != NODE_SCALAR || strcmp(chosen->text, "auto") != 0;
    if (loaded->names_detector &&
        !add_instance(loaded, chosen, SCREE_DETECTOR, &loaded->detectors, &loaded->detector_count, error))
        return false;
    const registry *plugins = loaded->reader.plugins;
    for (size_t i = 0; i < plugins->count; i++) {
        const scree_plugin *plugin = plugins->entries[i].plugin;
        if (plugin->kind != SCREE_DETECTOR || needs_parameters(plugin)) continue;
        instance made =
            bind_new_instance(&loaded->reader, plugin, node_new(&loaded->reader.memory, NODE_MAP, NULL, chosen));
        /* One whose own defaults are faulty cannot be chosen, and must not stop the scene. */
        if (bind_map(&loaded->reader, made.place, plugin->name, &(binding){plugin->params, made.self}, 1,
                     &(scree_error){0}))
            ARENA_APPEND(&loaded->reader.memory, loaded->detectors, loaded->detector_count, made);
    }
    return true;
}

static bool read_fields(scene *loaded, scree_error *error) {
    if (!expect(loaded->field_list, NODE_LIST, MAX_ITEMS, "fields", error)) return false;
    return !loaded->field_list->count ||
           add_instances(loaded, loaded->field_list, SCREE_FIELD, &loaded->fields, &loaded->field_count, error);
}

static bool check_output(const scene *loaded, const scene_output *output, scree_error *error) {
    const scree_plugin *plugin = output->instance.plugin;
    const node *item = output->instance.place;
    if (!isnan(output->every) && !((const scree_output *)plugin)->record)
        return node_fail(error, item, "the output '%s' is made once, at the end, so it takes no 'every'", plugin->name);
    for (size_t i = 0; i < loaded->output_count; i++)
        if (loaded->outputs[i].instance.plugin == plugin && loaded->outputs[i].stage == output->stage)
            return node_fail(error, item, "the output '%s' is listed twice", plugin->name);
    return true;
}

bool scene_add_output(scene *loaded, node *item, scree_error *error) {
    for (int stage = WHOLE_RUN;;) {
        scene_output output = {0};
        stage_set stages;
        if (!bind_plugin(&loaded->reader, item, SCREE_OUTPUT, (binding){scene_shared_params(SCREE_OUTPUT), &output},
                         &output.instance, error) ||
            !scene_read_during(loaded, output.during, &stages, error))
            return false;
        output.stage = stage = next_stage(output.during, stages, stage);
        if (!check_output(loaded, &output, error)) return false;
        ARENA_APPEND(&loaded->reader.memory, loaded->outputs, loaded->output_count, output);
        if (next_stage(output.during, stages, stage) == WHOLE_RUN) return true;
    }
}

static const char *const STANDING[] = STANDING_OUTPUTS;
enum { STANDING_COUNT = sizeof STANDING / sizeof *STANDING };

static size_t standing_place(const char *output) {
    size_t k = 0;
    while (k < STANDING_COUNT && strcmp(output, STANDING[k]) != 0) k++;
    return k;
}

bool scene_is_standing(const char *output) { return standing_place(output) < STANDING_COUNT; }

static bool read_outputs(scene *loaded, scree_error *error) {
    arena *memory = &loaded->reader.memory;
    node *standing[STANDING_COUNT] = {0};
    for (size_t i = 0; i < loaded->output_list->count; i++) {
        node *item = loaded->output_list->entries[i].value;
        node_expand_type(memory, item);
        const node *type = node_get(item, "type");
        size_t k = type && type->kind == NODE_SCALAR ? standing_place(type->text) : STANDING_COUNT;
        if (k < STANDING_COUNT && node_get(item, "during"))
            return node_fail(error, item, "every run writes '%s', so it takes no 'during'", type->text);
        if (k < STANDING_COUNT) standing[k] = item;
        else if (!scene_add_output(loaded, item, error)) return false;
    }
    for (size_t stage = 0; stage < loaded->stage_names->count; stage++) {
        node *item = node_new(memory, NODE_SCALAR, STAGE_OUTPUT, loaded->root);
        node_expand_type(memory, item);
        node_put(memory, item, "during", loaded->stage_names->entries[stage].key);
        if (!scene_add_output(loaded, item, error)) return false;
    }
    for (size_t k = 0; k < STANDING_COUNT; k++)
        if (!scene_add_output(
                loaded, standing[k] ? standing[k] : node_new(memory, NODE_SCALAR, STANDING[k], loaded->root), error))
            return false;
    return true;
}

/* A change may name the files to include, and any other may change what they hold. */
static bool include_and_change(scene *loaded, const node *changes, scree_error *error) {
    arena *memory = &loaded->reader.memory;
    node parts[2] = {{NODE_MAP}, {NODE_MAP}};
    for (size_t k = 0; k < changes->count; k++) {
        node *part = &parts[strncmp(changes->entries[k].key->text, "include", strlen("include")) != 0];
        ARENA_APPEND(memory, part->entries, part->count, changes->entries[k]);
    }
    return node_apply_changes(memory, loaded->root, &parts[0], error) && scene_include(loaded, error) &&
           node_apply_changes(memory, loaded->root, &parts[1], error);
}

bool scene_load(scene *loaded, const registry *plugins, const char *path, const node *changes, scree_error *error) {
    *loaded = (scene){.reader = {.plugins = plugins}, .path = path};
    binder *reader = &loaded->reader;
    node *root = loaded->root = node_read_file(&reader->memory, path, error);
    if (!root) return false;
    if (root->kind != NODE_MAP)
        return node_fail(error, root, "a scene is a map with materials, species, sources and time");
    if (!include_and_change(loaded, changes, error)) return false;
    /* A scene for a later Scree may have keys that this one lacks, so the versions come first. */
    if (!requires_check(node_get(root, "requires"), plugins, error) || !bind_exclusive(root, "time", "stages", error) ||
        !bind_map(reader, root, "the scene", &(binding){scene_params(), loaded}, 1, error) ||
        !scene_read_stages(loaded, error) || !scene_read_continuity(loaded, error))
        return false;
    reader->species = loaded->species_map;
    return expect(loaded->materials, NODE_MAP, MAX_SPECIES, "materials", error) &&
           expect(loaded->pairs, NODE_LIST, SIZE_MAX, "pairs", error) &&
           expect(loaded->species_map, NODE_MAP, MAX_SPECIES, "species", error) &&
           expect(loaded->boundary_list, NODE_LIST, MAX_BOUNDARIES, "boundaries", error) &&
           expect(loaded->source_list, NODE_LIST, MAX_ITEMS, "sources", error) &&
           expect(loaded->output_list, NODE_LIST, MAX_ITEMS, "outputs", error) &&
           add_instances(loaded, loaded->contact.law, SCREE_LAW, &loaded->laws, &loaded->law_count, error) &&
           scene_find_quantities(loaded, error) && read_species(loaded, error) && read_boundaries(loaded, error) &&
           read_sources(loaded, error) &&
           bind_plugin(reader, loaded->contact.solver, SCREE_SOLVER, (binding){0}, &loaded->solver, error) &&
           read_detectors(loaded, error) &&
           bind_plugin(reader, loaded->integrator_name, SCREE_INTEGRATOR, (binding){0}, &loaded->integrator, error) &&
           read_fields(loaded, error) && scene_read_bonds(loaded, error) && read_outputs(loaded, error);
}

void scene_release(scene *loaded) { bind_release(&loaded->reader); }
