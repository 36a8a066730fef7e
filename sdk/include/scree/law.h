/* Laws turn one contact point into force and torque. The author writes one function for one contact, and
 * SCREE_LAW_LOOP makes the vector loop. A law never sees a shape, so it works with all of them and with walls. */
#ifndef SCREE_LAW_H
#define SCREE_LAW_H

#include "quantity.h"

SCREE_BEGIN

/* Limits on all the laws of a scene together. */
#define SCREE_MAX_PROPERTIES 16
#define SCREE_MAX_HISTORY 16
#define SCREE_MAX_COEFFICIENTS SCREE_MAX_HISTORY

typedef struct scree_contact {
    scree_vec normal;   /* the way the first body is pushed */
    double overlap;     /* positive, unless the law has a `reach` */
    scree_vec velocity; /* of the first body's surface against the second's */
    scree_vec spin;     /* of the first body against the second */
    double radius;      /* R*, from the radii of equal volume */
    double mass;        /* m*, the mass that a push along the normal meets here */
    double footprint;   /* the radius of the area that this point stands for; 0 at a corner or an edge, and for balls */
    double step;        /* the time since the last call; 0 on a run's first */
    /* Add to these. They hold what the laws earlier in the scene's list gave. */
    scree_vec force, torque; /* on the first body; the second gets the opposite */
    double energy;           /* stored elastically */
    /* Of the normal law, before any attraction: its push, and its spring's force over the overlap. scree_push adds to
     * them; read them with scree_load and scree_secant. */
    double load, secant;
    /* For a law with a `quantity`: its values in the first body and the second, and, to be set, what flows from the
     * second into the first in a second. A boundary that holds no value shows the particle's own. */
    double carried[2], flux;
} scree_contact;

typedef struct scree_contact_block {
    scree_column normal[3], overlap, velocity[3], spin[3], radius, mass, footprint, carried[2], force[3], torque[3],
        energy, load, secant, flux;
    size_t count;
    double step;
    bool overran; /* set if a kernel wrote past its declared history */
} scree_contact_block;

typedef enum scree_mixing {
    SCREE_UNMIXED, /* the law combines the two materials' values by itself */
    SCREE_LESSER,
    SCREE_GEOMETRIC_MEAN
} scree_mixing;

/* A number that the law needs of each material. An entry of the scene's `pairs` can set a mixed one directly. */
typedef struct scree_property {
    scree_param param; /* opened by SCREE_PROPERTY */
    scree_mixing mixing;
    double rigid;        /* its value for a wall with no material; NaN takes the particle's */
    const char *instead; /* optional: another property, whose value it takes where the scene gives only that */
} scree_property;

/* `{{SCREE_PROPERTY("surface_energy"), "J/m2", SCREE_POSITIVE, .help = "..."}, SCREE_GEOMETRIC_MEAN, NAN}` */
#define SCREE_PROPERTY(name) name, 0, sizeof(double), SCREE_NUMBER

/* Each array follows the order of the law's properties. */
typedef struct scree_material_pair {
    const double *first, *second, *mixed;
} scree_material_pair;

/* What the time step and the detectors' tolerance are chosen from. */
typedef struct scree_law_bounds {
    double normal_stiffness, tangential_stiffness; /* the greatest, up to the given overlap */
    double damping_ratio, friction;                /* the ratio is of either damper, taken with the greater stiffness */
    double turning_stiffness;                      /* against rolling or twisting, in N m/rad */
    double turning_area;                           /* adds to that, times the normal stiffness of all the laws */
    /* These two are the greatest at any overlap. */
    double viscosity;   /* N s/m, of a contact that flows, and so has no spring for a damping ratio to go by */
    double conductance; /* the flux over the difference of the two carried values */
} scree_law_bounds;

typedef void scree_apply(scree_contact_block *block, scree_column *coefficients, scree_column *history);

enum { SCREE_NORMAL_PART = 1, SCREE_TANGENTIAL_PART = 2, SCREE_ROLLING_PART = 4, SCREE_TWISTING_PART = 8 };

typedef struct scree_law {
    scree_plugin plugin;
    /* Laws stack if they share no part, and the normal one comes first. Cohesion that adds to it has no part. */
    unsigned parts;
    const scree_property *properties; /* ends with {0} */
    /* The optional parameter or property to which the elastic force is proportional. Where a scene leaves it out, the
     * solver chooses it. NULL if there is none. */
    const char *stiffness;
    /* History is zero when a point first touches, and follows the point until it parts. Its first 3 * tangent_vectors
     * values are vectors in the contact plane, which are turned with the contact before each call. */
    int tangent_vectors;
    /* It only pushes, rebounds and rubs, so impulses with its restitution and friction can stand for it. Solvers that
     * use impulses refuse any other law. */
    bool is_plain;
    const char *const *history_names; /* optional; one for each value, for `scree plugin curve` */
    /* Before the run, for each pair of materials: works out the coefficients that the kernel reads. */
    void (*mix)(const void *self, const scree_material_pair *materials, double *coefficients);
    scree_law_bounds (*bounds)(const double *coefficients, double radius, double overlap);
    /* SCREE_APPLY_LAW sets these three. Any thread. */
    int coefficient_count, history_count;
    scree_apply *apply;
    /* Optional: the widest gap across which it acts, which must not fall as the radius grows. It is then also called
     * with negative overlaps, perhaps wider ones too, and keeps its history across them. */
    double (*reach)(const double *coefficients, double radius);
    /* Optional: what each particle carries for it. Laws that name the same one share it, and their fluxes add. */
    const scree_quantity *quantity;
} scree_law;

