#include "soft.h"

#include <stdlib.h>

static void release(void *self) { free(((soft *)self)->tolerances); }

static const scree_solver SOLVER = {{sizeof SOLVER, SCREE_SOLVER, "soft", SCREE_VERSION,
                                     "overlaps give forces, which are summed", NULL, sizeof(soft), .release = release},
                                    .plan = soft_plan,
                                    .move = soft_move,
                                    .interact = soft_interact,
                                    .list_touches = soft_list_touches,
                                    .takes_loads = true,
                                    .takes_bonds = true,
                                    .takes_motion = true,
                                    .takes_reach = true,
                                    .takes_fluxes = true};

SCREE_EXPORT(&SOLVER.plugin);
