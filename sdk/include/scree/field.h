/* Fields act on each free particle by itself, as drag and buoyancy do. The author writes one function for one body, and
 * SCREE_FIELD_LOOP makes the vector loop. Gravity is the scene's, and needs no field. */
#ifndef SCREE_FIELD_H
#define SCREE_FIELD_H

#include "host.h"

SCREE_BEGIN

typedef struct scree_field_body {
    scree_vec position, velocity, spin;
    scree_quat orientation;
    double mass;
    double radius; /* of the ball with the same volume */
    double time;
    scree_vec force, torque; /* add to these; they hold what the fields earlier in the scene's list gave */
} scree_field_body;

typedef struct scree_field {
    scree_plugin plugin;
    /* Optional. Called once, after the boundaries and the sources. Checks the parameters. */
    bool (*prepare)(void *self, const scree_host *host, scree_error *error);
    /* For a body of this mass and radius. */
    scree_load_bounds (*bounds)(const void *self, double mass, double radius);
    /* Adds to the applied force and torque of a range of particles. Any thread. */
    void (*apply)(const void *self, const scree_host *host, size_t begin, size_t end);
} scree_field;

/* Defines `apply` from `SCREE_KERNEL void kernel(const type *self, scree_field_body *body)`. */
#define SCREE_FIELD_LOOP(name, type, kernel)                                                                      \
    SCREE_KERNEL void name##_of_one(const type *scree_a, scree_field_body *scree_b) { kernel(scree_a, scree_b); } \
    SCREE_VECTORISED static void name(const void *self, const scree_host *host, size_t begin, size_t end) {       \
        const type scree_self = *(const type *)self;                                                              \
        const scree_particles p = *host->particles;                                                               \
        const double time = host->time;                                                                           \
        SCREE_INDEPENDENT                                                                                         \
        for (size_t i = begin; i < end; i++) {                                                                    \
            scree_field_body body = {scree_get(p.position, i),                                                    \
                                     scree_get(p.velocity, i),                                                    \
                                     scree_get(p.spin, i),                                                        \
                                     scree_orientation(&p, i),                                                    \
                                     p.mass[i],                                                                   \
                                     p.equal_radius[i],                                                           \
                                     time,                                                                        \
                                     scree_get(p.applied_force, i),                                               \
                                     scree_get(p.applied_torque, i)};                                             \
            name##_of_one(&scree_self, &body);                                                                    \
            const double is_free = p.inverse_mass[i] > 0 ? 1 : 0;                                                 \
            scree_set(p.applied_force, i, vec_scale(body.force, is_free));                                        \
            scree_set(p.applied_torque, i, vec_scale(body.torque, is_free));                                      \
        }                                                                                                         \
    }                                                                                                             \
    SCREE_ON_DEVICE(name, type)

SCREE_END
#endif
