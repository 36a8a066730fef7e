/* libscree: Scree inside another program, such as a CFD code. Link Scree::scree, or `pkg-config scree`.
 *
 * Open a scene, step it, read the particles, add forces, and close it. All quantities are SI. A function that can fail
 * returns false or NULL, and fills `error`, which must be given. None prints, exits or handles a signal. Call the
 * library from one thread at a time; it runs threads of its own, and leaves the caller's OpenMP settings and locale as
 * they were. */
#ifndef SCREE_SCREE_H
#define SCREE_SCREE_H

#include "output.h"

SCREE_BEGIN

#define SCREE_API __attribute__((visibility("default")))

typedef struct scree_simulation scree_simulation;

/* Start from `scree_options options = {sizeof options};`. Zero is the default of every other member. */
typedef struct scree_options {
    size_t size;
    const char *const *settings;       /* each as `KEY=VALUE`, like --set; ends with NULL */
    const char *const *plugin_folders; /* like --plugin-dir; ends with NULL */
    int threads;                       /* 0 for OpenMP's number */
    scree_load_bounds added; /* of the forces that you will add, for the choice of the stiffness and the step */
    bool profiles;           /* for scree_get_profile */
    const char *device;      /* like --device */
} scree_options;

typedef struct scree_state {
    const char *status; /* "running", and then "finished", "settled", "interrupted" or "failed" */
    bool is_over;       /* the scene's `time` is up, or the run has failed or been finished */
    bool is_feeding;    /* a source has more to give */
    double time, step;
    double expected_time;      /* of the whole run; an estimate if it runs until settled */
    long steps, total_steps;   /* the second is -1 if it runs until settled */
    size_t particles, escaped; /* free particles now, and those that fell out */
    double seconds;            /* of the clock, since the first step */
    bool is_step_given;
    const char *stiffness_name; /* of what the scene left open, or NULL */
    double stiffness;           /* that was chosen for it */
    const char *results;        /* the folder, or NULL */
    /* Set by scree_finish. */
    double max_overlap;
    scree_findings findings;
    const char *page;           /* the first that an output wrote for a browser, within `results`; or NULL */
    double checkpoint_time;     /* of the latest, whether written or resumed from; NaN if there is none */
    const char *solver_choices; /* a line of "key: value (chosen)" for each choice that was left to the solver */
    const char *device;         /* the one that it runs on, with its name; NULL for the CPU */
} scree_state;

typedef struct scree_particle {
    int64_t id;
    int64_t species; /* its place in the scene, from 0 */
    scree_vec position, velocity, spin;
    scree_quat orientation;
    double mass, volume;
    double radius; /* of the ball with the same volume */
} scree_particle;

SCREE_API const char *scree_version(void);

/* Reads and checks a scene, and places the particles that it starts with. `options` may be NULL. */
SCREE_API scree_simulation *scree_open(const char *scene, const scree_options *options, scree_error *error);

/* Has the scene's outputs written to a folder or, given NULL, to the next free runs/<scene>-N. Call it before the first
 * step; without it nothing is written. `overwrite` is like --overwrite. */
SCREE_API bool scree_keep_results(scree_simulation *simulation, const char *folder, bool overwrite, scree_error *error);

/* In place of that, like --resume: goes on from the folder's checkpoint, or begins if it has none yet. Given NULL, it
 * takes the last runs/<scene>-N. Forces that had been added still act. After a refusal, the simulation can only be
 * closed. */
SCREE_API bool scree_resume(scree_simulation *simulation, const char *folder, scree_error *error);

/* Writes one now, beside those of the scene's `checkpoint`, as when the driving program saves its own state. */
SCREE_API bool scree_checkpoint(scree_simulation *simulation, scree_error *error);

/* Each stops early once the run is over. The second takes whole steps, and ends on the one nearest to `time`. */
SCREE_API bool scree_step(scree_simulation *simulation, long steps, scree_error *error);
SCREE_API bool scree_step_to(scree_simulation *simulation, double time, scree_error *error);

/* The simulation owns it, and keeps it up to date until it is closed. */
SCREE_API const scree_state *scree_get_state(const scree_simulation *simulation);

typedef struct scree_phase {
    const char *name;
    double seconds, shared_seconds; /* of the clock; and the part of it in which there was work for several threads */
} scree_phase;

/* Where the time has gone so far. The simulation owns the list, which is empty unless it was opened with `profiles`. */
SCREE_API const scree_phase *scree_get_profile(const scree_simulation *simulation, size_t *count);

/* Copies the free particles, in the order of their ids. `room` must be at least the state's `particles`. */
SCREE_API bool scree_get_particles(scree_simulation *simulation, scree_particle *particles, size_t room,
                                   scree_error *error);

/* Adds a force at the centre of mass, and a torque, to each listed particle. `torques` may be NULL. They act from now
 * until they are cleared. A particle that has escaped is passed over. After a failure, none has been added. */
SCREE_API bool scree_add_forces(scree_simulation *simulation, size_t count, const int64_t *ids, const scree_vec *forces,
                                const scree_vec *torques, scree_error *error);
SCREE_API void scree_clear_forces(scree_simulation *simulation);

/* Ends the run, and completes its results, also after a failure. One that was not over counts as "interrupted", and
 * gets a checkpoint. */
SCREE_API bool scree_finish(scree_simulation *simulation, scree_error *error);

/* Frees it. It finishes a run that has begun, but only scree_finish tells of a failed write. NULL is allowed. */
SCREE_API void scree_close(scree_simulation *simulation);

SCREE_END
#endif
