/* Takes the bonds through their plugins at each step. */
#include "parallel.h"
#include "simulation.h"

#include <scree/batch.h>

#include <string.h>

enum { BOND_GRAIN = 8 * SCREE_BLOCK };

typedef struct resolving {
    simulation *sim;
    double step;
} resolving;

typedef struct link_batch {
    scree_link_block links;
    scree_column history[SCREE_MAX_HISTORY], twist;
    size_t numbers[SCREE_BLOCK];
} link_batch;

void bonds_find_particles(simulation *sim) {
    bonds *all = &sim->bonds;
    const scree_particles *p = &sim->store.particles;
    if (!all->count) return;
    memset(all->index, 0xff, all->key_count * sizeof *all->index);
    for (uint32_t i = 0; i < p->count; i++)
        if ((size_t)(p->id[i] + sim->fixed_made) < all->key_count) all->index[p->id[i] + sim->fixed_made] = i;
}

static void snap(bond *own) { *own = (bond){{own->ends[0], own->ends[1]}, own->group, true}; }

static void take(const simulation *sim, size_t number, link_batch *batch) {
    const bonds *all = &sim->bonds;
    const scree_particles *p = &sim->store.particles;
    scree_link_block *links = &batch->links;
    const bond *own = &all->items[number];
    const size_t a = all->index[own->ends[0]], b = all->index[own->ends[1]], lane = links->count++;
    const scree_vec apart =
        scree_nearest_image(&sim->host.cell, vec_sub(scree_get(p->position, a), scree_get(p->position, b)));
    const scree_vec axis = vec_unit(apart), spin = vec_middle(scree_get(p->spin, a), scree_get(p->spin, b));
    scree_set_column_vec(links->axis, lane, axis);
    scree_set_column_vec(
        links->velocity, lane,
        vec_sub(vec_sub(scree_get(p->velocity, a), scree_get(p->velocity, b)), vec_cross(spin, apart)));
    scree_set_column_vec(links->spin, lane, vec_sub(scree_get(p->spin, a), scree_get(p->spin, b)));
    links->length[lane] = vec_norm(apart), links->rest_length[lane] = own->rest_length;
    links->radius[lane] = scree_min(p->reach[a], p->reach[b]);
    links->mass[lane] = 1 / (p->inverse_mass[a] + p->inverse_mass[b]);
    batch->twist[lane] = vec_dot(spin, axis), batch->numbers[lane] = number;
    for (size_t h = 0; h < all->stride; h++) batch->history[h][lane] = all->history[number * all->stride + h];
}

static void flush(simulation *sim, link_batch *batch) {
    const bonds *all = &sim->bonds;
    scree_link_block *links = &batch->links;
    const instance *type = &sim->scene->bonds[all->items[batch->numbers[0]].group].instance;
    const scree_bond *plugin = (const scree_bond *)type->plugin;
    for (size_t v = 0; v < (size_t)plugin->tangent_vectors; v++)
        scree_turn_tangents(batch->history + 3 * v, links->axis, batch->twist, links->count, links->step);
    plugin->apply(type->self, links, batch->history);
    for (size_t lane = 0; lane < links->count; lane++) {
        bond *own = &all->items[batch->numbers[lane]];
        for (size_t h = 0; h < all->stride; h++)
            all->history[batch->numbers[lane] * all->stride + h] = batch->history[h][lane];
        own->force = scree_column_vec(links->force, lane), own->energy = links->energy[lane];
        const scree_vec torque = scree_column_vec(links->torque, lane);
        const scree_vec lever =
            vec_scale(vec_cross(own->force, scree_column_vec(links->axis, lane)), links->length[lane] / 2);
        own->torque[0] = vec_add(lever, torque), own->torque[1] = vec_sub(lever, torque);
        if (links->breaks[lane] != 0) snap(own);
    }
    links->count = 0;
}

static void resolve(void *context, size_t begin, size_t end) {
    const resolving *now = context;
    const bonds *all = &now->sim->bonds;
    link_batch batch;
    batch.links.count = 0, batch.links.step = now->step;
    for (size_t k = begin; k < end; k++) {
        bond *own = &all->items[k];
        if (all->index[own->ends[0]] == NOT_LISTED || all->index[own->ends[1]] == NOT_LISTED) snap(own);
        if (!own->is_broken) take(now->sim, k, &batch);
        bool is_last = k + 1 == end || own[1].group != own->group;
        if (batch.links.count == SCREE_BLOCK || (batch.links.count && is_last)) flush(now->sim, &batch);
    }
}

void bonds_resolve(simulation *sim, double step) {
    parallel_run(sim->bonds.count, BOND_GRAIN, resolve, &(resolving){sim, step});
}

void bonds_add_loads(const simulation *sim, size_t begin, size_t end) {
    const bonds *all = &sim->bonds;
    const scree_particles *p = &sim->store.particles;
    for (size_t i = begin; i < end; i++) {
        const size_t key = (size_t)(p->id[i] + sim->fixed_made);
        if (key >= all->key_count) continue;
        scree_vec force = scree_get(p->applied_force, i), torque = scree_get(p->applied_torque, i);
        for (size_t k = all->first[key]; k < all->first[key + 1]; k++) {
            const bond *own = &all->items[all->touches[k] / 2];
            const size_t side = all->touches[k] % 2;
            force = vec_step(force, side ? -1 : 1, own->force), torque = vec_add(torque, own->torque[side]);
        }
        scree_set(p->applied_force, i, force), scree_set(p->applied_torque, i, torque);
    }
}
