#include "checkpoint.h"

#include "../defaults.h"
#include "identity.h"

#include <scree/file.h>

#include <malloc.h>

static bool is_wanted(const run *going) {
    return going->written.folder && isfinite(going->sim->scene->checkpoint_every);
}

/* All that the checkpoint counts on is on the disk before it is. */
static void save_run(state *kept, run *going) {
    file_names present;
    progress_save(kept, going), writers_save(kept, &going->written);
    if (!kept->file.has_failed &&
        vault_check(&kept->file, folder_sync(going->written.folder, &kept->file.memory, &present, kept->file.error)))
        vault_texts(&kept->file, "run/files", (texts){present.items, present.count});
}

static bool write_file(run *going, const char *name, bool with_run, scree_error *error) {
    const folder *results = going->written.folder;
    const char *aside = folder_path(results, UNFINISHED_FILE), *path = folder_path(results, name);
    if (!simulation_fetch(going->sim, WHOLE_STATE, error) || !guards_check_finite(going->sim, error) ||
        !snapshot_take(&going->written.now, going->sim, error))
        return false;
    const run_phase before = enter_phase(going->sim, SAVING);
    /* What only a rebuild needs would add to the peak, since the large arrays here cannot reuse it. */
    grid_release(&going->sim->lists.cells), malloc_trim(0);
    state kept = {.sim = going->sim};
    if (vault_create(&kept.file, aside, error)) {
        identity_save(&kept, results), state_save(&kept, going->written.now.view.order);
        if (with_run) save_run(&kept, going);
        else vault_text(&kept.file, "run/status", going->written.status);
        variants_save(&kept);
    }
    const bool ok = state_close(&kept) && scree_put_in_place(aside, path, error);
    enter_phase(going->sim, before);
    if (ok) return true;
    remove(aside);
    return scree_fail(error, "%s; so %s is as it was", error->message, name);
}

bool checkpoint_write(run *going, scree_error *error) {
    if (!is_wanted(going)) return true;
    const bool ok = write_file(going, CHECKPOINT_FILE, true, error);
    going->checkpoint_seconds = outputs_seconds(&going->written);
    if (ok) going->checkpoint_time = going->sim->host.time;
    return ok;
}

bool checkpoint_write_end(run *going, scree_error *error) {
    /* That of a run which was resumed with no more checkpoints would take the finished results back. */
    if (going->written.folder && !is_wanted(going)) remove(folder_path(going->written.folder, CHECKPOINT_FILE));
    return !is_wanted(going) || write_file(going, END_FILE, false, error);
}

/* JSON is YAML too. */
static bool says(const folder *results, const char *name, const char *key, const char *text) {
    const node *root = node_read_file(&results->scene->reader.memory, folder_path(results, name), &(scree_error){0}),
               *value = root ? node_get(root, key) : NULL;
    return value && value->kind == NODE_SCALAR && strcmp(value->text, text) == 0;
}

/* A run that stopped before its first checkpoint has only minutes to lose. */
static resumption begin_again(folder *results, scree_error *error) {
    const bool has_scene = path_exists(folder_path(results, RESOLVED_FILE)) && folder_written(results).count;
    if (has_scene &&
        (says(results, RESOLVED_FILE, "checkpoint", "never") || says(results, SUMMARY_FILE, "status", "finished") ||
         says(results, SUMMARY_FILE, "status", "settled") || says(results, SUMMARY_FILE, "status", "interrupted")))
        return scree_fail_at(
                   error, results->path, 0,
                   "it holds results, but no checkpoint; to run it anew, give --overwrite in place of --resume"),
               REFUSED;
    return (!has_scene || identity_check_resolved(results, error)) && folder_check_names(results, error) &&
                   folder_roll_back(results, (file_names){0}, has_scene, error)
               ? FROM_START
               : REFUSED;
}

static resumption load_end(run *going, const folder *results, scree_error *error) {
    state kept = {.sim = going->sim};
    if (vault_open(&kept.file, folder_path(results, END_FILE), error)) state_resume(&kept);
    going->written.status = strcmp(vault_text(&kept.file, "run/status", NULL), "settled") == 0 ? "settled" : "finished";
    return state_close(&kept) && snapshot_take(&going->written.now, going->sim, error) ? ENDED_BEFORE : REFUSED;
}

/* Nothing is removed until all has been read and checked. */
static void load_run(state *kept, run *going, folder *results) {
    vault *file = &kept->file;
    state_resume(kept), progress_load(kept, going);
    const texts present = vault_texts(file, "run/files", (texts){0});
    if (file->has_failed ||
        !vault_check(file, run_check_place(going, file->error) && folder_check_names(results, file->error)))
        return;
    writers_load(kept, &going->written);
    if (!file->has_failed)
        vault_check(file, folder_roll_back(results, (file_names){present.items, present.count}, true, file->error));
}

resumption checkpoint_resume(run *going, simulation *sim, folder *results, const char *path, scree_error *error) {
    if (!folder_resume(results, sim->scene, path, error)) return REFUSED;
    team_use_folder(sim->team, results->path);
    if (!path_exists(folder_path(results, CHECKPOINT_FILE))) return begin_again(results, error);
    state kept = {.sim = sim};
    bool has_changed = true;
    if (vault_open(&kept.file, folder_path(results, CHECKPOINT_FILE), error)) identity_check(&kept, &has_changed);
    const bool has_ended =
        !has_changed && path_exists(folder_path(results, END_FILE)) && path_exists(folder_path(results, SUMMARY_FILE));
    run_init(going, sim, results);
    if (!kept.file.has_failed && !has_ended) load_run(&kept, going, results);
    if (!state_close(&kept)) return REFUSED;
    return has_ended ? load_end(going, results, error) : UNDER_WAY;
}
