/* A species that is a body of bonded spheres. Sources place the ball around it, and the host puts the spheres there. */
#include "../defaults.h"
#include "simulation.h"

static bool make_solid(simulation *sim, const scene_member *member, const scree_solid **solid, scree_error *error) {
    const scene_species *described = &sim->scene->species[member->species];
    if (described->agglomerate_place || !sim->species[member->species].solid->is_ball)
        return scree_fail(error, "an agglomerate is made of spheres, and '%s' is not one", described->name);
    *solid = sim->species[member->species].solid;
    if (isnan(member->diameter)) return true;
    double factor;
    const scree_param *param = scree_find_number(described->shape.plugin->params, "diameter", &factor);
    if (!param) return scree_fail(error, "the shape of '%s' has no diameter", described->name);
    return (*solid = bodies_vary(&sim->host, member->species, 1, &param, &member->diameter, error)) != NULL;
}

static bool add_spheres(simulation *sim, agglomerate *whole, const scree_list *spheres, scree_error *error) {
    const scree_particles *p = &whole->members.particles;
    for (size_t k = 0; k < spheres->count; k++) {
        const scene_member *member = (const scene_member *)spheres->items + k;
        scree_new_particle sphere = {member->species, NULL, member->position, .orientation = quat(1, 0, 0, 0)};
        if (!make_solid(sim, member, &sphere.solid, error) || !store_append(&whole->members, error)) return false;
        bodies_describe(sim, p, k, &sphere, true);
        p->id[k] = (int64_t)k;
    }
    return true;
}

/* Moves the centre of mass to the origin, and makes the ball around it. */
static bool envelop(simulation *sim, int number, scree_error *error) {
    const scree_particles *p = &sim->agglomerates[number].members.particles;
    scene_species *described = &sim->scene->species[number];
    binder *reader = &sim->scene->reader;
    scree_vec moment = {0};
    double mass = 0, volume = 0, radius = 0;
    for (size_t k = 0; k < p->count; k++)
        mass += p->mass[k], moment = vec_step(moment, p->mass[k], scree_get(p->position, k));
    for (size_t k = 0; k < p->count; k++) {
        scree_set(p->position, k, vec_step(scree_get(p->position, k), -1 / mass, moment));
        volume += p->solid[k]->facts.volume;
        radius = scree_max(radius, vec_norm(scree_get(p->position, k)) + p->reach[k]);
    }
    node *shape = node_new(&reader->memory, NODE_SCALAR, ENVELOPE_SHAPE, described->agglomerate_place);
    node_expand_type(&reader->memory, shape), node_put_number(&reader->memory, shape, "diameter", 2 * radius);
    if (!bind_plugin(reader, shape, SCREE_SHAPE, (binding){0}, &described->shape, error) ||
        !bodies_make_species(sim, number, error))
        return false;
    sim->species[number].density = mass / sim->species[number].solid->facts.volume,
    sim->species[number].is_agglomerate = true;
    sim->species[number].hollow_share = 1 - volume / sim->species[number].solid->facts.volume;
    return true;
}

bool agglomerates_prepare(simulation *sim, scree_error *error) {
    scene *loaded = sim->scene;
    sim->agglomerates = arena_alloc(&loaded->reader.memory, loaded->species_count, sizeof *sim->agglomerates);
    for (int s = 0; s < (int)loaded->species_count; s++) {
        const scene_species *described = &loaded->species[s];
        agglomerate *whole = &sim->agglomerates[s];
        if (!described->agglomerate_place) continue;
        store_init(&whole->members, 0, 0);
        if (!add_spheres(sim, whole, &described->agglomerate.spheres, error))
            return node_fail(error, described->agglomerate_place, "%s", error->message);
        if (!envelop(sim, s, error)) return false;
        const joining job = {&sim->host, &whole->members.particles, .key_count = whole->members.particles.count,
                             .made = &whole->joined};
        for (size_t k = 0; k < loaded->bond_count; k++)
            if (loaded->bonds[k].owner == s && !bonds_join(&job, loaded, k, error)) return false;
    }
    return true;
}

/* For each species in it, the smallest sphere stands for all, and the largest is foreseen too. */
static void foresee_members(simulation *sim, scree_forecast whole) {
    const scree_particles *p = &sim->agglomerates[whole.species].members.particles;
    for (int s = 0; s < (int)sim->host.species_count; s++) {
        scree_forecast small = {s, 0, whole.speed, .makes_heap = whole.makes_heap}, large = small;
        for (size_t k = 0; k < p->count; k++) {
            if (p->species[k] != s) continue;
            if (!small.solid || p->reach[k] < small.solid->facts.reach) small.solid = p->solid[k];
            if (!large.solid || p->reach[k] > large.solid->facts.reach) large.solid = p->solid[k];
            small.count += whole.count, large.count = 1;
        }
        if (!small.count) continue;
        small.count--;
        sources_foresee(&sim->host, &small), sources_foresee(&sim->host, &large);
    }
}

void agglomerates_foresee(simulation *sim) {
    for (size_t k = 0, count = sim->host.forecast_count; k < count; k++)
        if (sim->forecasts[k].count && sim->species[sim->forecasts[k].species].is_agglomerate)
            foresee_members(sim, sim->forecasts[k]);
}

bool agglomerates_add(simulation *sim, const scree_new_particle *placed, scree_error *error) {
    const agglomerate *whole = &sim->agglomerates[placed->species];
    const scree_particles *p = &whole->members.particles;
    if (placed->solid && placed->solid != sim->species[placed->species].solid)
        return scree_fail(error, "the agglomerate '%s' has only one size", sim->species[placed->species].name);
    const double *carried = sim->scene->species[placed->species].carried;
    const uint32_t first_key = (uint32_t)(sim->free_made + sim->fixed_made),
                   first_place = (uint32_t)sim->store.particles.count;
    for (size_t k = 0; k < p->count; k++) {
        const scree_vec arm = quat_rotate(placed->orientation, scree_get(p->position, k));
        scree_new_particle sphere = *placed;
        sphere.species = p->species[k], sphere.solid = p->solid[k], sphere.position = vec_add(placed->position, arm);
        sphere.velocity = vec_add(placed->velocity, vec_cross(placed->spin, arm));
        for (int q = 0; q < sim->host.quantity_count; q++)
            if (!(sphere.carries >> q & 1) && !isnan(carried[q]))
                sphere.carries |= 1U << q, sphere.carried[q] = carried[q];
        if (!bodies_add(&sim->host, &sphere, error)) return false;
    }
    sim->energy.total = INFINITY; /* what its spheres and bonds have stored is not known yet */
                                  /* Fixed spheres need no bonds. */
    for (size_t k = 0; sim->building < 0 && k < whole->joined.count; k++) {
        bond own = whole->joined.items[k];
        for (int end = 0; end < 2; end++) own.keys[end] += first_key, own.places[end] += first_place;
        if (!bonds_append(&sim->bonds, own)) return scree_fail(error, "out of memory at %zu bonds", sim->bonds.count);
    }
    return true;
}

void agglomerates_release(simulation *sim) {
    for (size_t s = 0; sim->agglomerates && s < sim->scene->species_count; s++)
        store_release(&sim->agglomerates[s].members), bonds_release(&sim->agglomerates[s].joined);
}
