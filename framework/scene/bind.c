#include "bind.h"

#include "sizes.h"

#include "suggest.h"

#include <scree/law.h>

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double LARGEST_EXACT_INTEGER = 9007199254740991.0;

bool bind_check_range(const scree_param *param, double value, scree_error *error) {
    if (param->range == SCREE_POSITIVE && !(value > 0))
        return scree_fail(error, "'%s' must be above 0, not %g", param->name, value);
    if (param->range == SCREE_NOT_NEGATIVE && !(value >= 0))
        return scree_fail(error, "'%s' must be 0 or more, not %g", param->name, value);
    if (param->range == SCREE_BETWEEN && !(value >= param->min && value <= param->max))
        return scree_fail(error, "'%s' must be from %g to %g%s%s, not %g", param->name, param->min, param->max,
                          param->unit ? " " : "", param->unit ? param->unit : "", value);
    return true;
}

static bool expect_scalar(const scree_param *param, const node *value, const char *what, scree_error *error) {
    if (node_is_null(value)) return node_fail(error, value, "'%s' has no value", param->name);
    return value->kind == NODE_SCALAR || node_fail(error, value, "'%s' must be %s", param->name, what);
}

static bool read_number(const scree_param *param, const node *value, double *number, scree_error *error) {
    if (!expect_scalar(param, value, "a number", error)) return false;
    if (!units_read(value->text, param->unit, number, error))
        return node_fail(error, value, "%s: %s", param->name, error->message);
    return bind_check_range(param, *number, error) || node_fail(error, value, "%s", error->message);
}

static bool read_integer(const scree_param *param, const node *value, long *integer, scree_error *error) {
    double number;
    if (!read_number(param, value, &number, error)) return false;
    if (number != floor(number) || fabs(number) > LARGEST_EXACT_INTEGER)
        return node_fail(error, value, "'%s' must be a whole number under 2^53, not %s", param->name, value->text);
    const char *point = strchr(value->text, '.');
    if (point && strcmp(point, ".000") == 0)
        return node_fail(error, value, "'%s' is ambiguous; write '%s' with no point or separator", value->text,
                         param->name);
    *integer = (long)number;
    return true;
}

static bool read_numbers(const scree_param *param, const node *value, size_t count, double *numbers,
                         scree_error *error) {
    if (value->kind != NODE_LIST || value->count != count)
        return node_fail(error, value, "'%s' must be a list of %zu numbers: %s", param->name, count,
                         count == 3 ? "[x, y, z]" : "[w, x, y, z]");
    for (size_t i = 0; i < count; i++)
        if (!read_number(param, value->entries[i].value, &numbers[i], error)) return false;
    return true;
}

static bool read_vector(const scree_param *param, const node *value, scree_vec *vector, scree_error *error) {
    double n[3];
    if (!read_numbers(param, value, 3, n, error)) return false;
    *vector = vec(n[0], n[1], n[2]);
    return true;
}

static bool read_size(const scree_param *param, const node *value, scree_vec *size, scree_error *error) {
    if (value->kind != NODE_SCALAR) return read_vector(param, value, size, error);
    if (!read_number(param, value, &size->x, error)) return false;
    size->y = size->z = size->x;
    return true;
}

static bool read_vectors(binder *reader, const scree_param *param, const node *value, scree_list *list,
                         scree_error *error) {
    if (value->kind != NODE_LIST || (value->count && value->entries[0].value->kind != NODE_LIST))
        return node_fail(error, value, "'%s' must be a list of points: [[x, y, z], ...]", param->name);
    scree_vec *items = arena_alloc(&reader->memory, value->count, sizeof *items);
    *list = (scree_list){items, value->count};
    for (size_t i = 0; i < value->count; i++)
        if (!read_vector(param, value->entries[i].value, &items[i], error)) return false;
    return true;
}

static bool read_quaternion(const scree_param *param, const node *value, scree_quat *turn, scree_error *error) {
    double n[4];
    if (!read_numbers(param, value, 4, n, error)) return false;
    *turn = quat_unit(quat(n[0], n[1], n[2], n[3]));
    return quat_norm2(*turn) > 0.5 ||
           node_fail(error, value, "'%s' must not be all zeros; [1, 0, 0, 0] is no turn", param->name);
}

static bool read_choice(const scree_param *param, const node *value, int *index, scree_error *error) {
    if (!expect_scalar(param, value, "a name", error)) return false;
    suggestion hint = {.typed = value->text};
    for (*index = 0; param->choices[*index]; ++*index) {
        if (strcmp(param->choices[*index], value->text) == 0) return true;
        suggest_consider(&hint, param->choices[*index]);
    }
    return node_fail(error, value, "'%s' cannot be '%s'; %s", param->name, value->text, suggest_text(&hint));
}

