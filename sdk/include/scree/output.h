/* Outputs read the run and write results. They never change it. */
#ifndef SCREE_OUTPUT_H
#define SCREE_OUTPUT_H

#include "archive.h"
#include "host.h"
#include "touch.h"

#include <stdio.h>

SCREE_BEGIN

typedef struct scree_boundary_load {
    const char *name;
    scree_vec force, torque; /* on the boundary; the torque is about the world's origin */
    /* How its motion has moved it from where the scene placed it: a turn about its own origin, and a shift of that. */
    scree_quat turn;
    scree_vec shift;
    bool moves, is_outlet;
    scree_vec origin;                  /* its own, now */
    double flux[SCREE_MAX_QUANTITIES]; /* of each quantity, from it into the particles */
} scree_boundary_load;

/* A particle that an outlet took. The times are on the run's clock. */
typedef struct scree_departure {
    int64_t id;
    int species, boundary;
    double mass, entered, left;
} scree_departure;

/* What a bond bears, at its middle. The first is positive if it is stretched; the rest are magnitudes. */
typedef struct scree_bond_load {
    double tension, shear, bending, torsion;
} scree_bond_load;

/* A bond that holds. */
typedef struct scree_joint {
    uint32_t first, second; /* indices of particles, the lower id first */
    int species;            /* the agglomerate whose `bonds` made it, or -1 for the scene's */
    int entry;              /* its place in that list */
    double rest_length;
    double strain;       /* its change of length over that */
    double slack_length; /* at which it would bear no tension now, after any flow */
    scree_bond_load load;
    scree_vec force; /* on the first body */
    scree_vec apart; /* from the second centre to the nearest image of the first */
    bool wraps;      /* it crosses a periodic face */
} scree_joint;

typedef struct scree_breakage {
    double time;           /* on the run's clock */
    int64_t first, second; /* ids */
    scree_vec position;
    scree_bond_load load;
    double energy; /* that it had stored */
} scree_breakage;

typedef struct scree_bond_totals {
    size_t made, intact;             /* a bond whose particle has left is neither intact nor broken */
    const scree_breakage *breakages; /* by time, and then by ids */
    size_t breakage_count;
    double stored;         /* a part of the snapshot's elastic energy */
    double lost, released; /* so far: by damping and flow, and by breaking */
} scree_bond_totals;

/* A number for `summary.json`. NaN is written as null. */
typedef struct scree_figure {
    const char *section, *name; /* a point in a section nests it */
    double value;
    const char *unit; /* NULL for a pure number */
    bool is_detail;   /* it is left out where there is room for only a few, as on the terminal */
} scree_figure;

typedef struct scree_curve {
    const char *name;
    size_t count;
    const double *x, *y;
    bool is_reference; /* a correlation or a theory, beside what was measured */
    bool is_histogram; /* each x is the middle of a class */
} scree_curve;

/* Curves for the report, and to be overlaid in a study's. A unit is NULL for a pure number. */
typedef struct scree_plot {
    const char *section, *title;
    const char *x_name, *x_unit, *y_name, *y_unit;
    size_t curve_count;
    const scree_curve *curves;
} scree_plot;

typedef struct scree_warning {
    const char *section, *text;
} scree_warning;

/* What the run and its outputs have found. */
typedef struct scree_findings {
    const scree_figure *figures;
    const scree_plot *plots;
    const scree_warning *warnings;
    size_t figure_count, plot_count, warning_count;
} scree_findings;

/* The run at one instant. Every sum is taken in the order of ids. Of a stored run, the clock, the elastic energy and
 * the loads on the boundaries are NaN, as is the overlap before its end. */
