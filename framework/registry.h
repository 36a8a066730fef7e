/* Finds and loads plugin files. */
#ifndef REGISTRY_H
#define REGISTRY_H

#include "arena.h"

#include <scree/plugin.h>

typedef struct registry_entry {
    const scree_plugin *plugin;
    const char *file;
} registry_entry;

typedef struct registry {
    arena memory;
    registry_entry *entries;
    size_t count;
    const char **problems; /* of files that could not be used; they stop only scenes that need them */
    size_t problem_count;
} registry;

/* Loads the built-in plugins, then those in SCREE_PLUGIN_PATH, then those in `folders`. */
bool registry_load(registry *plugins, const char *const *folders, size_t folder_count, scree_error *error);
void registry_release(registry *plugins);
const scree_plugin *registry_find(const registry *plugins, scree_kind kind, const char *name);
const char *kind_name(scree_kind kind);

#endif
