/* Takes the bonds through their plugins at each step. The manual's page on bonds gives the kinematics. */
#include "../device/calls.h"
#include "parallel.h"
#include "simulation.h"

enum { BOND_GRAIN = 8 * SCREE_BLOCK };

typedef struct resolving {
    simulation *sim;
    double step;
} resolving;

typedef struct link_batch {
    _Alignas(64) scree_link_block links;
    _Alignas(64) scree_column history[SCREE_MAX_HISTORY];
    scree_column orientation[2][4], relative[4], spin[2][3], apart[3], frame[4], cosine, secant, second_torque[3];
    uint32_t numbers[SCREE_BLOCK];
} link_batch;

static void gather(const simulation *sim, link_batch *batch) {
    const bond *items = sim->bonds.items;
    const scree_particles p = sim->store.particles;
    const size_t count = SCREE_LANES(batch->links.count), stride = sim->bonds.stride;
    scree_link_block *links = &batch->links;
    for (size_t i = 0; i < count; i++) {
        const bond *own = &items[batch->numbers[i]];
        const size_t a = own->places[0], b = own->places[1];
        __builtin_prefetch(own + SCREE_BLOCK), __builtin_prefetch(&sim->bonds.results[batch->numbers[i]], 1);
        scree_set_column_vec(batch->apart, i, vec_sub(scree_get(p.position, a), scree_get(p.position, b)));
        scree_set_column_vec(links->velocity, i, vec_sub(scree_get(p.velocity, a), scree_get(p.velocity, b)));
        scree_set_column_vec(batch->spin[0], i, scree_get(p.spin, a));
        scree_set_column_vec(batch->spin[1], i, scree_get(p.spin, b));
        scree_set_column_quat(batch->orientation[0], i, scree_orientation(&p, a));
        scree_set_column_quat(batch->orientation[1], i, scree_orientation(&p, b));
        scree_set_column_quat(batch->relative, i, own->relative);
        scree_set_column_vec(links->rest_axis, i, own->rest_axis);
        links->rest_length[i] = own->rest_length, links->radius[i] = scree_min(p.reach[a], p.reach[b]);
        links->mass[i] = p.inverse_mass[a] + p.inverse_mass[b];
        for (size_t h = 0; h < stride; h++) batch->history[h][i] = sim->bonds.history[batch->numbers[i] * stride + h];
    }
}

/* Each of these loops is short, so that the processor can overlap its rounds. */
SCREE_VECTORISED static void find_frames(link_batch *batch) {
    scree_link_block *links = &batch->links;
    const size_t count = SCREE_LANES(links->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const scree_quat a = scree_column_quat(batch->orientation[0], i),
                         b = quat_mul(scree_column_quat(batch->orientation[1], i),
                                      scree_column_quat(batch->relative, i));
        const double sign = a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z < 0 ? -1 : 1;
        const scree_quat sum = quat(a.w + sign * b.w, a.x + sign * b.x, a.y + sign * b.y, a.z + sign * b.z),
                         half = quat_mul(quat_inverse(sum), a);
        const double length = sqrt(quat_norm2(sum)), scale = 1 / length;
        scree_set_column_quat(batch->frame, i, quat(sum.w * scale, sum.x * scale, sum.y * scale, sum.z * scale));
        scree_set_column_vec(links->turn, i, vec_scale(vec(half.x, half.y, half.z), 4 * scale));
        batch->cosine[i] = length / 2, batch->secant[i] = 2 * scale;
    }
}

SCREE_VECTORISED static void measure(link_batch *batch, const scree_cell *periodic) {
    scree_link_block *links = &batch->links;
    const scree_cell cell = *periodic;
    const size_t count = SCREE_LANES(links->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const scree_frame frame = frame_of(scree_column_quat(batch->frame, i));
        const scree_vec apart = frame_unrotate(frame, scree_nearest_image(&cell, scree_column_vec(batch->apart, i)));
        const scree_vec first = scree_column_vec(batch->spin[0], i), second = scree_column_vec(batch->spin[1], i);
        scree_set_column_vec(batch->apart, i, apart);
        scree_set_column_vec(links->velocity, i,
                             vec_sub(frame_unrotate(frame, scree_column_vec(links->velocity, i)),
                                     vec_cross(frame_unrotate(frame, vec_middle(first, second)), apart)));
        scree_set_column_vec(links->spin, i, frame_unrotate(frame, vec_sub(first, second)));
    }
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const scree_vec apart = scree_column_vec(batch->apart, i);
        scree_set_column_vec(links->axis, i, vec_unit(apart));
        scree_set_column_vec(links->shift, i,
                             vec_step(apart, -links->rest_length[i], scree_column_vec(links->rest_axis, i)));
        links->length[i] = vec_norm(apart), links->mass[i] = 1 / links->mass[i];
    }
}

