/* What the command line gave. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <scree/scree.h>

#include <stdio.h>

enum { EXIT_DONE = 0, EXIT_RUN_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct options {
    const char *subject; /* the file, or a plugin's name or kind */
    const char *name;    /* of a new plugin */
    const char *out, *path, *preview, *device;
    const char **settings, **plugin_folders, **beside, **added; /* each ends with NULL */
    struct node *changes;                                       /* the settings, read */
    size_t only;                                                /* the case to run, counted from 1; 0 for all */
    size_t threads;                                             /* 0 if not given */
    const char *from, *to, *every;                              /* as typed, or NULL */
    char **arguments;                                           /* from the subject on; ends with NULL */
    bool quiet, overwrite, resume, in_turn, profile, schema, markdown, alone;
} options;

/* Returns the exit status, and leaves a message in `error` if that is not 0. */
typedef int run_function(scree_simulation *simulation, const options *given, scree_error *error);

/* command_run.c, which uses nothing but the library's public functions. */
/* Opens the scene, and hands it to `run`. */
int command_run(const options *given, run_function *run, scree_error *error);
/* It closes the simulation. Given NULL, it keeps the error of opening one. */
run_function run_and_close;
void describe_plan(const scree_state *state, FILE *to);
void describe_warnings(const scree_findings *found);
/* `page` may be NULL. */
void describe_results(const scree_findings *found, const char *folder, const char *page);

#endif
