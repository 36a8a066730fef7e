#include "soft.h"

#include <scree/ranks.h>

#include <stdlib.h>

static void release(void *self) { free(((soft *)self)->tolerances); }

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    soft *solver = self;
    SCREE_KEEP(archive, solver->doze.steps), SCREE_KEEP(archive, solver->doze.is_active);
    return true;
}

static bool carry(void *copy, scree_carrier *carrier, scree_error *error) {
    (void)error;
    soft *solver = copy;
    solver->tolerances = scree_carry(carrier, solver->tolerances, solver->tolerance_count * sizeof *solver->tolerances);
    return true;
}

SCREE_ON_DEVICE(soft_move, soft)
SCREE_ON_DEVICE(soft_is_due, soft)
SCREE_ON_DEVICE(soft_detect, soft)
SCREE_ON_DEVICE(soft_collide_pair, soft)
SCREE_ON_DEVICE(soft_collide_ball, soft)
SCREE_ON_DEVICE(soft_finish, soft)

static const scree_device_steps_table STEPS = {soft_begin,        soft_is_due,       soft_detect,
                                               soft_collide_pair, soft_collide_ball, soft_finish};
static const scree_carries_table CARRIES = {carry};
static const scree_across_ranks_table RANKS = {soft_weigh};
static const scree_ability ABILITIES[] = {
    {SCREE_DEVICE_STEPS, &STEPS}, {SCREE_ACROSS_RANKS, &RANKS}, {SCREE_CARRIES, &CARRIES}, {0}};

static const char *const WAYS[] = {[STAY_AWAKE] = "awake", [DOZE] = "doze", NULL};

static const scree_param PARAMS[] = {
    {SCREE_PARAM(soft, at_rest), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = WAYS,
     .help =
         "what a body does when a bed holds it still; by default it dozes only in a plain fill with no stiffness given",
     .example = "awake"},
    {0}};

static const scree_solver SOLVER = {{sizeof SOLVER, SCREE_SOLVER, "soft", SCREE_VERSION,
                                     "overlaps give forces, which are summed", PARAMS, sizeof(soft), ABILITIES,
                                     release},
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
