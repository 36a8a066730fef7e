/* Surveys a study's cases, runs those whose results are missing or out of date, and tabulates them all. */
#include "../study/page.h"
#include "../study/stamp.h"
#include "../study/table.h"
#include "apart.h"
#include "commands.h"
#include "turns.h"

#include <scree/page.h>

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char TABLE[] = "compare.csv", PAGE[] = "compare.html";
/* In a folder of its own, each case that has run has a record: its stamp, and why it failed if it did.
 * One that has begun and not succeeded has a second, by which it is resumed. */
static const char RECORDS[] = ".scree-study";

typedef struct survey {
    long seed;
    char stamp[STAMP_SIZE];
    char stiffness_name[64]; /* empty if the scene leaves none open */
    double stiffness, overlap;
} survey;

typedef struct comparison {
    const registry *plugins;
    const options *given;
    study plan;
    const char *out;
    survey *surveys;
    const char **refusals; /* why a case is bad input, or NULL */
    size_t current;
} comparison;

static char *path_of(comparison *all, const char *within, const char *name) {
    return arena_format(&all->plan.memory, "%s/%s/%s", all->out, within, name);
}

static bool is_first_seed(const study *plan, size_t index) {
    return index == 0 || plan->cases[index].point != plan->cases[index - 1].point;
}

static size_t point_of(const study *plan, size_t index) { return index / (plan->case_count / plan->point_count); }

static bool find_stiffness(scene *loaded, survey *found, scree_error *error) {
    simulation sim;
    bool ok = simulation_prepare(&sim, loaded, error);
    if (ok && sim.materials.chosen_stiffness > 0) {
        snprintf(found->stiffness_name, sizeof found->stiffness_name, "%s", sim.materials.stiffness_name);
        found->stiffness = sim.materials.chosen_stiffness;
    }
    simulation_release(&sim);
    return ok;
}

static int survey_case(const void *context, void *answer, scree_error *error) {
    const comparison *all = context;
    survey *found = answer;
    scene loaded;
    bool ok = scene_load(&loaded, all->plugins, all->plan.scene, all->plan.cases[all->current].changes, error) &&
              stamp_scene(&loaded, found->stamp, error) &&
              (!is_first_seed(&all->plan, all->current) || find_stiffness(&loaded, found, error));
    found->seed = loaded.seed, found->overlap = loaded.contact.overlap;
    scene_release(&loaded);
    return ok ? EXIT_DONE : EXIT_BAD_INPUT;
}

/* Returns whether any case can run. Those that leave a stiffness open get the greatest that any of them needs, unless
 * they ask for different overlaps, which is to ask for different stiffnesses. */
static bool survey_all(comparison *all) {
    study *plan = &all->plan;
    survey *surveys = all->surveys = arena_alloc(&plan->memory, plan->case_count, sizeof *surveys);
    all->refusals = arena_alloc(&plan->memory, plan->case_count, sizeof *all->refusals);
    bool any = false;
    for (size_t k = 0; k < plan->case_count && !apart_was_interrupted(); k++) {
        scree_error error = {0};
        if (!turns_is_dealt(point_of(plan, k))) continue;
        if (!is_first_seed(plan, k)) surveys[k] = surveys[k - 1], all->refusals[k] = all->refusals[k - 1];
        all->current = k;
        if (do_apart(survey_case, all, &surveys[k], sizeof *surveys, &error) != EXIT_DONE)
            all->refusals[k] = arena_format(&plan->memory, "%s", error.message);
    }
    for (size_t k = 0; k < plan->case_count; k++) {
        turns_tell(point_of(plan, k), &surveys[k], sizeof *surveys);
        turns_tell_text(point_of(plan, k), &plan->memory, &all->refusals[k]);
        any |= !all->refusals[k];
    }
    for (size_t k = 0; k < plan->case_count; k++)
        for (size_t other = 0; other < plan->case_count; other += plan->case_count / plan->point_count)
            if (strcmp(surveys[k].stiffness_name, surveys[other].stiffness_name) == 0 &&
                surveys[k].overlap == surveys[other].overlap)
                surveys[k].stiffness = scree_max(surveys[k].stiffness, surveys[other].stiffness);
    return any;
}

static const char *full_stamp(comparison *all, size_t index) {
    return arena_format(&all->plan.memory, "%s %.17g", all->surveys[index].stamp, all->surveys[index].stiffness);
}

