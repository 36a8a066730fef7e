/* Moves the boundaries. A prescribed pose follows from the time alone, so no error builds up. */
#include "simulation.h"

/* Of one motion, since its clock began. */
typedef struct progress {
    scree_vec shift;
    double angle;
} progress;

static progress from_table(scree_list table, double time) {
    waypoint before = {0};
    for (const waypoint *row = table.items; table.count && row < (const waypoint *)table.items + table.count;
         before = *row++) {
        if (time >= row->time) continue;
        const double share = (time - before.time) / (row->time - before.time);
        return (progress){vec_step(before.shift, share, vec_sub(row->shift, before.shift)),
                          before.angle + share * (row->angle - before.angle)};
    }
    return (progress){before.shift, before.angle};
}

static progress progress_at(const scene_motion *motion, double time) {
    progress made = from_table(motion->table, time);
    const oscillation *wave = &motion->vibration, *taps = &motion->taps;
    if (!isnan(motion->spin.x)) made.angle = vec_norm(motion->spin) * time;
    if (!isnan(motion->velocity.x)) made.shift = vec_step(made.shift, time, motion->velocity);
    if (!isnan(wave->frequency))
        made.shift = vec_step(made.shift, sin(2 * SCREE_PI * wave->frequency * time), wave->amplitude);
    const double number = floor(time / taps->interval), phase = (time - number * taps->interval) * taps->frequency;
    if (phase < 1 && (taps->count < 0 || number < (double)taps->count))
        made.shift = vec_step(made.shift, (1 - cos(2 * SCREE_PI * phase)) / 2, taps->amplitude);
    return made;
}

static bool acts(const simulation *sim, const scene_motion *motion) { return motion->stages >> sim->stage & 1; }

static const free_travel *freedom_of(const simulation *sim, const equipment *own) {
    for (const scene_motion *motion = own->described->motions;
         motion < own->described->motions + own->described->motion_count; motion++)
        if (acts(sim, motion) && !isnan(motion->free.load)) return &motion->free;
    return NULL;
}

/* Each motion in the list carries along what those before it have done. */
static scree_placed pose_at(const simulation *sim, const equipment *own, double time) {
    scree_placed pose = own->start_pose;
    for (const scene_motion *motion = own->described->motions;
         motion < own->described->motions + own->described->motion_count; motion++) {
        if (!acts(sim, motion)) continue;
        const double began = motion->during ? sim->stage_start : 0;
        const progress then = progress_at(motion, own->start_time - began), now = progress_at(motion, time - began);
        const scree_vec centre =
            isnan(motion->centre.x) ? own->start_pose.position : vec_add(motion->centre, then.shift);
        if (now.angle != then.angle) {
            const scree_quat turn = quat_about(motion->axis, now.angle - then.angle);
            pose.position = vec_add(centre, quat_rotate(turn, vec_sub(pose.position, centre)));
            pose.orientation = quat_mul(turn, pose.orientation);
        }
        pose.position = vec_add(pose.position, vec_sub(now.shift, then.shift));
    }
    const free_travel *freedom = freedom_of(sim, own);
    if (freedom) pose.position = vec_step(pose.position, own->free_shift, freedom->along);
    return pose;
}

/* Going through a mesh at every step would cost too much, so one with ends is taken as its box. */
static double lever(const simulation *sim, const equipment *own, scree_vec pivot, scree_vec axis) {
    const scree_box box = own->layout.extent;
    if (!isfinite(vec_norm2(box_size(box)))) return equipment_radius(sim, own, pivot, axis);
    const scree_vec centre = quat_unrotate(own->pose.orientation, vec_sub(pivot, own->pose.position)),
                    along = quat_unrotate(own->pose.orientation, axis);
    double most = 0;
    for (int k = 0; k < 8; k++)
        most = scree_max(most,
                         vec_norm(vec_across(vec_sub(vec(k & 1 ? box.max.x : box.min.x, k & 2 ? box.max.y : box.min.y,
                                                         k & 4 ? box.max.z : box.min.z),
                                                     centre),
                                             along)));
    return most + sim->max_reach;
}

