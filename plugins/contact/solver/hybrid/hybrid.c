#include "hybrid.h"

#include <stdlib.h>

enum { MOVE_GRAIN = 256, SWEEPS = 100 /* the hard islands are small, so these cost little */ };

static const double MOST_SUBSTEPS = 1e7;

static bool plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error) {
    hybrid *solver = self;
    scree_plan short_steps = *plan;
    if (!soft_plan(&solver->springs, world, &short_steps, error) || !hard_plan(&solver->impulses, world, plan, error))
        return false;
    if (solver->substep > short_steps.limit)
        return scree_fail(error, "a substep of %g s is above the stability limit of %.3g s", solver->substep,
                          short_steps.limit);
    if (isnan(solver->substep)) solver->substep = short_steps.step;
    const double substeps = (isnan(plan->given_step) ? plan->step : plan->given_step) / solver->substep;
    if (!(substeps <= MOST_SUBSTEPS))
        return scree_fail(error,
                          "a step would never finish: it has %.2g substeps of %.2g s. Check the stiffness and its unit",
                          substeps, solver->substep);

    solver->impulses.soft_tolerances = solver->springs.tolerances, solver->impulses.sweeps = SWEEPS;
    return true;
}

/* What overlaps at the start is taken for a compressed spring, as the soft solver takes it. */
static void mark_overlaps(const hybrid *solver, const scree_world *world) {
    for (size_t k = 0; k < world->pairs->count; k++)
        world->pairs->manifolds[k].is_marked = deepest_point(&solver->impulses, world, k).gap < 0;
}

static void take_out_crowds(const hybrid *solver, stepping *now) {
    const scree_manifold *manifolds = now->world->pairs->manifolds;
    size_t kept = 0;
    for (size_t k = 0; k < now->island_count; k++) {
        const island own = now->islands[k];
        contact *first = now->contacts + own.begin, *end = first + own.count;
        bool is_soft = own.count >= (size_t)solver->crowding;
        for (const contact *one = first; one < end && !is_soft; one++) is_soft = manifolds[one->pair].is_marked;
        for (contact *one = first; one < end; one++) one->is_taken_out = is_soft;
        if (!is_soft) now->islands[kept++] = own;
    }
    now->island_count = kept;
}

/* The hard side can leave a little overlap, which as a spring would be energy from nowhere. So a body that has just
 * come from there is first moved clear. */
static void part_newcomers(const hybrid *solver, const stepping *outer) {
    const scree_particles *p = outer->world->host->particles;
    for (size_t rank = 0; rank < outer->contact_count; rank++) {
        const contact *own = &outer->contacts[outer->by_rank[rank]];
        const scree_manifold *manifold = &outer->world->pairs->manifolds[own->pair];
        if (!own->is_taken_out || manifold->is_marked) continue;
        const scree_pair *pair = &outer->world->pairs->pairs[own->pair];
        const uint32_t ends[2] = {pair->first, manifold->is_wall ? pair->first : pair->second};
        double ease[2];
        for (int b = 0; b < 2; b++)
            ease[b] = p->state[IS_SOFT][ends[b]] != 0 || (b && manifold->is_wall) ? 0 : p->inverse_mass[ends[b]];
        if (ease[0] + ease[1] == 0) continue;
        scree_point deepest = deepest_point(&solver->impulses, outer->world, own->pair);
        for (int b = 0; b < 2 && deepest.gap < 0; b++) {
            double distance = -deepest.gap * ease[b] / (ease[0] + ease[1]);
            scree_set(p->position, ends[b],
                      vec_step(scree_get(p->position, ends[b]), b ? -distance : distance, deepest.normal));
            p->travel[ends[b]] += distance;
        }
    }
}

