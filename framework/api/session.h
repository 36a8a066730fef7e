/* What stands behind a scree_simulation. */
#ifndef SESSION_H
#define SESSION_H

#include "../engine/run.h"

#include <scree/scree.h>

#include <locale.h>

struct scree_simulation {
    registry own_plugins; /* unused if the caller lends some */
    scene scene;
    simulation sim;
    folder results;
    run going;
    scree_state state;
    profile times, *profile; /* the second is NULL unless they are wanted */
    buffer by_id;
    bool is_indexed; /* since the last step */
    int threads;
    bool is_prepared, is_resumed /* but not yet under way */, has_begun, has_failed, is_finished;
};

/* For the commands, which have the plugins loaded and their changes as nodes. */
typedef struct session_setup {
    const registry *plugins;
    const char *scene;
    const node *changes;
    double stiffness;      /* for what the scene leaves open; 0 to choose it */
    bool shares_detection; /* see scene.h */
    const char *device;    /* as --device names it, or NULL */
    const rank_link *link; /* to the ranks that share the run, or NULL */
} session_setup;
scree_simulation *session_open(const session_setup *setup, scree_error *error);

/* The caller's settings, put aside during a call. With a decimal comma in its locale, scenes would be misread. */
typedef struct visit {
    locale_t locale;
    int threads;
    profile *profile;
} visit;
visit visit_begin(const scree_simulation *session, run_phase first);
void visit_end(visit outside);

#endif
