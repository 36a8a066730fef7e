#include "trial.h"

#include "../../defaults.h"
#include "../../installation.h"

#include <string.h>

/* The second material's properties are this share of the first's, so that a law has two different ones to mix. */
static const double OTHER_MATERIAL = 0.8;

static const struct place {
    const char *key;
    bool is_list;
} PLACES[SCREE_KIND_COUNT] = {[SCREE_SHAPE] = {"species.grain.shape"}, [SCREE_DETECTOR] = {"contact.detector"},
                              [SCREE_LAW] = {"contact.law", true},     [SCREE_SOLVER] = {"contact.solver"},
                              [SCREE_INTEGRATOR] = {"integrator"},     [SCREE_BOUNDARY] = {"boundaries", true},
                              [SCREE_SOURCE] = {"sources", true},      [SCREE_OUTPUT] = {"outputs", true},
                              [SCREE_FIELD] = {"fields", true},        [SCREE_BOND] = {"bonds", true}};

static const scree_law *as_law(const scree_plugin *plugin) {
    return plugin->kind == SCREE_LAW ? (const scree_law *)plugin : NULL;
}

bool law_can_run(const scree_plugin *plugin) {
    const scree_law *law = as_law(plugin);
    return !law || law->parts & SCREE_NORMAL_PART || !(law->parts & SCREE_TANGENTIAL_PART);
}

static void add_change(arena *memory, node *changes, const char *key, node *value) {
    ARENA_APPEND(memory, changes->entries, changes->count,
                 (node_entry){node_new(memory, NODE_SCALAR, key, value), value});
}

static void add_all(arena *memory, node *changes, const node *more) {
    for (size_t k = 0; more && k < more->count; k++)
        ARENA_APPEND(memory, changes->entries, changes->count, more->entries[k]);
}

/* A stiffness that may be left open is, so that the checks can vary it. */
static bool stays_open(const subject *tested, const scree_param *param) {
    const scree_law *law = as_law(tested->plugin);
    return law && law->stiffness && strcmp(law->stiffness, param->name) == 0 && param->fallback && !param->fallback[0];
}

static bool is_property(const subject *tested, const char *name) {
    const scree_law *law = as_law(tested->plugin);
    for (const scree_property *property = law ? law->properties : NULL; property && property->param.name; property++)
        if (strcmp(property->param.name, name) == 0) return true;
    return false;
}

/* Sets `value` to NULL where the parameter is to be left out. */
static bool find_value(const subject *tested, const scree_param *param, arena *memory, node **value,
                       scree_error *error) {
    const node place = {.file = arena_format(memory, "the example of '%s'", param->name)};
    const node *given = node_get(tested->settings, param->name);
    *value = given ? node_copy(memory, given) : NULL;
    if (given || stays_open(tested, param)) return true;
    if (!param->example)
        return param->fallback ||
               scree_fail(error, "'%s' has no default; declare an `example` for it, or give --set %s=VALUE",
                          param->name, param->name);
    const char *text = param->example;
    *value = param->type == SCREE_PATH && text[0] != '/'
                 ? node_new(memory, NODE_SCALAR,
                            installation_path(memory, arena_format(memory, DATA_FOLDER "/configs/%s", text)), &place)
                 : node_read_text(memory, text, &place, error);
    return *value != NULL;
}

static node *describe_plugin(const subject *tested, arena *memory, scree_error *error) {
    const node place = {.file = tested->plugin->name};
    node *made = node_new(memory, NODE_SCALAR, tested->plugin->name, &place), *value;
    node_expand_type(memory, made);
    for (const scree_param *param = tested->plugin->params; param && param->name; param++) {
        if (!find_value(tested, param, memory, &value, error)) return NULL;
        if (value) node_put(memory, made, param->name, value);
    }
    for (size_t k = 0; k < tested->settings->count; k++) {
        const node_entry entry = tested->settings->entries[k];
        if (node_is_null(entry.value)) node_remove(made, entry.key->text);
        else if (!is_property(tested, entry.key->text))
            node_put(memory, made, entry.key->text, node_copy(memory, entry.value));
    }
    return made;
}

static bool set_property(const subject *tested, const scree_param *param, arena *memory, node *changes,
                         scree_error *error) {
    const node place = {.file = arena_format(memory, "the property '%s'", param->name)};
    node *first;
    if (!find_value(tested, param, memory, &first, error)) return false;
    if (!first) first = node_new(memory, NODE_SCALAR, stays_open(tested, param) ? "" : param->fallback, &place);
    node *second = first;
    double value;
    if (first->kind == NODE_SCALAR && units_read(first->text, param->unit, &value, &(scree_error){0}) &&
        bind_check_range(param, OTHER_MATERIAL * value, &(scree_error){0}))
        second = node_new(memory, NODE_SCALAR, arena_format(memory, "%.17g", OTHER_MATERIAL * value), &place);
    add_change(memory, changes, arena_format(memory, "materials.first.%s", param->name), first);
    add_change(memory, changes, arena_format(memory, "materials.second.%s", param->name), second);
    return true;
}

bool trial_describe(const subject *tested, const char *changes_name, arena *memory, session_setup *setup,
                    scree_error *error) {
    const scree_law *law = as_law(tested->plugin);
    const struct place place = PLACES[tested->plugin->kind];
    const node *named = node_read_file(memory, installation_path(memory, DATA_FOLDER "/trial_changes.yaml"), error);
    node *own = named ? describe_plugin(tested, memory, error) : NULL;
    if (!own) return false;
    node *changes = node_new(memory, NODE_MAP, NULL, own), *list = node_new(memory, NODE_LIST, NULL, own);
    if (law && !(law->parts & (SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART)))
        node_append(memory, list, node_new(memory, NODE_SCALAR, DEFAULT_LAW, own));
    node_append(memory, list, own);
    add_all(memory, changes, node_get(named, scree_kind_name(tested->plugin->kind)));
    add_change(memory, changes, place.key, place.is_list ? list : own);
    add_all(memory, changes, changes_name ? node_get(named, changes_name) : NULL);
    for (const scree_property *property = law ? law->properties : NULL; property && property->param.name; property++)
        if (!set_property(tested, &property->param, memory, changes, error)) return false;
    *setup = (session_setup){tested->plugins, installation_path(memory, DATA_FOLDER "/trial.yaml"), changes,
                             .shares_detection = true};
    return true;
}

bool trial_open(trial *made, const subject *tested, const char *changes_name, const char *const *settings,
                scree_error *error) {
    *made = (trial){tested};
    session_setup setup;
    if (!trial_describe(tested, changes_name, &made->memory, &setup, error)) return false;
    for (; settings && *settings; settings++)
        if (!node_add_setting(&made->memory, (node *)setup.changes, *settings, error)) return false;
    made->session = session_open(&setup, error);
    made->sim = made->session ? &made->session->sim : NULL;
    return made->session != NULL;
}

void trial_close(trial *made) {
    scree_close(made->session);
    arena_release(&made->memory);
}
