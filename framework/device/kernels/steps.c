/* The kernels of every step. */
#include "kernels.h"

void run_move(const void *given, size_t i) {
    const job work = job_at(given);
    simulation_move(&work.shared->sim, i, i + 1, work.step);
}

void run_bond(const void *given, size_t number) {
    const job work = job_at(given);
    bonds_resolve_range(&work.shared->sim, number, number + 1, work.step);
}

void run_loads(const void *given, size_t i) { loads_sum(&job_at(given).shared->sim, i, i + 1); }

/* The few that are due go into a list, so that the threads of a group all have one. */
void run_select(const void *given, size_t pair) {
    frame *shared = job_at(given).shared;
    const bool is_due = call_is_due(shared->sim.scene->solver.self, &shared->sim.world, pair);
    shared->marks[pair] = is_due ? DUE : NOT_DUE;
    if (is_due) shared->due[count_up(&shared->due_count)] = (uint32_t)pair;
}

void run_detect(const void *given, size_t number) {
    frame *shared = job_at(given).shared;
    const size_t pair = shared->due[number];
    if (shared->marks[pair] != DUE) return;
    scree_manifold *manifold = &shared->sim.lists.pairs.manifolds[pair], before = *manifold;
    shared->marks[pair] = ANSWERED;
    call_detect(shared->sim.scene->solver.self, &shared->sim.world, pair);
    if (shared->marks[pair] == DUE) *manifold = before;
}

void run_pair(const void *given, size_t pair) {
    const job work = job_at(given);
    const simulation *sim = &work.shared->sim;
    call_collide_pair(sim->scene->solver.self, &sim->world, pair, work.shared->marks[pair] != NOT_DUE, work.step);
}

void run_ball(const void *given, size_t i) {
    const job work = job_at(given);
    call_collide_ball(work.shared->sim.scene->solver.self, &work.shared->sim.world, &work.shared->balls, i, work.step);
}

void run_finish(const void *given, size_t i) {
    const job work = job_at(given);
    call_finish(work.shared->sim.scene->solver.self, &work.shared->sim.world, i, work.step);
    quantities_advance_range(&work.shared->sim, i, i + 1, work.step);
}
