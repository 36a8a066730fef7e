/* The soft solver: bodies overlap a little, and the laws' forces are summed and integrated. */
#include "soft.h"

enum { PARTICLE_GRAIN = 128, BALL_GRAIN = 512 };

SCREE_VECTORISED static void add_travel(const scree_particles *particles, size_t begin, size_t end, double step) {
    const scree_particles p = *particles;
    SCREE_INDEPENDENT
    for (size_t i = begin; i < end; i++)
        p.travel[i] += step * (vec_norm(scree_get(p.velocity, i)) + p.reach[i] * vec_norm(scree_get(p.spin, i)));
}

/* Finds the next run of particles that are not frozen, from the end of the last. */
static bool next_run(const double *frozen, scree_stride *run, size_t end) {
    for (run->begin = run->end; frozen && run->begin < end && frozen[run->begin] != 0;) run->begin++;
    for (run->end = frozen ? run->begin : end; run->end < end && frozen[run->end] == 0;) run->end++;
    return run->begin < end;
}

void soft_move(const void *self, const scree_world *world, size_t begin, size_t end, double step) {
    const soft *solver = self;
    const scree_particles *p = world->host->particles;
    const double *frozen = frozen_ones(solver, p, 1);
    if (solver->doze.is_active && !frozen) doze_thaw(solver, p, begin, end);
    for (scree_stride run = {begin, begin, step, world->all_balls}; next_run(frozen, &run, end);)
        scree_integrate_before(world, &run),
            add_travel(p, run.begin, run.begin + SCREE_LANES(run.end - run.begin), step);
}

/* Adds the slots to what the pairs of balls gave. */
SCREE_VECTORISED static void sum_forces(const scree_world *world, size_t begin, size_t end) {
    const scree_particles p = *world->host->particles;
    const uint32_t *first = world->pairs->first_slot;
    const scree_slot *slots = world->pairs->slots;
    const bool after_balls = world->ball_detector != NULL;
    for (size_t i = begin; i < end; i++) {
        if (after_balls && first[i] == first[i + 1]) continue;
        scree_slot sum = {0};
        if (after_balls)
            sum = (scree_slot){scree_get(p.force, i), scree_get(p.torque, i), p.elastic_energy[i], p.overlap[i]};
        for (const scree_slot *slot = slots + first[i]; slot < slots + first[i + 1]; slot++) {
            sum.force = vec_add(sum.force, slot->force);
            sum.torque = vec_add(sum.torque, slot->torque);
            sum.energy += slot->energy;
            sum.overlap = scree_max(sum.overlap, slot->overlap);
        }
        scree_set(p.force, i, sum.force);
        scree_set(p.torque, i, sum.torque);
        p.elastic_energy[i] = sum.energy, p.overlap[i] = sum.overlap;
    }
}

/* Each piece is a tile, or a run of the other pairs. */
static void collide(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    const scree_pairs *near = now->world->pairs;
    const size_t tiles = now->world->ball_detector ? near->tile_count : 0,
                 runs = (near->count + PAIR_GRAIN - 1) / PAIR_GRAIN;
    for (size_t k = begin; k < end; k++) {
        /* They are dealt evenly, so that a thread meets the same particles in both. */
        const size_t tile = (k * tiles + tiles + runs - 1) / (tiles + runs), first = (k - tile) * PAIR_GRAIN;
        if ((k + 1) * tiles + tiles + runs - 1 >= (tile + 1) * (tiles + runs)) collide_balls(now, &near->tiles[tile]);
        else collide_shapes(now, first, first + PAIR_GRAIN < near->count ? first + PAIR_GRAIN : near->count);
    }
}

static void sum_loads(const scree_world *world, size_t begin, size_t end) {
    end = begin + SCREE_LANES(end - begin);
    sum_forces(world, begin, end), sum_fluxes(world, begin, end);
    scree_add_body_loads(world->host, begin, end);
}

/* A frozen particle's sums stand, unless a contact of it has changed, or a tile has cleared them. A contact may also
 * have gone at a rebuild, with its other body. */
static void sum_stirred(const interaction *now, const double *frozen, size_t begin, size_t end) {
    const scree_world *world = now->world;
    const double *stirred = world->host->particles->state[now->solver->doze.first_state + STIRRED_AT],
                 step = (double)now->solver->doze.steps;
    for (size_t first = begin, last; first < end; first = last + 1) {
        for (last = first; last < end && (now->solver->doze.is_rebuilt || world->ball_detector || frozen[last] == 0 ||
                                          stirred[last] == step);)
            last++;
        if (last > first) sum_loads(world, first, last);
    }
    for (size_t i = begin; i < end; i++)
        if (frozen[i] != 0 && (now->solver->doze.is_rebuilt || stirred[i] == step))
            doze_wake_if_loose(now->solver, world, i);
}

static void finish(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    const scree_world *world = now->world;
    const double *frozen = frozen_ones(now->solver, world->host->particles, 0);
    doze_forget(now->solver, world->host->particles, begin, end);
    if (frozen) sum_stirred(now, frozen, begin, end);
    else sum_loads(world, begin, end);
    for (scree_stride run = {begin, begin, now->step, world->all_balls}; now->step > 0 && next_run(frozen, &run, end);)
        scree_integrate_after(world, &run);
    if (now->solver->doze.is_active && !frozen) doze_judge(now->solver, world, begin, end);
}

void soft_finish(const void *self, const scree_world *world, size_t i, double step) {
    finish(&(interaction){self, world, step}, i, i + 1);
}

void soft_begin(void *self, const scree_world *world, double step) {
    soft *solver = self;
    solver->doze.is_rebuilt = solver->doze.builds != world->builds, solver->doze.builds = world->builds;
    doze_count(solver, world, step);
}

void soft_interact(void *self, const scree_world *world, double step) {
    const scree_pairs *near = world->pairs;
    interaction now = {self, world, step};
    soft_begin(self, world, step);
    world->host->parallel((world->ball_detector ? near->tile_count : 0) + (near->count + PAIR_GRAIN - 1) / PAIR_GRAIN,
                          1, collide, &now);
    world->host->parallel(world->host->particles->count, world->all_balls ? BALL_GRAIN : PARTICLE_GRAIN, finish, &now);
}
