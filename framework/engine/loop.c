/* One time step. */
#include "parallel.h"
#include "simulation.h"

#include <limits.h>

enum { BUILDS_PER_SORT = 16 };

typedef struct stepping {
    simulation *sim;
    double step;
} stepping;

static void move(void *context, size_t begin, size_t end) {
    const stepping *now = context;
    simulation_move(now->sim, begin, end, now->step);
}

void simulation_move_all(simulation *sim, double step) {
    parallel_run(sim->store.particles.count, MOVE_GRAIN, move, &(stepping){sim, step});
}

static bool build_lists(simulation *sim, bool sorts) {
    lists *near = &sim->lists;
    if (sorts) enter_phase(sim, SORTING);
    if (sorts && !store_sort(&sim->store, near->mean_reach > 0 ? near->mean_reach : sim->max_reach)) return false;
    enter_phase(sim, LISTING);
    return lists_build(near, &sim->store, &sim->host, &sim->detectors) && bonds_find_particles(sim);
}

static bool rebuild(simulation *sim, bool is_on_device, scree_error *error) {
    lists *near = &sim->lists;
    const size_t count = simulation_count(sim);
    const bool tunes = isnan(sim->scene->contact.skin), sorts = sim->world.builds++ % BUILDS_PER_SORT == 0;
    if (tunes && near->listed_particles) lists_tune_skin(near, count, sim->steps - sim->built_at, sim->skin_crossed);
    const run_phase before = enter_phase(sim, LISTING);
    const bool ok = is_on_device ? device_build_lists(sim->device, sorts, error)
                    : sim->team  ? team_build_lists(sim->team, sorts, error)
                                 : build_lists(sim, sorts) ||
                                      scree_fail(error, "out of memory for the contacts of %zu particles", count);
    for (size_t b = 0; b < sim->scene->boundary_count; b++) sim->equipment[b].listed_travel = sim->equipment[b].travel;
    sim->lists_stale = sim->skin_crossed = false;
    sim->built_at = sim->steps, sim->patience = tunes ? lists_patience(near, count) : LONG_MAX;
    if (team_patience(sim->team) < sim->patience) sim->patience = team_patience(sim->team);
    enter_phase(sim, before);
    return ok;
}

bool simulation_rebuild_lists(simulation *sim, scree_error *error) { return rebuild(sim, false, error); }

void simulation_resolve(simulation *sim, double step) {
    if (sim->store.particles.applied_force[0]) enter_phase(sim, LOADING), loads_apply(sim, step);
    enter_phase(sim, COLLIDING);
    solver_of(sim)->interact(sim->scene->solver.self, &sim->world, step);
    quantities_advance(sim, step);
}

static bool interact(simulation *sim, double step, scree_error *error) {
    if (sim->some_lost && !leaving_remove(sim, error)) return false;
    if ((sim->lists_stale || sim->skin_crossed || sim->steps - sim->built_at >= sim->patience) &&
        !rebuild(sim, sim->device != NULL, error))
        return false;
    if (sim->device) device_resolve(sim->device, step);
    else if (sim->team) team_resolve(sim->team, step);
    else simulation_resolve(sim, step);
    motion_feel_loads(sim, step);
    enter_phase(sim, GUARDING);
    return simulation_check(sim, error) && (!sim->out_of_memory || scree_fail(error, "out of memory for contacts"));
}

bool simulation_start(simulation *sim, scree_error *error) {
    if (!team_take_back(sim->team, error)) return false;
    motion_begin_stage(sim);
    motion_advance(sim, 0, sim->world.next_step);
    equipment_carry_fixed(sim, 0, sim->store.particles.count, 0);
    if (!sources_feed(sim, error)) return false;
    simulation_wrap(sim, 0, sim->store.particles.count);
    sim->lists_stale = true;
    return loads_begin_stage(sim, error) && interact(sim, 0, error);
}

bool simulation_advance(simulation *sim, double step, double time_after, scree_error *error) {
    enter_phase(sim, FEEDING);
    if (!sources_feed(sim, error)) return false;
    enter_phase(sim, MOVING);
    sim->host.time = time_after, sim->steps++;
    motion_advance(sim, step, sim->world.next_step);
    if (sim->device) device_move(sim->device, step);
    else if (sim->team) team_move(sim->team, step);
    else simulation_move_all(sim, step);
    return guards_check_walls(sim, error) && interact(sim, step, error);
}

bool simulation_find_contacts(simulation *sim, scree_error *error) {
    if (!sim->is_restored) return true;
    sim->is_restored = false;
    if (!lists_build(&sim->lists, &sim->store, &sim->host, &sim->detectors)) sim->out_of_memory = true;
    else solver_of(sim)->interact(sim->scene->solver.self, &sim->world, 0);
    return !sim->out_of_memory || scree_fail(error, "out of memory for contacts");
}
