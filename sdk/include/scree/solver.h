/* Solvers decide how contacts move bodies. The host's loop calls `move`, brings the lists of pairs up to date, and
 * calls `interact`. The lists are laid out so that each particle can add up its contacts in the order of its partners'
 * ids, with no lock. That gives the same bits on any number of threads, whenever the lists were built. */
#ifndef SCREE_SOLVER_H
#define SCREE_SOLVER_H

#include "archive.h"
#include "host.h"
#include "integrator.h"
#include "law.h"
#include "touch.h"

SCREE_BEGIN

/* A run of particles, with every pair of balls that one of them is in. A pair that joins two tiles is in both, and each
 * applies it to its own particle only. Going through the pairs in order visits each particle's partners in order. */
typedef struct scree_tile {
    size_t begin, end;
    size_t guest_count;
    const uint32_t *guests; /* the partners in other tiles */
    size_t pair_count;
    /* Sorted by id, the lower first. They count from the tile's first particle, and go on through its guests. */
    const uint32_t (*pairs)[2];
    double *history; /* `history_stride` values for each pair, aligned for vector loads; zero unless it touches */
    bool *touching;  /* false only if the history is zero */
    /* NULL in the host's lists. For a list of mostly open pairs: the sum of travels before which each cannot touch. */
    double *due;
} scree_tile;

/* The place in the store of one of a tile's particles or guests. */
static inline size_t scree_tile_particle(const scree_tile *tile, size_t number) {
    const size_t own = tile->end - tile->begin;
    return number < own ? tile->begin + number : tile->guests[number - own];
}

/* Any other two bodies that are close. The first has the lower id, or the second is a wall. */
typedef struct scree_pair {
    uint32_t first, second; /* indices of particles, or the second of a wall */
    uint32_t slot[2];       /* a wall has none */
} scree_pair;

/* What one pair does to one particle. The slots follow their pair through rebuilds. They are zero for a new one, and
 * must be for one that does not touch.
 */
typedef struct scree_slot {
    scree_vec force, torque;
    double energy, overlap;
} scree_slot;

/* What such a pair keeps from step to step. It follows the pair through rebuilds. */
typedef struct scree_manifold {
    double due;            /* the solver's: the sum of the two particles' `travel` at which to call `detect` again */
    double mass_due;       /* the solver's: likewise, for the anchors' masses */
    double open_until;     /* the solver's: likewise, before which no point can touch */
    scree_anchor *anchors; /* then each point's history, then the detector's state */
    uint16_t state_count, capacity;
    uint8_t point_count, detector;
    bool is_wall, touching;
    bool is_marked; /* the solver's */
} scree_manifold;

static inline double *scree_point_history(const scree_manifold *manifold) {
    return (double *)(manifold->anchors + manifold->point_count);
}

typedef struct scree_pairs {
    size_t tile_count, history_stride; /* the stride is a multiple of 4 */
    int history_count;                 /* of each point of a manifold: the laws', then the solver's */
    const scree_tile *tiles;
    size_t count;
    const scree_pair *pairs; /* those with one first particle are adjacent, in the order of its slots */
    scree_manifold *manifolds;
    const uint32_t *first_slot; /* particle i has the slots from [i] up to [i + 1]: partners by id, then walls */
    scree_slot *slots;
    double *fluxes; /* for each slot, one for each of the host's quantities; zero after a rebuild */
} scree_pairs;

/* The scene's laws, in order. Their coefficients and history lie side by side. */
#define SCREE_MAX_LAWS 8
typedef struct scree_laws {
    int count, coefficient_count, history_count;
    struct {
        const scree_law *law;
        int first_coefficient, first_history;
        int quantity; /* the number of its own among the host's, if it has one */
    } stack[SCREE_MAX_LAWS];
    int material_count;         /* the last is that of a rigid wall */
    const double *coefficients; /* see scree_coefficients */
    const bool *stiffness_open; /* for each material: the scene gave it none */
    double reach;               /* the widest gap across which any of them acts; history is kept within it */
    int quantity_count;
} scree_laws;

static inline const double *scree_coefficients(const scree_laws *laws, int first_material, int second_material) {
    return laws->coefficients +
           (size_t)(first_material * laws->material_count + second_material) * (size_t)laws->coefficient_count;
}

#define SCREE_WORKSPACES 2

typedef struct scree_world scree_world;
struct scree_world {
    size_t size;
    const scree_host *host;
    const scree_pairs *pairs;
    const scree_laws *laws;
    const scree_integrator *integrator;
    const scree_ball_pairs_table *ball_detector;
    bool all_balls;
    double next_step; /* during `interact`, the length of the step that will follow */

