/* Finds the devices of all back ends. */
#ifndef CHOICE_H
#define CHOICE_H

#include "../loader/registry.h"

#include <scree/backend.h>

typedef struct found_device {
    const scree_backend *backend;
    size_t entry; /* the back end's, in the registry */
    int number;
    char name[96]; /* as --device takes it */
    scree_device_facts facts;
} found_device;

/* Start from zeros. Past the last it returns false, and leaves that one. */
bool device_find_next(const registry *plugins, found_device *found);
/* Says why there is none. */
void device_explain_absence(const registry *plugins, scree_error *error);
/* "gpu", or a name. */
bool device_choose(const registry *plugins, const char *choice, found_device *found, scree_error *error);

#endif
