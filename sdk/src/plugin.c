#include <scree/plugin.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void scree_describe(scree_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    scree_error described = {0}; /* the arguments may quote the old message */
    vsnprintf(described.message, sizeof described.message, format, arguments);
    va_end(arguments);
    *error = described;
}

void scree_locate(scree_error *error, const char *file, long line) {
    if (error->located) return;
    if (line > 0) scree_describe(error, "%s:%ld: %s", file, line, error->message);
    else scree_describe(error, "%s: %s", file, error->message);
    error->located = true;
}

const char *scree_kind_name(scree_kind kind) {
    static const char *const NAMES[SCREE_KIND_COUNT] = {
        "shape", "detector", "law", "solver", "integrator", "boundary", "source", "output", "field", "bond", "backend"};
    return (unsigned)kind < SCREE_KIND_COUNT ? NAMES[kind] : "plugin";
}

const void *scree_find_ability(const scree_plugin *plugin, const char *name) {
    for (const scree_ability *ability = plugin->abilities; ability && ability->name; ability++)
        if (strcmp(ability->name, name) == 0) return ability->table;
    return NULL;
}

static bool is_radius_of(const char *key, const char *name) {
    size_t length = strlen(name), suffix = strlen("diameter");
    if (length < suffix || strcmp(name + length - suffix, "diameter") != 0) return false;
    return strncmp(key, name, length - suffix) == 0 && strcmp(key + length - suffix, "radius") == 0;
}

const scree_param *scree_find_number(const scree_param *params, const char *key, double *factor) {
    for (const scree_param *param = params; param && param->name; param++) {
        *factor = is_radius_of(key, param->name) ? 2 : 1;
        if (param->type == SCREE_NUMBER && (*factor == 2 || strcmp(key, param->name) == 0)) return param;
    }
    return NULL;
}
