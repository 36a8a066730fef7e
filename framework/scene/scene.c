#include "scene.h"

#include "../defaults.h"

#include <scree/output.h>

#include <string.h>

static const char *const UNTIL[] = {"settled", NULL};
static const scree_param TIME[] = {
    {SCREE_PARAM(scene_time, duration), SCREE_NUMBER, "s", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL},
    {SCREE_PARAM(scene_time, steps), SCREE_INTEGER, NULL, SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL},
    {SCREE_PARAM(scene_time, until), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = UNTIL},
    {SCREE_PARAM(scene_time, step), SCREE_NUMBER, "s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL},
    {SCREE_PARAM(scene_time, patience), SCREE_NUMBER, "s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL},
    {0}};

static const scree_param CONTACT[] = {
    {SCREE_PARAM(scene_contact, solver), SCREE_DEFERRED, .fallback = DEFAULT_SOLVER},
    {SCREE_PARAM(scene_contact, detector), SCREE_DEFERRED, .fallback = "auto"},
    {SCREE_PARAM(scene_contact, law), SCREE_DEFERRED, .fallback = DEFAULT_LAW},
    {SCREE_PARAM(scene_contact, overlap), SCREE_NUMBER, NULL, SCREE_BETWEEN, 1e-7, 0.1, .fallback = "0.5%"},
    {SCREE_PARAM(scene_contact, skin), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0.001, 2, .fallback = "20%"},
    {0}};

static const scree_param TOP[] = {
    {SCREE_PARAM(scene, gravity), SCREE_VECTOR, "m/s2", .fallback = "[0, 0, -9.81]"},
    {SCREE_PARAM(scene, seed), SCREE_INTEGER, .fallback = "1"},
    {SCREE_PARAM(scene, materials), SCREE_DEFERRED, .help = "a map of names to properties"},
    {SCREE_PARAM(scene, pairs), SCREE_DEFERRED, .fallback = "[]"},
    {"species", offsetof(scene, species_map), SCREE_DEFERRED, .help = "a map of names to a material and a shape"},
    {"boundaries", offsetof(scene, boundary_list), SCREE_DEFERRED, .fallback = "[]"},
    {"sources", offsetof(scene, source_list), SCREE_DEFERRED, .help = "a list of where the particles come from"},
    {SCREE_PARAM(scene, contact), SCREE_RECORD, .fallback = "{}", .fields = CONTACT},
    {"integrator", offsetof(scene, integrator_name), SCREE_DEFERRED, .fallback = DEFAULT_INTEGRATOR},
    {SCREE_PARAM(scene, time), SCREE_RECORD, .help = "one of duration, steps and `until: settled`", .fields = TIME},
    {"outputs", offsetof(scene, output_list), SCREE_DEFERRED, .fallback = "[]"},
    {0}};

static const scree_param TURN[] = {{SCREE_PARAM(struct scene_turn, axis), SCREE_VECTOR, .help = "through the origin"},
                                   {SCREE_ANGLE(struct scene_turn, angle), .help = "by the right-hand rule"},
                                   {0}};

static const scree_param BOUNDARY[] = {
    {SCREE_PARAM(scene_boundary, name), SCREE_TEXT, .fallback = SCREE_OPTIONAL,
     .help = "in the results; by default the type"},
    {"material", offsetof(scene_boundary, material_name), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL,
     .help = "by default rigid, with the particle's friction and restitution"},
    {SCREE_PARAM(scene_boundary, rotate), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .help = "turns it", .fields = TURN},
    {SCREE_PARAM(scene_boundary, translate), SCREE_VECTOR, "m", .fallback = "[0, 0, 0]",
     .help = "moves it, after turning"},
    {0}};

static const scree_param OUTPUT[] = {{SCREE_PARAM(scene_output, every), SCREE_NUMBER, "s", SCREE_POSITIVE,
                                      .fallback = SCREE_OPTIONAL, .help = "the interval between records"},
                                     {0}};

const scree_param *scene_shared_params(scree_kind kind) {
    return kind == SCREE_BOUNDARY ? BOUNDARY : kind == SCREE_OUTPUT ? OUTPUT : NULL;
}

static bool expect(const node *value, node_kind kind, const char *key, scree_error *error) {
    return value->kind == kind ||
           node_fail(error, value, "'%s' must be %s", key,
                     kind == NODE_LIST ? "a list, with `- ` before each item" : "a map of names");
}

static bool choose_ending(node *time, scree_error *error) {
    if (!time || time->kind != NODE_MAP) return true; /* binding words these errors */
    return bind_exclusive(time, "duration", "steps", error) && bind_exclusive(time, "duration", "until", error) &&
           bind_exclusive(time, "steps", "until", error);
}

static bool read_species(scene *loaded, scree_error *error) {
    typedef struct parts {
        node *material, *shape;
    } parts;
    static const scree_param PARTS[] = {
        {SCREE_PARAM(parts, material), SCREE_DEFERRED, .help = "the name of a material"},
        {SCREE_PARAM(parts, shape), SCREE_DEFERRED, .help = "such as {type: sphere, diameter: 5 mm}"},
        {0}};
    binder *reader = &loaded->reader;
    for (size_t i = 0; i < loaded->species_map->count; i++) {
        node_entry entry = loaded->species_map->entries[i];
        scene_species species = {.name = entry.key->text};
        parts given = {0};
        if (!bind_map(reader, entry.value, arena_format(&reader->memory, "the species '%s'", species.name),
                      &(binding){PARTS, &given}, 1, error) ||
            !bind_name(loaded->materials, given.material, "material", &species.material, error) ||
            !bind_plugin(reader, given.shape, SCREE_SHAPE, (binding){0}, &species.shape, error))
            return false;
        ARENA_APPEND(&reader->memory, loaded->species, loaded->species_count, species);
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
    for (size_t i = 0; i < loaded->boundary_list->count; i++) {
        node *item = loaded->boundary_list->entries[i].value;
        scene_boundary boundary = {.material = (int)loaded->materials->count};
        if (!bind_plugin(&loaded->reader, item, SCREE_BOUNDARY, (binding){BOUNDARY, &boundary}, &boundary.instance,
                         error) ||
            (boundary.material_name &&
             !bind_name(loaded->materials, boundary.material_name, "material", &boundary.material, error)) ||
            !name_boundary(loaded, &boundary, error))
            return false;
        if (vec_norm(boundary.rotate.axis) == 0) return node_fail(error, item, "the axis of 'rotate' must not be zero");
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
    if (value->count == 0) return node_fail(error, value, "this list needs at least one %s", kind_name(kind));
    for (size_t i = 0; i < value->count; i++)
        if (!add_instance(loaded, value->entries[i].value, kind, instances, count, error)) return false;
    return true;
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
        if (plugin->kind == SCREE_DETECTOR && !needs_parameters(plugin) &&
            !add_instance(loaded, node_new(&loaded->reader.memory, NODE_SCALAR, plugin->name, chosen), SCREE_DETECTOR,
                          &loaded->detectors, &loaded->detector_count, error))
            return false;
    }
    return true;
}

static bool add_output(scene *loaded, node *item, scree_error *error) {
    scene_output output;
    if (!bind_plugin(&loaded->reader, item, SCREE_OUTPUT, (binding){OUTPUT, &output}, &output.instance, error))
        return false;
    const scree_plugin *plugin = output.instance.plugin;
    if (!isnan(output.every) && !((const scree_output *)plugin)->record)
        return node_fail(error, item, "the output '%s' is made once, at the end, so it takes no 'every'", plugin->name);
    for (size_t i = 0; i < loaded->output_count; i++)
        if (loaded->outputs[i].instance.plugin == plugin)
            return node_fail(error, item, "the output '%s' is listed twice", plugin->name);
    ARENA_APPEND(&loaded->reader.memory, loaded->outputs, loaded->output_count, output);
    return true;
}

static bool read_outputs(scene *loaded, scree_error *error) {
    static const char *const STANDING[] = STANDING_OUTPUTS;
    enum { STANDING_COUNT = sizeof STANDING / sizeof *STANDING };
    arena *memory = &loaded->reader.memory;
    node *standing[STANDING_COUNT] = {0};
    for (size_t i = 0; i < loaded->output_list->count; i++) {
        node *item = loaded->output_list->entries[i].value;
        node_expand_type(memory, item);
        const node *type = node_get(item, "type");
        size_t k = 0;
        while (k < STANDING_COUNT && !(type && type->kind == NODE_SCALAR && strcmp(type->text, STANDING[k]) == 0)) k++;
        if (k < STANDING_COUNT) standing[k] = item;
        else if (!add_output(loaded, item, error)) return false;
    }
    for (size_t k = 0; k < STANDING_COUNT; k++)
        if (!add_output(loaded, standing[k] ? standing[k] : node_new(memory, NODE_SCALAR, STANDING[k], loaded->root),
                        error))
            return false;
    return true;
}

bool scene_load(scene *loaded, const registry *plugins, const char *path, const node *changes, scree_error *error) {
    *loaded = (scene){.reader = {.plugins = plugins}, .path = path};
    binder *reader = &loaded->reader;
    node *root = loaded->root = node_read_file(&reader->memory, path, error);
    if (!root) return false;
    if (root->kind != NODE_MAP)
        return node_fail(error, root, "a scene is a map with materials, species, sources and time");
    if (!node_apply_changes(&reader->memory, root, changes, error)) return false;
    if (!choose_ending(node_get(root, "time"), error) ||
        !bind_map(reader, root, "the scene", &(binding){TOP, loaded}, 1, error))
        return false;
    if (isnan(loaded->time.duration) && loaded->time.steps < 0 && loaded->time.until < 0)
        return node_fail(error, node_get(root, "time"), "'time' needs one of duration, steps and `until: settled`");

    reader->species = loaded->species_map;
    return expect(loaded->materials, NODE_MAP, "materials", error) &&
           expect(loaded->pairs, NODE_LIST, "pairs", error) &&
           expect(loaded->species_map, NODE_MAP, "species", error) &&
           expect(loaded->boundary_list, NODE_LIST, "boundaries", error) &&
           expect(loaded->source_list, NODE_LIST, "sources", error) &&
           expect(loaded->output_list, NODE_LIST, "outputs", error) && read_species(loaded, error) &&
           read_boundaries(loaded, error) &&
           add_instances(loaded, loaded->source_list, SCREE_SOURCE, &loaded->sources, &loaded->source_count, error) &&
           bind_plugin(reader, loaded->contact.solver, SCREE_SOLVER, (binding){0}, &loaded->solver, error) &&
           read_detectors(loaded, error) &&
           add_instances(loaded, loaded->contact.law, SCREE_LAW, &loaded->laws, &loaded->law_count, error) &&
           bind_plugin(reader, loaded->integrator_name, SCREE_INTEGRATOR, (binding){0}, &loaded->integrator, error) &&
           read_outputs(loaded, error);
}

void scene_release(scene *loaded) { bind_release(&loaded->reader); }