static bool read_choices(const scree_param *param, const node *value, unsigned *bits, scree_error *error) {
    if (value->kind != NODE_LIST || value->count == 0)
        return node_fail(error, value, "'%s' must be a list, such as [%s]", param->name, param->choices[0]);
    for (size_t i = 0; i < value->count; i++) {
        int index;
        if (!read_choice(param, value->entries[i].value, &index, error)) return false;
        *bits |= 1U << index;
    }
    return true;
}

const char *bind_locate(binder *reader, const node *value) {
    const bool as_given = value->text[0] == '/' || value->line == 0 || !strchr(value->file, '/');
    return as_given ? value->text
                    : arena_format(&reader->memory, "%s/%s", dirname(arena_format(&reader->memory, "%s", value->file)),
                                   value->text);
}

bool bind_input(binder *reader, node *mention, const char *path, scree_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return node_fail(error, mention, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode)) return node_fail(error, mention, "%s is not a plain file", path);
    ARENA_APPEND(&reader->memory, reader->inputs, reader->input_count, (input_file){mention, path});
    return true;
}

static bool read_path(binder *reader, const scree_param *param, node *value, const char **path, scree_error *error) {
    return expect_scalar(param, value, "a file's path", error) &&
           bind_input(reader, value, *path = bind_locate(reader, value), error);
}

bool bind_name(const node *names, const node *value, const char *what, int *index, scree_error *error) {
    if (value->kind != NODE_SCALAR) return node_fail(error, value, "give the name of one %s here", what);
    suggestion hint = {.typed = value->text};
    for (*index = 0; (size_t)*index < names->count; ++*index) {
        if (strcmp(names->entries[*index].key->text, value->text) == 0) return true;
        suggest_consider(&hint, names->entries[*index].key->text);
    }
    return node_fail(error, value, "unknown %s '%s'; %s", what, value->text, suggest_text(&hint));
}

static bool read_species_list(binder *reader, const scree_param *param, const node *value, scree_list *list,
                              scree_error *error) {
    const bool is_list = value->kind == NODE_LIST;
    if (is_list && value->count == 0) return node_fail(error, value, "'%s' needs at least one name", param->name);
    int *items = arena_alloc(&reader->memory, is_list ? value->count : 1, sizeof *items);
    *list = (scree_list){items, is_list ? value->count : 1};
    for (size_t i = 0; i < list->count; i++)
        if (!bind_name(reader->species, is_list ? value->entries[i].value : value, "species", &items[i], error))
            return false;
    return true;
}

static bool read_record(binder *reader, const scree_param *param, node *value, void *target, scree_error *error) {
    return bind_map(reader, value, arena_format(&reader->memory, "'%s'", param->name),
                    &(binding){param->fields, target}, 1, error);
}

static bool read_list(binder *reader, const scree_param *param, const node *value, scree_list *list,
                      scree_error *error) {
    if (value->kind != NODE_LIST) return node_fail(error, value, "'%s' must be a list", param->name);
    char *items = arena_alloc(&reader->memory, value->count, param->item_size);
    *list = (scree_list){items, value->count};
    for (size_t i = 0; i < value->count; i++)
        if (!read_record(reader, param, value->entries[i].value, items + i * param->item_size, error)) return false;
    return true;
}

const scree_solid *bind_solid(binder *reader, const instance *shape, const void *nominal, scree_error *error) {
    scree_solid *solid = arena_alloc(&reader->memory, 1, sizeof *solid);
    bool ok = scree_solid_make(solid, (const scree_shape *)shape->plugin, shape->self, nominal, error);
    if (solid->nodes.points) ARENA_APPEND(&reader->memory, reader->solids, reader->solid_count, solid);
    return ok ? solid : NULL;
}

static bool read_solid(binder *reader, node *value, const scree_solid **solid, scree_error *error) {
    instance shape;
    if (!bind_plugin(reader, value, SCREE_SHAPE, (binding){0}, &shape, error)) return false;
    *solid = bind_solid(reader, &shape, NULL, error);
    return *solid || instance_failed(&shape, error);
}

