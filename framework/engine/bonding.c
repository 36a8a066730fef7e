/* Chooses the pairs to bond, and the step that their bonds need. */
#include "simulation.h"

static const double DEFAULT_GAP = 0.01; /* of the smaller diameter */
static const double WIDEST_GAP = 10;    /* of the largest */
/* Radians a step. One bond's stretching is to be accurate, and the energy of all a particle's to hold within 1%. The
 * last is of a bound on the fastest oscillation of any kind, which is stable up to 2. */
static const double PAIR_ANGLE = 0.25, STRETCH_ANGLE = 0.6, CROWD_ANGLE = 1.2;
enum { MAX_NEIGHBOURS = 1000 };

static scree_vec apart(const joining *job, size_t i, size_t j) {
    const scree_particles *p = job->particles;
    return scree_nearest_image(&job->cell, vec_sub(scree_get(p->position, i), scree_get(p->position, j)));
}

static uint32_t key_of(const joining *job, size_t i) { return (uint32_t)(job->particles->id[i] + job->first_key); }

/* The first has the lower id. */
static bool join(const joining *job, size_t group, size_t i, size_t j, scree_error *error) {
    const scree_particles *p = job->particles;
    const scree_vec offset = apart(job, i, j);
    const scree_quat first = scree_orientation(p, i);
    if (!p->solid[i]->is_ball || !p->solid[j]->is_ball)
        return scree_fail(error, "bonds join only spheres, and '%s' is not one; name two others in 'species'",
                          job->host->species[p->species[p->solid[i]->is_ball ? j : i]].name);
    if (vec_norm2(offset) == 0)
        return scree_fail(error, "particles %ld and %ld are in the same place", (long)p->id[i], (long)p->id[j]);
    const bond made = {{key_of(job, i), key_of(job, j)},
                       {(uint32_t)i, (uint32_t)j},
                       (uint32_t)group,
                       true,
                       false,
                       vec_norm(offset),
                       quat_unrotate(first, vec_unit(offset)),
                       quat_mul(quat_inverse(scree_orientation(p, j)), first)};
    return bonds_append(job->made, made) || scree_fail(error, "out of memory at %zu bonds", job->made->count);
}

static bool is_wanted(const joining *job, const scene_bond *group, size_t i, size_t j) {
    const scree_particles *p = job->particles;
    const int a = p->species[i], b = p->species[j], *wanted = group->species;
    if (p->id[i] > p->id[j] || p->id[j] < 0) return false;
    if (group->species_names && !(a == wanted[0] && b == wanted[1]) && !(a == wanted[1] && b == wanted[0]))
        return false;
    const double diameter = 2 * scree_min(p->reach[i], p->reach[j]),
                 gap = vec_norm(apart(job, i, j)) - p->reach[i] - p->reach[j];
    /* Spheres on a lattice lie exactly at a limit, but for rounding. */
    const double rounding = 1e-9 * diameter;
    return gap <= (isnan(group->gap) ? DEFAULT_GAP * diameter : group->gap) + rounding &&
           !(gap < group->min_gap - rounding);
}

static bool join_near(const joining *job, const scene_bond *group, size_t number, grid *cells, scree_error *error) {
    const scree_particles *p = job->particles;
    double reach = 0;
    for (size_t i = 0; i < p->count; i++) reach = scree_max(reach, p->reach[i]);
    const double gap = (isnan(group->gap) ? 2 * DEFAULT_GAP * reach : scree_max(group->gap, 0)) + 1e-6 * reach;
    if (p->count && gap > WIDEST_GAP * 2 * reach)
        return scree_fail(error, "a 'gap' of %g m is over %g diameters; a number with no unit is in metres", group->gap,
                          WIDEST_GAP);
    for (int axis = 0; axis < 3; axis++)
        if (vec_get(job->cell.length, axis) > 0 && vec_get(job->cell.length, axis) <= 2 * (2 * reach + gap))
            return scree_fail(error, "a bond could be over half as long as the periodic cell; lessen 'gap'");
    if (p->count && !grid_build(cells, p, &job->cell, gap)) return scree_fail(error, "out of memory");
    size_t matches = 0;
    for (size_t i = 0; i < p->count; i++) {
        uint32_t found[MAX_NEIGHBOURS];
        const size_t count = grid_find_in_order(cells, p, i, found, MAX_NEIGHBOURS);
        if (count >= MAX_NEIGHBOURS)
            return scree_fail(error, "over %d particles are within 'gap' of one; a number with no unit is in metres",
                              MAX_NEIGHBOURS);
        for (size_t k = 0; k < count; k++) {
            if (!is_wanted(job, group, i, found[k])) continue;
            matches++;
            if (!bonds_hold(job->made, key_of(job, i), key_of(job, found[k])) && !join(job, number, i, found[k], error))
                return false;
        }
    }
    return matches || scree_fail(error, "no two spheres are within 'gap' of each other%s",
                                 group->owner >= 0 || group->during
                                     ? ""
                                     : " at the start; to bond poured ones, give a later stage as 'during'");
}

static bool read_end(const node *pair, int end, size_t count, size_t *sphere) {
    const node *value =
        pair->kind == NODE_LIST && (pair->count == 2 || pair->count == 3) ? pair->entries[end].value : NULL;
    char *rest = NULL;
    if (value && value->kind == NODE_SCALAR) *sphere = strtoul(value->text, &rest, 10);
    return rest && rest != value->text && !*rest && *sphere < count;
}

