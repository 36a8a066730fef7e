#include "run.h"

#include "../checkpoint/checkpoint.h"

#include <string.h>

static const char RUNNING[] = "running", FINISHED[] = "finished", SETTLED[] = "settled";
/* Times what was expected: a source that has fed for so long will never finish. */
static const double ENDLESS_FEED = 100;
static const double CRUSHING = 0.3; /* of a width */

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
    if (!simulation_fetch(sim, PARTICLES, error)) return false;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0 && p->overlap[i] > scree_max(2 * earlier_peak, 0.05 * p->solid[i]->facts.width))
            return node_fail(error, stage_of(sim)->place,
                             "a boundary or a particle that this stage brings in overlaps the particle at (%.4g, %.4g, "
                             "%.4g) m by %.3g m",
                             p->position[0][i], p->position[1][i], p->position[2][i], p->overlap[i]);
    return true;
}

static long steps_done(const run *going) { return going->sim->steps - going->steps_before; }

static void look_ahead(run *going, long number) {
    going->sim->world.next_step = length_of_step(going, number);
    going->closing_duration = number == going->stage_steps ? stage_of(going->sim)->duration : NAN;
}

static void time_stage(run *going, const scene_time *stage) {
    going->stage_steps = steps_in(going->sim, stage), going->sim->step = step_in(going->sim, stage);
    look_ahead(going, steps_done(going) + 1);
}

static bool begin_stage(run *going, int number, scree_error *error) {
    simulation *sim = going->sim;
    const scene_time *stage = &sim->scene->stages[number];
    const double earlier_peak = sim->peak_overlap;
    going->steps_before = sim->steps, going->broken_before = sim->bonds.breakage_count, going->is_in_stage = true;
    sim->stage_start = sim->host.time;
    settling_release(&going->watch);
    if (!team_take_back(sim->team, error) || !device_fetch(sim->device, WHOLE_STATE, error) ||
        !equipment_enter_stage(sim, number, error))
        return false;
    time_stage(going, stage);
    if (stage->name && going->written.folder &&
        !claim_folder(going, arena_format(going->written.found.memory, STAGES_FOLDER "/%s", stage->name), error))
        return false;
    if (!outputs_open(&going->written, number, expected_time(sim, number), error) || !simulation_start(sim, error))
        return false;
    time_stage(going, stage); /* new bonds may have shortened the step */
    sim->energy.total = INFINITY;
    return (number == 0 || check_newcomers(sim, earlier_peak, error)) &&
           guards_audit(going->sim, &sim->energy, error) && outputs_record_due(&going->written, error);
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
    const run_phase before = enter_phase(going->sim, CLOSING);
    const bool ok = outputs_close(&going->written, going->sim->stage, error);
    enter_phase(going->sim, before);
    report_stage(going);
    return ok;
}

bool run_checkpoint(run *going, scree_error *error) {
    return going->has_last_checkpoint || checkpoint_write(going, error);
}

/* If it fails, the results are still worth the last steps. */
static void write_last_checkpoint(run *going) {
    going->lacks_last_checkpoint |= !run_checkpoint(going, &going->checkpoint_error);
    going->has_last_checkpoint = true;
}

static bool is_last_stage(const simulation *sim) { return sim->stage + 1 == (int)sim->scene->stage_count; }

/* The status with which the stage ends here, or NULL. */
static const char *ending(const run *going) {
    const simulation *sim = going->sim;
    const scene_time *stage = stage_of(sim);
    const bool has_stepped = steps_done(going) > 0;
    if (steps_done(going) == going->stage_steps ||
        (has_stepped && stage->until == UNTIL_POURED && !simulation_feeding(sim)) ||
        (has_stepped && stage->broken_bonds > 0 &&
         sim->bonds.breakage_count - going->broken_before >= (size_t)stage->broken_bonds))
        return FINISHED;
    return stage->until == UNTIL_SETTLED && going->watch.is_settled ? SETTLED : NULL;
}

