/* Makes the bonds before the first step. */
#include "simulation.h"

static const double DEFAULT_GAP = 0.01; /* of the smaller diameter */
/* Radians a step of the fastest oscillation that there can be. */
static const double STEP_ANGLE = 0.35;

static int by_ends(const void *left, const void *right) {
    const bond *a = left, *b = right;
    int end = a->ends[0] == b->ends[0];
    return (a->ends[end] > b->ends[end]) - (a->ends[end] < b->ends[end]);
}

static bool append(bonds *all, bond made) {
    if (all->count == all->capacity) {
        bond *grown = realloc(all->items, (2 * all->capacity + 1024) * sizeof *grown);
        if (!grown) return false;
        all->items = grown, all->capacity = 2 * all->capacity + 1024;
    }
    all->items[all->count++] = made;
    return true;
}

static bool is_wanted(const scene_bond *group, int a, int b) {
    return !group->species_names || (a == group->species[0] && b == group->species[1]) ||
           (a == group->species[1] && b == group->species[0]);
}

static bool join_if_near(simulation *sim, uint32_t number, size_t i, size_t j, scree_error *error) {
    const scene_bond *group = &sim->scene->bonds[number];
    const scree_particles *p = &sim->store.particles;
    if (p->id[i] > p->id[j] || p->id[j] < 0 || !is_wanted(group, p->species[i], p->species[j])) return true;
    double length =
        vec_norm(scree_nearest_image(&sim->host.cell, vec_sub(scree_get(p->position, i), scree_get(p->position, j))));
    double diameter = 2 * scree_min(p->reach[i], p->reach[j]);
    /* Spheres on a lattice lie exactly at the gap, but for rounding. */
    double gap = (isnan(group->gap) ? DEFAULT_GAP * diameter : group->gap) + 1e-9 * diameter;
    if (length - p->reach[i] - p->reach[j] > gap) return true;
    if (!p->solid[i]->is_ball || !p->solid[j]->is_ball)
        return scree_fail(error, "bonds join only spheres, and '%s' is not one; name two others in 'species'",
                          sim->species[p->species[p->solid[i]->is_ball ? j : i]].name);
    if (length == 0)
        return scree_fail(error, "particles %ld and %ld are in the same place", (long)p->id[i], (long)p->id[j]);
    bond made = {{(uint32_t)(p->id[i] + sim->fixed_made), (uint32_t)(p->id[j] + sim->fixed_made)},
                 number,
                 .rest_length = length};
    return append(&sim->bonds, made) || scree_fail(error, "out of memory at %zu bonds", sim->bonds.count);
}

static bool join_group(simulation *sim, uint32_t number, buffer *room, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    const size_t before = sim->bonds.count;
    double gap = sim->scene->bonds[number].gap;
    gap = (isnan(gap) ? 2 * DEFAULT_GAP * sim->max_reach : gap) + 1e-6 * sim->max_reach;
    for (int axis = 0; axis < 3; axis++) {
        double length = vec_get(sim->host.cell.length, axis);
        if (length > 0 && length <= 2 * (2 * sim->max_reach + gap))
            return scree_fail(error, "a bond could be over half as long as the periodic cell; lessen 'gap'");
    }
    uint32_t *found = buffer_fit(room, p->count + 1, sizeof *found);
    if (!found || (p->count && !grid_build(&sim->lists.cells, p, &sim->host.cell, gap)))
        return scree_fail(error, "out of memory");
    enum { MAX_NEIGHBOURS = 10000 };
    for (size_t i = 0; i < p->count; i++) {
        size_t count = grid_find(&sim->lists.cells, p, i, found, p->count + 1);
        if (count > MAX_NEIGHBOURS)
            return scree_fail(error, "over %d particles are within 'gap' of one; a number with no unit is in metres",
                              MAX_NEIGHBOURS);
        for (size_t k = 0; k < count; k++)
            if (!join_if_near(sim, number, i, found[k], error)) return false;
    }
    if (sim->bonds.count == before)
        return scree_fail(
            error,
            "no two spheres are within 'gap' of each other at the start; poured ones come too late to be bonded");
    qsort(sim->bonds.items + before, sim->bonds.count - before, sizeof(bond), by_ends);
    return true;
}

static bool link_particles(bonds *all) {
    all->history = calloc(all->count * all->stride + 1, sizeof *all->history);
    all->index = calloc(all->key_count, sizeof *all->index);
    all->first = calloc(all->key_count + 2, sizeof *all->first);
    all->touches = calloc(2 * all->count, sizeof *all->touches);
    if (!all->history || !all->index || !all->first || !all->touches) return false;
    for (size_t k = 0; k < 2 * all->count; k++) all->first[all->items[k / 2].ends[k % 2] + 2]++;
    for (size_t key = 2; key < all->key_count + 2; key++) all->first[key] += all->first[key - 1];
    for (size_t k = 0; k < 2 * all->count; k++) all->touches[all->first[all->items[k / 2].ends[k % 2] + 1]++] = k;
    return true;
}

bool bonds_make(simulation *sim, scree_error *error) {
    const scene *loaded = sim->scene;
    bonds *all = &sim->bonds;
    if (!loaded->bond_count) return true;
    buffer room = {0};
    bool ok = true;
    for (uint32_t k = 0; ok && k < loaded->bond_count; k++) {
        size_t history = (size_t)((const scree_bond *)loaded->bonds[k].instance.plugin)->history_count;
        all->stride = history > all->stride ? history : all->stride;
        ok = join_group(sim, k, &room, error) || instance_failed(&loaded->bonds[k].instance, error);
    }
    free(room.data);
    all->key_count = (size_t)(sim->free_made + sim->fixed_made);
    if (!ok || !(link_particles(all) || scree_fail(error, "out of memory for %zu bonds", all->count))) return false;
    bonds_find_particles(sim);
    return true;
}

/* No mode is faster than the greatest sum, over one particle's bonds, of what each would give with its partner moving
 * against it. */
void bonds_bound_step(const simulation *sim, double *step, double *limit) {
    const bonds *all = &sim->bonds;
    const scree_particles *p = &sim->store.particles;
    *step = *limit = INFINITY;
    for (size_t key = 0; key < all->key_count; key++) {
        const size_t i = all->index[key];
        double square = 0, decay = 0;
        for (size_t k = all->first[key]; k < all->first[key + 1]; k++) {
            const bond *own = &all->items[all->touches[k] / 2];
            const instance *type = &sim->scene->bonds[own->group].instance;
            const size_t a = all->index[own->ends[0]], b = all->index[own->ends[1]];
            const double mass = 1 / (p->inverse_mass[a] + p->inverse_mass[b]);
            scree_bond_bounds most =
                ((const scree_bond *)type->plugin)
                    ->bounds(type->self, own->rest_length, scree_min(p->reach[a], p->reach[b]), mass);
            double turning = p->inverse_inertia[0][i],
                   sideways = p->inverse_mass[i] + turning * own->rest_length * own->rest_length / 4;
            square += 2 * (most.axial_stiffness * p->inverse_mass[i] + most.shear_stiffness * sideways +
                           most.turning_stiffness * turning);
            decay += most.damping * (most.shear_stiffness > 0 ? sideways : p->inverse_mass[i]);
            *limit = scree_min(*limit, 2 / sqrt(most.axial_stiffness / mass));
        }
        *step = scree_min(*step, STEP_ANGLE / (sqrt(square + decay * decay) + decay));
    }
}

void bonds_release(bonds *all) {
    free(all->items), free(all->history), free(all->index), free(all->first), free(all->touches);
}