/* The outputs see the crowd as it is at the start of the step. */
static void report_start(const crowd *soft_side) {
    const scree_world *world = soft_side->outer->world;
    const scree_particles *from = &soft_side->particles, *to = world->host->particles;
    for (size_t k = 0; k < from->count; k++) {
        size_t i = soft_side->members[k];
        to->overlap[i] = scree_max(to->overlap[i], from->overlap[k]), to->elastic_energy[i] = from->elastic_energy[k];
        if (from->inverse_mass[k] > 0) continue;
        scree_set(to->force, i, vec_add(scree_get(to->force, i), scree_get(from->force, k)));
        scree_set(to->torque, i, vec_add(scree_get(to->torque, i), scree_get(from->torque, k)));
    }
    for (size_t k = 0; k < soft_side->pairs.count; k++)
        if (soft_side->pairs.manifolds[k].is_wall)
            world->pairs->slots[world->pairs->pairs[soft_side->origins[k]].slot[0]] =
                soft_side->pairs.slots[soft_side->pairs.pairs[k].slot[0]];
}

/* Leaves the mean force, and the shift, that bring each particle to where the short steps did. */
static size_t return_particles(const crowd *soft_side, double step) {
    const scree_particles *from = &soft_side->particles, *to = soft_side->outer->world->host->particles;
    size_t count = 0;
    for (size_t k = 0; k < from->count; k++) {
        size_t i = soft_side->members[k];
        if (from->inverse_mass[k] == 0) continue;
        scree_vec before = scree_get(to->velocity, i), after = scree_get(from->velocity, k);
        scree_quat turn = quat_mul(scree_orientation(from, k), quat_inverse(scree_orientation(to, i)));
        scree_set(to->force, i, vec_scale(vec_sub(after, before), to->mass[i] / step));
        scree_set(to->torque, i,
                  vec_scale(vec_sub(scree_get(from->momentum, k), scree_get(to->momentum, i)), 1 / step));
        scree_set(to->state + SHIFT, i,
                  vec_step(vec_sub(scree_get(from->position, k), scree_get(to->position, i)), -step,
                           vec_middle(before, after)));
        scree_set(to->state + TWIST, i,
                  vec_scale(vec(turn.x, turn.y, turn.z), 2 / copysign(scree_max(fabs(turn.w), 1e-12), turn.w)));
        to->state[IS_SOFT][i] = 1, to->state[SOFT_TRAVEL][i] = from->travel[k], count++;
    }
    return count;
}

static void move_crowd(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    soft_move(now->solver, now->world, begin, end, now->step);
}

static void step_crowd(hybrid *solver, crowd *soft_side, double step) {
    const long count = (long)ceil(step / solver->substep * (1 - 1e-12));
    interaction now = {&solver->springs, &soft_side->world, step / (double)count};
    soft_interact(&solver->springs, now.world, 0);
    report_start(soft_side);
    for (long k = 0; k < count; k++) {
        now.world->host->parallel(soft_side->particles.count, MOVE_GRAIN, move_crowd, &now);
        crowd_move_boundaries(soft_side, now.step);
        soft_interact(&solver->springs, now.world, now.step);
    }
    crowd_return_pairs(soft_side);
    solver->soft_count = return_particles(soft_side, step);
}

static void interact(void *self, const scree_world *world, double step) {
    (void)step;
    hybrid *solver = self;
    const scree_particles *p = world->host->particles;
    stepping now = {&solver->impulses, world, world->next_step};
    if (!hard_arrange(&now)) return;
    if (world->host->time == 0) mark_overlaps(solver, world);
    const size_t islands = now.island_count;
    take_out_crowds(solver, &now);
    part_newcomers(solver, &now);
    hard_resolve(&now);
    solver->soft_count = solver->free_count = 0;
    for (size_t i = 0; i < p->count; i++)
        p->state[IS_SOFT][i] = p->elastic_energy[i] = 0, solver->free_count += p->id[i] >= 0;
    crowd soft_side;
    if (now.island_count < islands && crowd_gather(&soft_side, &now)) step_crowd(solver, &soft_side, now.step);
    hard_look_further(&solver->impulses, world);
}