static bool read_rest_length(const node *value, bond *made, scree_error *error) {
    const double length = made->rest_length;
    if (value->kind == NODE_SCALAR && units_read(value->text, "m", &made->rest_length, error) &&
        made->rest_length > length / 2 && made->rest_length < 2 * length)
        return true;
    return node_fail(error, value, "a pair's third number is its length at rest, which must be near its present %g m",
                     length);
}

static bool join_listed(const joining *job, const node *pairs, size_t number, scree_error *error) {
    for (size_t k = 0; k < pairs->count || pairs->kind != NODE_LIST; k++) {
        const node *pair = pairs->kind == NODE_LIST ? pairs->entries[k].value : pairs;
        size_t i, j;
        if (!read_end(pair, 0, job->key_count, &i) || !read_end(pair, 1, job->key_count, &j) || i == j)
            return node_fail(error, pair,
                             "each of 'pairs' must be two different spheres, counted from 0 to %zu, as in [[0, 1]]",
                             job->key_count - 1);
        if (!join(job, number, i < j ? i : j, i < j ? j : i, error) ||
            (pair->count == 3 &&
             !read_rest_length(pair->entries[2].value, &job->made->items[job->made->count - 1], error)))
            return false;
    }
    return true;
}

static bool check_repeats(const bonds *all, scree_error *error) {
    for (uint32_t k = 1; k < 2 * all->count; k++) {
        const bond *a = &all->items[all->touches[k - 1] / 2], *b = &all->items[all->touches[k] / 2];
        if (a != b && a->keys[0] == b->keys[0] && a->keys[1] == b->keys[1])
            return scree_fail(error, "the spheres %u and %u are joined twice", a->keys[0], a->keys[1]);
    }
    return true;
}

static bool check_sizes(const joining *job, const instance *type, size_t first, scree_error *error) {
    const scree_bond *plugin = (const scree_bond *)type->plugin;
    for (size_t k = first; plugin->suits && k < job->made->count; k++) {
        const bond *own = &job->made->items[k];
        if (!plugin->suits(type->self, own->rest_length, bond_radius(own, job->particles), error)) return false;
    }
    return true;
}

bool bonds_join(const joining *job, scene *loaded, size_t group, scree_error *error) {
    const scene_bond *own = &loaded->bonds[group];
    const size_t first = job->made->count;
    grid cells = {0};
    const bool ok = own->pairs ? join_listed(job, own->pairs, group, error) : join_near(job, own, group, &cells, error);
    grid_release(&cells);
    return (ok && check_sizes(job, &own->instance, first, error) &&
            (bonds_link(job->made, job->key_count) || scree_fail(error, "out of memory")) &&
            (!own->pairs || check_repeats(job->made, error))) ||
           instance_failed(&own->instance, error);
}

bool bonds_begin_stage(simulation *sim, scree_error *error) {
    const joining job = {
        &sim->host, &sim->store.particles, sim->host.cell, sim->fixed_made, (size_t)(sim->free_made + sim->fixed_made),
        &sim->bonds};
    stage_set due = 0;
    for (size_t k = 0; k < sim->scene->bond_count; k++) due |= sim->scene->bonds[k].stages;
    if (!(due >> sim->stage & 1)) return true;
    simulation_wrap(sim, 0, sim->store.particles.count);
    /* The bonds are stored in the order of the particles. */
    if (!store_sort(&sim->store, sim->max_reach) || !bonds_find_particles(sim))
        return scree_fail(error, "out of memory");
    sim->lists_stale = true;
    for (size_t k = 0; k < sim->scene->bond_count; k++)
        if (sim->scene->bonds[k].stages >> sim->stage & 1 && !bonds_join(&job, sim->scene, k, error)) return false;
    return true;
}

/* No mode is faster than the greatest sum, over one particle's bonds, of what each would give with its partner moving
 * against it. */
void bonds_bound_step(const bonds *all, const scree_particles *p, const scene *loaded, step_bound *least) {
    for (size_t key = 0; key < all->key_count; key++) {
        double stretch = 0, square = 0, decay = 0;
        for (size_t k = all->first[key]; k < all->first[key + 1]; k++) {
            const bond *own = &all->items[all->touches[k] / 2];
            if (!own->is_intact) continue;
            const size_t i = own->places[all->touches[k] % 2];
            const scree_bond_bounds most = bond_bounds(own, p, loaded);
            const double turning = p->inverse_inertia[0][i],
                         sideways = p->inverse_mass[i] + turning * own->rest_length * own->rest_length / 4;
            stretch += 2 * most.axial_stiffness * p->inverse_mass[i];
            square += 2 * (most.axial_stiffness * p->inverse_mass[i] + most.shear_stiffness * sideways +
                           most.turning_stiffness * turning);
            decay += most.damping * (most.shear_stiffness > 0 ? sideways : p->inverse_mass[i]) +
                     most.turning_damping * turning;
            least->step = scree_min(least->step, PAIR_ANGLE / sqrt(most.axial_stiffness / bond_mass(own, p)));
        }
        const double fastest = sqrt(square + decay * decay) + decay;
        least->step = scree_min(least->step, scree_min(STRETCH_ANGLE / sqrt(stretch), CROWD_ANGLE / fastest));
        least->limit = scree_min(least->limit, 2 / fastest);
    }
}
