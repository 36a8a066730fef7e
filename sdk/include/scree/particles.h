/* The particle store: one array per quantity, owned by the host. The order follows a space-filling curve and changes
 * between steps, as do the pointers; only `id` is lasting. */
#ifndef SCREE_PARTICLES_H
#define SCREE_PARTICLES_H

#include "quantity.h"
#include "solid.h"

SCREE_BEGIN

#define SCREE_MAX_PARTICLE_STATE 16

typedef struct scree_particles {
    size_t count;
    int64_t *id; /* from 0 in order of creation; the fixed particles of boundaries count down from -1 */
    int32_t *species, *material;
    int32_t *boundary; /* the one that a fixed particle belongs to, or -1 */
    const scree_solid **solid;
    double *position[3];                         /* of the centre of mass */
    double *orientation[4];                      /* turns the shape's frame into the world */
    double *velocity[3], *spin[3], *momentum[3]; /* the last is angular; all are in the world frame */
    double *force[3], *torque[3];
    double *mass, *inverse_mass; /* the inverses are zero for a fixed particle */
    double *inverse_inertia[6];  /* in the shape's frame, in the order of scree_sym */
    double *reach, *equal_radius;
    double *travel;                          /* a bound on how far any point of it has moved; the solver keeps it */
    double *overlap;                         /* the deepest now */
    double *elastic_energy;                  /* its half of each contact with a particle, and all of each with a wall */
    double *state[SCREE_MAX_PARTICLE_STATE]; /* what the integrator and the solver declared; zero at first */
    /* What fields, bonds and a driving program give. They are NULL for as long as the run has none of those. */
    double *applied_force[3], *applied_torque[3];
    /* For each of the host's `quantities`: its value, which is NaN in a fixed particle that holds none, and what flows
     * in through the contacts in a second. */
    double *carried[SCREE_MAX_QUANTITIES], *flux[SCREE_MAX_QUANTITIES];
} scree_particles;

SCREE_KERNEL scree_vec scree_get(double *const *columns, size_t i) {
    return vec(columns[0][i], columns[1][i], columns[2][i]);
}
SCREE_KERNEL void scree_set(double *const *columns, size_t i, scree_vec v) {
    columns[0][i] = v.x, columns[1][i] = v.y, columns[2][i] = v.z;
}
SCREE_KERNEL scree_quat scree_orientation(const scree_particles *p, size_t i) {
    return quat(p->orientation[0][i], p->orientation[1][i], p->orientation[2][i], p->orientation[3][i]);
}
SCREE_KERNEL void scree_set_orientation(const scree_particles *p, size_t i, scree_quat q) {
    p->orientation[0][i] = q.w;
    scree_set(p->orientation + 1, i, vec(q.x, q.y, q.z));
}
SCREE_KERNEL scree_placed scree_particle_pose(const scree_particles *p, size_t i) {
    scree_placed placed = {p->solid[i], scree_get(p->position, i), scree_orientation(p, i)};
    return placed;
}
SCREE_KERNEL scree_sym scree_inverse_inertia(const scree_particles *p, size_t i) {
    double *const *c = p->inverse_inertia;
    return sym(c[0][i], c[1][i], c[2][i], c[3][i], c[4][i], c[5][i]);
}

SCREE_KERNEL double scree_kinetic_energy(const scree_particles *p, size_t i) {
    return (p->mass[i] * vec_norm2(scree_get(p->velocity, i)) +
            vec_dot(scree_get(p->spin, i), scree_get(p->momentum, i))) /
           2;
}

SCREE_END
#endif