/* The frame does not spin at quite the mean of the two spins, nor does the turn grow at quite their difference. The
 * couple allows for both, so that the loads are the exact gradient of the energy. */
SCREE_VECTORISED static void load(link_batch *batch) {
    scree_link_block *links = &batch->links;
    const size_t count = SCREE_LANES(links->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const scree_frame frame = frame_of(scree_column_quat(batch->frame, i));
        const scree_vec force = scree_column_vec(links->force, i), torque = scree_column_vec(links->torque, i);
        const scree_vec sine = vec_scale(scree_column_vec(links->turn, i), 0.25);
        const scree_vec lever = vec_scale(vec_cross(force, scree_column_vec(batch->apart, i)), 0.5);
        const scree_vec couple = vec_step(vec_scale(torque, batch->cosine[i]), batch->secant[i],
                                          vec_cross(sine, vec_sub(lever, vec_cross(sine, torque))));
        scree_set_column_vec(links->force, i, frame_rotate(frame, force));
        scree_set_column_vec(links->torque, i, frame_rotate(frame, vec_add(lever, couple)));
        scree_set_column_vec(batch->second_torque, i, frame_rotate(frame, vec_sub(lever, couple)));
    }
}

static void scatter(bonds *all, link_batch *batch) {
    scree_link_block *links = &batch->links;
    const size_t count = SCREE_LANES(links->count), stride = all->stride;
    for (size_t i = 0; i < count; i++) {
        bond_result *own = &all->results[batch->numbers[i]];
        /* The force of a bond that breaks acts over half of its last step. */
        const double energy = links->breaks[i] != 0 ? (own->energy + links->energy[i]) / 2 : links->energy[i];
        *own = (bond_result){scree_column_vec(links->torque, i), scree_column_vec(links->force, i),
                             scree_column_vec(batch->second_torque, i), energy, own->lost + links->loss[i]};
        for (size_t h = 0; h < stride; h++) all->history[batch->numbers[i] * stride + h] = batch->history[h][i];
        if (links->breaks[i] != 0) all->breaking[count_up(&all->breaking_count)] = batch->numbers[i];
    }
}

static void flush(simulation *sim, link_batch *batch) {
    const size_t group = sim->bonds.items[batch->numbers[0]].group;
    const instance *type = &sim->scene->bonds[group].instance;
    gather(sim, batch);
    find_frames(batch);
    measure(batch, &sim->host.cell);
    SCREE_EITHER(((const scree_bond *)type->plugin)->apply(type->self, &batch->links, batch->history),
                 call_bond(group, type->self, &batch->links, batch->history));
    load(batch);
    scatter(&sim->bonds, batch);
    batch->links.count = 0;
}

void bonds_resolve_range(simulation *sim, size_t begin, size_t end, double step) {
    const bond *items = sim->bonds.items;
    link_batch batch;
    batch.links.count = 0, batch.links.step = step;
    for (size_t k = begin; k < end; k++) {
        if (items[k].is_intact) batch.numbers[batch.links.count++] = (uint32_t)k;
        const bool is_last = k + 1 == end || items[k + 1].group != items[k].group;
        if (batch.links.count == SCREE_BLOCK || (batch.links.count && is_last)) flush(sim, &batch);
    }
}

static void resolve(void *context, size_t begin, size_t end) {
    const resolving *now = context;
    bonds_resolve_range(now->sim, begin, end, now->step);
}

bool bonds_resolve(simulation *sim, double step) {
    parallel_run(sim->bonds.count, BOND_GRAIN, resolve, &(resolving){sim, step});
    return !sim->bonds.breaking_count || bonds_note_breakages(sim);
}

void bonds_add_loads(const simulation *sim, size_t begin, size_t end) {
    const bonds *all = &sim->bonds;
    const scree_particles *p = &sim->store.particles;
    for (size_t i = begin; i < end; i++) {
        const size_t key = all->is_by_place ? i : (size_t)(p->id[i] + sim->fixed_made);
        if (key >= all->key_count) continue;
        scree_vec force = scree_get(p->applied_force, i), torque = scree_get(p->applied_torque, i);
        for (size_t k = all->first[key]; k < all->first[key + 1]; k++) {
            const bond_result *own = &all->results[all->touches[k] / 2];
            const size_t side = all->touches[k] % 2;
            const scree_vec *turning = side ? &own->second_torque : &own->first_torque;
            force = vec_step(force, 1 - 2 * (double)side, own->force), torque = vec_add(torque, *turning);
        }
        scree_set(p->applied_force, i, force), scree_set(p->applied_torque, i, torque);
    }
}