    /* Memory of the calling thread, on a cache line's boundary, until its next call. If memory runs out it is NULL, and
     * the run stops after the step. Any thread. */
    void *(*scratch)(const scree_world *world, size_t bytes);
    /* The same for the main thread, in SCREE_WORKSPACES separate blocks that `scratch` leaves alone. */
    void *(*workspace)(const scree_world *world, int number, size_t bytes);
    /* Runs the pair's detector on a query whose solids and tolerance are set, stores the answer, and passes the history
     * on. If memory runs out it finds no points, and the run stops after the step. Any thread. */
    void (*detect)(const scree_world *world, scree_manifold *manifold, scree_query *query);
    /* Drops all that a pair keeps. Call it on the first step that the bounds are beyond the lookahead, so that no
     * result depends on when the pair left the list. Any thread. */
    void (*forget)(scree_manifold *manifold);
    /* A property that the laws mix, such as friction, between two materials; NaN if they have none by that name. */
    double (*mixed_property)(const scree_world *world, const char *name, int first_material, int second_material);
    /* During `interact`: replaces the plan's lookahead, from the next step on. */
    void (*set_lookahead)(const scree_world *world, double length);
    /* During `plan`: gives this value to every stiffness that the scene left open. */
    void (*set_stiffness)(const scree_world *world, double value);
    /* During `plan`: gives each particle more values than `state_count`, for a method that only some scenes use.
     * Returns the place of the first in scree_particles.state, or -1 if there is no room. */
    int (*add_state)(const scree_world *world, int count);
    /* Of the lists, so far. One follows whenever a particle comes or goes. When the others come must change no result.
     */
    long builds;
};

typedef struct scree_plan {
    /* Set by the host. */
    double overlap; /* tolerated at rest, as a share of the smaller particle's width */

    double stiffness;  /* to give to what is open, as a study's cases share one; 0 to choose it */
    double floor;      /* the lowest height that a particle can reach, against gravity; -INFINITY if unknown */
    double given_step; /* the scene's, or NaN */
    /* Set by the solver. */
    double step;
    double limit;     /* a given step beyond this is unstable, and is refused */
    double lookahead; /* pairs whose bounds are this close are always in the lists */
} scree_plan;

#define SCREE_MAX_SOLVER_FIGURES 8

typedef struct scree_solver {
    scree_plugin plugin;
    /* Called once, with the starting particles in place. Chooses any open stiffness, and the step. An optional number
     * or choice of its own that it fills in goes into resolved.yaml. */
    bool (*plan)(void *self, const scree_world *world, scree_plan *plan, scree_error *error);
    /* Gives a range of particles their new poses. Any thread. */
    void (*move)(const void *self, const scree_world *world, size_t begin, size_t end, double step);
    /* Resolves the contacts, and completes velocities, forces, overlaps and energies. A run starts with a call whose
     * step is 0. */
    void (*interact)(void *self, const scree_world *world, double step);
    /* Hands over every point that touches now, in any order, and changes nothing. */
    void (*list_touches)(const void *self, const scree_world *world, scree_take_touch *take, void *context);
    bool has_no_tiles; /* pairs of balls are listed like any others */
    bool is_rigid;     /* its contacts store no energy, so new anchors are never lifted */
    int history_count; /* values for each point, after the laws' */
    int state_count;   /* values for each particle, in scree_particles.state after the integrator's */
    /* Optional. The names of at most SCREE_MAX_SOLVER_FIGURES figures for the log, ending with NULL, and their values
     * now. */
    const char *const *figures;
    void (*measure)(const void *self, double *values);
    /* It adds the applied loads, as scree_add_body_loads does. Without this, fields and added forces are refused. */
    bool takes_loads;
    /* Bonds are such loads too, but they need an integrator's short steps, and its velocities within one. */
    bool takes_bonds;
    bool takes_motion; /* it honours the velocity, the spin and the travel of walls and fixed particles */
    bool works_ahead;  /* `interact` works out the coming step, so it is given the boundaries' motion over that */
    bool takes_reach;  /* it hands the laws the gaps that are under their `reach` */
    bool takes_fluxes; /* it hands the laws what the bodies carry, and sets the fluxes of the slots and the particles */
    scree_keep *keep;  /* needed if `interact` leaves anything in `self` for later */
} scree_solver;

SCREE_END
#endif
