#include "run.h"

#include <string.h>

static const char RUNNING[] = "running", FINISHED[] = "finished";

static double step_in(const simulation *sim, const scene_time *stage) {
    return isnan(stage->step) ? sim->chosen_step : stage->step;
}

/* -1 with `until`. Rounding in the quotient must not add a step of no length. */
static long steps_in(const simulation *sim, const scene_time *stage) {
    return isnan(stage->duration) ? stage->steps : (long)ceil(stage->duration / step_in(sim, stage) * (1 - 1e-14));
}

long run_total_steps(const simulation *sim) {
    long total = 0;
    for (const scene_time *stage = sim->scene->stages; stage < sim->scene->stages + sim->scene->stage_count; stage++) {
        if (stage->until >= 0) return -1;
        total += steps_in(sim, stage);
    }
    return total;
}

static double expected_time(const simulation *sim, int number) {
    const scene_time *stage = &sim->scene->stages[number];
    if (stage->until < 0) return isnan(stage->duration) ? (double)stage->steps * step_in(sim, stage) : stage->duration;
    double busy = sim->stage_motion[number], unpaced = 0, g = vec_norm(sim->host.gravity);
    for (const scree_forecast *own = sim->forecasts; own < sim->forecasts + sim->host.forecast_count; own++) {
        if (own->stage != number) continue;
        unpaced += own->is_unpaced ? own->duration : 0;
        busy = scree_max(scree_max(busy, unpaced), own->duration);
    }
    return stage->until == UNTIL_POURED ? busy : busy + (g > 0 ? 40 * sqrt(sim->max_reach / g) : 1);
}

double run_expected_time(const simulation *sim) {
    double total = 0;
    for (int stage = 0; stage < (int)sim->scene->stage_count; stage++) total += expected_time(sim, stage);
    return total;
}

/* Counted from the stage's first. A duration is met by shortening the last step. */
static double length_of_step(const run *going, long number) {
    const simulation *sim = going->sim;
    double duration = stage_of(sim)->duration;
    return number == going->stage_steps && !isnan(duration) ? duration - (double)(number - 1) * sim->step : sim->step;
}

static bool claim_folder(const run *going, const char *name, scree_error *error) {
    const char *path = folder_claim(going->written.folder, name, error);
    return path && folder_make(going->written.found.memory, path, error);
}

/* A wall or a particle that appeared inside the bed would blow it apart. */
static bool check_newcomers(const simulation *sim, double earlier_peak, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0 && p->overlap[i] > scree_max(2 * earlier_peak, 0.05 * p->solid[i]->facts.width))
            return node_fail(error, stage_of(sim)->place,
                             "a boundary or a particle that this stage brings in overlaps the particle at (%.4g, %.4g, "
                             "%.4g) m by %.3g m",
                             p->position[0][i], p->position[1][i], p->position[2][i], p->overlap[i]);
    return true;
}

static void time_stage(run *going, const scene_time *stage) {
    simulation *sim = going->sim;
    going->stage_steps = steps_in(sim, stage), sim->step = step_in(sim, stage);
    sim->world.next_step = length_of_step(going, 1);
}

static bool begin_stage(run *going, int number, scree_error *error) {
    simulation *sim = going->sim;
    const scene_time *stage = &sim->scene->stages[number];
    const double earlier_peak = sim->peak_overlap;
    going->steps_before = sim->steps, going->broken_before = sim->bonds.breakage_count, going->is_in_stage = true;
    sim->stage_start = sim->host.time;
    settling_release(&going->watch);
    if (!equipment_enter_stage(sim, number, error)) return false;
    time_stage(going, stage);
    if (stage->name && going->written.folder &&
        !claim_folder(going, arena_format(going->written.found.memory, STAGES_FOLDER "/%s", stage->name), error))
        return false;
    if (!outputs_open(&going->written, number, expected_time(sim, number), error) || !simulation_start(sim, error))
        return false;
    time_stage(going, stage); /* new bonds may have shortened the step */
    return (number == 0 || check_newcomers(sim, earlier_peak, error)) && outputs_record_due(&going->written, error);
}

static void warn_of_sources(const simulation *sim, int stage, const char *section, findings *found) {
    for (size_t k = 0; k < sim->scene->source_count; k++)
        if (sim->scene->sources[k].stage == stage && sim->feeders[k].next_time < INFINITY)
            findings_warn(found, (scree_warning){section, arena_format(found->memory,
                                                                       "it ended before its source '%s' had finished",
                                                                       sim->scene->sources[k].instance.plugin->name)});
}

