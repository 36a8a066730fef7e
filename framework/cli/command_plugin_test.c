/* Runs each conformance check of each plugin in a file, in a process of its own. */
#include "../kit/conformance/checks.h"
#include "apart.h"
#include "commands.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 120 };

static const check *const CHECKS[SCREE_KIND_COUNT] = {
    [SCREE_SHAPE] = SHAPE_CHECKS,   [SCREE_DETECTOR] = DETECTOR_CHECKS,     [SCREE_LAW] = LAW_CHECKS,
    [SCREE_SOLVER] = SOLVER_CHECKS, [SCREE_INTEGRATOR] = INTEGRATOR_CHECKS, [SCREE_BOUNDARY] = BOUNDARY_CHECKS,
    [SCREE_SOURCE] = SOURCE_CHECKS, [SCREE_OUTPUT] = OUTPUT_CHECKS,         [SCREE_FIELD] = FIELD_CHECKS,
    [SCREE_BOND] = LAW_CHECKS};

typedef struct examination {
    subject tested;
    const check *current;
    size_t passed, failed;
} examination;

static bool try_check(const check *one, const subject *tested, scree_error *error) {
    if (one->alone) return one->alone(tested, error);
    if (one->on_probe) return probe_try(tested, one->on_probe, error);
    trial tried;
    bool ok = trial_open(&tried, tested, one->changes, NULL, error) && one->on_trial(&tried, error);
    trial_close(&tried);
    return ok;
}

static int do_check(const void *context, void *answer, scree_error *error) {
    (void)answer;
    const examination *all = context;
    alarm(PATIENCE_SECONDS);
    if (try_check(all->current, &all->tested, error)) return EXIT_DONE;
    /* A line of the trial's own file means nothing to a plugin's author. */
    const char *place = strstr(error->message, "/trial.yaml:");
    if (place) scree_describe(error, "in the trial scene,%s", place + strcspn(place, " "));
    return EXIT_RUN_FAILED;
}

/* Returns whether all passed. */
static bool do_checks(examination *all, const check *checks) {
    const size_t failed_before = all->failed;
    for (const check *one = checks; one->name && !apart_was_interrupted(); one++) {
        if (one->applies && !one->applies(all->tested.plugin)) continue;
        scree_error failure = {0};
        all->current = one;
        if (do_apart(do_check, all, &failure, 0, &failure) == EXIT_DONE)
            printf("  ok    %s\n", one->name), all->passed++;
        else printf("  FAIL  %s: %s\n", one->name, failure.message), all->failed++;
    }
    return all->failed == failed_before;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int command_plugin_test(registry *plugins, const options *given, scree_error *error) {
    module opened;
    if (!registry_prefer(plugins, given->subject, &opened, error)) return EXIT_BAD_INPUT;
    const char *temporary = getenv("TMPDIR");
    char *scratch = arena_format(&plugins->memory, "%s/scree-XXXXXX", temporary && temporary[0] ? temporary : P_tmpdir);
    if (!mkdtemp(scratch))
        return (void)scree_fail_at(error, scratch, 0, "cannot make this folder: %s", strerror(errno)), EXIT_RUN_FAILED;
    examination all = {{plugins, NULL, given->changes, scratch}};
    for (size_t k = 0; k < opened.count && !apart_was_interrupted(); k++) {
        const scree_plugin *plugin = all.tested.plugin = opened.plugins[k];
        printf("%s %s %s\n", scree_kind_name(plugin->kind), plugin->name, plugin->version);
        if (plugin->kind == SCREE_BACKEND) do_checks(&all, BACKEND_CHECKS);
        else if (do_checks(&all, FIRST_CHECKS))
            do_checks(&all, CHECKS[plugin->kind]), do_checks(&all, LAST_CHECKS), do_checks(&all, RESUME_CHECKS);
    }
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    fflush(stdout);
    if (apart_was_interrupted()) return scree_describe(error, "interrupted"), EXIT_RUN_FAILED;
    if (all.failed)
        return scree_describe(error, "%zu of the %zu checks failed", all.failed, all.failed + all.passed),
               EXIT_RUN_FAILED;
    printf("all %zu checks passed\n", all.passed);
    return EXIT_DONE;
}
