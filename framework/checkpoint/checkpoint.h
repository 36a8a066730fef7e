/* Writes a run's checkpoints, and resumes from them. */
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "../engine/run.h"

/* These do nothing for a run with no folder, or with `checkpoint: never`. */
bool checkpoint_write(run *going, scree_error *error);
/* The state at the end, for a new scene to start from. Its presence also marks the results as complete. */
bool checkpoint_write_end(run *going, scree_error *error);

typedef enum resumption {
    REFUSED,     /* the results are as they were, though the simulation may be spoilt */
    FROM_START,  /* there is no checkpoint yet; the folder is ready for run_open */
    UNDER_WAY,   /* the run is open */
    ENDED_BEFORE /* the simulation is at its end, with `status` set, and there is nothing to write */
} resumption;

/* Takes a simulation that is only prepared. With no `path`, the folder is the latest runs/<scene>-N. */
resumption checkpoint_resume(run *going, simulation *sim, folder *results, const char *path, scree_error *error);

#endif
