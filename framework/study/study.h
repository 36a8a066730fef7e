/* A study: one scene, run under variants, sweeps and seeds. */
#ifndef STUDY_H
#define STUDY_H

#include "../scene/node.h"

#include <stdbool.h>

/* A variant at one point of the sweep. Its cases differ only in the seed. */
typedef struct study_point {
    const char *variant;
    const char **swept; /* the text of each sweep's value */
    node *changes;
} study_point;

typedef struct study_case {
    const study_point *point;
    node *changes;
    const char *folder; /* its name, within the study's */
} study_case;

typedef struct study {
    arena memory;
    const char *scene;
    const node *sweep;
    study_point *points;
    study_case *cases; /* those of a point are adjacent */
    size_t point_count, case_count;
} study;

/* `last_changes` are made to every case, after its own. Release `memory` even after a failure. */
bool study_load(study *loaded, const char *path, const node *last_changes, scree_error *error);

#endif
