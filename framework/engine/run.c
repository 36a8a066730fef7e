#include "run.h"

#include <time.h>

static const char RUNNING[] = "running";
static const double DEFAULT_RECORDS = 100;

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double run_seconds(const run *going) { return clock_seconds() - going->started; }

long run_total_steps(const simulation *sim) {
    const scene_time *time = &sim->scene->time;
    /* Rounding in the quotient must not add a step of no length. */
    return isnan(time->duration) ? time->steps : (long)ceil(time->duration / sim->step * (1 - 1e-14));
}

double run_expected_time(const simulation *sim) {
    const scene_time *time = &sim->scene->time;
    if (time->until < 0) return isnan(time->duration) ? (double)time->steps * sim->step : time->duration;
    double feeding = 0, unpaced = 0, g = vec_norm(sim->host.gravity);
    for (size_t i = 0; i < sim->scene->source_count; i++) {
        unpaced += sim->forecasts[i].is_unpaced ? sim->forecasts[i].duration : 0;
        feeding = scree_max(scree_max(feeding, unpaced), sim->forecasts[i].duration);
    }
    return feeding + (g > 0 ? 40 * sqrt(sim->max_reach / g) : 1);
}

static const char *claim(scree_results *results, const char *name, scree_error *error) {
    return folder_claim(((run *)results)->folder, name, error);
}

static void report(scree_results *results, scree_figure figure) {
    run *going = (run *)results;
    ARENA_APPEND(&going->sim->scene->reader.memory, going->figures, going->figure_count, figure);
}

static bool touches(scree_results *results, scree_list *list, scree_error *error) {
    run *going = (run *)results;
    return snapshot_touches(&going->now, going->sim, list, error);
}

static const scree_output *output_at(const run *going, size_t index) {
    return (const scree_output *)going->sim->scene->outputs[index].instance.plugin;
}

static const scree_snapshot *view(run *going) {
    scree_snapshot *now = &going->now.view;
    now->status = going->status, now->seconds = run_seconds(going);
    now->figures = going->figures, now->figure_count = going->figure_count;
    return now;
}

static bool record(run *going, size_t index, scree_error *error) {
    const scene_output *output = &going->sim->scene->outputs[index];
    run_output *state = &going->outputs[index];
    if (!output_at(going, index)->record || state->recorded_step == going->sim->steps) return true;
    state->recorded_step = going->sim->steps;
    /* Each record falls on the step nearest to its time. */
    state->next_time = (floor((going->sim->host.time + going->sim->step / 2) / output->every) + 1) * output->every -
                       going->sim->step / 2;
    return output_at(going, index)->record(output->instance.self, &going->results, view(going), error);
}

static bool record_due(run *going, scree_error *error) {
    bool taken = false;
    for (size_t i = 0; i < going->output_count; i++) {
        if (going->sim->host.time < going->outputs[i].next_time) continue;
        if ((!taken && !snapshot_take(&going->now, going->sim, error)) || !record(going, i, error)) return false;
        taken = true;
    }
    return true;
}

static void schedule(run *going) {
    scene *loaded = going->sim->scene;
    going->outputs = arena_alloc(&loaded->reader.memory, loaded->output_count, sizeof *going->outputs);
    for (size_t i = 0; i < going->output_count; i++) {
        scene_output *output = &loaded->outputs[i];
        bool records = output_at(going, i)->record && !(output_at(going, i)->by_default_at_end && isnan(output->every));
        going->outputs[i] = (run_output){.next_time = records ? 0 : INFINITY, .recorded_step = -1};
        if (!records || !isnan(output->every)) continue;
        output->every = scree_max(run_expected_time(going->sim) / DEFAULT_RECORDS, going->sim->step);
        node_put_number(&loaded->reader.memory, output->instance.place, "every", output->every);
    }
}

static bool open_outputs(run *going, scree_error *error) {
    if (!snapshot_take(&going->now, going->sim, error)) return false;
    for (size_t i = 0; i < going->output_count; i++) {
        const scree_output *output = output_at(going, i);
        run_output *state = &going->outputs[i];
        if (output->file && !(state->path = folder_claim(going->folder, output->file, error))) return false;
        if (output->open && !output->open(going->sim->scene->outputs[i].instance.self, state->path, &going->results,
                                          view(going), error))
            return false;
        state->is_open = true;
    }
    return true;
}

/* A duration is met by shortening the last step. */
static double length_of_step(const run *going, long number) {
    const simulation *sim = going->sim;
    double duration = sim->scene->time.duration;
    return number == going->total_steps && !isnan(duration) ? duration - (double)(number - 1) * sim->step : sim->step;
}

bool run_open(run *going, simulation *sim, folder *results, scree_error *error) {
    *going = (run){
        {sizeof(scree_results), claim, report, touches}, sim, results, RUNNING, run_total_steps(sim), clock_seconds(),
        results ? sim->scene->output_count : 0};
    if (going->total_steps == 0) going->status = "finished";
    schedule(going);
    sim->world.next_step = length_of_step(going, 1);
    return (!results || folder_store_scene(results, sim->host.made_by, error)) && open_outputs(going, error) &&
           simulation_start(sim, error) && record_due(going, error);
}

bool run_is_over(const run *going) { return going->status != RUNNING; }

bool run_step(run *going, scree_error *error) {
    simulation *sim = going->sim;
    double duration = sim->scene->time.duration;
    bool last = sim->steps + 1 == going->total_steps, shortened = last && !isnan(duration), settled = false;
    double time_after = shortened ? duration : (double)(sim->steps + 1) * sim->step;
    /* The end is recorded anyway, so a short last step must not give two records of it. */
    bool nearly_over = duration - time_after < sim->step / 2;
    sim->world.next_step = length_of_step(going, sim->steps + 2);
    if (!simulation_advance(sim, length_of_step(going, sim->steps + 1), time_after, error) ||
        (!nearly_over && !record_due(going, error)) ||
        (going->total_steps < 0 && !settling_check(&going->watch, sim, &settled, error)))
        return false;
    if (last || settled) going->status = last ? "finished" : "settled";
    return true;
}

static void report_bonds(run *going) {
    const bonds *all = &going->sim->bonds;
    double broken = 0;
    for (size_t k = 0; k < all->count; k++) broken += all->items[k].is_broken;
    report(&going->results, (scree_figure){"bonds", "made", (double)all->count});
    report(&going->results, (scree_figure){"bonds", "broken", broken});
}

bool run_close(run *going, const char *status, scree_error *error) {
    if (status) going->status = status;
    if (going->sim->bonds.count) report_bonds(going);
    if (!snapshot_take(&going->now, going->sim, error)) return false;
    bool ok = true;
    for (size_t i = 0; i < going->output_count; i++) {
        const scree_output *output = output_at(going, i);
        if (!going->outputs[i].is_open) continue;
        scree_error failure = {0};
        bool recorded = record(going, i, &failure);
        bool closed = !output->close || output->close(going->sim->scene->outputs[i].instance.self,
                                                      going->outputs[i].path, &going->results, view(going), &failure);
        /* The other outputs are still written, and the summary, which is last, says that the run failed. */
        if (ok && !(recorded && closed)) ok = false, *error = failure, going->status = "failed";
    }
    return ok;
}

void run_release(run *going) {
    snapshot_release(&going->now);
    settling_release(&going->watch);
}
