/* What every plugin has in common.
 *
 * A plugin file is a shared object with one exported symbol, `scree_module`, which SCREE_EXPORT defines. It lists
 * descriptors. Each descriptor is a constant struct of its kind (scree_shape, scree_law, ...) that begins with a
 * scree_plugin and lives as long as the file is loaded.
 *
 * For each use of a plugin in a scene, the host makes an instance: `self_size` zeroed bytes, into which it writes the
 * declared parameters. Callbacks receive it as `self`. A callback with a const `self` may run on many threads at
 * once, and must not allocate, lock or write outside its arguments. Every other callback runs on the main thread.
 * No callback exits the process or prints. All quantities are SI. */
#ifndef SCREE_PLUGIN_H
#define SCREE_PLUGIN_H

#include "error.h"
#include "form.h"
#include "param.h"

#include <stdint.h>

SCREE_BEGIN

/* The host takes a file with its own SCREE_ABI, and a SCREE_REVISION no later than its own. The revision rises with
 * each release that adds to the SDK. The ABI rises only when something changes that a built plugin relies on. */
#define SCREE_ABI 4
#define SCREE_REVISION 3

typedef enum scree_kind {
    SCREE_SHAPE,
    SCREE_DETECTOR,
    SCREE_LAW,
    SCREE_SOLVER,
    SCREE_INTEGRATOR,
    SCREE_BOUNDARY,
    SCREE_SOURCE,
    SCREE_OUTPUT,
    SCREE_FIELD,
    SCREE_BOND,
    SCREE_BACKEND,
    SCREE_KIND_COUNT
} scree_kind;

const char *scree_kind_name(scree_kind kind);

/* Something optional that a plugin can do. The name ends in a version, and fixes the type of the table. */
typedef struct scree_ability {
    const char *name;
    const void *table;
} scree_ability;

typedef struct scree_plugin {
    size_t size; /* of the whole descriptor */
    scree_kind kind;
    const char *name;               /* the `type` in a scene; letters, digits and _; unique within its kind */
    const char *version;            /* whole numbers between points, as in "1.2.0" */
    const char *help;               /* one line */
    const scree_param *params;      /* ends with {0}; may be NULL */
    size_t self_size;               /* of an instance */
    const scree_ability *abilities; /* ends with {0}; may be NULL */
    /* Optional. Frees what the instance owns, but not `self`. Called once, also after a failed preparation. */
    void (*release)(void *self);
} scree_plugin;

typedef struct scree_module_table {
    uint32_t abi, revision;
    const scree_plugin *const *plugins; /* ends with NULL */
    /* From revision 2. What it has for a device; any may be NULL. */
    const scree_form *forms, *forms_end;
    const char *text;
} scree_module_table;

/* The table of the named ability, or NULL. */
const void *scree_find_ability(const scree_plugin *plugin, const char *name);

#ifdef __cplusplus
#define SCREE_ENTRY extern "C" __attribute__((visibility("default")))
#else
#define SCREE_ENTRY __attribute__((visibility("default")))
#endif

/* Write once per file, with the address of each descriptor's `plugin` member. */
#define SCREE_EXPORT(...)                                                                                         \
    static const scree_plugin *const scree_exported[] = {__VA_ARGS__, NULL};                                      \
    SCREE_ENTRY const scree_module_table scree_module = {SCREE_ABI,           SCREE_REVISION,     scree_exported, \
                                                         __start_scree_forms, __stop_scree_forms, scree_module_text}

SCREE_END
#endif
