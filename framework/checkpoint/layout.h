/* The structs that both a resume and a new scene read. */
#ifndef LAYOUT_H
#define LAYOUT_H

#include "state.h"

/* What tells a boundary or a species from another of the same name. */
typedef struct boundary_facts {
    scree_placed home, pose;
    size_t wall_count;
    int64_t fixed_count;
} boundary_facts;

typedef struct species_facts {
    double volume, reach;
    size_t count; /* of its free particles */
} species_facts;

extern const member BOUNDARY_FACTS[], SPECIES_FACTS[];

/* Each as its name and its type. */
texts boundary_names(vault *file, const scene *loaded);

#endif
