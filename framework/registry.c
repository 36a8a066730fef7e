#include "registry.h"

#include <scree/boundary.h>
#include <scree/output.h>
#include <scree/solver.h>
#include <scree/source.h>

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
} KINDS[SCREE_KIND_COUNT] = {
    [SCREE_SHAPE] = {"shape", sizeof(scree_shape)},
    [SCREE_DETECTOR] = {"detector", sizeof(scree_detector)},
    [SCREE_LAW] = {"law", sizeof(scree_law)},
    [SCREE_SOLVER] = {"solver", sizeof(scree_solver)},
    [SCREE_INTEGRATOR] = {"integrator", sizeof(scree_integrator)},
    [SCREE_BOUNDARY] = {"boundary", sizeof(scree_boundary)},
    [SCREE_SOURCE] = {"source", sizeof(scree_source)},
    [SCREE_OUTPUT] = {"output", sizeof(scree_output)},
};

const char *kind_name(scree_kind kind) { return KINDS[kind].name; }

static const registry_entry *find_entry(const registry *plugins, scree_kind kind, const char *name) {
    for (size_t i = 0; i < plugins->count; i++)
        if (plugins->entries[i].plugin->kind == kind && strcmp(plugins->entries[i].plugin->name, name) == 0)
            return &plugins->entries[i];
    return NULL;
}

const scree_plugin *registry_find(const registry *plugins, scree_kind kind, const char *name) {
    const registry_entry *entry = find_entry(plugins, kind, name);
    return entry ? entry->plugin : NULL;
}

static void add_problem(registry *plugins, const char *problem) {
    ARENA_APPEND(&plugins->memory, plugins->problems, plugins->problem_count, problem);
}

static bool add_plugin(registry *plugins, const scree_plugin *plugin, const char *file, scree_error *error) {
    if ((unsigned)plugin->kind >= SCREE_KIND_COUNT || plugin->size < KINDS[plugin->kind].size || !plugin->name ||
        !plugin->version || !plugin->help) {
        add_problem(plugins, arena_format(&plugins->memory,
                                          "%s: a descriptor lacks its size, kind, name, version or help", file));
        return true;
    }
    const registry_entry *other = find_entry(plugins, plugin->kind, plugin->name);
    if (other && other->plugin != plugin)
        return scree_fail_at(error, file, 0, "the %s '%s' is also in %s; remove or rename one", kind_name(plugin->kind),
                             plugin->name, other->file);
    if (!other) ARENA_APPEND(&plugins->memory, plugins->entries, plugins->count, (registry_entry){plugin, file});
    return true;
}

/* Files stay loaded for the life of the process: the libraries under them register handlers that run at exit. */
static bool load_file(registry *plugins, const char *file, scree_error *error) {
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    const scree_module_table *module = handle ? dlsym(handle, "scree_module") : NULL;
    if (!module) {
        add_problem(plugins, arena_format(&plugins->memory, "%s", dlerror()));
    } else if (module->abi != SCREE_ABI) {
        add_problem(plugins, arena_format(&plugins->memory, "%s: built for ABI %u, but this Scree has ABI %d", file,
                                          module->abi, SCREE_ABI));
    } else {
        for (const scree_plugin *const *plugin = module->plugins; *plugin; plugin++)
            if (!add_plugin(plugins, *plugin, file, error)) return false;
    }
    return true;
}

static int is_shared_object(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".so") == 0;
}

static bool load_folder(registry *plugins, const char *folder, scree_error *error) {
    struct dirent **names;
    int count = scandir(folder, &names, is_shared_object, alphasort);
    if (count < 0) return scree_fail_at(error, folder, 0, "cannot read this plugin folder: %s", strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && load_file(plugins, arena_format(&plugins->memory, "%s/%s", folder, names[i]->d_name), error);
        free(names[i]);
    }
    free(names);
    return ok;
}

bool registry_load(registry *plugins, const char *const *folders, size_t folder_count, scree_error *error) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return scree_fail(error, "cannot find the program's folder: %s", strerror(errno));
    if (!load_folder(plugins, arena_format(&plugins->memory, "%s/" SCREE_PLUGIN_FOLDER, dirname(dirname(program))),
                     error))
        return false;

    /* strtok skips empty entries, which a shell would take for the current folder. */
    const char *variable = getenv("SCREE_PLUGIN_PATH");
    char *path = arena_format(&plugins->memory, "%s", variable ? variable : ""), *rest;
    for (const char *folder = strtok_r(path, ":", &rest); folder; folder = strtok_r(NULL, ":", &rest))
        if (!load_folder(plugins, folder, error)) return false;
    for (size_t i = 0; i < folder_count; i++)
        if (!load_folder(plugins, folders[i], error)) return false;
    return true;
}

void registry_release(registry *plugins) { arena_release(&plugins->memory); }
