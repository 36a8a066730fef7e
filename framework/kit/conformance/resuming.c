/* Checks that a plugin keeps all its state where a checkpoint finds it. */
#include "../../defaults.h"
#include "checks.h"

#include <sys/stat.h>

static bool holds_state(const scree_plugin *plugin) {
    return plugin->kind == SCREE_SOLVER || plugin->kind == SCREE_SOURCE || plugin->kind == SCREE_OUTPUT ||
           plugin->kind == SCREE_INTEGRATOR;
}

static bool stop_midway(const subject *tested, const char *path, scree_error *error) {
    trial tried;
    const bool ok = trial_open(&tried, tested, NULL, NULL, error) &&
                    scree_keep_results(tried.session, path, true, error) &&
                    scree_step_to(tried.session, 0.6 * tried.session->state.expected_time, error) &&
                    scree_finish(tried.session, error);
    trial_close(&tried);
    return ok;
}

/* These hold the time of the clock, or the folder's path. */
static bool may_differ(const char *name) {
    const char *ending = strrchr(name, '.');
    return strcmp(name, SUMMARY_FILE) == 0 || (ending && (strcmp(ending, ".h5") == 0 || strcmp(ending, ".html") == 0));
}

static bool compare_files(const folder *whole, const folder *broken, scree_error *error) {
    const file_names written = folder_written(whole);
    for (size_t k = 0; k < written.count; k++) {
        char expected[DIGEST_SIZE], seen[DIGEST_SIZE];
        const char *name = written.items[k];
        struct stat status;
        if (may_differ(name) || stat(folder_path(whole, name), &status) != 0 || S_ISDIR(status.st_mode)) continue;
        if (!digest_file(folder_path(whole, name), expected) || !digest_file(folder_path(broken, name), seen) ||
            strcmp(expected, seen) != 0)
            return scree_fail(error,
                              "%s differs after a resume; name all that changes in `keep`, and write a file that grows "
                              "through `results->stream`",
                              name);
    }
    return true;
}

static bool resumes(trial *whole, scree_error *error) {
    const subject *tested = whole->tested;
    const char *path = arena_format(&whole->memory, "%s/broken", tested->scratch);
    uint64_t expected, seen;
    trial broken = {0};
    const bool ok =
        scree_keep_results(whole->session, arena_format(&whole->memory, "%s/whole", tested->scratch), true, error) &&
        run_to_end(whole, &expected, error) && stop_midway(tested, path, error) &&
        trial_open(&broken, tested, NULL, NULL, error) && scree_resume(broken.session, path, error) &&
        run_to_end(&broken, &seen, error) &&
        (seen == expected ||
         scree_fail(
             error,
             "the particles end elsewhere after a resume; all that changes must be the host's, or named in `keep`")) &&
        compare_files(&whole->session->results, &broken.session->results, error);
    trial_close(&broken);
    return ok;
}

const check RESUME_CHECKS[] = {{"resumes", .on_trial = resumes, .applies = holds_state}, {0}};
