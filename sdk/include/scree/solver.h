/* Solvers decide how contacts move bodies. The host's loop calls `move`, brings the lists of pairs up to date, and
 * calls `interact`. To give the same bits on any number of threads, each pair writes only its own two slots, and each
 * particle adds its slots in order. */
#ifndef SCREE_SOLVER_H
#define SCREE_SOLVER_H

#include "host.h"
#include "integrator.h"
#include "law.h"
#include "source.h"

SCREE_BEGIN

/* Two bodies that are close. The first has the lower id, or the second is a wall. */
typedef struct scree_pair {
    uint32_t first, second; /* indices of particles, or the second of a wall */
    uint32_t slot[2];       /* a wall has none */
} scree_pair;

/* What one pair does to one particle. The slots of a pair that does not touch must be zero; they are after a rebuild. */
typedef struct scree_slot {
    scree_vec force, torque;
    double energy, overlap;
} scree_slot;

/* What a pair that is not two balls keeps from step to step. It follows the pair through rebuilds. */
typedef struct scree_manifold {
    double slack; /* the solver takes the pair's motion off it, and calls `detect` when none is left */
    double *data; /* the history of each point, then the detector's state */
    uint16_t point_count, state_count, capacity;
    uint8_t detector;
    bool is_wall, touching;
} scree_manifold;

typedef struct scree_pairs {
    size_t ball_count;
    const scree_pair *balls;
    double *ball_history; /* `history_count` values for each */
    bool *ball_touching;
    size_t general_count;
    const scree_pair *general;
    scree_manifold *manifolds;
    const uint32_t *first_slot; /* particle i has the slots from [i] up to [i + 1]: partners by id, then walls */
    scree_slot *slots;
} scree_pairs;

/* The scene's laws, in order. Their coefficients and history lie side by side. */
#define SCREE_MAX_LAWS 4
typedef struct scree_laws {
    int count, coefficient_count, history_count;
    struct {
        const scree_law *law;
        int first_coefficient, first_history;
    } stack[SCREE_MAX_LAWS];
    int material_count;         /* the last is that of a rigid wall */
    const double *coefficients; /* see scree_coefficients */
    const bool *stiffness_open; /* for each material: the scene gave it none */
} scree_laws;

static inline const double *scree_coefficients(const scree_laws *laws, int first_material, int second_material) {
    return laws->coefficients +
           (size_t)(first_material * laws->material_count + second_material) * (size_t)laws->coefficient_count;
}

typedef void scree_task(void *context, size_t begin, size_t end);

typedef struct scree_world scree_world;
struct scree_world {
    size_t size;
    const scree_host *host;
    const scree_pairs *pairs;
    const scree_laws *laws;
    const scree_integrator *integrator;
    const scree_ball_pairs_table *ball_detector;
    bool all_balls;

    /* Runs the task over 0 to `count` in pieces of `grain`, on all threads, and returns when all are done. */
    void (*parallel)(size_t count, size_t grain, scree_task *task, void *context);
    /* Runs the pair's detector on a query whose solids and tolerance are set, stores its state, and gives each point
     * its parent's history. Any thread. If memory runs out it finds no points, and the run stops after the step. */
    void (*detect)(const scree_world *world, scree_manifold *manifold, scree_query *query);
    /* Drops a pair's state. Call it on each step that the bounding spheres are apart, so that no result depends on
     * when the pair left the list. Any thread. */
    void (*forget)(scree_manifold *manifold);
    /* During `plan`: gives this value to every stiffness that the scene left open. */
    void (*set_stiffness)(const scree_world *world, double value);
};

typedef struct scree_plan {
    /* Set by the host. */
    double overlap; /* tolerated at rest, as a share of the smaller particle's width */
    const scree_forecast *forecasts;
    size_t forecast_count;
    double floor; /* the lowest height that a particle can reach, against gravity; -INFINITY if unknown */
    /* Set by the solver. */
    double step;
} scree_plan;

typedef struct scree_solver {
    scree_plugin plugin;
    /* Called once, with the starting particles in place. Chooses any open stiffness, and the step. */
    bool (*plan)(void *self, const scree_world *world, scree_plan *plan, scree_error *error);
    /* Gives a range of particles their new poses. Any thread. */
    void (*move)(const void *self, const scree_world *world, size_t begin, size_t end, double step);
    /* Resolves the contacts, and completes velocities, forces, overlaps and energies. A run starts with a call whose
     * step is 0. */
    void (*interact)(void *self, const scree_world *world, double step);
} scree_solver;

SCREE_END
#endif
