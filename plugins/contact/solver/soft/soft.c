/* The soft solver: bodies overlap a little, and the laws' forces are summed and integrated. */
#include "soft.h"

#include <stdlib.h>

enum { BALL_GRAIN = 1024, SHAPE_GRAIN = 96, PARTICLE_GRAIN = 256 };

static void move(const void *self, const scree_world *world, size_t begin, size_t end, double step) {
    (void)self;
    world->integrator->before(world->host->particles, &(scree_stride){begin, end, step, world->all_balls});
}

SCREE_VECTORISED static void sum_slots(const scree_world *world, size_t begin, size_t end) {
    const scree_particles p = *world->host->particles;
    const scree_vec gravity = world->host->gravity;
    const uint32_t *first = world->pairs->first_slot;
    const scree_slot *slots = world->pairs->slots;
    for (size_t i = begin; i < end; i++) {
        scree_slot sum = {0};
        for (const scree_slot *slot = slots + first[i]; slot < slots + first[i + 1]; slot++) {
            sum.force = vec_add(sum.force, slot->force);
            sum.torque = vec_add(sum.torque, slot->torque);
            sum.energy += slot->energy;
            sum.overlap = scree_max(sum.overlap, slot->overlap);
        }
        scree_set(p.force, i, vec_step(sum.force, p.inverse_mass[i] > 0 ? p.mass[i] : 0, gravity));
        scree_set(p.torque, i, sum.torque);
        p.elastic_energy[i] = sum.energy, p.overlap[i] = sum.overlap;
    }
}

static void finish(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    const scree_world *world = now->world;
    sum_slots(world, begin, end);
    if (now->step > 0) world->integrator->after(world->host->particles, &(scree_stride){begin, end, now->step, world->all_balls});
}

static void interact(void *self, const scree_world *world, double step) {
    interaction now = {self, world, step};
    world->parallel(world->pairs->ball_count, BALL_GRAIN, collide_balls, &now);
    world->parallel(world->pairs->general_count, SHAPE_GRAIN, collide_shapes, &now);
    world->parallel(world->host->particles->count, PARTICLE_GRAIN, finish, &now);
}

static void release(void *self) { free(((soft *)self)->tolerances); }

static const scree_solver SOLVER = {
    {sizeof SOLVER, SCREE_SOLVER, "soft", SCREE_VERSION, "overlaps give forces, which are summed", NULL, sizeof(soft), .release = release},
    .plan = soft_plan, .move = move, .interact = interact};

SCREE_EXPORT(&SOLVER.plugin);
