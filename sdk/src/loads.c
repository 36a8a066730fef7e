#include <scree/host.h>

SCREE_VECTORISED static void add_loads(const scree_host *host, size_t begin, size_t end) {
    const scree_particles p = *host->particles;
    const scree_vec gravity = host->gravity;
    SCREE_INDEPENDENT
    for (size_t i = begin; i < end; i++)
        scree_set(p.force, i, vec_step(scree_get(p.force, i), p.mass[i] * (p.inverse_mass[i] > 0), gravity));
    if (!p.applied_force[0]) return;
    SCREE_INDEPENDENT
    for (size_t i = begin; i < end; i++) {
        scree_set(p.force, i, vec_add(scree_get(p.force, i), scree_get(p.applied_force, i)));
        scree_set(p.torque, i, vec_add(scree_get(p.torque, i), scree_get(p.applied_torque, i)));
    }
}

void scree_add_body_loads(const scree_host *host, size_t begin, size_t end) { add_loads(host, begin, end); }
