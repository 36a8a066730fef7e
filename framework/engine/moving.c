/* The first phase of a step, for a range of particles. */
#include "../device/calls.h"
#include "simulation.h"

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
    for (size_t i = begin; deeper && i < end; i++) raise_number(&sim->peak_overlap, overlap[i]);
    if (near < (long)(end - begin)) sim->skin_crossed = true;
    if (kept < (long)(end - begin)) sim->some_lost = true;
}

void simulation_move(simulation *sim, size_t begin, size_t end, double step) {
    earlier_poses before;
    guards_note_poses(sim, &before, begin, end);
    SCREE_EITHER(solver_of(sim)->move, call_move)(sim->scene->solver.self, &sim->world, begin, end, step);
    guards_watch_walls(sim, &before, begin, end);
    if (sim->has_moving_fixed) equipment_carry_fixed(sim, begin, end, step);
    simulation_wrap(sim, begin, end);
    watch(sim, begin, end);
    if (sim->has_outlets && leaving_any(sim, begin, end)) sim->some_lost = true;
}
