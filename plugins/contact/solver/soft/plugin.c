#include "soft.h"

#include <stdlib.h>

static void release(void *self) { free(((soft *)self)->tolerances); }

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    soft *solver = self;
    SCREE_KEEP(archive, solver->doze.steps), SCREE_KEEP(archive, solver->doze.is_active);
    return true;
}

static const char *const WAYS[] = {[STAY_AWAKE] = "awake", [DOZE] = "doze", NULL};

static const scree_param PARAMS[] = {
    {SCREE_PARAM(soft, at_rest), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = WAYS,
     .help =
         "what a body does when a bed holds it still; by default it dozes only in a plain fill with no stiffness given",
     .example = "awake"},
    {0}};

static const scree_solver SOLVER = {{sizeof SOLVER, SCREE_SOLVER, "soft", SCREE_VERSION,
                                     "overlaps give forces, which are summed", PARAMS, sizeof(soft),
                                     .release = release},
                                    .plan = soft_plan,
                                    .move = soft_move,
                                    .interact = soft_interact,
                                    .list_touches = soft_list_touches,
                                    .takes_loads = true,
                                    .takes_bonds = true,
                                    .takes_motion = true,
                                    .takes_reach = true,
                                    .takes_fluxes = true,
                                    .keep = keep};

SCREE_EXPORT(&SOLVER.plugin);
