/* Opens the device, refuses what cannot run on it, and builds its program. */
#include "state.h"

static void check_memory(device *own) {
    const simulation *sim = own->sim;
    const double count = guards_expected_count(sim), needed = count * (double)store_bytes_per_particle(&sim->store);
    if (needed > (double)own->found.facts.memory)
        DEVICE_FAIL(own, "%s has too little memory: %.0f particles need over %.3g GB, and it has %.3g GB", own->label,
                    count, needed / 1e9, (double)own->found.facts.memory / 1e9);
}

static void carry_shapes(device *own) {
    const simulation *sim = own->sim;
    for (size_t i = 0; i < sim->store.particles.count; i++) device_solid(own, sim->store.particles.solid[i]);
    for (size_t k = 0; k < sim->host.forecast_count; k++) device_solid(own, sim->forecasts[k].solid);
}

bool device_open(simulation *sim, const char *choice, scree_error *error) {
    arena *memory = &sim->scene->reader.memory;
    found_device found;
    if (!choice || strcmp(choice, "cpu") == 0) return true;
    if (!device_choose(sim->scene->reader.plugins, choice, &found, error)) return false;
    device *own = sim->device = arena_alloc(memory, 1, sizeof *own);
    *own = (device){sim,
                    found,
                    arena_alloc(memory, 1, found.backend->plugin.self_size),
                    arena_format(memory, "%s (%s)", found.name, found.facts.name),
                    .steps = scree_find_ability(sim->scene->solver.plugin, SCREE_DEVICE_STEPS),
                    .fetched = WHOLE_STATE};
    if (!own->steps) device_refuse(own, sim->scene->solver.plugin, "it has no device form");
    check_memory(own);
    if (!device_check(own, error) || !found.backend->open(own->self, found.number, error)) return false;
    cargo_open(own), program_open(own), carry_shapes(own), mirror_open(own);
    if (!own->has_failed) program_build(own);
    return device_check(own, error);
}

void device_close(device *own) {
    if (!own) return;
    if (own->found.backend->plugin.release) own->found.backend->plugin.release(own->self);
    cargo_release(&own->cargo), arena_release(&own->program.texts.memory);
}

const char *device_label(const device *own) { return own ? own->label : NULL; }

bool device_check(const device *own, scree_error *error) {
    if (own && own->has_failed) *error = own->error;
    return !own || !own->has_failed;
}
