/* Calls the scene's outputs when they are due, and serves them. */
#ifndef OUTPUTS_H
#define OUTPUTS_H

#include "findings.h"
#include "folder.h"
#include "snapshot.h"
#include "streams.h"

typedef struct output_state {
    const char *path; /* if it is set before the outputs are opened, nothing is claimed for it */
    double next_time;
    long recorded_step;
    bool is_open;
    bool has_interval;   /* from the scene */
    bool starts_densely; /* its interval grows with the time in the stage, up to `every` */
} output_state;

typedef struct outputs {
    scree_results results; /* first, so that a service finds the rest from it */
    simulation *sim;
    folder *folder;
    const char *status, *title, *scene_text;
    double started;
    double run_time; /* while an output sees its own */
    size_t count, current;
    output_state *states;
    streams streams;
    bool is_reopening;
    findings found;
    snapshot now;
    bool is_stored;        /* the particles are read from files, and not stepped */
    double stored_overlap; /* the deepest then, or NaN */
} outputs;

/* Takes the first `count` of the scene's outputs. Those of the whole run with no `every` are spread over the time
 * `span`. */
void outputs_init(outputs *all, simulation *sim, folder *results, size_t count, double span);
/* Those of one stage, or of WHOLE_RUN, that are not open yet. */
bool outputs_open(outputs *all, int stage, double span, scree_error *error);
/* For a resume: opens one with its files left as they are. */
bool outputs_reopen(outputs *all, size_t index, scree_error *error);
/* For one that has none from the scene. */
void outputs_set_interval(outputs *all, size_t index, double every);
/* Makes it due at the next of its times. */
void outputs_schedule(outputs *all, size_t index);
bool outputs_want_frames(const outputs *all);
bool outputs_record_due(outputs *all, scree_error *error);
/* Every output is closed, also after one has failed. The status is then "failed". */
bool outputs_close(outputs *all, int stage, scree_error *error);
void outputs_release(outputs *all);

static inline bool output_can_resume(const scree_output *output) {
    return output->keep || !(output->open || output->record);
}
double outputs_seconds(const outputs *all);
/* The name of the first file for a browser, or NULL. */
const char *outputs_page(const outputs *all);

#endif
