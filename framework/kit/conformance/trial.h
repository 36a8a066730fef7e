/* A plugin under test, put in a small scene. */
#ifndef TRIAL_H
#define TRIAL_H

#include "../../api/session.h"

typedef struct subject {
    const registry *plugins;
    const scree_plugin *plugin;
    const node *settings; /* of its parameters and properties, in place of their examples */
    const char *scratch;  /* an empty folder */
} subject;

/* The trial's scene, with the plugin in its place and the named changes made. `changes_name` may be NULL. */
bool trial_describe(const subject *tested, const char *changes_name, arena *memory, session_setup *setup,
                    scree_error *error);

typedef struct trial {
    const subject *tested;
    arena memory;
    scree_simulation *session;
    simulation *sim;
} trial;

/* Close it even after a failure. `settings` are as for --set, and end with NULL; it may be NULL. */
bool trial_open(trial *made, const subject *tested, const char *changes_name, const char *const *settings,
                scree_error *error);
void trial_close(trial *made);

/* Whether a law can run in a scene: alone, or after the default one. */
bool law_can_run(const scree_plugin *plugin);

#endif
