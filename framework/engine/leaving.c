/* Removes the particles that an outlet takes, and those that fall out of the scene. */
#include "simulation.h"

/* The outlet that a particle is in, or -1. */
static int outlet_of(const simulation *sim, size_t i) {
    const scree_particles *p = &sim->store.particles;
    for (size_t b = 0; p->id[i] >= 0 && b < sim->scene->boundary_count; b++) {
        const equipment *own = &sim->equipment[b];
        if (!own->sink || !own->is_present) continue;
        const scree_vec at =
            quat_unrotate(own->pose.orientation, vec_sub(scree_get(p->position, i), own->pose.position));
        if (scree_solid_distance(own->sink, at) < 0) return (int)b;
    }
    return -1;
}

bool leaving_any(const simulation *sim, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        if (outlet_of(sim, i) >= 0) return true;
    return false;
}

static bool has_escaped(const simulation *sim, size_t i) {
    const scree_particles *p = &sim->store.particles;
    return p->id[i] >= 0 && vec_dot(scree_get(p->position, i), sim->up) <= escape_height(sim);
}

static bool stays(const simulation *sim, size_t i) { return outlet_of(sim, i) < 0 && !has_escaped(sim, i); }

static int by_id(const void *left, const void *right) {
    const scree_departure *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

bool leaving_remove(simulation *sim, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    const size_t before = sim->departure_count;
    if (sim->team) return team_remove_lost(sim->team, error) && (!sim->some_lost || guards_check_finite(sim, error));
    if (!simulation_fetch(sim, PARTICLES, error)) return false;
    for (size_t i = 0; i < p->count; i++) {
        if (!isfinite(vec_norm2(scree_get(p->position, i)))) return guards_check_finite(sim, error);
        const int outlet = outlet_of(sim, i);
        if (!stays(sim, i)) guards_note_particle(sim, i, -1);
        sim->escaped += outlet < 0 && has_escaped(sim, i);
        if (outlet >= 0 &&
            !ARRAY_APPEND(sim->departures, sim->departure_count,
                          (scree_departure){p->id[i], p->species[i], outlet, p->mass[i],
                                            sim->is_part ? NAN : sim->entry_times[p->id[i]], sim->host.time}))
            return scree_fail(error, "out of memory");
    }
    if (sim->departure_count > before)
        qsort(sim->departures + before, sim->departure_count - before, sizeof *sim->departures, by_id);
    sim->some_lost = false;
    return bodies_keep(sim, stays, error);
}
