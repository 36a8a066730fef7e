/* The soft solver: bodies overlap a little, and the laws' forces are summed and integrated. */
#include "soft.h"

enum { PARTICLE_GRAIN = 128 };

SCREE_VECTORISED static void add_travel(const scree_particles *particles, size_t begin, size_t end, double step) {
    const scree_particles p = *particles;
    SCREE_INDEPENDENT
    for (size_t i = begin; i < end; i++)
        p.travel[i] += step * (vec_norm(scree_get(p.velocity, i)) + p.reach[i] * vec_norm(scree_get(p.spin, i)));
}

void soft_move(const void *self, const scree_world *world, size_t begin, size_t end, double step) {
    (void)self;
    world->integrator->before(world->host->particles, &(scree_stride){begin, end, step, world->all_balls});
    add_travel(world->host->particles, begin, end, step);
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

static void collide_tiles(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    for (size_t t = begin; t < end; t++) collide_balls(now, &now->world->pairs->tiles[t]);
}

static void finish(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    const scree_world *world = now->world;
    sum_forces(world, begin, end), sum_fluxes(world, begin, end);
    scree_add_body_loads(world->host, begin, end);
    if (now->step > 0)
        world->integrator->after(world->host->particles, &(scree_stride){begin, end, now->step, world->all_balls});
}

void soft_interact(void *self, const scree_world *world, double step) {
    interaction now = {self, world, step};
    if (world->ball_detector) world->host->parallel(world->pairs->tile_count, 1, collide_tiles, &now);
    world->host->parallel(world->pairs->count, PAIR_GRAIN, collide_shapes, &now);
    world->host->parallel(world->host->particles->count, PARTICLE_GRAIN, finish, &now);
}
