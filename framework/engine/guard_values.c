#include "simulation.h"

/* A fixed particle that holds no value has NaN for it. */
static const char *fault_of(const simulation *sim, size_t i) {
    const scree_particles *p = &sim->store.particles;
    const struct {
        const char *name;
        double size;
    } values[] = {{"force", vec_norm2(scree_get(p->force, i))},
                  {"torque", vec_norm2(scree_get(p->torque, i))},
                  {"velocity", vec_norm2(scree_get(p->velocity, i))},
                  {"spin", vec_norm2(scree_get(p->spin, i))},
                  {"position", vec_norm2(scree_get(p->position, i))},
                  {"orientation", quat_norm2(scree_orientation(p, i))},
                  {"elastic energy", p->elastic_energy[i]}};
    for (size_t k = 0; k < sizeof values / sizeof *values; k++)
        if (!isfinite(values[k].size)) return values[k].name;
    for (int q = 0; p->id[i] >= 0 && q < sim->host.quantity_count; q++)
        if (!isfinite(p->carried[q][i])) return sim->host.quantities[q]->param.name;
    return NULL;
}

bool guards_check_finite(const simulation *sim, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    if (!simulation_fetch(sim, PARTICLES, error)) return false;
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < p->count; i++)
        if (fault_of(sim, i) && (first == SIZE_MAX || (uint64_t)p->id[i] < (uint64_t)p->id[first])) first = i;
    return first == SIZE_MAX ||
           scree_fail(error,
                      "the %s of particle %ld is not finite at %g s; the time step may be too long, or a plugin faulty",
                      fault_of(sim, first), (long)p->id[first], sim->host.time);
}
