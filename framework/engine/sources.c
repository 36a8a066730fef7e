/* Prepares the sources, and calls them when they are due. */
#include "simulation.h"

#include <scree/ranks.h>

static const scree_source *plugin_of(const scene_source *source) {
    return (const scree_source *)source->instance.plugin;
}
static int first_stage(const scene_source *source) { return source->stage == WHOLE_RUN ? 0 : source->stage; }

void sources_foresee(const scree_host *host, const scree_forecast *forecast) {
    simulation *sim = simulation_of(host);
    scree_forecast own = *forecast;
    own.stage = sim->stage;
    ARENA_APPEND(&sim->scene->reader.memory, sim->forecasts, sim->host.forecast_count, own);
    sim->host.forecasts = sim->forecasts;
}

bool sources_hold_back(simulation *sim, const scree_new_particle *particle, scree_error *error) {
    feeder *from = &sim->feeders[sim->host.source];
    return ARRAY_APPEND(from->held, from->held_count, *particle) || scree_fail(error, "out of memory");
}

static void foresee_held(simulation *sim, const feeder *from) {
    for (int species = 0; species < (int)sim->host.species_count; species++) {
        scree_forecast forecast = {species};
        for (size_t k = 0; k < from->held_count; k++) {
            const scree_new_particle *own = &from->held[k];
            if (own->species != species) continue;
            const double fall = isinf(sim->floor) ? 0 : scree_max(vec_dot(own->position, sim->up) - sim->floor, 0);
            forecast.count++, forecast.speed = scree_max(forecast.speed, sqrt(2 * vec_norm2(own->velocity) +
                                                                              2 * vec_norm(sim->host.gravity) * fall));
            if (own->solid) sim->max_reach = scree_max(sim->max_reach, own->solid->facts.reach);
        }
        if (forecast.count) sources_foresee(&sim->host, &forecast);
    }
}

static bool prepare(simulation *sim, size_t number, scree_error *error) {
    const scene_source *source = &sim->scene->sources[number];
    scree_forecast forecast = {.stage = sim->stage};
    sim->host.source = number, sim->holds_back = first_stage(source) > 0;
    sim->feeders[number] = (feeder){arena_alloc(&sim->scene->reader.memory, 1, plugin_of(source)->state_size),
                                    plugin_of(source)->feed ? 0 : INFINITY};
    if (sim->holds_back && !plugin_of(source)->feed)
        sim->feeders[number].twin =
            memcpy(bind_new_instance(&sim->scene->reader, source->instance.plugin, source->instance.place).self,
                   source->instance.self, source->instance.plugin->self_size);
    if (!plugin_of(source)->prepare(source->instance.self, &sim->host, &forecast, error))
        return instance_failed(&source->instance, error);
    forecast.stage = sim->stage, sim->forecasts[number] = forecast, sim->holds_back = false;
    foresee_held(sim, &sim->feeders[number]);
    return true;
}

/* Each is prepared among the boundaries of its own stage. */
bool sources_prepare(simulation *sim, scree_error *error) {
    scene *loaded = sim->scene;
    sim->feeders = arena_alloc(&loaded->reader.memory, loaded->source_count, sizeof *sim->feeders);
    for (size_t i = 0; i < loaded->source_count; i++) sources_foresee(&sim->host, &(scree_forecast){0});
    for (size_t i = 0; i < loaded->source_count; i++)
        if (!equipment_enter_stage(sim, first_stage(&loaded->sources[i]), error) || !prepare(sim, i, error))
            return false;
    agglomerates_foresee(sim);
    size_t to_come = 0;
    for (const scree_forecast *forecast = sim->forecasts; forecast < sim->forecasts + sim->host.forecast_count;
         forecast++) {
        if (forecast->count) sim->max_reach = scree_max(sim->max_reach, sim->species[forecast->species].most_reach);
        to_come += forecast->count;
    }
    return equipment_enter_stage(sim, 0, error) &&
           (sim->free_made || to_come || node_fail(error, loaded->source_list, "the sources give no particles"));
}

static bool acts(const simulation *sim, size_t number) {
    return sim->scene->sources[number].stage == WHOLE_RUN || sim->scene->sources[number].stage == sim->stage;
}

static double clock_start_of(const simulation *sim, size_t number) {
    return sim->scene->sources[number].stage == WHOLE_RUN ? 0 : sim->stage_start;
}

bool sources_call(simulation *sim, size_t number, scree_error *error) {
    const scene_source *source = &sim->scene->sources[number];
    feeder *from = &sim->feeders[number];
    const double time = sim->host.time;
    sim->host.source = number, sim->host.time -= sim->clock_start = clock_start_of(sim, number);
    const bool ok = from->next_time > sim->host.time ||
                    plugin_of(source)->feed(source->instance.self, from->state, &sim->host, &from->next_time, error);
    sim->host.time = time, sim->clock_start = 0;
    return ok;
}

static bool feed(simulation *sim, size_t number, scree_error *error) {
    const scene_source *source = &sim->scene->sources[number];
    feeder *from = &sim->feeders[number];
    void *twin = from->twin;
    const bool is_waiting = twin || from->held_count;
    if (!is_waiting && from->next_time > sim->host.time - clock_start_of(sim, number)) return true;
    if (!is_waiting && team_is_ahead(sim->team) && scree_find_ability(source->instance.plugin, SCREE_FEEDS_IN_PARTS))
        return team_feed(sim->team, number, error);
    if (!simulation_fetch(sim, PARTICLES, error)) return false;
    sim->host.source = number, from->twin = NULL;
    if (twin && !plugin_of(source)->prepare(twin, &sim->host, &(scree_forecast){.stage = sim->stage}, error))
        return false;
    for (size_t k = 0; !twin && k < from->held_count; k++)
        if (!bodies_add(&sim->host, &from->held[k], error)) return false;
    from->held_count = 0;
    return sources_call(sim, number, error);
}

bool sources_feed(simulation *sim, scree_error *error) {
    for (size_t i = 0; i < sim->scene->source_count; i++)
        if (acts(sim, i) && !feed(sim, i, error)) return instance_failed(&sim->scene->sources[i].instance, error);
    return true;
}

bool simulation_feeding(const simulation *sim) {
    for (size_t i = 0; i < sim->scene->source_count; i++)
        if (acts(sim, i) && sim->feeders[i].next_time < INFINITY) return true;
    return false;
}
