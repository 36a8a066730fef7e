#include "descriptor.h"

#include <scree/backend.h>
#include <scree/bond.h>
#include <scree/boundary.h>
#include <scree/field.h>
#include <scree/output.h>
#include <scree/solver.h>
#include <scree/source.h>

#include <string.h>

enum { MAX_NESTING = 8, MAX_REQUIRED = 8, MAX_NAME = 64 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define CALLBACK(type, member) \
    { #member, offsetof(type, member) }

static const struct kind {
    size_t size;
    struct callback {
        const char *name;
        size_t offset;
    } required[MAX_REQUIRED + 1];
} KINDS[SCREE_KIND_COUNT] = {
    [SCREE_SHAPE] = {sizeof(scree_shape), {CALLBACK(scree_shape, prepare), CALLBACK(scree_shape, distances)}},
    [SCREE_DETECTOR] = {sizeof(scree_detector), {CALLBACK(scree_detector, rank), CALLBACK(scree_detector, detect)}},
    [SCREE_LAW] = {sizeof(scree_law),
                   {CALLBACK(scree_law, mix), CALLBACK(scree_law, bounds), CALLBACK(scree_law, apply)}},
    [SCREE_SOLVER] = {sizeof(scree_solver),
                      {CALLBACK(scree_solver, plan), CALLBACK(scree_solver, move), CALLBACK(scree_solver, interact),
                       CALLBACK(scree_solver, list_touches)}},
    [SCREE_INTEGRATOR] = {sizeof(scree_integrator),
                          {CALLBACK(scree_integrator, before), CALLBACK(scree_integrator, after)}},
    [SCREE_BOUNDARY] = {sizeof(scree_boundary), {CALLBACK(scree_boundary, build)}},
    [SCREE_SOURCE] = {sizeof(scree_source), {CALLBACK(scree_source, prepare)}},
    [SCREE_OUTPUT] = {sizeof(scree_output)},
    [SCREE_FIELD] = {sizeof(scree_field), {CALLBACK(scree_field, bounds), CALLBACK(scree_field, apply)}},
    [SCREE_BOND] = {sizeof(scree_bond), {CALLBACK(scree_bond, bounds), CALLBACK(scree_bond, apply)}},
    [SCREE_BACKEND] = {sizeof(scree_backend),
                       {CALLBACK(scree_backend, describe), CALLBACK(scree_backend, open),
                        CALLBACK(scree_backend, build), CALLBACK(scree_backend, allocate),
                        CALLBACK(scree_backend, discard), CALLBACK(scree_backend, write), CALLBACK(scree_backend, read),
                        CALLBACK(scree_backend, launch)}},
};

bool is_plain_name(const char *name) {
    return strspn(name, LETTERS) > 0 && !name[strspn(name, LETTERS "0123456789_")] && strlen(name) <= MAX_NAME;
}

static const struct storage {
    const char *name;
    size_t size;
} STORAGE[SCREE_DEFERRED] = {[SCREE_NUMBER] = {"double", sizeof(double)},
                             [SCREE_INTEGER] = {"long", sizeof(long)},
                             [SCREE_VECTOR] = {"scree_vec", sizeof(scree_vec)},
                             [SCREE_SIZE] = {"scree_vec", sizeof(scree_vec)},
                             [SCREE_VECTORS] = {"scree_list", sizeof(scree_list)},
                             [SCREE_QUATERNION] = {"scree_quat", sizeof(scree_quat)},
                             [SCREE_CHOICE] = {"int", sizeof(int)},
                             [SCREE_CHOICES] = {"unsigned", sizeof(unsigned)},
                             [SCREE_TEXT] = {"const char *", sizeof(void *)},
                             [SCREE_PATH] = {"const char *", sizeof(void *)},
                             [SCREE_SPECIES] = {"int", sizeof(int)},
                             [SCREE_SOLID] = {"const scree_solid *", sizeof(void *)},
                             [SCREE_LIST] = {"scree_list", sizeof(scree_list)},
                             [SCREE_SPECIES_LIST] = {"scree_list", sizeof(scree_list)}};

static bool check_params(const scree_param *params, size_t start, size_t room, int depth, scree_error *error);

static bool check_param(const scree_param *param, size_t start, size_t room, int depth, scree_error *error) {
    const char *name = param->name;
    if (!is_plain_name(name)) return scree_fail(error, "the name '%s' must be letters, digits and _", name);
    if ((unsigned)param->type >= SCREE_DEFERRED) return scree_fail(error, "'%s' has an unknown type", name);
    if (!param->help || !param->help[0]) return scree_fail(error, "'%s' lacks its `help`", name);
    if (param->type != SCREE_RECORD && param->size != STORAGE[param->type].size)
        return scree_fail(error, "the member for '%s' must be of the type `%s`", name, STORAGE[param->type].name);
    if (start + param->offset + param->size > room)
        return scree_fail(error, "'%s' lies outside the %zu bytes given as the size of its struct", name, room);
    if ((param->type == SCREE_CHOICE || param->type == SCREE_CHOICES) && !(param->choices && param->choices[0]))
        return scree_fail(error, "'%s' lacks its `choices`", name);
    if (param->type != SCREE_RECORD && param->type != SCREE_LIST) return true;
    if (!param->fields || depth == MAX_NESTING)
        return scree_fail(error, "'%s' lacks its `fields`, or nests without end", name);
    return param->type == SCREE_LIST ? check_params(param->fields, 0, param->item_size, depth + 1, error)
                                     : check_params(param->fields, start + param->offset, room, depth + 1, error);
}

static bool check_params(const scree_param *params, size_t start, size_t room, int depth, scree_error *error) {
    for (const scree_param *param = params; param && param->name; param++) {
        if (!check_param(param, start, room, depth, error)) return false;
        for (const scree_param *earlier = params; earlier < param; earlier++)
            if (strcmp(earlier->name, param->name) == 0)
                return scree_fail(error, "'%s' is declared twice", param->name);
    }
    return true;
}

static bool check_count(const char *name, int count, int most, scree_error *error) {
    return (count >= 0 && count <= most) ||
           scree_fail(error, "its `%s` must be from 0 to %d, not %d", name, most, count);
}

static bool check_history(int count, int vectors, scree_error *error) {
    return check_count("history_count", count, SCREE_MAX_HISTORY, error) &&
           check_count("tangent_vectors", vectors, count / 3, error);
}

static bool check_quantity(const scree_law *law, scree_error *error) {
    const scree_quantity *own = law->quantity;
    if (!own->param.name || own->param.type != SCREE_NUMBER || !own->param.fallback || !own->param.fallback[0])
        return scree_fail(error, "its `quantity` must be a SCREE_NUMBER with a default");
    for (const scree_property *property = law->properties; own->capacity && property && property->param.name;
         property++)
        if (strcmp(property->param.name, own->capacity) == 0) return check_param(&own->param, 0, SIZE_MAX, 0, error);
    return scree_fail(error, "the `capacity` of its quantity must be one of its properties");
}

static bool check_law(const scree_law *law, scree_error *error) {
    double factor;
    bool has_stiffness = !law->stiffness || scree_find_number(law->plugin.params, law->stiffness, &factor);
    int count = 0;
    for (const scree_property *property = law->properties; property && property->param.name; property++, count++) {
        if (property->param.type != SCREE_NUMBER)
            return scree_fail(error, "the property '%s' must be a SCREE_NUMBER", property->param.name);
        if (!check_param(&property->param, 0, SIZE_MAX, 0, error)) return false;
        has_stiffness = has_stiffness || strcmp(property->param.name, law->stiffness) == 0;
    }
    if (!has_stiffness)
        return scree_fail(error, "its `stiffness` is '%s', which is no parameter or property of it", law->stiffness);
    return check_count("properties", count, SCREE_MAX_PROPERTIES, error) &&
           check_count("coefficient_count", law->coefficient_count, SCREE_MAX_COEFFICIENTS, error) &&
           check_history(law->history_count, law->tangent_vectors, error) &&
           (!law->quantity || check_quantity(law, error));
}

static bool check_solver(const scree_solver *solver, scree_error *error) {
    return check_count("history_count", solver->history_count, SCREE_MAX_HISTORY, error) &&
           check_count("state_count", solver->state_count, SCREE_MAX_PARTICLE_STATE, error) &&
           (!solver->figures || solver->measure || scree_fail(error, "it has `figures`, but lacks `measure`"));
}

static bool check_members(const scree_plugin *plugin, scree_error *error) {
    if (!plugin->version || strspn(plugin->version, "0123456789") == 0 ||
        plugin->version[strspn(plugin->version, LETTERS "0123456789.+-")])
        return scree_fail(error, "its `version` must be numbers between points, as in \"1.2.0\"");
    if (!plugin->help || !plugin->help[0]) return scree_fail(error, "it lacks its `help`");
    for (const struct callback *needed = KINDS[plugin->kind].required; needed->name; needed++) {
        void (*function)(void);
        memcpy(&function, (const char *)plugin + needed->offset, sizeof function);
        if (!function)
            return scree_fail(error, "it lacks `%s`, or its `size` is not that of the whole descriptor", needed->name);
    }
    for (const scree_ability *ability = plugin->abilities; ability && ability->name; ability++)
        if (!ability->table) return scree_fail(error, "its ability '%s' has no table", ability->name);
    if (!check_params(plugin->params, 0, plugin->self_size, 0, error)) return false;
    switch (plugin->kind) {
    case SCREE_LAW: return check_law((const scree_law *)plugin, error);
    case SCREE_SOLVER: return check_solver((const scree_solver *)plugin, error);
    case SCREE_INTEGRATOR:
        return check_count("state_count", ((const scree_integrator *)plugin)->state_count, SCREE_MAX_PARTICLE_STATE,
                           error);
    case SCREE_BOND:
        return check_count("history_count", ((const scree_bond *)plugin)->history_count, SCREE_MAX_HISTORY, error);
    default: return true;
    }
}

const scree_plugin *descriptor_accept(arena *memory, const scree_plugin *plugin, scree_error *error) {
    if (plugin->size < sizeof *plugin || (unsigned)plugin->kind >= SCREE_KIND_COUNT || !plugin->name)
        return scree_describe(error, "a descriptor lacks its size, its kind or its name"), NULL;
    if (!is_plain_name(plugin->name))
        return scree_describe(error, "the name '%s' must be letters, digits and _", plugin->name), NULL;
    if (plugin->size < KINDS[plugin->kind].size)
        plugin = memcpy(arena_alloc(memory, 1, KINDS[plugin->kind].size), plugin, plugin->size);
    if (check_members(plugin, error)) return plugin;
    return scree_describe(error, "the %s '%s': %s", scree_kind_name(plugin->kind), plugin->name, error->message), NULL;
}
