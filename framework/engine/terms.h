/* What each particle adds to a snapshot's sums. They are added in the order of ids, here or as they come from the
 * ranks. */
#ifndef TERMS_H
#define TERMS_H

#include <scree/output.h>
#include <scree/solver.h>

typedef struct simulation simulation;

typedef struct energy_terms {
    double elastic, rotational, kinetic, potential, overlap;
} energy_terms;

/* On a boundary. The torque is about the world's origin. */
typedef struct load_terms {
    size_t boundary;
    scree_vec force, torque;
    double flux[SCREE_MAX_QUANTITIES];
} load_terms;

typedef struct term_sums {
    scree_snapshot *view;
    scree_boundary_load *loads;
} term_sums;

typedef void take_load(void *context, const load_terms *load);

energy_terms terms_of_energy(const simulation *sim, size_t i);
/* Hands over those of a fixed particle, or of a free one's listed contacts with walls. */
void terms_list_loads(const simulation *sim, size_t i, take_load *take, void *context);
load_terms terms_of_wall(const simulation *sim, size_t i, size_t wall, const scree_slot *slot, const double *flux);

void terms_add_energy(const term_sums *sums, const energy_terms *own);
/* Its context is a term_sums. */
take_load terms_add_load;

#endif
