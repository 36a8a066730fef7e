/* Bonds join two spheres until they break. The host makes them, measures how each is deformed, keeps their history, and
 * sums their forces. The author writes one function for one bond, and SCREE_BOND_LOOP makes the vector loop. Bonded
 * spheres that overlap also meet through the scene's laws. */
#ifndef SCREE_BOND_H
#define SCREE_BOND_H

#include "law.h"

SCREE_BEGIN

/* One bond, as a kernel sees it. Every vector is in a frame that turns with the two spheres, halfway between them. So a
 * rigid motion changes nothing here, and a vector in the history never needs turning. */
typedef struct scree_link {
    scree_vec axis, rest_axis;  /* of unit length, from the second centre to the first: now, and when it was made */
    double length, rest_length; /* between the centres, likewise */
    /* How far the first body has moved and turned against the second, at the bond's middle, since it was made. They
     * come from the poses, so they do not drift. The turn is along its axis, and 4 sin(angle / 4) long, up to half a
     * turn. */
    scree_vec shift, turn;
    scree_vec velocity, spin; /* their rates */
    double radius;            /* of the smaller sphere */
    double mass;              /* m* */
    double step;              /* the time since the last call; 0 on the first */
    /* Set these; they arrive as zero. */
    scree_vec force, torque; /* on the first body, at the bond's middle; the second gets the opposite */
    double energy;           /* stored elastically */
    double loss;             /* the energy that it has turned to heat over this step */
    bool breaks;             /* it is gone from now on, and this call's force is dropped */
} scree_link;

typedef struct scree_link_block {
    scree_column axis[3], rest_axis[3], length, rest_length, shift[3], turn[3], velocity[3], spin[3], radius, mass,
        force[3], torque[3], energy, loss;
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
    double turning_damping;                  /* N m s/rad */
} scree_bond_bounds;

typedef struct scree_bond {
    scree_plugin plugin;
    scree_bond_bounds (*bounds)(const void *self, double rest_length, double radius, double mass);
    /* SCREE_APPLY_BOND sets these two. History starts at zero, and holds at most SCREE_MAX_HISTORY values. Any thread.
     */
    int history_count;
    void (*apply)(const void *self, scree_link_block *block, scree_column *history);
    /* Optional. These check the parameters: against each other, and against each bond as it is made. */
    bool (*prepare)(void *self, scree_error *error);
    bool (*suits)(const void *self, double rest_length, double radius, scree_error *error);
} scree_bond;

/* Defines `apply` from `SCREE_KERNEL void kernel(const type *self, scree_link *link, double *history)`. */
#define SCREE_BOND_LOOP(name, type, kernel, history_count)                                            \
    SCREE_KERNEL void name##_of_one(const type *scree_a, scree_link *scree_b, double *scree_c) {      \
        kernel(scree_a, scree_b, scree_c);                                                            \
    }                                                                                                 \
    enum { name##_history = (history_count) };                                                        \
    SCREE_VECTORISED static void name(const void *self, scree_link_block *b, scree_column *history) { \
        const type scree_self = *(const type *)self;                                                  \
        const size_t count = SCREE_LANES(b->count);                                                   \
        const double step = b->step;                                                                  \
        long overruns = 0;                                                                            \
        SCREE_INDEPENDENT                                                                             \
        for (size_t i = 0; i < count; i++) {                                                          \
            double kept[SCREE_MAX_HISTORY];                                                           \
            scree_take_lane(kept, history, history_count, i);                                         \
            scree_link link = {scree_column_vec(b->axis, i),                                          \
                               scree_column_vec(b->rest_axis, i),                                     \
                               b->length[i],                                                          \
                               b->rest_length[i],                                                     \
                               scree_column_vec(b->shift, i),                                         \
                               scree_column_vec(b->turn, i),                                          \
                               scree_column_vec(b->velocity, i),                                      \
                               scree_column_vec(b->spin, i),                                          \
                               b->radius[i],                                                          \
                               b->mass[i],                                                            \
                               step,                                                                  \
                               vec(0, 0, 0),                                                          \
                               vec(0, 0, 0),                                                          \
                               0,                                                                     \
                               0,                                                                     \
                               false};                                                                \
            name##_of_one(&scree_self, &link, kept);                                                  \
            overruns += scree_keep_lane(history, kept, history_count, i);                             \
            scree_set_column_vec(b->force, i, link.force);                                            \
            scree_set_column_vec(b->torque, i, link.torque);                                          \
            b->energy[i] = link.energy, b->loss[i] = link.loss, b->breaks[i] = link.breaks ? 1 : 0;   \
        }                                                                                             \
        if (overruns) b->overran = true;                                                              \
    }                                                                                                 \
    SCREE_ON_DEVICE(name, type)

/* In a descriptor, stands for `apply` and the count of that loop, so that they cannot disagree. */
#define SCREE_APPLY_BOND(name) .history_count = name##_history, .apply = (name)

SCREE_END
#endif
