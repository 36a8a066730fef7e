/* Takes a prepared simulation to its end, and feeds the outputs on the way. */
#ifndef RUN_H
#define RUN_H

#include "folder.h"
#include "settling.h"
#include "snapshot.h"

typedef struct run_output {
    const char *path;
    double next_time;
    long recorded_step;
    bool is_open;
} run_output;

typedef struct run {
    scree_results results; /* first, so that a service finds the run from it */
    simulation *sim;
    folder *folder;
    const char *status;
    long total_steps; /* -1 until settled */
    double started;
    size_t output_count;
    run_output *outputs;
    scree_figure *figures;
    size_t figure_count;
    snapshot now;
    settling watch;
} run;

/* The steps that the scene asks for, or -1 if it runs until settled. */
long run_total_steps(const simulation *sim);
/* The simulated time that it will take: an estimate, if it runs until settled. */
double run_expected_time(const simulation *sim);
double run_seconds(const run *going);

/* With no folder, the outputs are left out. */
bool run_open(run *going, simulation *sim, folder *results, scree_error *error);
bool run_is_over(const run *going);
bool run_step(run *going, scree_error *error);
/* Writes the results, also after a failure. `status` replaces the run's own, unless it is NULL. */
bool run_close(run *going, const char *status, scree_error *error);
void run_release(run *going);

#endif
