/* Opens, steps and closes a simulation. */
#include "session.h"

#include "../checkpoint/checkpoint.h"
#include "../engine/parallel.h"
#include "../ranks/ranks.h"

#include <limits.h>
#include <string.h>

const char *scree_version(void) { return SCREE_VERSION; }

visit visit_begin(const scree_simulation *session, run_phase first) {
    static locale_t plain;
    if (!plain) plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    visit outside = {uselocale(plain), parallel_threads(), session->profile};
    if (session->threads) parallel_set_threads(session->threads);
    profile_enter(session->profile, first);
    return outside;
}

void visit_end(visit outside) {
    profile_enter(outside.profile, OUTSIDE);
    parallel_set_threads(outside.threads);
    uselocale(outside.locale);
}

static void update_state(scree_simulation *session) {
    const simulation *sim = &session->sim;
    const run *going = &session->going;
    scree_state *state = &session->state;
    state->is_over = session->has_failed || session->is_finished || (session->has_begun && run_is_over(going));
    state->status = session->has_failed    ? "failed"
                    : session->has_begun   ? going->written.status
                    : session->is_finished ? "interrupted"
                                           : "running";
    state->is_feeding = simulation_feeding(sim);
    state->step = sim->step, state->time = sim->host.time, state->steps = sim->steps;
    state->particles = simulation_count(sim) - sim->fixed_count, state->escaped = sim->escaped;
    state->checkpoint_time = session->has_begun ? going->checkpoint_time : NAN;
    state->seconds = session->has_begun ? outputs_seconds(&going->written) : 0;
}

static bool prepare(scree_simulation *session, const session_setup *setup, scree_load_bounds added,
                    scree_error *error) {
    simulation *sim = &session->sim;
    if (setup->link && setup->device && strcmp(setup->device, "cpu") != 0)
        return scree_fail(error, "the device '%s' cannot be used across ranks; run it on one", setup->device);
    if (!scene_load(&session->scene, setup->plugins, setup->scene, setup->changes, error)) return false;
    session->scene.shared_stiffness = setup->stiffness, session->scene.added_loads = added, session->is_prepared = true;
    session->scene.shares_detection = setup->shares_detection, session->scene.profile = session->profile;
    session->scene.link = setup->link;
    if (!simulation_prepare(sim, &session->scene, error) || !device_open(sim, setup->device, error)) return false;
    session->state =
        (scree_state){.step = sim->step,
                      .expected_time = run_expected_time(sim),
                      .total_steps = run_total_steps(sim),
                      .is_step_given = !isnan(session->scene.stages->step),
                      .stiffness_name = sim->materials.chosen_stiffness > 0 ? sim->materials.stiffness_name : NULL,
                      .stiffness = sim->materials.chosen_stiffness,
                      .solver_choices = sim->solver_choices,
                      .device = device_label(sim->device)};
    update_state(session);
    return true;
}

scree_simulation *session_open(const session_setup *setup, scree_error *error) {
    scree_simulation *session = calloc(1, sizeof *session);
    if (!session) return scree_describe(error, "out of memory"), NULL;
    if (prepare(session, setup, (scree_load_bounds){0}, error)) return session;
    return scree_close(session), NULL;
}

static bool prepare_from_options(scree_simulation *session, const char *path, const scree_options *options,
                                 scree_error *error) {
    arena *memory = &session->own_plugins.memory;
    node changes = {NODE_MAP};
    for (const char *const *setting = options->settings; setting && *setting; setting++)
        if (!node_add_setting(memory, &changes, *setting, error)) return false;
    return registry_load(&session->own_plugins, options->plugin_folders, error) &&
           prepare(session,
                   &(session_setup){&session->own_plugins, arena_format(memory, "%s", path), &changes,
                                    .device = options->device, ranks_link()},
                   options->added, error);
}

static bool take_options(scree_options *known, const scree_options *given, scree_error *error) {
    if (given && (given->size < sizeof given->size || given->size > sizeof *known))
        return scree_fail(error, "the options' `size` is %zu, but this Scree's have %zu bytes", given->size,
                          sizeof *known);
    if (given) memcpy(known, given, given->size);
    if (known->threads < 0 || known->threads > MAX_THREADS)
        return scree_fail(error, "`threads` must be from 0 to %d, not %d", MAX_THREADS, known->threads);
    const scree_load_bounds most = known->added;
    return (isfinite(most.acceleration + most.speed + most.rate) && most.acceleration >= 0 && most.speed >= 0 &&
            most.rate >= 0) ||
           scree_fail(error, "the bounds in `added` must be finite, and 0 or more");
}

scree_simulation *scree_open(const char *path, const scree_options *options, scree_error *error) {
    scree_options known = {0};
    *error = (scree_error){0};
    if (!path) return scree_describe(error, "no scene is given"), NULL;
    if (!take_options(&known, options, error)) return NULL;
    scree_simulation *session = calloc(1, sizeof *session);
    if (!session) return scree_describe(error, "out of memory"), NULL;
    session->threads = known.threads;
    if (known.profiles) session->times = profile_start(), session->profile = &session->times;
    visit outside = visit_begin(session, SETTING_UP);
    bool ok = prepare_from_options(session, path, &known, error);
    visit_end(outside);
    return ok ? session : (scree_close(session), NULL);
}