typedef struct scree_snapshot {
    const scree_host *host;
    const char *status; /* "running"; at the end "finished", "settled", "interrupted" or "failed"; or "preview" */
    long steps;
    double step, seconds;  /* the time step, and the wall-clock time so far */
    const uint32_t *order; /* the indices of the free particles by id, then those of the fixed ones */
    size_t free_count, escaped;
    double kinetic_energy, rotational_energy; /* the first includes the second */
    double potential_energy, elastic_energy;
    double max_overlap, peak_overlap; /* now, and ever */
    const scree_boundary_load *boundaries;
    size_t boundary_count;
    scree_findings findings;            /* so far */
    const scree_figure *solver_figures; /* the same ones at every instant */
    size_t solver_figure_count;
    const char *title, *scene;         /* a name for the run, and the text of resolved.yaml */
    const scree_departure *departures; /* by time, and then by id; a stored run has none */
    size_t departure_count;
    double clock_start; /* the run's time at which this output's clock was 0 */
    bool is_stored;
    scree_bond_totals bonds; /* a stored run has none */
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
    /* These two copy all that they are given, as `report` does. */
    void (*publish)(scree_results *results, const scree_plot *plot);
    void (*warn)(scree_results *results, const char *format, ...) __attribute__((format(printf, 2, 3)));
    /* Claims a name, and makes a folder of it. */
    const char *(*claim_folder)(scree_results *results, const char *name, scree_error *error);
    /* Lists a scree_joint for every bond that holds, as `touches` does. A stored run has none. */
    bool (*joints)(scree_results *results, scree_list *joints, scree_error *error);
    /* From `open`: makes a claimed path a file that grows with the run; NULL on an error. The host flushes it after
     * each record, closes it after `close`, and reports any write that failed. In a resumed run, what `open` writes is
     * dropped, and the file goes on from the position that it had at the checkpoint. What lies before the position at
     * the end of a record must not change. */
    FILE *(*stream)(scree_results *results, const char *path, scree_error *error);
    /* Zeroed memory for an array that spans the scene, or NULL; and the way to free it, also once the run is over. In a
     * run across ranks it may be a file, as the particles then are. Any thread. */
    void *(*allocate_bulk)(size_t count, size_t size);
    void (*free_bulk)(void *memory);
};

typedef struct scree_output {
    scree_plugin plugin;
    const char *file; /* the main file or folder that it writes, or NULL; the host claims it before the run */
    /* Optional. Called before the first step, with the path of `file`. */
    bool (*open)(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error);
    /* Optional. Called at the start, at the end, and in between at the interval `every`, which the host reads. */
    bool (*record)(void *self, scree_results *results, const scree_snapshot *now, scree_error *error);
    /* Optional. Called at the end, also of a run that failed. A failed write must be an error. */
    bool (*close)(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error);
    bool by_default_at_end; /* with no `every`, `record` is called at the end alone */
    bool closes_last;       /* it presents what the others find */
    /* Optional. Checks its parameters against the scene, before anything is written. A failure is bad input. */
    bool (*prepare)(void *self, const scree_host *host, scree_error *error);
    /* With no `every`, the least number that it gets over its time, or 0 for 100. Given one, it also gets a record
     * whenever the time in the stage has grown by 4 / `records` of itself, so that it misses nothing that happens
     * early. */
    int records;
    bool needs_the_run; /* a stored one lacks what it reads, so `scree analyse` refuses it */
    /* Keeps what `open` and `record` leave in `self`, or is scree_keep_nothing. An output that has either of those, and
     * not this, cannot be resumed. A resume calls `open` again and then this, and afterwards removes each claimed file
     * that was not there at the checkpoint. */
    scree_keep *keep;
    /* Its `record` reads no particle, `order`, touch or joint. Across ranks, those then need not be gathered for it. */
    bool records_only_sums;
} scree_output;

/* Ability: the output can read back its `file`, so that `scree analyse` shows other outputs the run through time. */
#define SCREE_REPLAY "scree.replay/1"
typedef struct scree_stored_frame {
    double time;
    size_t count;
    const double *id, *species;
    const double *position, *orientation, *velocity, *spin; /* each particle's parts are adjacent */
} scree_stored_frame;
typedef bool scree_take_frame(void *context, const scree_stored_frame *frame, scree_error *error);
typedef struct scree_replay_table {
    /* Hands over each frame in order, until `take` fails. */
    bool (*replay)(const char *path, scree_take_frame *take, void *context, scree_error *error);
} scree_replay_table;

/* Ability: it can copy frames out of such files, for `scree trim` and `scree merge`. */
#define SCREE_SPLICE "scree.splice/1"
typedef struct scree_clip {
    const char *path;
    size_t index; /* of a frame in that file */
    double time;  /* that the copy is to have */
} scree_clip;
typedef struct scree_splice_table {
    /* Writes the clips, in order, as one file. */
    bool (*splice)(const scree_clip *clips, size_t count, const char *path, scree_error *error);
    const char *parts; /* the folder in which a run that was killed leaves its frames, a file for each */
} scree_splice_table;

SCREE_END
#endif
