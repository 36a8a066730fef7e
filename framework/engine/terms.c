#include "terms.h"

#include "simulation.h"

energy_terms terms_of_energy(const simulation *sim, size_t i) {
    const scree_particles *p = &sim->store.particles;
    if (p->boundary[i] >= 0) return (energy_terms){p->elastic_energy[i], .overlap = p->overlap[i]};
    return (energy_terms){p->elastic_energy[i], vec_dot(scree_get(p->spin, i), scree_get(p->momentum, i)) / 2,
                          scree_kinetic_energy(p, i),
                          -p->mass[i] * vec_dot(sim->host.gravity, scree_get(p->position, i)), p->overlap[i]};
}

static load_terms load_at(const simulation *sim, size_t i, int boundary, scree_vec force, scree_vec torque) {
    return (load_terms){(size_t)boundary, force,
                        vec_add(torque, vec_cross(scree_get(sim->store.particles.position, i), force))};
}

load_terms terms_of_wall(const simulation *sim, size_t i, size_t wall, const scree_slot *slot, const double *flux) {
    load_terms load =
        load_at(sim, i, sim->walls[wall].boundary, vec_scale(slot->force, -1), vec_scale(slot->torque, -1));
    for (int q = 0; q < sim->host.quantity_count; q++) load.flux[q] = flux[q];
    return load;
}

void terms_list_loads(const simulation *sim, size_t i, take_load *take, void *context) {
    const scree_particles *p = &sim->store.particles;
    const scree_pairs *pairs = &sim->lists.pairs;
    const uint32_t listed = sim->store.listed_index[i], *first = sim->lists.now.first_pair.data;
    if (p->boundary[i] >= 0) {
        load_terms load = load_at(sim, i, p->boundary[i], scree_get(p->force, i), scree_get(p->torque, i));
        for (int q = 0; q < sim->host.quantity_count; q++) load.flux[q] = -p->flux[q][i];
        take(context, &load);
    }
    if (listed == NOT_LISTED || !pairs->count) return;
    for (uint32_t k = first[listed]; k < first[listed + 1]; k++) {
        if (!pairs->manifolds[k].is_wall) continue;
        const size_t slot = pairs->pairs[k].slot[0];
        const load_terms load = terms_of_wall(sim, i, pairs->pairs[k].second, &pairs->slots[slot],
                                              pairs->fluxes + slot * (size_t)sim->host.quantity_count);
        take(context, &load);
    }
}

void terms_add_energy(const term_sums *sums, const energy_terms *own) {
    scree_snapshot *view = sums->view;
    view->elastic_energy += own->elastic, view->rotational_energy += own->rotational;
    view->kinetic_energy += own->kinetic, view->potential_energy += own->potential;
    view->max_overlap = scree_max(view->max_overlap, own->overlap);
}

void terms_add_load(void *context, const load_terms *load) {
    scree_boundary_load *sum = &((const term_sums *)context)->loads[load->boundary];
    sum->force = vec_add(sum->force, load->force), sum->torque = vec_add(sum->torque, load->torque);
    for (int q = 0; q < SCREE_MAX_QUANTITIES; q++) sum->flux[q] += load->flux[q];
}
