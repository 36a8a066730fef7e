/* Outputs read the run and write results. They never change it. */
#ifndef SCREE_OUTPUT_H
#define SCREE_OUTPUT_H

#include "host.h"
#include "touch.h"

SCREE_BEGIN

typedef struct scree_boundary_load {
    const char *name;
    scree_vec force, torque; /* on the boundary; the torque is about the world's origin */
} scree_boundary_load;

/* A number for `summary.json`. NaN is written as null. */
typedef struct scree_figure {
    const char *section, *name; /* they must outlive the instance */
    double value;
} scree_figure;

/* The run at one instant. Every sum is taken in the order of ids. */
typedef struct scree_snapshot {
    const scree_host *host;
    const char *status; /* "running"; at the end "finished", "settled", "interrupted" or "failed" */
    long steps;
    double step, seconds;  /* the time step, and the wall-clock time so far */
    const uint32_t *order; /* the indices of the free particles by id, then those of the fixed ones */
    size_t free_count, escaped;
    double kinetic_energy, rotational_energy; /* the first includes the second */
    double potential_energy, elastic_energy;
    double max_overlap, peak_overlap; /* now, and ever */
    const scree_boundary_load *boundaries;
    size_t boundary_count;
    const scree_figure *figures;
    size_t figure_count;
    const scree_figure *solver_figures; /* the same ones at every instant */
    size_t solver_figure_count;
} scree_snapshot;

typedef struct scree_results scree_results;
struct scree_results {
    size_t size;
    /* Claims a name in the results folder, and returns its path, which the host owns; NULL on an error. Only what was
     * claimed is removed by `--overwrite`. Claim a folder before the files in it. */
    const char *(*claim)(scree_results *results, const char *name, scree_error *error);
    void (*report)(scree_results *results, scree_figure figure);
    /* Lists a scree_touch for every contact point now, in the order of the bodies' ids. The host owns the list, until
     * the next call. */
    bool (*touches)(scree_results *results, scree_list *touches, scree_error *error);
};

typedef struct scree_output {
    scree_plugin plugin;
    const char *file; /* the main one that it writes, or NULL; the host claims it before the run */
    /* Optional. Called before the first step, with the path of `file`. */
    bool (*open)(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error);
    /* Optional. Called at the start, at the end, and in between at the interval `every`, which the host reads. */
    bool (*record)(void *self, scree_results *results, const scree_snapshot *now, scree_error *error);
    /* Optional. Called at the end, also of a run that failed. A failed write must be an error. */
    bool (*close)(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error);
    bool by_default_at_end; /* with no `every`, `record` is called at the end alone */
} scree_output;

SCREE_END
#endif
