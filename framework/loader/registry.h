/* The plugins that are installed. A fault in one file stops only the scenes that need it. */
#ifndef REGISTRY_H
#define REGISTRY_H

#include "module.h"

typedef struct registry_entry {
    const scree_plugin *plugin;
    const char *file;
    const char *rival; /* another file with a plugin of this kind and name, or NULL */
    const void *table;
} registry_entry;

typedef struct registry {
    arena memory;
    registry_entry *entries;
    size_t count;
    const char **problems; /* of files that could not be used */
    size_t problem_count;
} registry;

/* Loads the built-in plugins, those installed beside them, those in SCREE_PLUGIN_PATH, and those in `folders`, which
 * ends with NULL or is NULL. */
bool registry_load(registry *plugins, const char *const *folders, scree_error *error);
/* Loads one more file, whose plugins replace any others of their names. */
bool registry_prefer(registry *plugins, const char *file, module *opened, scree_error *error);
void registry_release(registry *plugins);

const registry_entry *registry_find(const registry *plugins, scree_kind kind, const char *name);
/* Fails if the name belongs to two plugins. */
bool registry_check_unique(const registry_entry *entry, scree_error *error);
/* Adds to a message a line for each file that could not be used. */
void registry_mention_problems(const registry *plugins, scree_error *error);

#endif
