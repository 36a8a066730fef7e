/* One time step. */
#include "parallel.h"
#include "simulation.h"

#include <limits.h>

enum { BUILDS_PER_SORT = 16 };

typedef struct stepping {
    simulation *sim;
    double step;
} stepping;

void simulation_wrap(const simulation *sim, size_t begin, size_t end) {
    for (int axis = 0; axis < 3; axis++) {
        double low = vec_get(sim->host.cell.min, axis), length = vec_get(sim->host.cell.length, axis);
        double *position = sim->store.particles.position[axis];
        for (size_t i = begin; length > 0 && i < end; i++)
            if (position[i] < low || position[i] >= low + length)
                position[i] -= length * floor((position[i] - low) / length);
    }
}

/* Two particles can close the skin between them by moving half of it each. A NaN fails both tests. */
SCREE_VECTORISED static void watch(simulation *sim, size_t begin, size_t end) {
    const scree_cell cell = sim->host.cell;
    const scree_vec up = sim->up;
    const double allowed = sim->lists.skin * sim->lists.skin / 4, lowest = escape_height(sim);
    const double peak = sim->peak_overlap, *overlap = sim->store.particles.overlap;
    const bool is_periodic = vec_norm2(cell.length) > 0;
    long near = 0, kept = 0, deeper = 0;
    for (size_t i = begin; i < end; i++) {
        scree_vec position = scree_get(sim->store.particles.position, i);
        const scree_vec moved = vec_sub(position, scree_get(sim->store.listed_position, i));
        near += vec_norm2(is_periodic ? scree_nearest_image(&cell, moved) : moved) < allowed;
        kept += vec_dot(position, up) > lowest, deeper += overlap[i] > peak;
    }
    for (size_t i = begin; deeper && i < end; i++)
        for (double seen = sim->peak_overlap;
             overlap[i] > seen && !atomic_compare_exchange_weak(&sim->peak_overlap, &seen, overlap[i]);)
            continue;
    if (near < (long)(end - begin)) sim->skin_crossed = true;
    if (kept < (long)(end - begin)) sim->some_lost = true;
}

static void move(void *context, size_t begin, size_t end) {
    const stepping *now = context;
    earlier_poses before;
    guards_note_poses(now->sim, &before, begin, end);
    solver_of(now->sim)->move(now->sim->scene->solver.self, &now->sim->world, begin, end, now->step);
    guards_watch_walls(now->sim, &before, begin, end);
    if (now->sim->has_moving_fixed) equipment_carry_fixed(now->sim, begin, end, now->step);
    simulation_wrap(now->sim, begin, end);
    watch(now->sim, begin, end);
    if (now->sim->has_outlets && leaving_any(now->sim, begin, end)) now->sim->some_lost = true;
}

bool simulation_rebuild_lists(simulation *sim, scree_error *error) {
    lists *near = &sim->lists;
    const size_t count = sim->store.particles.count;
    const bool tunes = isnan(sim->scene->contact.skin);
    if (tunes && near->pairs.tile_count) lists_tune_skin(near, count, sim->steps - sim->built_at, sim->skin_crossed);
    const run_phase before = enter_phase(sim, SORTING);
    bool ok = sim->world.builds++ % BUILDS_PER_SORT ||
              store_sort(&sim->store, near->mean_reach > 0 ? near->mean_reach : sim->max_reach);
    enter_phase(sim, LISTING);
    ok = ok && lists_build(near, &sim->store, &sim->host, &sim->detectors) && bonds_find_particles(sim);
    for (size_t b = 0; b < sim->scene->boundary_count; b++) sim->equipment[b].listed_travel = sim->equipment[b].travel;
    sim->lists_stale = sim->skin_crossed = false;
    sim->built_at = sim->steps, sim->patience = tunes ? lists_patience(near, count) : LONG_MAX;
    enter_phase(sim, before);
    return ok || scree_fail(error, "out of memory for the contacts of %zu particles", count);
}

static bool interact(simulation *sim, double step, scree_error *error) {
    if (sim->some_lost && !leaving_remove(sim, error)) return false;
    if ((sim->lists_stale || sim->skin_crossed || sim->steps - sim->built_at >= sim->patience) &&
        !simulation_rebuild_lists(sim, error))
        return false;
    if (sim->store.particles.applied_force[0]) enter_phase(sim, LOADING), loads_apply(sim, step);
    enter_phase(sim, COLLIDING);
    solver_of(sim)->interact(sim->scene->solver.self, &sim->world, step);
    motion_feel_loads(sim, step);
    quantities_advance(sim, step);
    enter_phase(sim, GUARDING);
    return !sim->out_of_memory || scree_fail(error, "out of memory for contacts");
}

bool simulation_start(simulation *sim, scree_error *error) {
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
    parallel_run(sim->store.particles.count, MOVE_GRAIN, move, &(stepping){sim, step});
    return guards_check_walls(sim, error) && interact(sim, step, error);
}

bool simulation_find_contacts(simulation *sim, scree_error *error) {
    if (!sim->is_restored) return true;
    sim->is_restored = false;
    if (!lists_build(&sim->lists, &sim->store, &sim->host, &sim->detectors)) sim->out_of_memory = true;
    else solver_of(sim)->interact(sim->scene->solver.self, &sim->world, 0);
    return !sim->out_of_memory || scree_fail(error, "out of memory for contacts");
}