static outcome recall(comparison *all, size_t index) {
    arena *memory = &all->plan.memory;
    const char *name = all->plan.cases[index].folder;
    outcome made = {all->surveys[index].seed, all->refusals[index] ? "failed" : "not run",
                    all->refusals[index] ? all->refusals[index] : ""};
    json_t *record = all->refusals[index] ? NULL : json_load_file(path_of(all, RECORDS, name), 0, NULL);
    const char *stamp, *reason;
    if (record && json_unpack(record, "{ss ss}", "stamp", &stamp, "reason", &reason) == 0 &&
        strcmp(stamp, full_stamp(all, index)) == 0) {
        made.succeeded = outcome_read(&made, memory, arena_format(memory, "%s/%s", all->out, name)) && !reason[0];
        made.reason = arena_format(memory, "%s", reason);
        if (reason[0] && strcmp(made.status, "interrupted") != 0) made.status = "failed";
    }
    json_decref(record);
    return made;
}

static int run_case(const void *context, void *answer, scree_error *error) {
    (void)answer;
    const comparison *all = context;
    const session_setup setup = {all->plugins, all->plan.scene, all->plan.cases[all->current].changes,
                                 all->surveys[all->current].stiffness};
    return run_and_close(session_open(&setup, error), all->given, error);
}

