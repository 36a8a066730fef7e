#include "parallel.h"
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

void guards_note_particle(simulation *sim, size_t i, double sign) {
    const scree_particles *p = &sim->store.particles;
    const double potential = -p->mass[i] * vec_dot(bounded_gravity(&sim->host), scree_get(p->position, i));
    sim->energy.total += sign * (scree_kinetic_energy(p, i) + potential + p->elastic_energy[i]);
    sim->energy.potential += sign * potential;
    if (sign > 0) sim->energy.scale += scree_kinetic_energy(p, i);
}

enum { AUDIT_GRAIN = 2048 };

typedef struct counting {
    const simulation *sim;
    energy_census *pieces;
} counting;

static double power_of(const equipment *own, scree_vec position, scree_vec force, scree_vec torque) {
    return vec_dot(force, vec_add(own->velocity, vec_cross(own->spin, vec_sub(position, own->pose.position)))) +
           vec_dot(torque, own->spin);
}

/* What the boundaries and the fields give to a particle. */
static double power_into(const simulation *sim, size_t i) {
    const scree_particles *p = &sim->store.particles;
    const scree_pairs *near = &sim->lists.pairs;
    const uint32_t *first = sim->lists.now.first_pair.data;
    const scree_vec position = scree_get(p->position, i);
    if (p->id[i] < 0)
        return -power_of(&sim->equipment[p->boundary[i]], position, scree_get(p->force, i), scree_get(p->torque, i));
    double power = 0;
    for (uint32_t k = first[i]; k < first[i + 1]; k++)
        if (near->manifolds[k].is_wall && sim->walls[near->pairs[k].second].speed > 0) {
            const scree_slot *slot = &near->slots[near->pairs[k].slot[0]];
            power += power_of(&sim->equipment[sim->walls[near->pairs[k].second].boundary], position, slot->force,
                              slot->torque);
        }
    if (sim->scene->field_count || sim->store.added_force[0])
        power += scree_max(vec_dot(scree_get(p->applied_force, i), scree_get(p->velocity, i)) +
                               vec_dot(scree_get(p->applied_torque, i), scree_get(p->spin, i)),
                           0);
    return power;
}

energy_census guards_count_particles(const simulation *sim, size_t begin, size_t end) {
    const scree_particles p = sim->store.particles;
    const scree_vec gravity = bounded_gravity(&sim->host);
    const bool is_driven = sim->host.applied.speed > 0 || p.applied_force[0];
    energy_census own = {.lowest = INFINITY};
    for (size_t i = begin; i < end; i++) {
        own.elastic += p.elastic_energy[i], own.overlap = scree_max(own.overlap, p.overlap[i]);
        own.checksum += vec_norm2(scree_get(p.force, i)) + vec_norm2(scree_get(p.torque, i)) + p.orientation[0][i];
        if (is_driven) own.power += power_into(sim, i);
        if (p.id[i] < 0) continue;
        const double level = -vec_dot(gravity, scree_get(p.position, i)), kinetic = scree_kinetic_energy(&p, i);
        own.count++, own.mass += p.mass[i], own.kinetic += kinetic, own.potential += p.mass[i] * level;
        own.inertia += p.mass[i] * p.reach[i] * p.reach[i], own.lowest = scree_min(own.lowest, level);
        for (int q = 0; q < sim->host.quantity_count; q++) own.checksum += p.carried[q][i];
    }
    return own;
}

energy_census guards_count_bonds(const simulation *sim, size_t begin, size_t end) {
    energy_census own = {.lowest = INFINITY};
    for (size_t k = begin; k < end; k++) own.elastic += sim->bonds.items[k].is_copy ? 0 : sim->bonds.results[k].energy;
    return own;
}

static void count_particles(void *context, size_t begin, size_t end) {
    const counting *job = context;
    job->pieces[begin / AUDIT_GRAIN] = guards_count_particles(job->sim, begin, end);
}

static void count_bonds(void *context, size_t begin, size_t end) {
    const counting *job = context;
    job->pieces[begin / AUDIT_GRAIN] = guards_count_bonds(job->sim, begin, end);
}

