/* The bond store: makes the bonds, keeps their history, and sums their forces in an order that ids alone decide. */
#ifndef BONDS_H
#define BONDS_H

#include "buffer.h"

#include <scree/bond.h>

typedef struct simulation simulation;

typedef struct bond {
    uint32_t ends[2]; /* each an id plus the count of fixed particles; the lower first */
    uint32_t group;   /* its entry in the scene's list */
    bool is_broken;
    double rest_length, energy;
    scree_vec force, torque[2]; /* the force is on the first; each torque is about its particle's centre */
} bond;

typedef struct bonds {
    bond *items; /* by group, and then by ids */
    size_t count, capacity;
    double *history; /* `stride` values for each */
    size_t stride;
    size_t key_count;        /* the particles that there were at the start */
    uint32_t *index;         /* each one's place in the store, or NOT_LISTED once it has escaped */
    size_t *first, *touches; /* key k has touches[first[k]] up to [first[k + 1]]: twice a bond's number, plus its end */
} bonds;

/* bonding.c. Joins the particles that are there at the start. */
bool bonds_make(simulation *sim, scree_error *error);
/* The step that the bonds alone would call for, and that beyond which even one of them is unstable. */
void bonds_bound_step(const simulation *sim, double *step, double *limit);
void bonds_release(bonds *all);

/* bonds.c. Call the first whenever the store has been reordered. */
void bonds_find_particles(simulation *sim);
void bonds_resolve(simulation *sim, double step);
/* Adds the results to the applied loads of a range of particles. Any thread. */
void bonds_add_loads(const simulation *sim, size_t begin, size_t end);

#endif
