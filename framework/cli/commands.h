/* The commands that look into the plugins. Each returns the exit status, and leaves a message in `error` if that is not
 * 0. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "../api/session.h"
#include "options.h"

typedef int command_function(registry *plugins, const options *given, scree_error *error);

command_function command_analyse, command_check, command_compare, command_devices, command_plugins, command_plugin_new,
    command_plugin_curve, command_plugin_test, command_splice;

/* across_ranks.c */
/* For the commands that share their work. Returns false on all if any cannot take part. */
bool join_ranks(int argc, char **argv, scree_error *error);
run_function run_across_ranks;

bool write_preview(scree_simulation *session, const char *path, scree_error *error);

/* The whole of a text file, or NULL. */
char *file_text(arena *memory, const char *path, scree_error *error);

#endif
