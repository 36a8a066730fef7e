/* What a driving program reads of the particles, and the forces that it gives back. */
#include "session.h"

#include <string.h>

/* For each id of a free particle, its place in the store, or NOT_LISTED if it has escaped. */
static const uint32_t *index_by_id(scree_simulation *session, scree_error *error) {
    const simulation *sim = &session->sim;
    const scree_particles *p = &sim->store.particles;
    if (!device_fetch(sim->device, PARTICLES, error)) return NULL;
    uint32_t *index = buffer_fit(&session->by_id, (size_t)sim->free_made, sizeof *index);
    if (!index) return scree_describe(error, "out of memory"), NULL;
    if (session->is_indexed) return index;
    memset(index, 0xff, (size_t)sim->free_made * sizeof *index);
    for (uint32_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0) index[p->id[i]] = i;
    session->is_indexed = true;
    return index;
}

bool scree_get_particles(scree_simulation *session, scree_particle *particles, size_t room, scree_error *error) {
    const scree_particles *p = &session->sim.store.particles;
    if (room < session->state.particles)
        return scree_fail(error, "there are %zu particles, and room for %zu", session->state.particles, room);
    const uint32_t *index = index_by_id(session, error);
    for (int64_t id = 0; index && id < session->sim.free_made; id++) {
        const size_t i = index[id];
        if (i != NOT_LISTED)
            *particles++ = (scree_particle){id,
                                            p->species[i],
                                            scree_get(p->position, i),
                                            scree_get(p->velocity, i),
                                            scree_get(p->spin, i),
                                            scree_orientation(p, i),
                                            p->mass[i],
                                            p->solid[i]->facts.volume,
                                            p->equal_radius[i]};
    }
    return index != NULL;
}

bool scree_add_forces(scree_simulation *session, size_t count, const int64_t *ids, const scree_vec *forces,
                      const scree_vec *torques, scree_error *error) {
    simulation *sim = &session->sim;
    for (size_t k = 0; k < count; k++) {
        if (ids[k] < 0 || ids[k] >= sim->free_made)
            return scree_fail(error, "no free particle has the id %ld", (long)ids[k]);
        if (!isfinite(vec_norm2(forces[k]) + (torques ? vec_norm2(torques[k]) : 0)))
            return scree_fail(error, "the force or torque for particle %ld is not finite", (long)ids[k]);
    }
    const uint32_t *index = index_by_id(session, error);
    if (!index || !loads_allow_adding(sim, error)) return false;
    for (size_t k = 0; k < count; k++)
        if (index[ids[k]] != NOT_LISTED) loads_add(sim, index[ids[k]], forces[k], torques ? torques[k] : vec(0, 0, 0));
    return true;
}

void scree_clear_forces(scree_simulation *session) { loads_clear_added(&session->sim); }
