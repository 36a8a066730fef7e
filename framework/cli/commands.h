/* The commands. Each returns the exit status, and leaves a message in `error` if that is not 0. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "../engine/run.h"

enum { EXIT_DONE = 0, EXIT_RUN_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct options {
    const char *subject; /* the scene, the study, or a plugin's name */
    const char *out;
    node *changes; /* from --set */
    const char **plugin_folders;
    size_t plugin_folder_count;
    size_t only;      /* the case to run, counted from 1; 0 for all */
    double stiffness; /* for what the scene leaves open; 0 to choose it */
    bool quiet, overwrite;
} options;

int command_run(const registry *plugins, const options *given, scree_error *error);
int command_check(const registry *plugins, const options *given, scree_error *error);
int command_compare(const registry *plugins, const options *given, scree_error *error);
int command_plugins(const registry *plugins, const options *given, scree_error *error);

/* Loads and prepares the scene that the options name, acts on it, and releases it. */
int with_scene(int (*act)(simulation *sim, const options *given, scree_error *error), const registry *plugins,
               const options *given, scree_error *error);

/* The lines on the step and the chosen stiffness, which `run` and `check` share. */
void describe_plan(const simulation *sim, FILE *to);

#endif