/* NULL unless it is a law that declares one. */
static inline const scree_quantity *scree_quantity_of(const scree_plugin *plugin) {
    return plugin->kind == SCREE_LAW ? ((const scree_law *)plugin)->quantity : NULL;
}

SCREE_KERNEL scree_quat scree_column_quat(scree_column *columns, size_t i) {
    return quat(columns[0][i], columns[1][i], columns[2][i], columns[3][i]);
}
SCREE_KERNEL void scree_set_column_quat(scree_column *columns, size_t i, scree_quat q) {
    columns[0][i] = q.w, columns[1][i] = q.x, columns[2][i] = q.y, columns[3][i] = q.z;
}
SCREE_KERNEL scree_vec scree_column_vec(scree_column *columns, size_t i) {
    return vec(columns[0][i], columns[1][i], columns[2][i]);
}
SCREE_KERNEL void scree_set_column_vec(scree_column *columns, size_t i, scree_vec v) {
    columns[0][i] = v.x, columns[1][i] = v.y, columns[2][i] = v.z;
}

/* These copy a kernel's values out of a block, and back. Past those that were declared it finds NaN, and the second
 * tells whether it wrote there. For a kernel that keeps within its own, the compiler drops all of that. */
SCREE_KERNEL void scree_take_lane(double values[SCREE_MAX_HISTORY], scree_column *columns, int declared, size_t i) {
    SCREE_UNROLLED
    for (int k = 0; k < SCREE_MAX_HISTORY; k++) values[k] = k < declared ? columns[k][i] : (double)NAN;
}
SCREE_KERNEL long scree_keep_lane(scree_column *columns, const double values[SCREE_MAX_HISTORY], int declared,
                                  size_t i) {
    long overruns = 0;
    SCREE_UNROLLED
    for (int k = 0; k < SCREE_MAX_HISTORY; k++)
        if (k < declared) columns[k][i] = values[k];
        else overruns += !__builtin_isnan(values[k]);
    return overruns;
}

/* Defines `apply` from `SCREE_KERNEL void kernel(scree_contact *, const double *coefficients, double *history)`. */
#define SCREE_LAW_LOOP(name, kernel, coefficient_count, history_count)                                             \
    SCREE_KERNEL void name##_of_one(scree_contact *scree_a, const double *scree_b, double *scree_c) {              \
        kernel(scree_a, scree_b, scree_c);                                                                         \
    }                                                                                                              \
    enum { name##_coefficients = (coefficient_count), name##_history = (history_count) };                          \
    SCREE_VECTORISED static void name(scree_contact_block *b, scree_column *coefficients, scree_column *history) { \
        const size_t count = SCREE_LANES(b->count);                                                                \
        const double step = b->step;                                                                               \
        long overruns = 0;                                                                                         \
        SCREE_INDEPENDENT                                                                                          \
        for (size_t i = 0; i < count; i++) {                                                                       \
            double given[SCREE_MAX_COEFFICIENTS], kept[SCREE_MAX_HISTORY];                                         \
            scree_take_lane(given, coefficients, coefficient_count, i);                                            \
            scree_take_lane(kept, history, history_count, i);                                                      \
            scree_contact c = {scree_column_vec(b->normal, i),                                                     \
                               b->overlap[i],                                                                      \
                               scree_column_vec(b->velocity, i),                                                   \
                               scree_column_vec(b->spin, i),                                                       \
                               b->radius[i],                                                                       \
                               b->mass[i],                                                                         \
                               b->footprint[i],                                                                    \
                               step,                                                                               \
                               scree_column_vec(b->force, i),                                                      \
                               scree_column_vec(b->torque, i),                                                     \
                               b->energy[i],                                                                       \
                               b->load[i],                                                                         \
                               b->secant[i],                                                                       \
                               {b->carried[0][i], b->carried[1][i]},                                               \
                               b->flux[i]};                                                                        \
            name##_of_one(&c, given, kept);                                                                        \
            overruns += scree_keep_lane(history, kept, history_count, i);                                          \
            scree_set_column_vec(b->force, i, c.force);                                                            \
            scree_set_column_vec(b->torque, i, c.torque);                                                          \
            b->energy[i] = c.energy, b->load[i] = c.load, b->secant[i] = c.secant, b->flux[i] = c.flux;            \
        }                                                                                                          \
        if (overruns) b->overran = true;                                                                           \
    }                                                                                                              \
    SCREE_ON_DEVICE(name, char)

/* In a descriptor, stands for `apply` and the two counts of that loop, so that they cannot disagree. */
#define SCREE_APPLY_LAW(name) .coefficient_count = name##_coefficients, .history_count = name##_history, .apply = (name)

SCREE_END
#endif
