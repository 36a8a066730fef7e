#include "simulation.h"

bool bodies_make_species(simulation *sim, int number, scree_error *error) {
    binder *reader = &sim->scene->reader;
    const scene_species *species = &sim->scene->species[number];
    const scree_solid *solid = bind_solid(reader, &species->shape, NULL, error);
    if (!solid) return instance_failed(&species->shape, error);
    sim->species[number] =
        (scree_species){species->name, species->material, materials_density(&sim->materials, species->material), solid};
    sim->world.all_balls &= solid->is_ball;
    return sizes_make(reader, &species->shape, species->spreads, species->spread_count, &sim->species[number], error) ||
           instance_failed(&species->shape, error);
}

const scree_solid *bodies_vary(const scree_host *host, int species, size_t count, const scree_param *const *params,
                               const double *values, scree_error *error) {
    simulation *sim = simulation_of(host);
    const instance *nominal = &sim->scene->species[species].shape;
    bool differs = false;
    for (size_t k = 0; k < count; k++) {
        if (!bind_check_range(params[k], values[k], error)) return NULL;
        differs |= values[k] != *(const double *)((const char *)nominal->self + params[k]->offset);
    }
    if (!differs) return sim->species[species].solid;
    return sizes_vary(&sim->scene->reader, nominal, count, params, values, error);
}

static void place(const scree_particles *p, size_t i, const scree_new_particle *particle,
                  const scree_species *species) {
    const scree_solid *solid = particle->solid ? particle->solid : species->solid;
    p->species[i] = particle->species;
    p->material[i] = species->material;
    p->solid[i] = solid;
    p->mass[i] = species->density * solid->facts.volume;
    p->reach[i] = solid->facts.reach;
    p->equal_radius[i] = solid->equal_radius;
    scree_set(p->position, i, particle->position);
    scree_set_orientation(p, i, particle->orientation);
}

static void set_free(const simulation *sim, const scree_particles *p, size_t i, const scree_new_particle *particle) {
    scree_sym inertia = sym_scale(p->solid[i]->facts.inertia, sim->species[particle->species].density),
              inverse = sym_inverse(inertia);
    const double parts[6] = {inverse.xx, inverse.yy, inverse.zz, inverse.xy, inverse.xz, inverse.yz};
    for (int k = 0; k < 6; k++) p->inverse_inertia[k][i] = parts[k];
    p->inverse_mass[i] = 1 / p->mass[i];
    scree_set(p->velocity, i, particle->velocity);
    scree_set(p->spin, i, particle->spin);
    scree_set(p->momentum, i, sym_apply(sym_rotate(frame_of(particle->orientation), inertia), particle->spin));
    scree_set(p->force, i, vec_scale(sim->host.gravity, p->mass[i]));
}

void bodies_describe(const simulation *sim, const scree_particles *p, size_t i, const scree_new_particle *particle,
                     bool is_free) {
    place(p, i, particle, &sim->species[particle->species]);
    if (is_free) set_free(sim, p, i, particle);
}

static bool append(simulation *sim, const scree_new_particle *particle, int boundary, scree_error *error) {
    if (sim->free_made == INT32_MAX) return scree_fail(error, "a run can make at most %d particles", INT32_MAX);
    if (!store_append(&sim->store, error)) return false;
    const scree_particles *p = &sim->store.particles;
    size_t i = p->count - 1;
    bodies_describe(sim, p, i, particle, boundary < 0);
    p->boundary[i] = boundary;
    if (boundary < 0) p->id[i] = sim->free_made++;
    quantities_start(sim, i, particle);
    sim->max_reach = scree_max(sim->max_reach, p->reach[i]);
    if (boundary < 0)
        sim->least_thickness = scree_min(sim->least_thickness, p->solid[i]->facts.thickness),
        guards_note_particle(sim, i, 1);
    sim->lists_stale = true;
    return true;
}

