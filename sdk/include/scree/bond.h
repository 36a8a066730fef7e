/* Bonds join two spheres from the start of a run until they break. The host makes them, keeps their history, and sums
 * their forces. The author writes one function for one bond, and SCREE_BOND_LOOP makes the vector loop. Bonded spheres
 * that overlap also meet through the scene's laws. */
#ifndef SCREE_BOND_H
#define SCREE_BOND_H

#include "law.h"

SCREE_BEGIN

/* One bond, as a kernel sees it. */
typedef struct scree_link {
    scree_vec axis;             /* of unit length, from the second centre to the first */
    double length, rest_length; /* between the centres: now, and when it was made */
    scree_vec velocity;         /* of the first body against the second, at the bond's middle */
    scree_vec spin;             /* of the first body against the second */
    double radius;              /* of the smaller sphere */
    double mass;                /* m* */
    double step;                /* the time since the last call; 0 on the first */
    /* Set these; they arrive as zero. */
    scree_vec force, torque; /* on the first body, at the bond's middle; the second gets the opposite */
    double energy;           /* stored elastically */
    bool breaks;             /* it is gone from now on, and this call's force is dropped */
} scree_link;

typedef struct scree_link_block {
    scree_column axis[3], length, rest_length, velocity[3], spin[3], radius, mass, force[3], torque[3], energy;
    scree_column breaks; /* 0 or 1 */
    size_t count;
    double step;
    bool overran; /* set if a kernel wrote past its declared history */
} scree_link_block;

/* The greatest that a bond can have. The time step is chosen from them. */
typedef struct scree_bond_bounds {
    double axial_stiffness, shear_stiffness; /* N/m */
    double turning_stiffness;                /* N m/rad, in bending or torsion */
    double damping;                          /* N s/m, along the axis or across it */
} scree_bond_bounds;

typedef struct scree_bond {
    scree_plugin plugin;
    /* History starts at zero, and holds at most SCREE_MAX_HISTORY values. Its first 3 * tangent_vectors are vectors
     * across the axis, which are turned with the bond before each call. */
    int tangent_vectors;
    scree_bond_bounds (*bounds)(const void *self, double rest_length, double radius, double mass);
    /* SCREE_APPLY_BOND sets these two. Any thread. */
    int history_count;
    void (*apply)(const void *self, scree_link_block *block, scree_column *history);
} scree_bond;

/* Defines `apply` from `SCREE_KERNEL void kernel(const type *self, scree_link *link, double *history)`. */
#define SCREE_BOND_LOOP(name, type, kernel, history_count)                                            \
    SCREE_KERNEL void name##_of_one(const type *scree_a, scree_link *scree_b, double *scree_c) {      \
        kernel(scree_a, scree_b, scree_c);                                                            \
    }                                                                                                 \
    enum { name##_history = (history_count) };                                                        \
    SCREE_VECTORISED static void name(const void *self, scree_link_block *b, scree_column *history) { \
        const type scree_self = *(const type *)self;                                                  \
        const size_t count = b->count;                                                                \
        const double step = b->step;                                                                  \
        long overruns = 0;                                                                            \
        SCREE_INDEPENDENT                                                                             \
        for (size_t i = 0; i < count; i++) {                                                          \
            double kept[SCREE_MAX_HISTORY];                                                           \
            scree_take_lane(kept, history, history_count, i);                                         \
            scree_link link = {scree_column_vec(b->axis, i),                                          \
                               b->length[i],                                                          \
                               b->rest_length[i],                                                     \
                               scree_column_vec(b->velocity, i),                                      \
                               scree_column_vec(b->spin, i),                                          \
                               b->radius[i],                                                          \
                               b->mass[i],                                                            \
                               step,                                                                  \
                               vec(0, 0, 0),                                                          \
                               vec(0, 0, 0),                                                          \
                               0,                                                                     \
                               false};                                                                \
            name##_of_one(&scree_self, &link, kept);                                                  \
            overruns += scree_keep_lane(history, kept, history_count, i);                             \
            scree_set_column_vec(b->force, i, link.force);                                            \
            scree_set_column_vec(b->torque, i, link.torque);                                          \
            b->energy[i] = link.energy, b->breaks[i] = link.breaks ? 1 : 0;                           \
        }                                                                                             \
        if (overruns) b->overran = true;                                                              \
    }

/* In a descriptor, stands for `apply` and the count of that loop, so that they cannot disagree. */
#define SCREE_APPLY_BOND(name) .history_count = name##_history, .apply = (name)

SCREE_END
#endif
