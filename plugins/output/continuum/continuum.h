#ifndef CONTINUUM_H
#define CONTINUUM_H

#include <scree/output.h>

/* Over the particles whose centres were in one cell, and over the records. */
typedef struct cell_sums {
    double volume, mass;
    scree_vec momentum;
    scree_sym moment, momentum_flux; /* the first is of the contact forces about the centres */
} cell_sums;

typedef struct continuum {
    scree_box region;
    scree_vec cell;
    double from;

    long counts[3];
    double records;
    cell_sums *sums;
} continuum;

static inline size_t cell_count(const continuum *grid) {
    return (size_t)(grid->counts[0] * grid->counts[1] * grid->counts[2]);
}

/* write.c */
bool write_fields(const continuum *grid, const char *path, scree_results *results, const scree_snapshot *now,
                  scree_error *error);

#endif