static bool read_value(binder *reader, const scree_param *param, node *value, void *target, scree_error *error) {
    switch (param->type) {
    case SCREE_NUMBER: return read_number(param, value, target, error);
    case SCREE_INTEGER: return read_integer(param, value, target, error);
    case SCREE_VECTOR: return read_vector(param, value, target, error);
    case SCREE_SIZE: return read_size(param, value, target, error);
    case SCREE_VECTORS: return read_vectors(reader, param, value, target, error);
    case SCREE_SOLID: return read_solid(reader, value, target, error);
    case SCREE_QUATERNION: return read_quaternion(param, value, target, error);
    case SCREE_CHOICE: return read_choice(param, value, target, error);
    case SCREE_CHOICES: return read_choices(param, value, target, error);
    case SCREE_TEXT: *(const char **)target = value->text; return expect_scalar(param, value, "text", error);
    case SCREE_PATH: return read_path(reader, param, value, target, error);
    case SCREE_SPECIES: return bind_name(reader->species, value, "species", target, error);
    case SCREE_SPECIES_LIST: return read_species_list(reader, param, value, target, error);
    case SCREE_RECORD: return read_record(reader, param, value, target, error);
    case SCREE_LIST: return read_list(reader, param, value, target, error);
    case SCREE_DEFERRED: *(node **)target = value; return true;
    }
    return node_fail(error, value, "'%s' is declared with a type that this Scree does not know", param->name);
}

static void mark_absent(const scree_param *param, void *target) {
    if (param->type == SCREE_NUMBER) *(double *)target = NAN;
    else if (param->type == SCREE_INTEGER) *(long *)target = -1;
    else if (param->type == SCREE_VECTOR || param->type == SCREE_SIZE) *(scree_vec *)target = vec(NAN, NAN, NAN);
    else if (param->type == SCREE_QUATERNION) *(scree_quat *)target = quat(NAN, NAN, NAN, NAN);
    else if (param->type == SCREE_CHOICE || param->type == SCREE_SPECIES) *(int *)target = -1;
    else if (param->type == SCREE_RECORD)
        for (const scree_param *field = param->fields; field->name; field++)
            mark_absent(field, (char *)target + field->offset);
}

bool bind_exclusive(node *map, const char *first, const char *second, scree_error *error) {
    const node *a = node_get(map, first), *b = node_get(map, second);
    if (!a || !b) return true;
    if (a->is_change == b->is_change) return node_fail(error, b, "give '%s' or '%s', not both", first, second);
    node_remove(map, a->is_change ? second : first);
    return true;
}

/* The key, if any, that gives this diameter as a radius. */
static const char *radius_key(const node *map, const scree_param *params, const scree_param *param) {
    for (size_t i = 0; i < map->count; i++) {
        double factor;
        if (scree_find_number(params, map->entries[i].key->text, &factor) == param && factor == 2)
            return map->entries[i].key->text;
    }
    return NULL;
}

static bool bind_param(binder *reader, node *map, const char *what, binding to, const scree_param *param,
                       scree_error *error) {
    void *target = (char *)to.target + param->offset;
    const char *radius = radius_key(map, to.params, param);
    if (radius && !bind_exclusive(map, param->name, radius, error)) return false;
    if (radius && node_get(map, radius)) {
        if (!read_number(param, node_get(map, radius), target, error)) return false;
        *(double *)target *= 2;
        return true;
    }
    node *value = node_get(map, param->name);
    if (!value && !param->fallback) return node_fail(error, map, "%s needs '%s': %s", what, param->name, param->help);
    if (!value && !param->fallback[0]) {
        mark_absent(param, target);
        return true;
    }
    /* A section whose items are all commented out is an empty one. */
    if (!value || (param->type == SCREE_DEFERRED && param->fallback && param->fallback[0] && node_is_null(value))) {
        value = node_read_text(&reader->memory, param->fallback, map, error);
        if (!value) return false;
        node_put(&reader->memory, map, param->name, value);
    }
    return read_value(reader, param, value, target, error);
}

static const scree_plugin *law_carrying(const registry *plugins, const char *name) {
    for (size_t k = 0; plugins && k < plugins->count; k++) {
        const scree_quantity *own = scree_quantity_of(plugins->entries[k].plugin);
        if (own && strcmp(own->param.name, name) == 0) return plugins->entries[k].plugin;
    }
    return NULL;
}