/* No result is made of these sums, so their order need not be that of the ids. */
bool guards_take_census(const simulation *sim, energy_census *all) {
    if (sim->team) return *all = team_count_energy(sim->team), true;
    const bool is_on_device = device_is_ahead(sim->device);
    const size_t count = sim->store.particles.count, grain = is_on_device ? DEVICE_AUDIT_GRAIN : AUDIT_GRAIN,
                 of_particles = (count + grain - 1) / grain,
                 pieces = of_particles + (sim->bonds.count + grain - 1) / grain;
    energy_census *parts = calloc(pieces + 1, sizeof *parts);
    if (!parts) return false;
    if (is_on_device) {
        device_count_energy(sim->device, parts, of_particles, pieces);
    } else {
        parallel_run(count, grain, count_particles, &(counting){sim, parts});
        parallel_run(sim->bonds.count, grain, count_bonds, &(counting){sim, parts + of_particles});
    }
    *all = (energy_census){.lowest = INFINITY};
    for (const energy_census *own = parts; own < parts + pieces; own++) {
        all->count += own->count, all->mass += own->mass, all->kinetic += own->kinetic,
            all->potential += own->potential;
        all->elastic += own->elastic, all->power += own->power, all->inertia += own->inertia,
            all->checksum += own->checksum;
        all->lowest = scree_min(all->lowest, own->lowest), all->overlap = scree_max(all->overlap, own->overlap);
    }
    free(parts);
    return true;
}

/* The power is seen only at the audits. In between, a wall or a field may also have struck every particle. */
static double most_supplied(const simulation *sim, const energy_ledger *ledger, const energy_census *all) {
    const scree_host *host = &sim->host;
    const double interval = host->time - ledger->time,
                 kick = 2 * (host->applied.speed + interval * (host->applied.acceleration +
                                                               vec_distance(host->gravity, bounded_gravity(host))));
    return all->mass * kick * kick + kick * sqrt(2 * all->mass * ledger->kinetic) +
           2 * interval * fmax(all->power, ledger->power);
}

/* What a gain must exceed, beside what the ledger holds. */
static double noise_of(const simulation *sim, const energy_census *all) {
    const double standing =
        all->count > 0
            ? all->potential + all->mass * (vec_norm(bounded_gravity(&sim->host)) * sim->max_reach - all->lowest)
            : 0;
    return standing + all->inertia / 2 * NOISE * NOISE / (sim->step * sim->step) +
           CONTACTS_EACH * all->count * sim->attraction + 1e-9 * fabs(all->potential);
}

bool guards_audit(simulation *sim, energy_ledger *ledger, scree_error *error) {
    energy_census all;
    if (!guards_take_census(sim, &all)) return scree_fail(error, "out of memory");
    if (!simulation_check(sim, error)) return false;
    const double total = all.kinetic + all.potential + all.elastic;
    if (!isfinite(total + all.checksum) && !guards_check_finite(sim, error)) return false;
    sim->peak_overlap = scree_max(sim->peak_overlap, all.overlap);
    ledger->supplied += most_supplied(sim, ledger, &all);
    const double gain = total - ledger->total - ledger->supplied, allowed = ledger->scale + ledger->supplied +
                                                                            fmax(ledger->potential - all.potential, 0) +
                                                                            noise_of(sim, &all);
    ledger->time = sim->host.time, ledger->kinetic = all.kinetic, ledger->power = fmax(all.power, 0);
    if (!(gain > 0)) {
        ledger->total = total, ledger->potential = all.potential, ledger->supplied = 0;
        ledger->scale = all.kinetic + fabs(all.elastic);
    }
    if (!(gain > allowed) || sim->scene->guards.energy_growth == GUARD_IGNORES) return true;
    if (!simulation_fetch(sim, PARTICLES, error)) return false;
    scree_describe(error, "the energy has grown by %.3g J with nothing to supply it, by %g s", gain, sim->host.time);
    const scree_particles *p = &sim->store.particles;
    size_t fastest = 0;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[fastest] < 0 || (p->id[i] >= 0 && scree_kinetic_energy(p, i) > scree_kinetic_energy(p, fastest)))
            fastest = i;
    if (all.count > 0)
        scree_describe(error, "%s; particle %ld has the most, and moves at %.3g m/s", error->message,
                       (long)p->id[fastest], vec_norm(scree_get(p->velocity, fastest)));
    return scree_fail(
        error,
        "%s. The time step may be too long. If a plugin is meant to add energy, set guards.energy_growth to ignore",
        error->message);
}
