/* Whether a scene, with its files and its plugins, is the one that a run was made from. */
#ifndef IDENTITY_H
#define IDENTITY_H

#include "../engine/folder.h"
#include "state.h"

void identity_save(state *kept, const folder *results);
/* Fails on a change that a resume cannot honour, and tells whether there is any other that bears on the results. The
 * scene's input files get the names that they have in the folder. */
void identity_check(state *kept, bool *has_changed);
/* The same against resolved.yaml, for a run that has no checkpoint. */
bool identity_check_resolved(const folder *results, scree_error *error);
/* Fails if a boundary has other keys of its plugin than the stored one with that number. */
void identity_check_boundary(state *kept, size_t stored, const scene_boundary *boundary);
/* Fails if the keys of an output differ, other than `every` and `during`. */
void identity_check_output(state *kept, const char *stored, const instance *output);

#endif
