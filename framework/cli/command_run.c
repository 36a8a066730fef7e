#include "commands.h"
#include "progress.h"

#include <signal.h>
#include <string.h>

static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int signal_number) { stop_asked = signal_number; }

/* A signal ends the run with its results written. A second must not cut that short: `timeout` sends two. */
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static bool step_to_end(run *going, bool quiet, scree_error *error) {
    progress display = progress_start();
    bool ok = true;
    while (ok && !run_is_over(going) && !stop_asked) {
        ok = run_step(going, error);
        if (!quiet) progress_show(&display, going);
    }
    progress_clear(&display);
    return ok;
}

static void describe_end(const run *going) {
    const scree_snapshot *end = &going->now.view;
    fprintf(stderr, "%s at %.4g s: %zu particles, %ld steps in %.1f s, deepest overlap %.3g m\n", going->status,
            end->host->time, end->free_count, end->steps, run_seconds(going), end->max_overlap);
    for (size_t i = 0; i < going->figure_count; i++) {
        const scree_figure *figure = &going->figures[i];
        if (isfinite(figure->value)) fprintf(stderr, "%s.%s: %.4g\n", figure->section, figure->name, figure->value);
        else fprintf(stderr, "%s.%s: undefined\n", figure->section, figure->name);
    }
    fprintf(stderr, "results: %s\n", going->folder->path);
}

static void warn(const run *going) {
    const simulation *sim = going->sim;
    const scree_particles *p = &sim->store.particles;
    if (sim->escaped) fprintf(stderr, "warning: %zu particles fell out of the scene\n", sim->escaped);
    double deepest = 0;
    for (size_t i = 0; i < p->count; i++) deepest = scree_max(deepest, p->overlap[i] / p->solid[i]->facts.width);
    if (strcmp(going->status, "settled") == 0 && deepest > sim->scene->contact.overlap)
        fprintf(
            stderr,
            "warning: the deepest overlap at rest is %.2g%% of a particle's width; a stiffer contact would lessen it\n",
            100 * deepest);
}

static int run_scene(simulation *sim, const options *given, scree_error *error) {
    folder results;
    if (!folder_open(&results, sim->scene, given->out, given->overwrite, error)) return EXIT_BAD_INPUT;
    if (!given->quiet) describe_plan(sim, stderr);
    catch_signals();

    run going;
    bool ok = run_open(&going, sim, &results, error) && step_to_end(&going, given->quiet, error);
    const char *status = !ok ? "failed" : run_is_over(&going) ? NULL : "interrupted";
    if (ok && status) ok = scree_fail(error, "interrupted at %g s", sim->host.time);
    scree_error closing = {0};
    if (!run_close(&going, status, &closing)) {
        if (!ok) fprintf(stderr, "%s\n", error->message);
        ok = false, *error = closing;
    }
    if (!given->quiet && going.now.view.host) describe_end(&going);
    warn(&going);
    run_release(&going);
    folder_close(&results);
    return ok ? EXIT_DONE : EXIT_RUN_FAILED;
}

int command_run(const registry *plugins, const options *given, scree_error *error) {
    return with_scene(run_scene, plugins, given, error);
}
