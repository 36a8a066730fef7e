/* This process, among those that a launcher such as mpirun or srun has started. */
#ifndef RANKS_H
#define RANKS_H

#include "link.h"

/* Does nothing for a process that was started alone. */
bool ranks_join(scree_error *error);
/* NULL unless it has joined others. */
const rank_link *ranks_link(void);
/* Whether all are well. If not, each gets the error of the lowest that is not, which names it unless it is the first.
 */
bool ranks_agree(bool is_well, scree_error *error);
/* The same, within a tally of the caller's. */
bool ranks_combine(tally *all, bool is_well, scree_error *error);
/* Fails on all if any has another text than the first. `what` is for the message. */
bool ranks_match(const char *text, const char *what, scree_error *error);
void ranks_leave(void);

#endif
