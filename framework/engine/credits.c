/* Lists the plugins that a run uses, for its results to record. */
#include "simulation.h"

#include <string.h>

static int by_kind_and_name(const void *left, const void *right) {
    const scree_plugin *a = *(const scree_plugin *const *)left, *b = *(const scree_plugin *const *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

/* Every installed detector has an instance, to be asked for its rank. */
static bool is_idle(const simulation *sim, const scree_plugin *plugin) {
    for (size_t k = 0; plugin->kind == SCREE_DETECTOR && k < sim->scene->species_count * sim->detectors.columns; k++)
        if (sim->scene->detectors[sim->detectors.choice[k]].plugin == plugin) return false;
    return plugin->kind == SCREE_DETECTOR;
}

bool credits_list(simulation *sim, scree_error *error) {
    binder *reader = &sim->scene->reader;
    const scree_plugin **used = arena_alloc(&reader->memory, reader->plugins->count, sizeof(const scree_plugin *));
    size_t count = 0;
    for (const registry_entry *entry = reader->plugins->entries;
         entry < reader->plugins->entries + reader->plugins->count; entry++) {
        const instance *use = bind_find_use(reader, entry->plugin);
        if (!use || is_idle(sim, entry->plugin)) continue;
        if (!registry_check_unique(entry, error)) return node_fail(error, use->place, "%s", error->message);
        used[count++] = entry->plugin;
    }
    qsort(used, count, sizeof(const scree_plugin *), by_kind_and_name);
    const char *line = "scree " SCREE_VERSION;
    for (size_t k = 0; k < count; k++)
        line = arena_format(&reader->memory, "%s, %s/%s %s", line, scree_kind_name(used[k]->kind), used[k]->name,
                            used[k]->version);
    sim->host.version = SCREE_VERSION, sim->host.plugins = used, sim->host.plugin_count = count,
    sim->host.made_by = line;
    return true;
}
