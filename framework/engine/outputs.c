#include "outputs.h"

#include "parallel.h"

#include <stdarg.h>
#include <string.h>

enum { DEFAULT_RECORDS = 100, LEAST_STEPS_APART = 200 };

double outputs_seconds(const outputs *all) { return clock_seconds() - all->started; }

static const scree_output *output_at(const outputs *all, size_t index) {
    return (const scree_output *)all->sim->scene->outputs[index].instance.plugin;
}

static int stage_at(const outputs *all, size_t index) { return all->sim->scene->outputs[index].stage; }

/* What an output of one stage finds or writes goes under that stage's name. */
static const char *within_stage(const outputs *all, const char *name, char separator) {
    const int stage = stage_at(all, all->current);
    return stage == WHOLE_RUN ? name
                              : arena_format(all->found.memory, STAGES_FOLDER "%c%s%c%s", separator,
                                             all->sim->scene->stages[stage].name, separator, name);
}

static const char *claim(scree_results *results, const char *name, scree_error *error) {
    folder *within = ((outputs *)results)->folder;
    return within ? folder_claim(within, within_stage((outputs *)results, name, '/'), error)
                  : (scree_describe(error, "there is no folder for %s", name), NULL);
}

static const char *claim_folder(scree_results *results, const char *name, scree_error *error) {
    const char *path = claim(results, name, error);
    return path && folder_make(((outputs *)results)->found.memory, path, error) ? path : NULL;
}

static FILE *open_stream(scree_results *results, const char *path, scree_error *error) {
    outputs *all = (outputs *)results;
    return streams_open(&all->streams, all->found.memory,
                        (stream){NULL, arena_format(all->found.memory, "%s", path), all->current, all->is_reopening},
                        error);
}

static void report(scree_results *results, scree_figure figure) {
    figure.section = within_stage((outputs *)results, figure.section, '.');
    findings_report(&((outputs *)results)->found, figure);
}

static void publish(scree_results *results, const scree_plot *plot) {
    outputs *all = (outputs *)results;
    scree_plot own = *plot;
    own.section = within_stage(all, plot->section, '.');
    if (stage_at(all, all->current) != WHOLE_RUN)
        own.title = arena_format(all->found.memory, "%s: %s", stage_of(all->sim)->name, plot->title);
    findings_publish(&all->found, &own);
}

__attribute__((format(printf, 2, 3))) static void warn(scree_results *results, const char *format, ...) {
    outputs *all = (outputs *)results;
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    findings_warn(&all->found,
                  (scree_warning){within_stage(all, output_at(all, all->current)->plugin.name, '.'), text});
}

static bool touches(scree_results *results, scree_list *list, scree_error *error) {
    outputs *all = (outputs *)results;
    if (all->is_stored)
        warn(results,
             "contact forces are not stored; these are worked out from the poses, with no history of friction");
    return simulation_find_contacts(all->sim, error) && snapshot_touches(&all->now, all->sim, list, error);
}

static bool joints(scree_results *results, scree_list *list, scree_error *error) {
    outputs *all = (outputs *)results;
    return bonds_list(all->sim, &all->now.joints, list) || scree_fail(error, "out of memory");
}

static double records_of(const scree_output *output) { return output->records > 0 ? output->records : DEFAULT_RECORDS; }

static double default_interval(const outputs *all, size_t index, double span) {
    return scree_max(span / records_of(output_at(all, index)), all->sim->step);
}

/* A stage that ends on broken bonds may be over in a tiny part of its duration. */
static bool starts_densely(const outputs *all, size_t index) {
    const scene *loaded = all->sim->scene;
    bool ends_early = false;
    for (size_t k = 0; k < loaded->stage_count; k++) ends_early |= loaded->stages[k].broken_bonds > 0;
    return isnan(loaded->outputs[index].every) && !all->is_stored && (ends_early || output_at(all, index)->records > 0);
}

void outputs_set_interval(outputs *all, size_t index, double every) {
    scene_output *output = &all->sim->scene->outputs[index];
    output->every = every;
    if (output->stage == WHOLE_RUN && !all->states[index].starts_densely)
        node_put_number(all->found.memory, output->instance.place, "every", every);
}

void outputs_init(outputs *all, simulation *sim, folder *results, size_t count, double span) {
    arena *memory = &sim->scene->reader.memory;
    *all = (outputs){{sizeof(scree_results), claim, report, touches, publish, warn, claim_folder, joints, open_stream,
                      bulk_allocate, bulk_free},
                     sim,
                     results,
                     .title = folder_stem(memory, sim->scene->path),
                     .started = clock_seconds(),
                     .count = count,
                     .states = arena_alloc(memory, count, sizeof *all->states),
                     .found = {memory}};
    for (size_t i = 0; i < count; i++) {
        scene_output *output = &sim->scene->outputs[i];
        bool records = output_at(all, i)->record && !(output_at(all, i)->by_default_at_end && isnan(output->every));
        all->states[i] = (output_state){.next_time = records ? 0 : INFINITY,
                                        .recorded_step = -1,
                                        .has_interval = !isnan(output->every),
                                        .starts_densely = starts_densely(all, i)};
        if (records && isnan(output->every) && output->stage == WHOLE_RUN)
            outputs_set_interval(all, i, default_interval(all, i, span));
    }
}

static bool take_snapshot(outputs *all, scree_error *error) {
    if (!snapshot_take(&all->now, all->sim, error)) return false;
    if (all->is_stored) snapshot_forget_loads(&all->now), all->now.view.max_overlap = all->stored_overlap;
    return true;
}

