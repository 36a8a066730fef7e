#include "options.h"
#include "progress.h"
#include "timings.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int signal_number) { stop_asked = signal_number; }

/* A signal ends the run with its results written. A second must not cut that short: `timeout` sends two. */
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART}, hang_up;
    sigaction(SIGINT, &action, NULL), sigaction(SIGTERM, &action, NULL), sigaction(SIGXCPU, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

static bool step_to_end(scree_simulation *simulation, bool quiet, scree_error *error) {
    const scree_state *state = scree_get_state(simulation);
    progress display = progress_start(state);
    bool ok = true;
    while (ok && !state->is_over && !stop_asked) {
        ok = scree_step(simulation, 1, error);
        if (!quiet) progress_show(&display, state);
    }
    progress_clear(&display);
    return ok && (state->is_over || scree_fail(error, "interrupted at %g s", state->time));
}

void describe_plan(const scree_state *state, FILE *to) {
    if (state->stiffness_name) fprintf(to, "%s: %.4g (chosen)\n", state->stiffness_name, state->stiffness);
    fputs(state->solver_choices, to);
    if (state->device) fprintf(to, "device: %s\n", state->device);
    fprintf(to, "time step: %.4g s (%s)\n", state->step, state->is_step_given ? "given" : "chosen");
}

void describe_warnings(const scree_findings *found) {
    for (size_t k = 0; k < found->warning_count; k++)
        fprintf(stderr, "warning: %s: %s\n", found->warnings[k].section, found->warnings[k].text);
}

void describe_results(const scree_findings *found, const char *folder, const char *page) {
    for (size_t i = 0; i < found->figure_count; i++) {
        const scree_figure *figure = &found->figures[i];
        if (figure->is_detail) continue;
        if (!isfinite(figure->value)) fprintf(stderr, "%s.%s: undefined\n", figure->section, figure->name);
        else
            fprintf(stderr, "%s.%s: %.4g%s%s\n", figure->section, figure->name, figure->value, figure->unit ? " " : "",
                    figure->unit ? figure->unit : "");
    }
    fprintf(stderr, "results: %s\n", folder);
    if (page) fprintf(stderr, "report: %s/%s\n", folder, page);
}

static void describe_end(const scree_state *end) {
    fprintf(stderr, "%s at %.4g s: %zu particles, %ld steps in %.1f s, deepest overlap %.3g m\n", end->status,
            end->time, end->particles, end->steps, end->seconds, end->max_overlap);
    describe_results(&end->findings, end->results, end->page);
}

static int run(scree_simulation *simulation, const options *given, scree_error *error) {
    const scree_state *state = scree_get_state(simulation);
    catch_signals();
    if (!(given->resume ? scree_resume(simulation, given->out, error)
                        : scree_keep_results(simulation, given->out, given->overwrite, error)))
        return EXIT_BAD_INPUT;
    if (state->is_over) {
        if (!given->quiet)
            fprintf(stderr, "%s has %s already, at %.4g s\n", state->results, state->status, state->time);
        return EXIT_DONE;
    }
    if (given->resume && isnan(state->checkpoint_time))
        fprintf(stderr, "warning: %s has no checkpoint, so the run starts from the beginning\n", state->results);
    else if (given->resume && !given->quiet) fprintf(stderr, "resuming %s at %.4g s\n", state->results, state->time);
    if (!given->quiet) describe_plan(state, stderr);

    bool ok = step_to_end(simulation, given->quiet, error);
    scree_error closing = {0};
    if (!scree_finish(simulation, &closing)) {
        if (!ok && strcmp(error->message, closing.message) != 0) fprintf(stderr, "%s\n", error->message);
        ok = false, *error = closing;
    }
    describe_warnings(&state->findings);
    if (!given->quiet) describe_end(state);
    if (given->profile) timings_print(simulation);
    if (!ok && !isnan(state->checkpoint_time))
        scree_describe(error, "%s\n--resume goes on from the checkpoint at %g s", error->message,
                       state->checkpoint_time);
    return ok ? EXIT_DONE : EXIT_RUN_FAILED;
}

int run_and_close(scree_simulation *simulation, const options *given, scree_error *error) {
    int status = simulation ? run(simulation, given, error) : EXIT_BAD_INPUT;
    scree_close(simulation);
    return status;
}

int command_run(const options *given, run_function *run_opened, scree_error *error) {
    scree_options chosen = {
        sizeof chosen,          given->settings, given->plugin_folders, (int)given->threads, .profiles = given->profile,
        .device = given->device};
    if (given->profile) timings_start_sampling();
    options own = *given;
    char stored[PATH_MAX];
    struct stat status;
    if (given->resume && given->overwrite)
        return scree_describe(error, "give --resume or --overwrite, not both"), EXIT_BAD_INPUT;
    if (given->resume && !given->out && stat(given->subject, &status) == 0 && S_ISDIR(status.st_mode))
        snprintf(stored, sizeof stored, "%s/resolved.yaml", own.out = given->subject), own.subject = stored;
    return run_opened(scree_open(own.subject, &chosen, error), &own, error);
}
