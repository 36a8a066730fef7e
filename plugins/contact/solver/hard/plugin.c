#include "hard.h"

#include <stdlib.h>

static void interact(void *self, const scree_world *world, double step) {
    (void)step;
    stepping now = {self, world, world->next_step};
    if (hard_arrange(&now)) hard_resolve(&now);
    hard_look_further(self, world);
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    SCREE_KEEP(archive, ((hard *)self)->lookahead);
    return true;
}

static void release(void *self) { free(((hard *)self)->surfaces); }

static const scree_param PARAMS[] = {
    {SCREE_PARAM(hard, sweeps), SCREE_INTEGER, NULL, SCREE_BETWEEN, 1, 100000, .fallback = "30",
     .help = "the most passes over the lasting contacts in a step; more where masses differ"},
    {0}};

static const scree_solver SOLVER = {{sizeof SOLVER, SCREE_SOLVER, "hard", SCREE_VERSION,
                                     "rigid bodies, which exchange impulses", PARAMS, sizeof(hard), .release = release},
                                    .plan = hard_plan,
                                    .move = hard_move,
                                    .interact = interact,
                                    .list_touches = hard_list_touches,
                                    .has_no_tiles = true,
                                    .is_rigid = true,
                                    .history_count = HISTORY,
                                    .state_count = STATE,
                                    .takes_loads = true,
                                    .takes_motion = true,
                                    .works_ahead = true,
                                    .keep = keep};

SCREE_EXPORT(&SOLVER.plugin);
