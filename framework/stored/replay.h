/* Puts the particles of a stored run back into its scene. */
#ifndef REPLAY_H
#define REPLAY_H

#include "../engine/outputs.h"

#include <jansson.h>

typedef struct stored_row {
    int64_t id;
    scree_new_particle particle;
} stored_row;

/* The end of the run. */
typedef struct ending {
    stored_row *rows; /* by id; free them even after a failure */
    size_t count, room;
    double time;
    long steps;
    const json_t *summary; /* says when each stage began, and where the boundaries ended */
} ending;

bool replay_read_table(ending *end, simulation *sim, const char *path, scree_error *error);
/* Shows the outputs each frame before the end. It is no failure if the folder has no frames. */
bool replay_frames(const ending *end, const folder *run, outputs *all, scree_error *error);
bool replay_end(const ending *end, simulation *sim, scree_error *error);

#endif
