#include "simulation.h"

#include <scree/batch.h>

/* In radii a step. Errors of geometry and rounding stay under this speed, and an instability does not. */
static const double NOISE = 3e-5;
static const double CONTACTS_EACH = 6;

static double well_between(const scree_laws *laws, const double *coefficients, double radius) {
    scree_batch probe = {.contacts = {.count = SCREE_BLOCK}};
    for (size_t k = 0; k < SCREE_BLOCK; k++) {
        const double share = pow(0.6, floor((double)k / 2));
        probe.contacts.overlap[k] = k % 2 && laws->reach > 0 ? -share * laws->reach : share * radius / 2;
        probe.contacts.normal[0][k] = probe.contacts.mass[k] = 1, probe.contacts.radius[k] = radius;
        for (int c = 0; c < laws->coefficient_count; c++) probe.coefficients[c][k] = coefficients[c];
    }
    scree_apply_laws(&probe, laws);
    double pull = 0, depth = 0;
    for (size_t k = 0; k < SCREE_BLOCK; k++)
        if (probe.contacts.force[0][k] < 0)
            pull = fmax(pull, -probe.contacts.force[0][k]), depth = fmax(depth, 2 * probe.contacts.overlap[k]);
    return pull * (laws->reach + depth);
}

double guards_attraction(const simulation *sim) {
    const scree_laws *laws = &sim->materials.laws;
    bool is_plain = true;
    for (int k = 0; k < laws->count; k++) is_plain &= laws->stack[k].law->is_plain;
    double most = 0;
    for (int a = 0; !is_plain && a + 1 < laws->material_count; a++)
        for (int b = 0; sim->materials.of_species[a] && b < laws->material_count; b++)
            if (sim->materials.used[b] || b + 1 == laws->material_count)
                most = fmax(most, well_between(laws, scree_coefficients(laws, a, b), sim->max_reach));
    return most;
}

/* Along an axis that repeats, gravity has no potential. */
static scree_vec bounded_gravity(const scree_host *host) {
    scree_vec gravity = host->gravity;
    for (int axis = 0; axis < 3; axis++)
        if (vec_get(host->cell.length, axis) > 0) gravity = vec_with(gravity, axis, 0);
    return gravity;
}

static double kinetic_energy(const scree_particles *p, size_t i) {
    return (p->mass[i] * vec_norm2(scree_get(p->velocity, i)) +
            vec_dot(scree_get(p->spin, i), scree_get(p->momentum, i))) /
           2;
}

void guards_note_particle(simulation *sim, size_t i, double sign) {
    const scree_particles *p = &sim->store.particles;
    const double potential = -p->mass[i] * vec_dot(bounded_gravity(&sim->host), scree_get(p->position, i));
    sim->energy.total += sign * (kinetic_energy(p, i) + potential + p->elastic_energy[i]);
    sim->energy.potential += sign * potential;
    if (sign > 0) sim->energy.scale += kinetic_energy(p, i);
}

typedef struct census {
    double mass, potential, power;
    double standing; /* the potential energy over a radius below the lowest particle */
    double noise;
    size_t fastest;
} census;

static census take_census(const simulation *sim, const scree_snapshot *now) {
    const scree_particles *p = &sim->store.particles;
    const scree_vec gravity = bounded_gravity(&sim->host);
    const bool is_pushed = sim->scene->field_count || sim->store.added_force[0];
    census all = {0};
    double lowest = INFINITY, most = -1;
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++) {
        const double level = -vec_dot(gravity, scree_get(p->position, *i)), mass = p->mass[*i],
                     kinetic = kinetic_energy(p, *i);
        all.mass += mass, all.potential += mass * level, all.noise += mass * p->reach[*i] * p->reach[*i] / 2;
        lowest = scree_min(lowest, level);
        if (kinetic > most) most = kinetic, all.fastest = *i;
        if (is_pushed)
            all.power += scree_max(vec_dot(scree_get(p->applied_force, *i), scree_get(p->velocity, *i)) +
                                       vec_dot(scree_get(p->applied_torque, *i), scree_get(p->spin, *i)),
                                   0);
    }
    if (now->free_count) all.standing = all.potential + all.mass * (vec_norm(gravity) * sim->max_reach - lowest);
    all.noise *= NOISE * NOISE / (sim->step * sim->step);
    for (size_t b = 0; b < now->boundary_count; b++) {
        const equipment *own = &sim->equipment[b];
        const scree_boundary_load *load = &now->boundaries[b];
        const scree_vec torque = vec_sub(load->torque, vec_cross(own->pose.position, load->force));
        all.power += scree_max(-vec_dot(load->force, own->velocity) - vec_dot(torque, own->spin), 0);
    }
    return all;
}

/* The power is seen only at the audits. In between, a wall or a field may also have struck every particle. */
static double most_supplied(const simulation *sim, const energy_ledger *ledger, const census *all) {
    const scree_host *host = &sim->host;
    const double interval = host->time - ledger->time,
                 kick = 2 * (host->applied.speed + interval * (host->applied.acceleration +
                                                               vec_distance(host->gravity, bounded_gravity(host))));
    return all->mass * kick * kick + kick * sqrt(2 * all->mass * ledger->kinetic) +
           2 * interval * fmax(all->power, ledger->power);
}

bool guards_audit(const simulation *sim, const scree_snapshot *now, energy_ledger *ledger, scree_error *error) {
    const census all = take_census(sim, now);
    const double total = now->kinetic_energy + all.potential + now->elastic_energy;
    ledger->supplied += most_supplied(sim, ledger, &all);
    const double gain = total - ledger->total - ledger->supplied,
                 allowed = ledger->scale + ledger->supplied + fmax(ledger->potential - all.potential, 0) +
                           all.standing + all.noise + CONTACTS_EACH * (double)now->free_count * sim->attraction +
                           1e-9 * fabs(all.potential);
    ledger->time = sim->host.time, ledger->kinetic = now->kinetic_energy, ledger->power = all.power;
    if (!(gain > 0)) {
        ledger->total = total, ledger->potential = all.potential, ledger->supplied = 0;
        ledger->scale = now->kinetic_energy + fabs(now->elastic_energy);
    }
    if (!(gain > allowed) || sim->scene->guards.energy_growth == GUARD_IGNORES) return true;
    scree_describe(error, "the energy has grown by %.3g J with nothing to supply it, by %g s", gain, sim->host.time);
    const scree_particles *p = &sim->store.particles;
    if (now->free_count)
        scree_describe(error, "%s; particle %ld has the most, and moves at %.3g m/s", error->message,
                       (long)p->id[all.fastest], vec_norm(scree_get(p->velocity, all.fastest)));
    return scree_fail(
        error,
        "%s. The time step may be too long. If a plugin is meant to add energy, set guards.energy_growth to ignore",
        error->message);
}
