/* Checks for outputs. */
#include "checks.h"

#include <sys/stat.h>

static bool run_writing(trial *tried, const char *name, uint64_t *digest, scree_error *error) {
    return scree_keep_results(tried->session, arena_format(&tried->memory, "%s/%s", tried->tested->scratch, name), true,
                              error) &&
           run_to_end(tried, digest, error);
}

static bool writes(trial *tried, scree_error *error) {
    const char *name = ((const scree_output *)tried->tested->plugin)->file;
    struct stat status;
    if (!run_writing(tried, "writes", &(uint64_t){0}, error)) return false;
    if (!name) return true;
    return (stat(arena_format(&tried->memory, "%s/%s", tried->session->state.results, name), &status) == 0 &&
            status.st_size > 0) ||
           scree_fail(error, "its file %s is missing or empty at the end; it may not have been closed", name);
}

static bool only_reads(trial *tried, scree_error *error) {
    trial unseen;
    uint64_t with, without;
    if (!run_writing(tried, "reads", &with, error)) return false;
    bool ok = trial_open(&unseen, tried->tested, NULL, NULL, error) && run_to_end(&unseen, &without, error);
    trial_close(&unseen);
    return ok && (with == without ||
                  scree_fail(error, "the particles end elsewhere with it than without; an output may only read"));
}

const check OUTPUT_CHECKS[] = {{"writes", .on_trial = writes}, {"reads", .on_trial = only_reads}, {0}};