/* Ends the stage if it is over, and begins the next that has any steps. */
static bool move_on(run *going, scree_error *error) {
    const simulation *sim = going->sim;
    for (const char *status; (status = ending(going));) {
        energy_ledger ledger = sim->energy; /* a longer run would have no audit here */
        if (!guards_audit(going->sim, &ledger, error)) return false;
        if (is_last_stage(sim)) write_last_checkpoint(going);
        if (!end_stage(going, status, error)) return false;
        if (is_last_stage(sim)) return true;
        going->written.status = RUNNING;
        if (!begin_stage(going, sim->stage + 1, error)) return false;
    }
    return true;
}

void run_init(run *going, simulation *sim, folder *results) {
    *going = (run){sim, .checkpoint_time = NAN};
    outputs_init(&going->written, sim, results, results ? sim->scene->output_count : 0, run_expected_time(sim));
    going->written.status = RUNNING;
}

static bool claim_names(run *going, scree_error *error) {
    folder *results = going->written.folder;
    if (!results) return true;
    const bool ok = folder_store_scene(results, going->sim->host.made_by, error) &&
                    folder_claim(results, CHECKPOINT_FILE, error) && folder_claim(results, END_FILE, error) &&
                    (!stage_of(going->sim)->name || claim_folder(going, STAGES_FOLDER, error));
    going->written.scene_text = results->scene_text, results->inherited = (file_names){0};
    if (results->has_no_lock)
        findings_warn(
            &going->written.found,
            (scree_warning){"run", "this file system has no locks, so nothing keeps a second run out of the folder"});
    for (size_t i = 0; i < going->written.count; i++) {
        const scree_output *output = (const scree_output *)results->scene->outputs[i].instance.plugin;
        if (!output_can_resume(output) && isfinite(results->scene->checkpoint_every))
            findings_warn(
                &going->written.found,
                (scree_warning){output->plugin.name, "its plugin has no `keep`, so a resume must leave it out"});
    }
    return ok;
}

bool run_open(run *going, simulation *sim, folder *results, scree_error *error) {
    run_init(going, sim, results);
    if (run_total_steps(sim) == 0) going->written.status = FINISHED;
    return claim_names(going, error) && outputs_open(&going->written, WHOLE_RUN, 0, error) &&
           begin_stage(going, 0, error) && move_on(going, error);
}

bool run_check_place(run *going, scree_error *error) {
    const scene_time *stage = stage_of(going->sim);
    const double was_closing = going->closing_duration;
    time_stage(going, stage);
    going->is_in_stage = true, going->checkpoint_time = going->sim->host.time;
    going->checkpoint_seconds = outputs_seconds(&going->written);
    if (!isnan(was_closing) && was_closing != stage->duration)
        return node_fail(error, stage->place,
                         "the run stopped on the last step of this stage, so its end cannot change");
    const long least =
        steps_done(going) + (isnan(stage->duration) || !isnan(was_closing) || !steps_done(going) ? 0 : 2);
    return going->stage_steps < 0 || going->stage_steps >= least ||
           node_fail(error, stage->place,
                     "the run is too far on to end there: it has done %ld steps of this stage, or %g s",
                     steps_done(going), going->sim->host.time - going->sim->stage_start);
}

bool run_go_on(run *going, scree_error *error) {
    outputs *written = &going->written;
    const int stage = going->sim->stage;
    return streams_resume(&written->streams, error) && claim_names(going, error) &&
           outputs_open(written, WHOLE_RUN, 0, error) &&
           outputs_open(written, stage, expected_time(going->sim, stage), error) && move_on(going, error);
}

bool run_is_over(const run *going) { return going->written.status != RUNNING; }

/* A run that is given up is sound, and can be resumed with more patience. */
static bool keep_waiting(run *going, scree_error *error) {
    const simulation *sim = going->sim;
    const scene_time *stage = stage_of(sim);
    const double elapsed = sim->host.time - sim->stage_start;
    bool ok = stage->until != UNTIL_SETTLED || settling_check(&going->watch, sim, error);
    if (ok && stage->until >= 0 && sim->steps % STEPS_PER_AUDIT == 0 && simulation_feeding(sim) &&
        elapsed > ENDLESS_FEED * expected_time(sim, sim->stage) + settling_patience(sim))
        ok = scree_fail(
            error,
            "the sources still feed after %g s, and may never finish. Give `patience` to wait longer, or a `duration`",
            elapsed);
    if (!ok) run_checkpoint(going, &(scree_error){0});
    return ok;
}

