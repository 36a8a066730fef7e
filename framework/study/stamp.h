/* A digest of all that decides a run's results: the scene, the files that it reads, its plugins and the program. */
#ifndef STAMP_H
#define STAMP_H

#include "../scene/scene.h"

enum { STAMP_SIZE = 65 };

bool stamp_scene(const scene *loaded, char stamp[STAMP_SIZE], scree_error *error);

#endif
