/* Zoltan's recursive coordinate bisection; see rank_link. */
#ifndef CUTS_H
#define CUTS_H

#include "../link.h"

bool cuts_open(void);
bool cuts_make(size_t count, double *const position[3], const float *weights);
int cuts_owner(scree_vec point);
void cuts_close(void);

#endif