bool run_step(run *going, scree_error *error) {
    simulation *sim = going->sim;
    const long number = steps_done(going) + 1;
    const double duration = stage_of(sim)->duration;
    /* A longer run would not have the short last step, for which a solver may prepare in the one before. */
    if (is_last_stage(sim) && !isnan(duration) && number + 1 >= going->stage_steps) write_last_checkpoint(going);
    const double elapsed = number == going->stage_steps && !isnan(duration) ? duration : (double)number * sim->step;
    /* The end is recorded anyway, so a short last step must not give two records of it. */
    const bool nearly_over = duration - elapsed < sim->step / 2;
    look_ahead(going, number + 1);
    if (!simulation_advance(sim, length_of_step(going, number), sim->stage_start + elapsed, error) ||
        (sim->steps % STEPS_PER_AUDIT == 0 && !guards_audit(going->sim, &sim->energy, error)) ||
        (!nearly_over && !outputs_record_due(&going->written, error)) || !keep_waiting(going, error) ||
        !move_on(going, error))
        return false;
    return outputs_seconds(&going->written) - going->checkpoint_seconds < sim->scene->checkpoint_every ||
           run_checkpoint(going, error);
}

static void report_bonds(const bonds *all, findings *found) {
    findings_report(found, (scree_figure){"bonds", "made", (double)all->count});
    findings_report(found, (scree_figure){"bonds", "broken", (double)all->breakage_count});
}

/* The energy guard cannot tell this from the work of moving walls. */
static void warn_of_crushing(const simulation *sim, findings *found) {
    double width = 0;
    for (size_t s = 0; s < sim->host.species_count; s++)
        if (!sim->species[s].is_agglomerate) width = scree_max(width, sim->species[s].largest->facts.width);
    for (size_t i = 0; i < sim->store.particles.count; i++)
        width = scree_max(width, sim->store.particles.solid[i]->facts.width);
    if (sim->materials.laws.stack->law->is_plain &&
        sim->peak_overlap > scree_max(CRUSHING, sim->scene->guards.start_overlap) * width)
        findings_warn(found, (scree_warning){"run", arena_format(found->memory,
                                                                 "an overlap reached %.0f%% of a particle's width; the "
                                                                 "time step may be too long, or the contact too soft",
                                                                 100 * sim->peak_overlap / width)});
}

static void list_warnings(const simulation *sim, const char *status, findings *found) {
    const scree_particles *p = &sim->store.particles;
    if (sim->escaped)
        findings_warn(found, (scree_warning){"run", arena_format(found->memory, "%zu particles fell out of the scene",
                                                                 sim->escaped)});
    if (strcmp(status, FINISHED) == 0) warn_of_sources(sim, WHOLE_RUN, "run", found);
    warn_of_crushing(sim, found);
    double deepest = 0;
    for (size_t i = 0; i < p->count; i++) deepest = scree_max(deepest, p->overlap[i] / p->solid[i]->facts.width);
    if (strcmp(status, SETTLED) == 0 && deepest > sim->scene->contact.overlap)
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
    const bool lacks_checkpoint = !status && going->lacks_last_checkpoint;
    if (lacks_checkpoint) status = "failed", *error = going->checkpoint_error;
    const bool has_ended = end_stage(going, status ? status : written->status, error) && !lacks_checkpoint;
    const bool is_fetched = simulation_fetch(going->sim, PARTICLES, &later);
    if (going->sim->bonds.count) report_bonds(&going->sim->bonds, &written->found);
    if (is_fetched) list_warnings(going->sim, written->status, &written->found);
    team_report(going->sim->team, &written->found);
    return outputs_close(written, WHOLE_RUN, has_ended ? error : &later) && has_ended &&
           (status || checkpoint_write_end(going, error));
}

void run_release(run *going) {
    outputs_release(&going->written);
    settling_release(&going->watch);
}