static bool check_key(const binder *reader, const node *key, const char *what, const binding *bindings, size_t count,
                      scree_error *error) {
    suggestion hint = {.typed = key->text};
    for (size_t i = 0; i < count; i++) {
        double factor;
        if (scree_find_number(bindings[i].params, key->text, &factor)) return true;
        for (const scree_param *param = bindings[i].params; param && param->name; param++) {
            if (strcmp(param->name, key->text) == 0) return true;
            suggest_consider(&hint, param->name);
        }
    }
    const scree_plugin *law = law_carrying(reader->plugins, key->text);
    if (law)
        return node_fail(error, key,
                         "unknown key '%s' in %s; it is a key of a species or a boundary, once contact.law lists '%s'",
                         key->text, what, law->name);
    if (key->text[0] >= '0' && key->text[0] <= '9')
        return node_fail(error, key, "unknown key '%s' in %s; if a decimal comma comes before it, write a point",
                         key->text, what);
    return node_fail(error, key, "unknown key '%s' in %s; %s", key->text, what, suggest_text(&hint));
}

bool bind_map(binder *reader, node *map, const char *what, const binding *bindings, size_t count, scree_error *error) {
    if (map->kind != NODE_MAP) return node_fail(error, map, "%s must be a map of keys and values", what);
    for (size_t i = 0; i < map->count; i++)
        if (!check_key(reader, map->entries[i].key, what, bindings, count, error)) return false;
    for (size_t i = 0; i < count; i++)
        for (const scree_param *param = bindings[i].params; param && param->name; param++)
            if (!bind_param(reader, map, what, bindings[i], param, error)) return false;
    return true;
}

static void refuse_type(const registry *plugins, const node *type, scree_kind kind, scree_error *error) {
    suggestion hint = {.typed = type->text};
    for (size_t i = 0; i < plugins->count; i++)
        if (plugins->entries[i].plugin->kind == kind) suggest_consider(&hint, plugins->entries[i].plugin->name);
    scree_describe(error, "unknown %s '%s'; %s", scree_kind_name(kind), type->text, suggest_text(&hint));
    if (!suggest_is_close(&hint))
        scree_describe(error, "%s; for a plugin of your own, give its folder with --plugin-dir", error->message);
    registry_mention_problems(plugins, error);
    scree_locate(error, type->file, type->line);
}

instance bind_new_instance(binder *reader, const scree_plugin *plugin, node *place) {
    instance made = {plugin, arena_alloc(&reader->memory, 1, plugin->self_size), place};
    ARENA_APPEND(&reader->memory, reader->instances, reader->instance_count, made);
    return made;
}

const instance *bind_find_use(const binder *reader, const scree_plugin *plugin) {
    for (size_t k = 0; k < reader->instance_count; k++)
        if (reader->instances[k].plugin == plugin) return &reader->instances[k];
    return NULL;
}

static bool declares(const scree_param *params, const char *name) {
    for (const scree_param *param = params; param && param->name; param++)
        if (strcmp(param->name, name) == 0) return true;
    return false;
}

bool bind_plugin(binder *reader, node *value, scree_kind kind, binding shared, instance *made, scree_error *error) {
    static const scree_param TYPE[] = {{"type", 0, sizeof(void *), SCREE_TEXT, .help = "the plugin's name"}, {0}};
    node_expand_type(&reader->memory, value);
    const node *type = node_get(value, "type");
    if (!type || type->kind != NODE_SCALAR)
        return node_fail(error, value, "name the %s here, as `name` or `{type: name, ...}`", scree_kind_name(kind));
    const registry_entry *entry = registry_find(reader->plugins, kind, type->text);
    if (!entry) return refuse_type(reader->plugins, type, kind, error), false;
    if (!registry_check_unique(entry, error)) return node_fail(error, type, "%s", error->message);
    const scree_plugin *plugin = entry->plugin;
    *made = bind_new_instance(reader, plugin, value);
    const char *name;
    binding bindings[] = {{TYPE, &name}, {plugin->params, made->self}, shared};
    for (const scree_param *param = plugin->params; param && param->name; param++)
        if (declares(TYPE, param->name) || declares(shared.params, param->name))
            return node_fail(error, type, "the plugin '%s' is faulty: Scree itself reads the key '%s' of every %s",
                             plugin->name, param->name, scree_kind_name(kind));
    return bind_map(reader, value, arena_format(&reader->memory, "the %s '%s'", scree_kind_name(kind), plugin->name),
                    bindings, 3, error);
}

bool instance_failed(const instance *failed, scree_error *error) {
    return !error->located && node_fail(error, failed->place, "%s: %s", failed->plugin->name, error->message);
}

void bind_release(binder *reader) {
    sizes_forget(reader);
    while (reader->solid_count > 0) scree_solid_release(reader->solids[--reader->solid_count]);
    while (reader->instance_count > 0) {
        instance *last = &reader->instances[--reader->instance_count];
        if (last->plugin->release) last->plugin->release(last->self);
    }
    arena_release(&reader->memory);
}
