/* Opens one plugin file. */
#ifndef MODULE_H
#define MODULE_H

#include "../arena.h"

#include <scree/plugin.h>

typedef struct module {
    const scree_plugin **plugins;
    size_t count;
    const void *table; /* the same for two paths to one file */
} module;

/* A file with any fault gives nothing, and an error that names it. One that is not trusted is first opened in a process
 * of its own, since a file that is cut short, or whose start-up code is faulty, brings down whatever opens it. */
bool module_open(module *opened, arena *memory, const char *file, bool is_trusted, scree_error *error);

#endif
