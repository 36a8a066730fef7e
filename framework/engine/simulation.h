/* A scene made ready to step. */
#ifndef SIMULATION_H
#define SIMULATION_H

#include "../device/device.h"
#include "../ranks/team.h"
#include "../scene/materials.h"
#include "atomics.h"
#include "bonds.h"
#include "equipment.h"
#include "guards.h"
#include "lists.h"
#include "profile.h"

#include <scree/boundary.h>
#include <scree/output.h>
#include <scree/source.h>

typedef struct feeder {
    void *state;
    double next_time;         /* on its own clock */
    scree_new_particle *held; /* what it gave at the start, for a later stage */
    size_t held_count;
    void *twin; /* an instance that is to be prepared when that stage begins, in place of those */
} feeder;

/* A fixed particle, in its boundary's frame. */
typedef struct fixture {
    scree_placed pose;
    int species, boundary;
} fixture;

/* About its centre of mass. */
typedef struct agglomerate {
    store members;
    bonds joined;
} agglomerate;

struct simulation {
    scree_host host; /* first, so that a service finds the simulation from it */
    scree_world world;
    scene *scene;
    device *device; /* or NULL */
    team *team;     /* or NULL */
    bool is_part;   /* it is one rank's share of a team's */
    materials materials;
    store store;
    lists lists;
    bonds bonds;
    detector_table detectors;
    bool lifts_anchors; /* see hand_over */
    buffer workspaces[SCREE_WORKSPACES];

    scree_species *species;
    agglomerate *agglomerates;                  /* one for each species */
    double (*capacities)[SCREE_MAX_QUANTITIES]; /* of each material */
    equipment *equipment;                       /* one for each boundary */
    scree_wall *walls;
    const scree_solid **wall_solids; /* each wall's, also while it is absent */
    scree_solid nothing;             /* stands in for that */
    fixture *fixed;                  /* that with the id -1 first */
    bool has_moving_fixed, has_outlets;

    int building; /* the boundary that is adding particles, or -1 */

    scree_vec up; /* zero without gravity */
    double floor; /* see scree_plan */
    double max_reach;
    int64_t free_made, fixed_made;
    size_t fixed_count; /* in the store now */

    int stage;
    double stage_start;
    double stage_motion[MAX_STAGES]; /* for how long each has motion that ends */

    feeder *feeders;
    bool holds_back;     /* a source of a later stage is being prepared */
    double clock_start;  /* of the source that is being called */
    double *entry_times; /* by id, in a scene with outlets */
    size_t entry_count;
    double last_entry; /* a part keeps only this */
    scree_departure *departures;
    size_t departure_count;
    scree_forecast *forecasts;
    double step, chosen_step; /* this stage's, and that of any which gives none */
    const char *solver_choices;
    double unbonded_step;        /* that the contacts alone need */
    _Atomic double peak_overlap; /* before the last step; a snapshot has all */
    long steps;
    long built_at, patience; /* the step of the last build, and see lists_patience */
    size_t escaped;

    energy_ledger energy;
    double attraction; /* see guards_attraction */
    double least_thickness,
        wall_stride;           /* of any free particle so far; and the most that a wall has moved in this step */
    _Atomic uint64_t crossing; /* 0, or the complement of the id and the wall of one that passed through */
    bool is_restored;          /* its particles have been put back from a file, and their contacts not yet found */
    _Atomic bool lists_stale, skin_crossed, some_lost, out_of_memory;
};

static inline simulation *simulation_of(const scree_host *host) { return (simulation *)host; }

static inline const scree_solver *solver_of(const simulation *sim) {
    return (const scree_solver *)sim->scene->solver.plugin;
}

static inline const scene_time *stage_of(const simulation *sim) { return &sim->scene->stages[sim->stage]; }
/* Returns the phase that it leaves. */
static inline run_phase enter_phase(const simulation *sim, run_phase next) {
    return profile_enter(sim->scene->profile, next);
}
/* Brings the particles and the contacts here, from a device or from the ranks; see device_fetch. */
static inline bool simulation_fetch(const simulation *sim, unsigned parts, scree_error *error) {
    return device_fetch(sim->device, parts, error) && team_fetch(sim->team, parts, error);
}

/* Whether all is well there. */
static inline bool simulation_check(const simulation *sim, scree_error *error) {
    return device_check(sim->device, error) && team_check(sim->team, error);
}

/* Of the particles, wherever they are. */
static inline size_t simulation_count(const simulation *sim) {
    return sim->team ? team_count(sim->team) : sim->store.particles.count;
}

/* Below this height a particle is clear of every boundary, and can only fall further. */
static inline double escape_height(const simulation *sim) { return sim->floor - 4 * sim->max_reach; }

/* setup.c. Every failure here is bad input. Release the simulation even after one, and before its scene. */
bool simulation_prepare(simulation *sim, scene *loaded, scree_error *error);
bool outputs_prepare(simulation *sim, scree_error *error);
void simulation_release(simulation *sim);

/* moving.c. Any thread. */
/* Brings a range of particles into the periodic cell. */
void simulation_wrap(const simulation *sim, size_t begin, size_t end);
/* Takes at most MOVE_GRAIN over a step, and notes what the loop must then see to. */
void simulation_move(simulation *sim, size_t begin, size_t end, double step);