static bool write_record(comparison *all, const char *name, size_t index, const char *reason, scree_error *error) {
    const char *path = path_of(all, RECORDS, name);
    json_t *record = json_pack("{ss so}", "stamp", full_stamp(all, index), "reason", json_string_nocheck(reason));
    const bool written = json_dump_file(record, path, 0) == 0;
    json_decref(record);
    return written || scree_fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

static bool has_stamp(comparison *all, const char *name, size_t index) {
    json_t *record = json_load_file(path_of(all, RECORDS, name), 0, NULL);
    const char *stamp = json_string_value(json_object_get(record, "stamp"));
    const bool is_same = stamp && strcmp(stamp, full_stamp(all, index)) == 0;
    json_decref(record);
    return is_same;
}

static int start_case(const comparison *all, size_t index, const char *out, bool resumes, scree_error *failure) {
    comparison one = *all;
    one.given = &(options){.out = out, .quiet = all->given->quiet, .overwrite = !resumes, .resume = resumes},
    one.current = index;
    return do_apart(run_case, &one, failure, 0, failure);
}

static bool run_if_stale(comparison *all, size_t index, scree_error *error) {
    const study_case *own = &all->plan.cases[index];
    const options *given = all->given;
    outcome before = recall(all, index);
    outcome_release(&before);
    bool is_fresh = before.succeeded && !given->overwrite;
    if (!given->quiet)
        fprintf(stderr, "case %zu of %zu: %s%s\n", index + 1, all->plan.case_count, own->folder,
                is_fresh ? " is unchanged" : "");
    if (is_fresh || all->refusals[index]) return true;

    const char *out = arena_format(&all->plan.memory, "%s/%s", all->out, own->folder),
               *begun = arena_format(&all->plan.memory, "%s+begun", own->folder),
               *checkpoint = path_of(all, own->folder, CHECKPOINT_FILE);
    unlink(path_of(all, RECORDS, own->folder));
    scree_error failure = {0};
    int status = EXIT_BAD_INPUT;
    if (!given->overwrite && has_stamp(all, begun, index) && path_exists(checkpoint))
        status = start_case(all, index, out, true, &failure);
    if (status == EXIT_BAD_INPUT) {
        unlink(checkpoint), failure = (scree_error){0};
        if (!write_record(all, begun, index, "", error)) return false;
        status = start_case(all, index, out, false, &failure);
    }
    if (status == EXIT_DONE) unlink(path_of(all, RECORDS, begun));
    failure.message[status == EXIT_DONE ? 0 : strcspn(failure.message, "\n")] = 0;
    return write_record(all, own->folder, index, failure.message, error) || status != EXIT_DONE;
}

static bool put_in_place(comparison *all, const char *aside, const char *name, scree_error *error) {
    const char *path = arena_format(&all->plan.memory, "%s/%s", all->out, name);
    return rename(aside, path) == 0 || scree_fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

/* Several processes may each run a case of one study, so each file is written aside and then put in place. */
static bool store_pages(comparison *all, const outcome *outcomes, scree_error *error) {
    arena *memory = &all->plan.memory;
    const char *aside =
        path_of(all, RECORDS, arena_format(memory, "%s+%zu+%ld", TABLE, all->given->only, (long)getpid()));
    return table_write(&all->plan, outcomes, aside, error) && put_in_place(all, aside, TABLE, error) &&
           page_write(&all->plan, outcomes, folder_stem(memory, all->given->subject), aside, error) &&
           put_in_place(all, aside, PAGE, error);
}

static bool tabulate(comparison *all, scree_error *error) {
    study *plan = &all->plan;
    outcome *outcomes = arena_alloc(&plan->memory, plan->case_count, sizeof *outcomes);
    size_t failures = 0;
    for (size_t k = 0; k < plan->case_count; k++) outcomes[k] = recall(all, k);
    bool stored = store_pages(all, outcomes, error);
    table_print(plan, outcomes, stdout);
    fflush(stdout);
    for (size_t k = 0; k < plan->case_count; k++) {
        outcome_release(&outcomes[k]);
        if (!outcomes[k].reason[0] || (all->given->only && all->given->only != k + 1)) continue;
        fprintf(stderr, "case %zu, %s: %s\n", k + 1, plan->cases[k].folder, outcomes[k].reason), failures++;
    }
    if (stored && !all->given->quiet)
        fprintf(stderr, "results: %s/%s\nreport: %s/%s\n", all->out, TABLE, all->out, PAGE);
    if (stored && apart_was_interrupted()) return scree_fail(error, "interrupted; run it again to go on");
    return stored && (!failures || scree_fail(error, "%zu of the %zu cases failed", failures, plan->case_count));
}

static bool open_folder(comparison *all, scree_error *error) {
    arena *memory = &all->plan.memory;
    all->out =
        all->given->out ? all->given->out : arena_format(memory, "runs/%s", folder_stem(memory, all->given->subject));
    const char *records = arena_format(memory, "%s/%s", all->out, RECORDS);
    for (size_t k = 0; access(records, F_OK) != 0 && k <= all->plan.case_count; k++) {
        const char *path = arena_format(memory, "%s/%s", all->out, k ? all->plan.cases[k - 1].folder : TABLE);
        if (access(path, F_OK) == 0 && access(records, F_OK) != 0) /* another case's process may have begun since */
            return scree_fail_at(error, path, 0, "this exists already, and no study made it; give another --out");
    }
    const char *page = arena_format(memory, "%s/%s", all->out, PAGE);
    if (!scree_may_write_page(page))
        return scree_fail_at(error, page, 0, "this exists already, and no study made it; give another --out");
    return folder_make(memory, records, error);
}

static bool load(comparison *all, scree_error *error) {
    const options *given = all->given;
    return study_load(&all->plan, given->subject, given->changes, error) &&
           (given->only <= all->plan.case_count ||
            scree_fail(error, "--only %zu is past the last of the study's %zu cases", given->only,
                       all->plan.case_count));
}

static bool run_cases(comparison *all, scree_error *error) {
    arena *memory = &all->plan.memory;
    turns cases = turns_begin(memory, arena_format(memory, "%s/%s", all->out, RECORDS), all->plan.case_count);
    bool ok = true;
    for (size_t k = 0; ok && k < all->plan.case_count && !apart_was_interrupted(); k++)
        if ((!all->given->only || all->given->only == k + 1) && turns_claim(&cases, k, &ok, error))
            ok = run_if_stale(all, k, error);
    turns_end(&cases);
    return ranks_agree(ok, error);
}

static int compare(comparison *all, scree_error *error) {
    if (!ranks_agree(load(all, error), error) ||
        !ranks_match(arena_format(&all->plan.memory, "%zu", all->plan.case_count), "the study is", error))
        return EXIT_BAD_INPUT;
    const bool any = survey_all(all);
    if (!ranks_agree(!apart_was_interrupted() || scree_fail(error, "interrupted"), error)) return EXIT_RUN_FAILED;
    if (!any) return scree_describe(error, "%s", all->refusals[0]), error->located = true, EXIT_BAD_INPUT;
    if (!ranks_agree(open_folder(all, error), error)) return EXIT_BAD_INPUT;
    return run_cases(all, error) && (!turns_is_dealt(0) || tabulate(all, error)) ? EXIT_DONE : EXIT_RUN_FAILED;
}

int command_compare(registry *plugins, const options *given, scree_error *error) {
    comparison all = {plugins, given};
    int status = compare(&all, error);
    arena_release(&all.plan.memory);
    return status;
}
