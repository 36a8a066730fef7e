/* What the outputs see of the bonds. All of it is in the order of ids. */
#include "simulation.h"

scree_vec bonds_apart(const simulation *sim, const bond *own) {
    const scree_particles *p = &sim->store.particles;
    return scree_nearest_image(&sim->host.cell,
                               vec_sub(scree_get(p->position, own->places[0]), scree_get(p->position, own->places[1])));
}

static scree_bond_load load_of(const bond_result *result, scree_vec axis) {
    const scree_vec couple = vec_scale(vec_sub(result->first_torque, result->second_torque), 0.5);
    return (scree_bond_load){-vec_dot(result->force, axis), vec_norm(vec_across(result->force, axis)),
                             vec_norm(vec_across(couple, axis)), fabs(vec_dot(couple, axis))};
}

static int by_ids(const void *left, const void *right) {
    const scree_breakage *a = left, *b = right;
    const int64_t order = a->first != b->first ? a->first - b->first : a->second - b->second;
    return (order > 0) - (order < 0);
}

scree_breakage bonds_break(const simulation *sim, size_t number) {
    bond *own = &sim->bonds.items[number];
    bond_result *result = &sim->bonds.results[number];
    const scree_vec offset = bonds_apart(sim, own);
    const scree_breakage event = {sim->host.time,
                                  own->keys[0] - sim->fixed_made,
                                  own->keys[1] - sim->fixed_made,
                                  vec_step(scree_get(sim->store.particles.position, own->places[0]), -0.5, offset),
                                  load_of(result, vec_unit(offset)),
                                  result->energy};
    own->is_intact = false, *result = (bond_result){.lost = result->lost};
    return event;
}

void bonds_settle_breakages(bonds *all, size_t before) {
    if (all->breakage_count == before) return;
    qsort(all->breakages + before, all->breakage_count - before, sizeof *all->breakages, by_ids);
    for (size_t k = before; k < all->breakage_count; k++) all->released += all->breakages[k].energy;
}

bool bonds_note_breakages(simulation *sim) {
    bonds *all = &sim->bonds;
    const size_t before = all->breakage_count, count = all->breaking_count;
    all->breaking_count = 0;
    for (size_t k = 0; k < count; k++) {
        const scree_breakage event = bonds_break(sim, all->breaking[k]);
        if (!all->items[all->breaking[k]].is_copy && !ARRAY_APPEND(all->breakages, all->breakage_count, event))
            return false;
    }
    bonds_settle_breakages(all, before);
    return true;
}

scree_bond_totals bonds_total(const bonds *all) {
    scree_bond_totals sum = {all->count, 0, all->breakages, all->breakage_count, .released = all->released};
    for (size_t k = 0; k < 2 * all->linked_count; k++) {
        if (all->touches[k] % 2) continue;
        const size_t number = all->touches[k] / 2;
        sum.intact += all->items[number].is_intact;
        sum.stored += all->results[number].energy, sum.lost += all->results[number].lost;
    }
    return sum;
}

bool bonds_list(const simulation *sim, buffer *room, scree_list *joints) {
    const bonds *all = &sim->bonds;
    scree_joint *items = buffer_fit_bulk(room, all->linked_count, sizeof *items);
    *joints = (scree_list){items};
    for (size_t k = 0; items && k < 2 * all->linked_count; k++) {
        const bond *own = &all->items[all->touches[k] / 2];
        if (all->touches[k] % 2 || !own->is_intact) continue;
        const bond_result *result = &all->results[all->touches[k] / 2];
        const scene_bond *group = &sim->scene->bonds[own->group];
        const scree_vec offset = bonds_apart(sim, own);
        const scree_particles *p = &sim->store.particles;
        const scree_bond_load load = load_of(result, vec_unit(offset));
        const double stiffness = bond_bounds(own, p, sim->scene).axial_stiffness;
        const bool wraps = vec_distance(offset, vec_sub(scree_get(p->position, own->places[0]),
                                                        scree_get(p->position, own->places[1]))) > 0;
        items[joints->count++] = (scree_joint){own->places[0],
                                               own->places[1],
                                               group->owner,
                                               group->entry,
                                               own->rest_length,
                                               vec_norm(offset) / own->rest_length - 1,
                                               vec_norm(offset) - load.tension / scree_max(stiffness, SCREE_TINY),
                                               load,
                                               result->force,
                                               offset,
                                               wraps};
    }
    return items != NULL;
}
