/* The path along which `scree plugin curve` drives a contact. */
#ifndef CONTACT_PATH_H
#define CONTACT_PATH_H

#include "../engine/simulation.h"
#include "contact_rig.h"

typedef struct path_leg {
    contact_pose end;
    double time;
} path_leg;

typedef struct contact_path {
    int species[2];
    long steps; /* in each leg */
    path_leg *legs;
    size_t leg_count;
    double radius, mass; /* R* and m* */
} contact_path;

/* Given no file, it is a default path that suits the first species, and that rolls and twists if `turns`. */
bool path_read(contact_path *path, const simulation *sim, const char *file, bool turns, scree_error *error);

#endif