static bool take_path(scree_simulation *session, const char **path, scree_error *error) {
    if (session->has_begun || session->is_finished || session->state.results)
        return scree_fail(error, "the results folder is set once, before the first step");
    if (*path && !**path) return scree_fail(error, "the results folder has no name");
    if (*path) *path = arena_format(&session->scene.reader.memory, "%s", *path);
    return true;
}

bool scree_keep_results(scree_simulation *session, const char *path, bool overwrite, scree_error *error) {
    if (!take_path(session, &path, error) || !folder_open(&session->results, &session->scene, path, overwrite, error))
        return false;
    session->state.results = session->results.given_path;
    return team_use_folder(session->sim.team, session->results.path), true;
}

bool scree_resume(scree_simulation *session, const char *path, scree_error *error) {
    if (!take_path(session, &path, error)) return false;
    visit outside = visit_begin(session, SETTING_UP);
    const resumption found = checkpoint_resume(&session->going, &session->sim, &session->results, path, error);
    if (found != REFUSED) session->state.results = session->results.given_path;
    session->is_resumed = found == UNDER_WAY, session->has_begun = found == UNDER_WAY || found == ENDED_BEFORE;
    session->has_failed = found == REFUSED, session->is_finished = found == REFUSED || found == ENDED_BEFORE;
    session->is_indexed = false, session->state.max_overlap = session->going.written.now.view.max_overlap;
    update_state(session);
    visit_end(outside);
    return found != REFUSED;
}

static bool advance(scree_simulation *session, long steps, double time, scree_error *error) {
    if (session->has_failed || session->is_finished)
        return scree_fail(error, "the run has ended as %s", session->state.status);
    const simulation *sim = &session->sim;
    visit outside = visit_begin(session, GUARDING);
    bool ok = session->is_resumed
                  ? run_go_on(&session->going, error)
                  : session->has_begun || run_open(&session->going, &session->sim,
                                                   session->state.results ? &session->results : NULL, error);
    session->is_resumed = false;
    session->has_begun = true, session->is_indexed = false;
    for (; ok && steps > 0 && sim->host.time + sim->world.next_step / 2 <= time && !run_is_over(&session->going);
         steps--)
        ok = run_step(&session->going, error);
    session->has_failed = !ok;
    update_state(session);
    visit_end(outside);
    return ok;
}

bool scree_step(scree_simulation *session, long steps, scree_error *error) {
    return steps >= 0 ? advance(session, steps, INFINITY, error) : scree_fail(error, "cannot take %ld steps", steps);
}

bool scree_step_to(scree_simulation *session, double time, scree_error *error) {
    return !isnan(time) ? advance(session, LONG_MAX, time, error)
                        : scree_fail(error, "the time to step to is not a number");
}

bool scree_checkpoint(scree_simulation *session, scree_error *error) {
    if (!session->state.results || isinf(session->scene.checkpoint_every))
        return scree_fail(error, "a checkpoint needs a results folder, and a scene that allows one");
    if (!advance(session, 0, 0, error)) return false;
    visit outside = visit_begin(session, SAVING);
    const bool ok = run_checkpoint(&session->going, error);
    update_state(session);
    visit_end(outside);
    return ok;
}

const scree_state *scree_get_state(const scree_simulation *session) { return &session->state; }

const scree_phase *scree_get_profile(const scree_simulation *session, size_t *count) {
    *count = session->profile ? PHASE_COUNT : 0;
    return session->times.phases;
}

bool scree_finish(scree_simulation *session, scree_error *error) {
    if (session->is_finished) return true;
    run *going = &session->going;
    bool ok = session->has_failed || advance(session, 0, 0, error);
    visit outside = visit_begin(session, CLOSING);
    if (!session->has_failed && !run_is_over(going)) session->has_failed = !(ok = run_checkpoint(going, error));
    ok &= run_close(going,
                    session->has_failed  ? "failed"
                    : run_is_over(going) ? NULL
                                         : "interrupted",
                    ok ? error : &(scree_error){0});
    session->is_finished = true, session->has_failed |= !ok;
    update_state(session);
    session->state.max_overlap = going->written.now.view.max_overlap;
    session->state.findings = findings_view(&going->written.found), session->state.page = outputs_page(&going->written);
    visit_end(outside);
    return ok;
}

void scree_close(scree_simulation *session) {
    if (!session) return;
    if (session->has_begun) scree_finish(session, &(scree_error){0});
    visit outside = visit_begin(session, CLOSING);
    run_release(&session->going);
    folder_close(&session->results);
    if (session->is_prepared) simulation_release(&session->sim);
    scene_release(&session->scene);
    registry_release(&session->own_plugins);
    visit_end(outside);
    free(session->by_id.data);
    free(session);
}
