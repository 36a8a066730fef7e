/* Applies outputs to a stored run. */
#include "../defaults.h"
#include "../stored/records.h"
#include "../stored/replay.h"
#include "../stored/staging.h"
#include "commands.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

typedef struct analysis {
    arena memory;
    scree_simulation *session;
    size_t count; /* of the outputs that were asked for; they come first in the scene */
    staging stage;
    records stored;
    ending end;
    outputs all;
} analysis;

static bool check_folder(arena *memory, const char *path, scree_error *error) {
    static const char *const NEEDED[] = {RESOLVED_FILE, FINAL_FILE, SUMMARY_FILE};
    for (size_t k = 0; k < sizeof NEEDED / sizeof *NEEDED; k++)
        if (access(arena_format(memory, "%s/%s", path, NEEDED[k]), R_OK) != 0)
            return scree_fail_at(error, path, 0, "this is not the folder of a run that has ended: it has no %s",
                                 NEEDED[k]);
    return true;
}

static bool open_scene(analysis *work, const registry *plugins, const options *given, scree_error *error) {
    arena *memory = &work->memory;
    node *changes = node_new(memory, NODE_MAP, NULL, &(node){.file = "--add"}),
         *list = node_new(memory, NODE_LIST, NULL, changes);
    for (; given->added[work->count]; work->count++) {
        const char *text = given->added[work->count];
        node *output = node_read_text(memory, text, &(node){.file = arena_format(memory, "--add %s", text)}, error);
        if (!output) return false;
        node_append(memory, list, output);
    }
    if (!work->count) return scree_fail(error, "'scree analyse' needs an output, as in --add bed");
    if (!check_folder(memory, given->subject, error)) return false;
    node_put(memory, changes, "outputs", list);
    const char *path = arena_format(memory, "%s/%s", given->subject, RESOLVED_FILE);
    if (!(work->session = session_open(&(session_setup){plugins, path, changes}, error))) return false;
    for (size_t i = 0; i < work->count; i++) {
        const instance *output = &work->session->scene.outputs[i].instance;
        if (node_get(list->entries[i].value, "during"))
            return node_fail(error, list->entries[i].value, "only a run can write an output 'during' a stage");
        if (((const scree_output *)output->plugin)->needs_the_run)
            return node_fail(error, list->entries[i].value,
                             "a stored run lacks what this output reads; add it to the scene, and run that");
        if (output->place != list->entries[i].value || scree_find_ability(output->plugin, SCREE_REPLAY) ||
            scene_is_standing(output->plugin->name))
            return node_fail(error, list->entries[i].value,
                             "this output stores the run itself, so only a run can write it");
    }
    return true;
}

static bool read_run(analysis *work, const options *given, scree_error *error) {
    simulation *sim = &work->session->sim;
    folder *results = &work->session->results;
    outputs *all = &work->all;
    *results = (folder){sim->scene, given->subject};
    work->stage.run = results;
    outputs_init(all, sim, &work->stage.staged, work->count, 0);
    if (!staging_open(&work->stage, work->count, given->overwrite, error) ||
        !records_read(&work->stored, results, error) ||
        !replay_read_table(&work->end, sim, folder_path(results, FINAL_FILE), error) ||
        !(all->scene_text = file_text(&work->memory, sim->scene->path, error)))
        return false;
    if ((double)work->end.count != records_number(&work->stored, "particles"))
        return scree_fail_at(error, folder_path(results, FINAL_FILE), 0,
                             "it has %zu particles, but the run ended with %.0f", work->end.count,
                             records_number(&work->stored, "particles"));
    records_recall(&work->stored, all);
    work->end.summary = work->stored.summary;
    work->end.time = records_number(&work->stored, "time"),
    work->end.steps = lround(records_number(&work->stored, "steps"));
    sim->escaped = (size_t)records_number(&work->stored, "escaped"),
    sim->peak_overlap = records_number(&work->stored, "peak_overlap");
    all->is_stored = true, all->status = "running",
    all->title = basename(arena_format(&work->memory, "%s", given->subject));
    all->stored_overlap = NAN;
    return true;
}

/* What the run itself recorded over time may hold more than its stored frames do. */
static bool commit(analysis *work, scree_error *error) {
    bool *is_precious = arena_alloc(&work->memory, work->count, sizeof *is_precious);
    for (size_t i = 0; i < work->count; i++) {
        const scree_output *output = (const scree_output *)work->session->scene.outputs[i].instance.plugin;
        is_precious[i] = output->record && output->file && records_ran(&work->stored, output->plugin.name) &&
                         path_exists(folder_path(work->stage.run, output->file));
    }
    if (!staging_commit(&work->stage, is_precious, error)) return false;
    for (size_t i = 0; i < work->count; i++)
        if (is_precious[i])
            fprintf(stderr, "the run's own %s is kept in %s\n",
                    ((const scree_output *)work->session->scene.outputs[i].instance.plugin)->file,
                    folder_path(work->stage.run, KEPT_FOLDER));
    return records_write(&work->stored, work->stage.run, &work->all, error);
}

static bool apply(analysis *work, scree_error *error) {
    outputs *all = &work->all;
    bool ok = outputs_open(all, WHOLE_RUN, 0, error) &&
              (!outputs_want_frames(all) || replay_frames(&work->end, work->stage.run, all, error)) &&
              replay_end(&work->end, all->sim, error);
    all->status = ok ? json_string_value(json_object_get(work->stored.summary, "status")) : "failed";
    all->stored_overlap = records_number(&work->stored, "max_overlap");
    scree_error later = {0};
    ok &= outputs_close(all, WHOLE_RUN, ok ? error : &later);
    return ok && commit(work, error);
}

static int analyse(analysis *work, const registry *plugins, const options *given, scree_error *error) {
    if (!open_scene(work, plugins, given, error) || !read_run(work, given, error)) return EXIT_BAD_INPUT;
    const scree_findings before = findings_view(&work->all.found);
    if (!apply(work, error)) return EXIT_RUN_FAILED;
    scree_findings fresh = findings_view(&work->all.found);
    if (before.figure_count) fresh.figures += before.figure_count, fresh.figure_count -= before.figure_count;
    if (before.warning_count) fresh.warnings += before.warning_count, fresh.warning_count -= before.warning_count;
    describe_warnings(&fresh);
    if (!given->quiet) describe_results(&fresh, given->subject, outputs_page(&work->all));
    return EXIT_DONE;
}

int command_analyse(registry *plugins, const options *given, scree_error *error) {
    analysis work = {0};
    int status = analyse(&work, plugins, given, error);
    staging_close(&work.stage);
    outputs_release(&work.all);
    records_release(&work.stored);
    free(work.end.rows);
    scree_close(work.session);
    arena_release(&work.memory);
    return status;
}
