/* Checks what a plugin declares, so that the rest of the host can rely on it. */
#ifndef DESCRIPTOR_H
#define DESCRIPTOR_H

#include "../arena.h"

#include <scree/plugin.h>

/* Returns the descriptor, or NULL and what is wrong with it. One from an earlier SDK is copied, with zero for the
 * members that have been added since. */
const scree_plugin *descriptor_accept(arena *memory, const scree_plugin *plugin, scree_error *error);

/* Letters, digits and underscores, with a letter first. */
bool is_plain_name(const char *name);

#endif