static double clock_start(const outputs *all, size_t index) {
    return stage_at(all, index) == WHOLE_RUN ? 0 : all->sim->stage_start;
}

/* Makes an output the one that the services act for, and returns what it is to see. Call `turn_back` after it. */
static const scree_snapshot *turn_to(outputs *all, size_t index) {
    scree_snapshot *now = &all->now.view;
    all->current = index, all->run_time = all->sim->host.time;
    all->sim->host.time -= now->clock_start = clock_start(all, index), now->is_stored = all->is_stored;
    now->status = all->status, now->seconds = all->is_stored ? NAN : outputs_seconds(all);
    now->findings = findings_view(&all->found), now->title = all->title, now->scene = all->scene_text;
    return now;
}

static bool turn_back(outputs *all, bool result) { return all->sim->host.time = all->run_time, result; }

static void *self_at(const outputs *all, size_t index) { return all->sim->scene->outputs[index].instance.self; }

static bool open_one(outputs *all, size_t index, scree_error *error) {
    const scree_output *output = output_at(all, all->current = index);
    output_state *state = &all->states[index];
    if (output->file && !state->path && !(state->path = claim(&all->results, output->file, error))) return false;
    return state->is_open = !output->open || turn_back(all, output->open(self_at(all, index), state->path,
                                                                         &all->results, turn_to(all, index), error));
}

bool outputs_open(outputs *all, int stage, double span, scree_error *error) {
    if (!take_snapshot(all, error)) return false;
    for (size_t i = 0; i < all->count; i++) {
        if (stage_at(all, i) != stage || all->states[i].is_open) continue;
        if (isnan(all->sim->scene->outputs[i].every) && all->states[i].next_time == 0)
            outputs_set_interval(all, i, default_interval(all, i, span));
        if (!open_one(all, i, error)) return false;
    }
    return true;
}

bool outputs_reopen(outputs *all, size_t index, scree_error *error) {
    all->is_reopening = true;
    const bool ok = take_snapshot(all, error) && open_one(all, index, error);
    all->is_reopening = false;
    return ok;
}

void outputs_schedule(outputs *all, size_t index) {
    const simulation *sim = all->sim;
    const double every = sim->scene->outputs[index].every;
    output_state *state = &all->states[index];
    /* Each record falls on the step nearest to its time. */
    state->next_time = clock_start(all, index) +
                       (floor((sim->host.time - clock_start(all, index) + sim->step / 2) / every) + 1) * every -
                       sim->step / 2;
    const scree_output *output = output_at(all, index);
    if (state->starts_densely && !isnan(every))
        state->next_time =
            scree_min(state->next_time, sim->host.time - sim->step / 2 +
                                            scree_max(4 * (sim->host.time - sim->stage_start) / records_of(output),
                                                      sim->step * (output->records > 0 ? 1 : LEAST_STEPS_APART)));
}

static bool record(outputs *all, size_t index, scree_error *error) {
    const scree_output *output = output_at(all, index);
    if (!output->record || all->states[index].recorded_step == all->sim->steps) return true;
    all->states[index].recorded_step = all->sim->steps;
    outputs_schedule(all, index);
    return turn_back(all, output->record(self_at(all, index), &all->results, turn_to(all, index), error)) &&
           streams_flush(&all->streams, index, error);
}

bool outputs_want_frames(const outputs *all) {
    for (size_t i = 0; i < all->count; i++)
        if (all->states[i].next_time < INFINITY) return true;
    return false;
}

static bool is_due(const outputs *all, size_t index) {
    return all->states[index].is_open && !(all->sim->host.time < all->states[index].next_time);
}

static bool take_for_those_due(outputs *all, scree_error *error) {
    bool needs_particles = all->is_stored;
    for (size_t i = 0; i < all->count; i++) needs_particles |= is_due(all, i) && !output_at(all, i)->records_only_sums;
    return needs_particles ? take_snapshot(all, error) : snapshot_take_sums(&all->now, all->sim, error);
}

bool outputs_record_due(outputs *all, scree_error *error) {
    bool taken = false;
    for (size_t i = 0; i < all->count; i++) {
        if (!is_due(all, i)) continue;
        const run_phase before = enter_phase(all->sim, RECORDING);
        if ((!taken && !take_for_those_due(all, error)) || !record(all, i, error)) return false;
        taken = true, enter_phase(all->sim, before);
    }
    return true;
}

bool outputs_close(outputs *all, int stage, scree_error *error) {
    if (!take_snapshot(all, error)) return false;
    bool ok = true;
    for (int last = 0; last < 2; last++)
        for (size_t i = 0; i < all->count; i++) {
            const scree_output *output = output_at(all, i);
            if (!all->states[i].is_open || stage_at(all, i) != stage || output->closes_last != last) continue;
            scree_error failure = {0};
            bool recorded = record(all, i, &failure);
            bool closed = !output->close || turn_back(all, output->close(self_at(all, i), all->states[i].path,
                                                                         &all->results, turn_to(all, i), &failure));
            closed &= streams_close(&all->streams, i, recorded && closed ? &failure : &(scree_error){0});
            all->states[i].is_open = stage == WHOLE_RUN;
            if (ok && !(recorded && closed)) ok = false, *error = failure, all->status = "failed";
        }
    return ok;
}

const char *outputs_page(const outputs *all) {
    for (size_t i = 0; i < all->count; i++) {
        const char *file = output_at(all, i)->file, *ending = file ? strrchr(file, '.') : NULL;
        if (all->states[i].is_open && ending && strcmp(ending, ".html") == 0) return file;
    }
    return NULL;
}

void outputs_release(outputs *all) { streams_release(&all->streams), snapshot_release(&all->now); }