static void report_stage(run *going) {
    const simulation *sim = going->sim;
    const scree_snapshot *end = &going->written.now.view;
    findings *found = &going->written.found;
    const char *section = arena_format(found->memory, STAGES_FOLDER ".%s", stage_of(sim)->name);
    const scree_figure figures[] = {{section, "start", sim->stage_start, "s", true},
                                    {section, "duration", sim->host.time - sim->stage_start, "s", true},
                                    {section, "steps", (double)(sim->steps - going->steps_before), NULL, true},
                                    {section, "particles", (double)end->free_count, NULL, true},
                                    {section, "kinetic_energy", end->kinetic_energy, "J", true},
                                    {section, "max_overlap", end->max_overlap, "m", true}};
    for (size_t k = 0; k < sizeof figures / sizeof *figures; k++) findings_report(found, figures[k]);
    warn_of_sources(sim, sim->stage, section, found);
}

/* Its outputs see the status that it ended with. */
static bool end_stage(run *going, const char *status, scree_error *error) {
    going->written.status = status;
    if (!going->is_in_stage || !stage_of(going->sim)->name) return true;
    going->is_in_stage = false;
    const bool ok = outputs_close(&going->written, going->sim->stage, error);
    report_stage(going);
    return ok;
}

/* Ends the stage, and begins the next that has any steps. */
static bool move_on(run *going, const char *status, scree_error *error) {
    const simulation *sim = going->sim;
    for (; end_stage(going, status, error); status = FINISHED) {
        if (sim->stage + 1 == (int)sim->scene->stage_count) return true;
        going->written.status = RUNNING;
        if (!begin_stage(going, sim->stage + 1, error)) return false;
        if (going->stage_steps != 0) return true;
    }
    return false;
}

bool run_open(run *going, simulation *sim, folder *results, scree_error *error) {
    *going = (run){sim};
    outputs *written = &going->written;
    outputs_init(written, sim, results, results ? sim->scene->output_count : 0, run_expected_time(sim));
    written->status = run_total_steps(sim) == 0 ? FINISHED : RUNNING;
    if (results && (!folder_store_scene(results, sim->host.made_by, error) ||
                    (stage_of(sim)->name && !claim_folder(going, STAGES_FOLDER, error))))
        return false;
    if (results) written->scene_text = results->scene_text;
    return outputs_open(written, WHOLE_RUN, 0, error) && begin_stage(going, 0, error) &&
           (going->stage_steps != 0 || move_on(going, FINISHED, error));
}

bool run_is_over(const run *going) { return going->written.status != RUNNING; }

bool run_step(run *going, scree_error *error) {
    simulation *sim = going->sim;
    const long number = sim->steps + 1 - going->steps_before;
    const double duration = stage_of(sim)->duration;
    bool last = number == going->stage_steps, settled = false;
    const double elapsed = last && !isnan(duration) ? duration : (double)number * sim->step;
    /* The end is recorded anyway, so a short last step must not give two records of it. */
    const bool nearly_over = duration - elapsed < sim->step / 2;
    sim->world.next_step = length_of_step(going, number + 1);
    if (!simulation_advance(sim, length_of_step(going, number), sim->stage_start + elapsed, error) ||
        (!nearly_over && !outputs_record_due(&going->written, error)) ||
        (stage_of(sim)->until == UNTIL_SETTLED && !settling_check(&going->watch, sim, &settled, error)))
        return false;
    last |= stage_of(sim)->until == UNTIL_POURED && !simulation_feeding(sim);
    last |= stage_of(sim)->broken_bonds > 0 &&
            sim->bonds.breakage_count - going->broken_before >= (size_t)stage_of(sim)->broken_bonds;
    return !(last || settled) || move_on(going, last ? FINISHED : "settled", error);
}

static void report_bonds(const bonds *all, findings *found) {
    findings_report(found, (scree_figure){"bonds", "made", (double)all->count});
    findings_report(found, (scree_figure){"bonds", "broken", (double)all->breakage_count});
}

static void list_warnings(const simulation *sim, const char *status, findings *found) {
    const scree_particles *p = &sim->store.particles;
    if (sim->escaped)
        findings_warn(found, (scree_warning){"run", arena_format(found->memory, "%zu particles fell out of the scene",
                                                                 sim->escaped)});
    if (strcmp(status, FINISHED) == 0) warn_of_sources(sim, WHOLE_RUN, "run", found);
    double deepest = 0;
    for (size_t i = 0; i < p->count; i++) deepest = scree_max(deepest, p->overlap[i] / p->solid[i]->facts.width);
    if (strcmp(status, "settled") == 0 && deepest > sim->scene->contact.overlap)
        findings_warn(
            found,
            (scree_warning){
                "run",
                arena_format(
                    found->memory,
                    "the deepest overlap at rest is %.2g%% of a particle's width; a stiffer contact would lessen it",
                    100 * deepest)});
}

bool run_close(run *going, const char *status, scree_error *error) {
    outputs *written = &going->written;
    scree_error later = {0};
    const bool has_ended = end_stage(going, status ? status : written->status, error);
    if (going->sim->bonds.count) report_bonds(&going->sim->bonds, &written->found);
    list_warnings(going->sim, written->status, &written->found);
    return outputs_close(written, WHOLE_RUN, has_ended ? error : &later) && has_ended;
}

void run_release(run *going) {
    outputs_release(&going->written);
    settling_release(&going->watch);
}
