/* Checks a part of the scene against declared parameters, and stores their values. Defaults are written back into the
 * tree, which thereby becomes the resolved scene. */
#ifndef BIND_H
#define BIND_H

#include "../loader/registry.h"
#include "node.h"
#include "units.h"

#include <scree/solid.h>

enum { DIGEST_SIZE = 65 };

typedef struct input_file {
    node *mention;
    const char *path;
    char digest[DIGEST_SIZE]; /* empty until the results folder has a copy */
} input_file;

typedef struct instance {
    const scree_plugin *plugin;
    void *self;
    node *place;
} instance;

typedef struct binder {
    arena memory;
    const registry *plugins;
    const node *species; /* the scene's map of them */
    input_file *inputs;
    size_t input_count;
    instance *instances; /* all that were made, to be released */
    size_t instance_count;
    scree_solid **solids; /* all that hold nodes, likewise */
    size_t solid_count;
    void *sizes; /* see sizes_vary */
} binder;

typedef struct binding {
    const scree_param *params;
    void *target;
} binding;

/* Every key of `map` must belong to one of the bindings. `what` names it in messages. */
bool bind_map(binder *reader, node *map, const char *what, const binding *bindings, size_t count, scree_error *error);
/* Makes an instance from `name` or `{type: name, ...}`. `shared` has the keys that the host reads for this kind. */
bool bind_plugin(binder *reader, node *value, scree_kind kind, binding shared, instance *made, scree_error *error);
instance bind_new_instance(binder *reader, const scree_plugin *plugin, node *place);
/* The first instance of a plugin, or NULL. */
const instance *bind_find_use(const binder *reader, const scree_plugin *plugin);
/* Prepares a shape's instance. Returns NULL on an error. */
const scree_solid *bind_solid(binder *reader, const instance *shape, const void *nominal, scree_error *error);
/* Where a value that names a file or a folder points. */
const char *bind_locate(binder *reader, const node *value);
/* Checks that the file can be read, and has it copied beside the results. */
bool bind_input(binder *reader, node *mention, const char *path, scree_error *error);
/* The position of a name among a map's keys. */
bool bind_name(const node *names, const node *value, const char *what, int *index, scree_error *error);
/* Refuses two keys that exclude each other, unless one is a change: that one replaces the other. */
bool bind_exclusive(node *map, const char *first, const char *second, scree_error *error);
bool bind_check_range(const scree_param *param, double value, scree_error *error);
void bind_release(binder *reader);

/* Gives a plugin's error the place of its instance in the scene. Returns false. */
bool instance_failed(const instance *failed, scree_error *error);

#endif