bool bodies_fix(simulation *sim, int64_t number, scree_placed pose, scree_error *error) {
    const fixture *own = &sim->fixed[number];
    const scene_boundary *boundary = &sim->scene->boundaries[own->boundary];
    const scree_particles *p = &sim->store.particles;
    if (!append(sim, &(scree_new_particle){own->species, pose.solid, pose.position, .orientation = pose.orientation},
                own->boundary, error))
        return false;
    p->id[p->count - 1] = -number - 1, sim->fixed_count++;
    if (boundary->material_name) p->material[p->count - 1] = boundary->material;
    return true;
}

static bool add_fixed(simulation *sim, const scree_new_particle *particle, const scree_solid *solid,
                      scree_error *error) {
    const scree_placed *frame = &sim->equipment[sim->building].pose;
    size_t count = (size_t)sim->fixed_made++;
    if (!ARRAY_APPEND(sim->fixed, count,
                      (fixture){{solid, particle->position, particle->orientation}, particle->species, sim->building}))
        return scree_fail(error, "out of memory");
    return bodies_fix(sim, sim->fixed_made - 1,
                      (scree_placed){solid,
                                     vec_add(quat_rotate(frame->orientation, particle->position), frame->position),
                                     quat_mul(frame->orientation, particle->orientation)},
                      error);
}

bool bodies_add(const scree_host *host, const scree_new_particle *particle, scree_error *error) {
    simulation *sim = simulation_of(host);
    scree_vec at = particle->position;
    const scree_solid *solid = particle->solid ? particle->solid : sim->species[particle->species].solid;
    if (sim->holds_back) return sources_hold_back(sim, particle, error);
    if (sim->species[particle->species].is_agglomerate) return agglomerates_add(sim, particle, error);
    if (sim->building >= 0) return add_fixed(sim, particle, solid, error);
    const bool is_hollow =
        !solid->facts.convex && scree_solid_distance(solid, solid->facts.centre) > 0; /* so it may hang on a fitting */
    if (space_distance(host, at, !is_hollow) < 0.05 * solid->facts.width)
        return scree_fail(error, "the %s at (%g, %g, %g) m is deep in a wall, or behind it; lengths are in metres",
                          solid->plugin->name, at.x, at.y, at.z);
    sim->last_entry = host->time + sim->clock_start;
    if (sim->has_outlets && !sim->is_part && !ARRAY_APPEND(sim->entry_times, sim->entry_count, sim->last_entry))
        return scree_fail(error, "out of memory");
    return append(sim, particle, -1, error);
}

bool bodies_keep(simulation *sim, bool (*is_kept)(const simulation *sim, size_t i), scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    uint32_t *kept = malloc((p->count + 1) * sizeof *kept), count = 0;
    if (!kept) return scree_fail(error, "out of memory");
    for (uint32_t i = 0; i < p->count; i++)
        if (is_kept(sim, i)) kept[count++] = i;
        else sim->fixed_count -= p->id[i] < 0;
    store_select(&sim->store, kept, count);
    free(kept);
    sim->lists_stale = true;
    return true;
}

void bodies_remove_all(simulation *sim) {
    bonds_release(&sim->bonds), lists_release(&sim->lists), team_drop_pairs(sim->team);
    sim->lists = (lists){
        .history_count = sim->lists.history_count, sim->lists.skin, sim->lists.lookahead, sim->lists.mean_reach};
    sim->store.particles.count = sim->fixed_count = 0;
}

static bool is_fixed(const simulation *sim, size_t i) { return sim->store.particles.id[i] < 0; }

bool bodies_remove_free(simulation *sim, scree_error *error) {
    sim->is_restored = true;
    bonds_release(&sim->bonds);
    return bodies_keep(sim, is_fixed, error);
}

bool bodies_restore(simulation *sim, int64_t id, const scree_new_particle *particle, scree_error *error) {
    const int64_t made = sim->free_made;
    sim->free_made = id;
    bool ok = append(sim, particle, -1, error);
    if (made > sim->free_made) sim->free_made = made;
    return ok;
}
