/* Checks for every kind of plugin. */
#include "checks.h"

#include <scree/random.h>

#include <string.h>

static bool check_units(const scree_param *param, scree_error *error) {
    char text[128];
    double value;
    snprintf(text, sizeof text, "1 %s", param->unit ? param->unit : "");
    if (!units_read(text, param->unit, &value, error))
        return scree_fail(error, "'%s' has the unit '%s', which UDUNITS does not know", param->name, param->unit);
    if (param->unit && !units_is_si(param->unit))
        return scree_fail(error, "'%s' has the unit '%s'; declare it in SI, as a bare number is", param->name,
                          param->unit);
    if (param->range == SCREE_BETWEEN && !(param->min <= param->max))
        return scree_fail(error, "'%s' has an empty range", param->name);
    for (const scree_param *field = param->fields; field && field->name; field++)
        if (!check_units(field, error)) return false;
    return true;
}

/* An example may stand in front of a faulty default, so each default is also read by itself. */
static bool check_default(const subject *tested, const scree_param *param, scree_error *error) {
    if (!param->fallback || !param->fallback[0] || param->type == SCREE_SPECIES || param->type == SCREE_SPECIES_LIST ||
        param->type == SCREE_PATH)
        return true;
    binder reader = {.plugins = tested->plugins};
    node map = {NODE_MAP, .file = arena_format(&reader.memory, "the default of '%s'", param->name)};
    void *target = arena_alloc(&reader.memory, 1, tested->plugin->self_size + param->offset + sizeof(double));
    bool ok = bind_map(&reader, &map, param->name, &(binding){(scree_param[]){*param, {0}}, target}, 1, error);
    bind_release(&reader);
    return ok;
}

static bool declarations(const subject *tested, scree_error *error) {
    const scree_plugin *plugin = tested->plugin;
    bool ok = true;
    for (const scree_param *param = plugin->params; ok && param && param->name; param++)
        ok = check_units(param, error) && check_default(tested, param, error);
    for (const scree_property *property = plugin->kind == SCREE_LAW ? ((const scree_law *)plugin)->properties : NULL;
         ok && property && property->param.name; property++)
        ok = check_units(&property->param, error) && check_default(tested, &property->param, error);

    arena memory = {0};
    session_setup setup;
    scene loaded = {0};
    ok = ok && trial_describe(tested, NULL, &memory, &setup, error) &&
         scene_load(&loaded, setup.plugins, setup.scene, setup.changes, error);
    scene_release(&loaded);
    arena_release(&memory);
    return ok;
}

static uint64_t digest_particle(const scree_particles *p, size_t i) {
    const struct {
        scree_vec position, velocity, spin;
        scree_quat orientation;
    } state = {scree_get(p->position, i), scree_get(p->velocity, i), scree_get(p->spin, i), scree_orientation(p, i)};
    uint64_t words[sizeof state / sizeof(uint64_t)], digest = (uint64_t)p->id[i];
    memcpy(words, &state, sizeof words);
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) digest = scree_random_stream(digest, words[k]).counter;
    return digest;
}

bool run_to_end(trial *tried, uint64_t *digest, scree_error *error) {
    if (!scree_step_to(tried->session, INFINITY, error) || !scree_finish(tried->session, error)) return false;
    const scree_particles *p = tried->sim->host.particles;
    *digest = 0;
    for (size_t i = 0; i < p->count; i++) {
        if (!isfinite(vec_norm2(scree_get(p->velocity, i)) + vec_norm2(scree_get(p->spin, i))))
            return scree_fail(error, "particle %ld ends with a velocity that is not finite", (long)p->id[i]);
        if (p->id[i] >= 0 && tried->sim->host.wall_distance(&tried->sim->host, scree_get(p->position, i)) < 0)
            return scree_fail(error, "particle %ld ends inside a wall", (long)p->id[i]);
        *digest += digest_particle(p, i);
    }
    return true;
}

/* A shape may be of any size, so it is dropped from a height, and for a time, that suit it. */
static bool open_run(trial *tried, const subject *tested, scree_error *error) {
    if (!trial_open(tried, tested, NULL, NULL, error)) return false;
    if (tested->plugin->kind != SCREE_SHAPE) return true;
    const double reach = tried->sim->species[0].solid->facts.reach;
    char height[96], duration[64];
    snprintf(height, sizeof height, "sources.0.particles.0.position.2=%.17g", 1.5 * reach);
    snprintf(duration, sizeof duration, "time.duration=%.17g", 6 * sqrt(reach / vec_norm(tried->sim->host.gravity)));
    trial_close(tried);
    return trial_open(tried, tested, NULL, (const char *[]){height, duration, NULL}, error);
}

static bool run_once(const subject *tested, int threads, uint64_t *digest, scree_error *error) {
    trial tried;
    bool ok = open_run(&tried, tested, error);
    if (ok) tried.session->threads = threads;
    ok = ok && run_to_end(&tried, digest, error) &&
         (!tried.sim->escaped || tested->plugin->kind == SCREE_BOUNDARY ||
          scree_fail(error, "%zu particles went through the floor", tried.sim->escaped));
    trial_close(&tried);
    return ok;
}

static bool runs(const subject *tested, scree_error *error) { return run_once(tested, 1, &(uint64_t){0}, error); }

static bool repeats(const subject *tested, scree_error *error) {
    uint64_t first, second;
    return run_once(tested, 1, &first, error) && run_once(tested, 2, &second, error) &&
           (first == second ||
            scree_fail(
                error,
                "a second run gives other bits; keep no state in static variables, and draw with scree/random.h"));
}

const check FIRST_CHECKS[] = {{"declarations", declarations}, {0}};
const check LAST_CHECKS[] = {{"runs", runs, .applies = law_can_run}, {"repeats", repeats, .applies = law_can_run}, {0}};