static void move_soft_particle(const scree_particles *p, size_t i, double step) {
    scree_vec before = scree_get(p->velocity, i), half = vec_scale(scree_get(p->state + TWIST, i), 0.5);
    scree_body body = {.velocity = before,
                       .momentum = scree_get(p->momentum, i),
                       .orientation = quat_unit(quat_mul(quat(1, half.x, half.y, half.z), scree_orientation(p, i))),
                       .acceleration = vec_scale(scree_get(p->force, i), p->inverse_mass[i]),
                       .torque = scree_get(p->torque, i),
                       .inverse_inertia = scree_inverse_inertia(p, i)};
    scree_kick(&body, step);
    scree_update_spin(&body);
    scree_set(p->position, i,
              vec_add(scree_get(p->position, i),
                      vec_step(scree_get(p->state + SHIFT, i), step, vec_middle(before, body.velocity))));
    scree_set_orientation(p, i, body.orientation);
    scree_set(p->velocity, i, body.velocity), scree_set(p->momentum, i, body.momentum),
        scree_set(p->spin, i, body.spin);
    p->travel[i] = p->state[SOFT_TRAVEL][i];
}

static void move(const void *self, const scree_world *world, size_t begin, size_t end, double step) {
    const scree_particles *p = world->host->particles;
    for (size_t i = begin; i < end; i++)
        if (p->state[IS_SOFT][i] != 0) move_soft_particle(p, i, step);
        else hard_move(&((const hybrid *)self)->impulses, world, i, i + 1, step);
}

static void list_touches(const void *self, const scree_world *world, scree_take_touch *take, void *context) {
    hard_list_touches(&((const hybrid *)self)->impulses, world, take, context);
    for (size_t k = 0; k < world->pairs->count; k++)
        if (world->pairs->manifolds[k].is_marked)
            soft_list_pair(world, &world->pairs->pairs[k], &world->pairs->manifolds[k], is_pair_of_balls(world, k),
                           take, context);
}

static const char *const FIGURES[] = {"soft_share", "hard_share", NULL};

static void measure(const void *self, double *values) {
    const hybrid *solver = self;
    values[0] = (double)solver->soft_count / scree_max((double)solver->free_count, 1), values[1] = 1 - values[0];
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    hybrid *solver = self;
    SCREE_KEEP(archive, solver->impulses.lookahead);
    SCREE_KEEP(archive, solver->soft_count), SCREE_KEEP(archive, solver->free_count);
    return true;
}

static void release(void *self) {
    free(((hybrid *)self)->impulses.surfaces), free(((hybrid *)self)->springs.tolerances);
}

static const scree_param PARAMS[] = {{SCREE_PARAM(hybrid, crowding), SCREE_INTEGER, NULL, SCREE_POSITIVE,
                                      .fallback = "5", .help = "an island with this many close pairs is soft"},
                                     {SCREE_PARAM(hybrid, substep), SCREE_NUMBER, "s", SCREE_POSITIVE,
                                      .fallback = SCREE_OPTIONAL,
                                      .help = "the longest step of the soft part; by default the soft solver's"},
                                     {0}};

static const scree_solver SOLVER = {{sizeof SOLVER, SCREE_SOLVER, "hybrid", SCREE_VERSION,
                                     "hard where particles are sparse, and soft where they crowd", PARAMS,
                                     sizeof(hybrid), .release = release},
                                    .plan = plan,
                                    .move = move,
                                    .interact = interact,
                                    .list_touches = list_touches,
                                    .has_no_tiles = true,
                                    .history_count = HISTORY,
                                    .state_count = HYBRID_STATE,
                                    .figures = FIGURES,
                                    .measure = measure,
                                    .takes_loads = true,
                                    .takes_motion = true,
                                    .works_ahead = true,
                                    .keep = keep};

SCREE_EXPORT(&SOLVER.plugin);
