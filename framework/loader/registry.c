#include "registry.h"

#include "../installation.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const registry_entry *registry_find(const registry *plugins, scree_kind kind, const char *name) {
    for (size_t i = 0; i < plugins->count; i++)
        if (plugins->entries[i].plugin->kind == kind && strcmp(plugins->entries[i].plugin->name, name) == 0)
            return &plugins->entries[i];
    return NULL;
}

bool registry_check_unique(const registry_entry *entry, scree_error *error) {
    return !entry->rival ||
           scree_fail(error, "the %s '%s' is in %s, and also in %s; remove or rename one",
                      scree_kind_name(entry->plugin->kind), entry->plugin->name, entry->file, entry->rival);
}

void registry_mention_problems(const registry *plugins, scree_error *error) {
    for (size_t i = 0; i < plugins->problem_count; i++)
        scree_describe(error, "%s\n  not loaded: %s", error->message, plugins->problems[i]);
}

static void add_problem(registry *plugins, const scree_error *problem) {
    ARENA_APPEND(&plugins->memory, plugins->problems, plugins->problem_count,
                 arena_format(&plugins->memory, "%s", problem->message));
}

static void add_module(registry *plugins, const module *opened, const char *file, bool replaces) {
    for (size_t k = 0; k < opened->count; k++) {
        registry_entry entry = {opened->plugins[k], file, NULL, opened->table};
        registry_entry *other = (registry_entry *)registry_find(plugins, entry.plugin->kind, entry.plugin->name);
        if (!other) ARENA_APPEND(&plugins->memory, plugins->entries, plugins->count, entry);
        else if (replaces) *other = entry;
        else if (other->table != entry.table) other->rival = file;
    }
}

static int is_shared_object(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".so") == 0;
}

/* The order must not follow the locale, as it decides between detectors of equal rank. */
static int by_name(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }

static bool load_folder(registry *plugins, const char *folder, bool is_trusted, scree_error *error) {
    struct dirent **names;
    int count = scandir(folder, &names, is_shared_object, by_name);
    if (count < 0) return scree_fail_at(error, folder, 0, "cannot read this plugin folder: %s", strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *file = arena_format(&plugins->memory, "%s/%s", folder, names[i]->d_name);
        module opened;
        scree_error problem = {0};
        if (module_open(&opened, &plugins->memory, file, is_trusted, &problem))
            add_module(plugins, &opened, file, false);
        else add_problem(plugins, &problem);
        free(names[i]);
    }
    free(names);
    return true;
}

bool registry_load(registry *plugins, const char *const *folders, scree_error *error) {
    const char *installed = installation_path(&plugins->memory, PLUGIN_FOLDER);
    if (!load_folder(plugins, installation_path(&plugins->memory, BUILT_IN_FOLDER), true, error) ||
        (access(installed, F_OK) == 0 && !load_folder(plugins, installed, false, error)))
        return false;

    /* strtok skips empty entries, which a shell would take for the current folder. */
    const char *variable = getenv("SCREE_PLUGIN_PATH");
    char *path = arena_format(&plugins->memory, "%s", variable ? variable : ""), *rest;
    for (const char *folder = strtok_r(path, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest)) {
        scree_error problem = {0};
        if (!load_folder(plugins, folder, false, &problem)) add_problem(plugins, &problem);
    }
    for (; folders && *folders; folders++)
        if (!load_folder(plugins, *folders, false, error)) return false;
    return true;
}

bool registry_prefer(registry *plugins, const char *file, module *opened, scree_error *error) {
    if (!module_open(opened, &plugins->memory, file, false, error)) return false;
    add_module(plugins, opened, file, true);
    return true;
}

void registry_release(registry *plugins) { arena_release(&plugins->memory); }