/* loop.c */
/* The host's own, also in a run on a device. */
bool simulation_rebuild_lists(simulation *sim, scree_error *error);
/* Two phases of a step, on the particles that are here. */
void simulation_move_all(simulation *sim, double step);
void simulation_resolve(simulation *sim, double step);
/* Begins the stage that the equipment is in. */
bool simulation_start(simulation *sim, scree_error *error);
bool simulation_advance(simulation *sim, double step, double time_after, scree_error *error);
/* Finds those of restored particles, and leaves their order as it is. */
bool simulation_find_contacts(simulation *sim, scree_error *error);

/* sources.c */
bool sources_prepare(simulation *sim, scree_error *error);
bool sources_feed(simulation *sim, scree_error *error);
/* Calls one's `feed` if it is due, on the particles that are here. */
bool sources_call(simulation *sim, size_t number, scree_error *error);
void sources_foresee(const scree_host *host, const scree_forecast *forecast);
bool sources_hold_back(simulation *sim, const scree_new_particle *particle, scree_error *error);
bool simulation_feeding(const simulation *sim);

/* leaving.c. The first says whether any of a range of particles is in an outlet, on any thread. */
bool leaving_any(const simulation *sim, size_t begin, size_t end);
bool leaving_remove(simulation *sim, scree_error *error);

/* loads.c */
bool loads_prepare(simulation *sim, scree_error *error);
void loads_shorten_step(const simulation *sim, scree_plan *plan);
/* Makes the bonds of a stage after the first, and shortens the step for them. */
bool loads_begin_stage(simulation *sim, scree_error *error);
/* Only if the store has their columns. */
void loads_apply(simulation *sim, double step);
/* The part of that which follows the bonds, for a range of particles. Any thread. */
void loads_sum(const simulation *sim, size_t begin, size_t end);
/* Call the first before the second. */
bool loads_allow_adding(simulation *sim, scree_error *error);
void loads_add(simulation *sim, size_t i, scree_vec force, scree_vec torque);
void loads_clear_added(simulation *sim);

/* agglomerates.c */
bool agglomerates_prepare(simulation *sim, scree_error *error);
/* Adds forecasts of their spheres. */
void agglomerates_foresee(simulation *sim);
bool agglomerates_add(simulation *sim, const scree_new_particle *placed, scree_error *error);
void agglomerates_release(simulation *sim);

/* quantities.c */
bool quantities_prepare(simulation *sim, scree_error *error);
void quantities_start(const simulation *sim, size_t i, const scree_new_particle *particle);
/* The longest at which no value can overshoot its neighbours'. */
double quantities_step(const simulation *sim);
void quantities_advance(const simulation *sim, double step);
void quantities_advance_range(const simulation *sim, size_t begin, size_t end, double step);

/* overruns.c */
bool overruns_check(const simulation *sim, scree_error *error);

/* credits.c. Fails if a plugin that is used shares its name. */
bool credits_list(simulation *sim, scree_error *error);

/* bodies.c: the services that make solids and particles */
bool bodies_make_species(simulation *sim, int number, scree_error *error);
/* Sets what a particle's solid, pose and motion decide. */
void bodies_describe(const simulation *sim, const scree_particles *p, size_t i, const scree_new_particle *particle,
                     bool is_free);
bool bodies_add(const scree_host *host, const scree_new_particle *particle, scree_error *error);
/* Puts one of `fixed` into the store. */
bool bodies_fix(simulation *sim, int64_t number, scree_placed pose, scree_error *error);
bool bodies_keep(simulation *sim, bool (*is_kept)(const simulation *sim, size_t i), scree_error *error);
/* With their contacts and bonds. */
void bodies_remove_all(simulation *sim);
/* For a stored run: these two replace the free particles. */
bool bodies_remove_free(simulation *sim, scree_error *error);
bool bodies_restore(simulation *sim, int64_t id, const scree_new_particle *particle, scree_error *error);
const scree_solid *bodies_vary(const scree_host *host, int species, size_t count, const scree_param *const *params,
                               const double *values, scree_error *error);

/* container.c */
/* The extent of the boundary that is the container; NaN if none is. */
scree_box space_interior(const simulation *sim);
double space_distance(const scree_host *host, scree_vec point, bool with_fittings);
double space_wall_distance(const scree_host *host, scree_vec point);
bool space_find_container(const scree_host *host, const scree_vec *inside, scree_container *container,
                          scree_error *error);

/* contacts.c: the choice of detectors, and the state that they keep */
bool contacts_choose_detectors(simulation *sim, scree_error *error);
void contacts_detect(const scree_world *world, scree_manifold *manifold, scree_query *query);
/* Its parts. The first returns false, with the manifold as it was, if the second finds no room for the answer. */
bool contacts_answer(simulation *sim, scree_manifold *manifold, scree_query *query);
bool contacts_make_room(simulation *sim, scree_manifold *manifold, size_t bytes);
void contacts_ask(scree_detect *detect, const void *self, scree_query *query);
void contacts_meet(const scree_host *host, int species, size_t other, bool is_wall, scree_query *query);
void contacts_forget(scree_manifold *manifold);

#endif
