/* Takes a prepared simulation to its end, and feeds the outputs on the way. */
#ifndef RUN_H
#define RUN_H

#include "outputs.h"
#include "settling.h"

typedef struct run {
    simulation *sim;
    long steps_before, stage_steps; /* of earlier stages; and of this one, or -1 until it has settled */
    size_t broken_before;           /* the bonds that broke in earlier stages */
    bool is_in_stage;
    outputs written; /* it holds the status */
    settling watch;
    double checkpoint_seconds, checkpoint_time; /* of the latest: by the clock, and in the run; the second may be NaN */
    /* The stage's duration, once the run has acted on the short step that will end it; until then NaN. */
    double closing_duration;
    bool has_last_checkpoint, lacks_last_checkpoint; /* it has been tried; and that failed */
    scree_error checkpoint_error;
} run;

/* timing.c */
double step_in(const simulation *sim, const scene_time *stage);
/* -1 with `until`. */
long steps_in(const simulation *sim, const scene_time *stage);
double expected_time(const simulation *sim, int number);
/* The steps that the scene asks for, or -1 if it runs until settled. */
long run_total_steps(const simulation *sim);
/* The simulated time that it will take: an estimate, if it runs until settled. */
double run_expected_time(const simulation *sim);

/* run.c. With no folder, the outputs are left out. */
void run_init(run *going, simulation *sim, folder *results);
bool run_open(run *going, simulation *sim, folder *results, scree_error *error);
/* In place of that, once a checkpoint has been loaded. The first fails if the scene's time has no room for it. */
bool run_check_place(run *going, scree_error *error);
bool run_go_on(run *going, scree_error *error);
bool run_is_over(const run *going);
bool run_step(run *going, scree_error *error);
/* Once the last is written, ahead of the end, this writes no other. */
bool run_checkpoint(run *going, scree_error *error);
/* Writes the results, also after a failure. `status` replaces the run's own, unless it is NULL. */
bool run_close(run *going, const char *status, scree_error *error);
void run_release(run *going);

#endif
