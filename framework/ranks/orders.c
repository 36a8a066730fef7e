/* The lead tells the ranks what to do next, so that only it needs the clock, the files and the outputs. */
#include "state.h"

static obey_order *const OBEY[] = {[DEAL] = obey_deal,
                                   [FEED] = obey_feed,
                                   [MOVE] = obey_move,
                                   [REMOVE_LOST] = obey_remove_lost,
                                   [BUILD] = obey_build,
                                   [RESOLVE] = obey_resolve,
                                   [SUM_TERMS] = obey_sum_terms,
                                   [COUNT_ENERGY] = obey_count_energy,
                                   [COUNT_FORCES] = obey_count_forces,
                                   [MEASURE_RADIUS] = obey_measure_radius,
                                   [FETCH] = obey_fetch,
                                   [LIST_TOUCHES] = obey_list_touches,
                                   [EMPTY] = obey_empty,
                                   [WEIGH] = obey_weigh};

void run_out_of_memory(team *crew) {
    if (!crew->is_faulty)
        scree_describe(&crew->error, "out of memory, with %zu particles in its part", crew->part.store.particles.count);
    crew->is_faulty = true;
}

bool combine(team *crew, tally own) {
    if (crew->part.out_of_memory) run_out_of_memory(crew);
    crew->has_failed = crew->has_failed || !ranks_combine(&own, !crew->is_faulty, &crew->error);
    crew->answer = own;
    return !crew->has_failed;
}

bool team_check(const team *crew, scree_error *error) {
    if (crew && crew->has_failed) *error = crew->error;
    return !crew || !crew->has_failed;
}

static void describe_now(const simulation *sim, order *given) {
    given->now = (struct setting_of_step){
        sim->host.time,       sim->stage_start, sim->world.next_step, sim->wall_stride, sim->floor,     sim->max_reach,
        sim->least_thickness, sim->lists.skin,  sim->lists.lookahead, sim->steps,       sim->free_made, sim->stage};
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        const equipment *own = &sim->equipment[b];
        given->stances[b] =
            (struct stance){own->pose, own->last_pose, own->velocity, own->spin, own->speed, own->travel};
    }
}

/* The lead's part has the lead's own equipment. */
static void place_equipment(simulation *part, const order *given) {
    for (size_t b = 0; b < part->scene->boundary_count; b++) {
        equipment *own = &part->equipment[b];
        const struct stance *sent = &given->stances[b];
        if (given->kind == DEAL) equipment_set_presence(part, own);
        else if (given->kind != MOVE || !own->described->motion_count) continue;
        own->pose = sent->pose, own->last_pose = sent->last_pose, own->pose.solid = own->last_pose.solid = NULL;
        own->velocity = sent->velocity, own->spin = sent->spin, own->speed = sent->speed, own->travel = sent->travel;
        equipment_place(part, own);
    }
}

static void take_now(team *crew, const order *given) {
    simulation *part = &crew->part;
    const struct setting_of_step *now = &given->now;
    part->host.time = now->time, part->stage_start = now->stage_start, part->world.next_step = now->next_step;
    part->steps = now->steps, part->free_made = now->free_made, part->stage = now->stage;
    if (!is_lead(crew)) place_equipment(part, given);
    part->wall_stride = now->wall_stride, part->floor = now->floor, part->max_reach = now->max_reach;
    part->least_thickness = now->least_thickness, part->lists.skin = now->skin, part->lists.lookahead = now->lookahead;
}

/* Returns false once the ranks are dismissed. */
static bool share_and_obey(team *crew) {
    order *given = crew->order;
    crew->link->broadcast(given, sizeof *given + crew->sim->scene->boundary_count * sizeof *given->stances, 0);
    if (given->kind == DISMISS) return false;
    return take_now(crew, given), OBEY[given->kind](crew, given), true;
}

bool give_order(team *crew, order given) {
    if (crew->has_failed && given.kind != DISMISS) return false;
    *crew->order = given, describe_now(crew->sim, crew->order);
    return share_and_obey(crew) && !crew->has_failed;
}

void team_follow(team *crew) {
    while (share_and_obey(crew)) continue;
}
