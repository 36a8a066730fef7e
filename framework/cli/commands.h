/* The commands. Each returns the exit status, and leaves a message in `error` if that is not 0. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "../engine/run.h"

enum { EXIT_DONE = 0, EXIT_RUN_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct options {
    const char *subject; /* the scene, or a plugin's name */
    const char *out;
    const char **settings, **plugin_folders;
    size_t setting_count, plugin_folder_count;
    bool quiet, overwrite;
} options;

int command_run(simulation *sim, const options *given, scree_error *error);
int command_check(simulation *sim, const options *given, scree_error *error);
int command_plugins(const registry *plugins, const options *given, scree_error *error);

/* The lines on the step and the chosen stiffness, which `run` and `check` share. */
void describe_plan(const simulation *sim, FILE *to);

#endif