static void set_rates(const simulation *sim, equipment *own, scree_placed from, scree_placed to, double step) {
    const scree_quat turn = quat_mul(to.orientation, quat_inverse(from.orientation));
    const scree_vec half = vec_scale(vec(turn.x, turn.y, turn.z), copysign(1, turn.w));
    own->velocity = vec_scale(vec_sub(to.position, from.position), 1 / step);
    own->spin = vec_scale(vec_unit(half), 2 * asin(scree_min(vec_norm(half), 1)) / step);
    own->speed = vec_norm(own->velocity);
    if (vec_norm2(own->spin) > 0)
        own->speed += vec_norm(own->spin) * lever(sim, own, own->pose.position, vec_unit(own->spin));
}

void motion_advance(simulation *sim, double step, double next_step) {
    const bool looks_ahead = solver_of(sim)->works_ahead || step == 0;
    sim->wall_stride = 0;
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        equipment *own = &sim->equipment[b];
        if (!own->described->motion_count) continue;
        const scree_placed before = own->last_pose = own->pose;
        own->free_shift += own->free_speed * step;
        own->pose = pose_at(sim, own, sim->host.time);
        if (!looks_ahead) set_rates(sim, own, before, own->pose, step);
        own->travel += step * own->speed, sim->wall_stride = scree_max(sim->wall_stride, step * own->speed);
        if (looks_ahead) set_rates(sim, own, own->pose, pose_at(sim, own, sim->host.time + next_step), next_step);
        if (own->is_present && own->wall_count && own->travel - own->listed_travel >= sim->lists.skin / 2)
            sim->skin_crossed = true;
        equipment_place(sim, own);
    }
}

/* Motions that run on through the stages keep their start, or an outer turn would lose hold of the inner ones' axes. */
static bool runs_on(const scene_boundary *described) {
    for (size_t k = 0; k < described->motion_count; k++)
        if (described->motions[k].during || !isnan(described->motions[k].free.load)) return false;
    return true;
}

void motion_begin_stage(simulation *sim) {
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        equipment *own = &sim->equipment[b];
        if (sim->host.time > 0 && runs_on(own->described)) continue;
        own->start_pose = own->pose, own->start_time = sim->host.time, own->free_shift = own->free_speed = 0;
    }
}

static void count_force(force_tally *all, scree_vec force) {
    const double part = vec_dot(force, all->along);
    if (all->unit > 0) all->sum += llround(part / all->unit);
    else all->greatest = scree_max(all->greatest, fabs(part));
}

void motion_count_forces(const simulation *sim, const equipment *own, force_tally *all, size_t begin, size_t end) {
    const scree_pairs *near = &sim->lists.pairs;
    const scree_particles *p = &sim->store.particles;
    for (size_t k = begin; own->wall_count && k < near->count && k < end; k++)
        if (near->manifolds[k].is_wall && near->pairs[k].second - own->first_wall < own->wall_count)
            count_force(all, vec_scale(near->slots[near->pairs[k].slot[0]].force, -1));
    for (size_t k = begin > near->count ? begin : near->count; own->fixed_count && k < end; k++)
        if (p->boundary[k - near->count] == own - sim->equipment)
            count_force(all, scree_get(p->force, k - near->count));
}

static void count_forces(const simulation *sim, const equipment *own, force_tally *all) {
    if (sim->device) device_count_forces(sim->device, (size_t)(own - sim->equipment), all);
    else if (sim->team) team_count_forces(sim->team, (size_t)(own - sim->equipment), all);
    else motion_count_forces(sim, own, all, 0, sim->lists.pairs.count + sim->store.particles.count);
}

/* Whole numbers add up to the same in any order. There is room for 2^27 forces. */
static double force_along(const simulation *sim, const equipment *own, scree_vec along) {
    force_tally all = {along};
    count_forces(sim, own, &all);
    if (!(all.greatest > SCREE_TINY) || isinf(all.greatest)) return 0;
    all.unit = ldexp(all.greatest, -35);
    count_forces(sim, own, &all);
    return (double)all.sum * all.unit;
}

void motion_feel_loads(simulation *sim, double step) {
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        equipment *own = &sim->equipment[b];
        const free_travel *freedom = own->described->motion_count ? freedom_of(sim, own) : NULL;
        if (!freedom) continue;
        own->free_speed +=
            (step + sim->world.next_step) / 2 * (freedom->load + force_along(sim, own, freedom->along)) / freedom->mass;
        if (!isnan(freedom->speed)) own->free_speed = scree_clamp(own->free_speed, -freedom->speed, freedom->speed);
    }
}
