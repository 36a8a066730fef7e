/* For solvers: runs the scene's laws over a block of contacts. */
#ifndef SCREE_BATCH_H
#define SCREE_BATCH_H

#include "solver.h"

SCREE_BEGIN

typedef struct scree_batch {
    scree_column coefficients[SCREE_MAX_COEFFICIENTS] __attribute__((aligned(64)));
    scree_column history[SCREE_MAX_HISTORY];
    scree_column twist; /* the mean spin of the two bodies about the normal */
    /* For each quantity: its values in the two bodies, of which one may be NaN, and the sum of the laws' fluxes. */
    scree_column carried[SCREE_MAX_QUANTITIES][2], flux[SCREE_MAX_QUANTITIES];
    scree_contact_block contacts;
} scree_batch;

/* Turns the history with the contacts, and sets force, torque, energy and fluxes. Overlaps may be negative only if the
 * laws have a reach. Any thread. */
void scree_apply_laws(scree_batch *batch, const scree_laws *laws);

/* One law of the stack, as it is. Where there is a gap, one with no reach gives nothing, and loses its history. */
void scree_apply_law(scree_batch *batch, const scree_laws *laws, int number);

/* The parts of scree_apply_laws. */
typedef struct scree_law_place {
    int first_coefficient, first_history, history_count, tangent_vectors;
    int quantity;       /* or -1 */
    bool needs_overlap; /* it has no reach, but another law has */
} scree_law_place;

static inline scree_law_place scree_place_of_law(const scree_laws *laws, int number) {
    const scree_law *law = laws->stack[number].law;
    scree_law_place at = {laws->stack[number].first_coefficient,
                          laws->stack[number].first_history,
                          law->history_count,
                          law->tangent_vectors,
                          law->quantity ? laws->stack[number].quantity : -1,
                          laws->reach > 0 && !law->reach};
    return at;
}

void scree_clear_batch(scree_batch *batch, int quantity_count);
void scree_turn_and_apply(scree_batch *batch, scree_law_place at, scree_apply *apply);

SCREE_END
#endif
