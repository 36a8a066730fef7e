/* What the boundaries' motion means for the stages, the stiffness and the step. */
#include "simulation.h"

/* Of all the free particles that there will be. */
typedef struct census {
    double count, mass;
    scree_box room; /* around those present, and the container */
} census;

static census take_census(const simulation *sim) {
    const scree_particles *p = &sim->store.particles;
    const scree_box interior = space_interior(sim);
    census all = {.room = isnan(interior.min.x) ? box_of_nothing() : interior};
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0)
            all.count++, all.mass += p->mass[i],
                all.room = box_joined(all.room, box_around(scree_get(p->position, i), p->reach[i]));
    for (const scree_forecast *next = sim->forecasts; next < sim->forecasts + sim->host.forecast_count; next++)
        all.count += (double)next->count, all.mass += (double)next->count * sim->species[next->species].density *
                                                      sim->species[next->species].mean_volume;
    if (!(all.room.min.x <= all.room.max.x)) all.room = box_around(vec(0, 0, 0), 10 * cbrt(all.count) * sim->max_reach);
    return all;
}

static double radius_of(const simulation *sim, const equipment *own, const scene_motion *motion, const census *all) {
    const scree_vec centre = isnan(motion->centre.x) ? own->pose.position : motion->centre;
    const double radius = equipment_radius(sim, own, centre, motion->axis);
    return own->wall_count && !isfinite(vec_norm2(box_size(own->layout.extent)))
               ? scree_max(radius, vec_norm(box_size(all->room)) / 2)
               : radius;
}

static bool set_axis(const simulation *sim, const equipment *own, scene_motion *motion, const census *all,
                     scree_error *error) {
    const bool is_own = isnan(motion->axis.x) && isnan(motion->spin.x);
    motion->axis = vec_unit(is_own                  ? quat_rotate(own->pose.orientation, own->layout.axis)
                            : isnan(motion->spin.x) ? motion->axis
                                                    : motion->spin);
    bool needs_axis = !isnan(motion->froude);
    for (size_t k = 0; k < motion->table.count; k++)
        needs_axis |= ((const waypoint *)motion->table.items)[k].angle != 0;
    if (needs_axis && vec_norm2(motion->axis) == 0)
        return scree_fail(error, "a %s has no axis of its own, so give 'axis'", own->described->instance.plugin->name);
    if (isnan(motion->froude)) return true;
    if (vec_norm2(sim->host.gravity) == 0 || (own->wall_count && !isfinite(vec_norm2(box_size(own->layout.extent)))))
        return scree_fail(error, "a Froude number needs gravity, and a boundary with ends; give 'spin'");
    motion->spin =
        vec_scale(motion->axis, sqrt(motion->froude * vec_norm(sim->host.gravity) / radius_of(sim, own, motion, all)));
    return true;
}

/* A boundary lighter than the particles that touch it would shake faster than the step can follow. */
static bool check_freedom(const simulation *sim, free_travel *freedom, const census *all, scree_error *error) {
    if (isnan(freedom->load)) return true;
    if (solver_of(sim)->works_ahead)
        return scree_fail(error, "the solver '%s' cannot honour a free boundary", sim->scene->solver.plugin->name);
    if (isnan(freedom->mass)) freedom->mass = all->mass;
    const double least = all->mass / cbrt(all->count);
    return freedom->mass >= least * (1 - 1e-9) ||
           scree_fail(error, "a free boundary's 'mass' must be at least that of a layer of the particles, %.3g kg",
                      least);
}

static double or_zero(double value) { return isnan(value) ? 0 : value; }

static double top_speed(const scene_motion *motion, double radius, const census *all) {
    double speed = 0;
    waypoint before = {0};
    for (const waypoint *row = motion->table.items;
         motion->table.count && row < (const waypoint *)motion->table.items + motion->table.count; before = *row++)
        if (row->time > 0)
            speed =
                scree_max(speed, (vec_distance(row->shift, before.shift) + radius * fabs(row->angle - before.angle)) /
                                     (row->time - before.time));
    const free_travel *freedom = &motion->free;
    return speed + or_zero(vec_norm(motion->velocity)) + or_zero(vec_norm(motion->spin)) * radius +
           or_zero(2 * SCREE_PI * motion->vibration.frequency * vec_norm(motion->vibration.amplitude)) +
           or_zero(SCREE_PI * motion->taps.frequency * vec_norm(motion->taps.amplitude)) +
           or_zero(fmin(freedom->speed, sqrt(2 * freedom->load / freedom->mass * vec_norm(box_size(all->room)))));
}

static bool prepare_boundary(simulation *sim, const equipment *own, const census *all, scree_load_bounds *most,
                             scree_error *error) {
    double speeds[MAX_STAGES] = {0};
    for (scene_motion *motion = own->described->motions;
         motion < own->described->motions + own->described->motion_count; motion++) {
        if (!solver_of(sim)->takes_motion)
            return node_fail(error, motion->place, "the solver '%s' cannot honour a boundary that moves",
                             sim->scene->solver.plugin->name);
        if (!set_axis(sim, own, motion, all, error) || !check_freedom(sim, &motion->free, all, error))
            return node_fail(error, motion->place, "%s", error->message);
        const double amplitude = fmax(vec_norm(motion->vibration.amplitude), vec_norm(motion->taps.amplitude));
        if (amplitude > 5 * vec_norm(box_size(all->room)))
            return node_fail(
                error, motion->place,
                "an amplitude of %g m is many times the size of the scene; a number with no unit is in metres",
                amplitude);
        const double radius = vec_norm2(motion->axis) > 0 ? radius_of(sim, own, motion, all) : 0;
        /* What it lifts on one side can fall right across. */
        const double fall = 2 * radius * vec_norm(vec_cross(motion->axis, sim->host.gravity));
        for (size_t stage = 0; stage < sim->scene->stage_count; stage++) {
            if (!(motion->stages >> stage & 1)) continue;
            speeds[stage] += top_speed(motion, radius, all);
            most->speed = scree_max(most->speed, sqrt(speeds[stage] * speeds[stage] + 2 * fall));
        }
        most->acceleration = scree_max(most->acceleration, or_zero(vec_norm2(motion->spin)) * radius);
        sim->host.wall_load = scree_max(sim->host.wall_load, or_zero(motion->free.load));
    }
    return true;
}

/* On its own clock; infinite if it goes on. */
static double end_of(const scene_motion *motion) {
    if (vec_norm2(motion->velocity) > 0 || vec_norm2(motion->spin) > 0 || vec_norm2(motion->vibration.amplitude) > 0)
        return INFINITY;
    const double taps = isnan(motion->taps.frequency) ? 0
                        : motion->taps.count < 0
                            ? INFINITY
                            : (double)(motion->taps.count - 1) * motion->taps.interval + 1 / motion->taps.frequency;
    return scree_max(taps,
                     motion->table.count ? ((const waypoint *)motion->table.items)[motion->table.count - 1].time : 0);
}

static bool time_stage(simulation *sim, size_t number, scree_error *error) {
    scene_time *stage = &sim->scene->stages[number];
    double spin = 0;
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        const scene_boundary *boundary = &sim->scene->boundaries[b];
        for (size_t k = 0; k < boundary->motion_count; k++) {
            const scene_motion *motion = &boundary->motions[k];
            if (!((motion->stages & boundary->stages) >> number & 1)) continue;
            if (stage->until == UNTIL_SETTLED && isinf(end_of(motion)))
                return node_fail(error, stage->place,
                                 "nothing can settle while '%s' moves without end; give a 'duration', or give its "
                                 "motion 'during' another stage",
                                 boundary->name);
            const double own = or_zero(vec_norm(motion->spin));
            if (!isnan(stage->revolutions) && own > 0 && spin > 0 && fabs(own / spin - 1) > 1e-9)
                return node_fail(error, stage->place,
                                 "the spins here differ, so 'revolutions' is ambiguous; give a 'duration'");
            spin = scree_max(spin, own);
            if (isfinite(end_of(motion)))
                sim->stage_motion[number] =
                    scree_max(sim->stage_motion[number], motion->during || number == 0 ? end_of(motion) : 0);
        }
    }
    if (isnan(stage->revolutions)) return true;
    stage->duration = 2 * SCREE_PI * stage->revolutions / spin;
    return spin > 0 ||
           node_fail(error, stage->place, "no boundary spins at this time, so there are no 'revolutions' to count");
}

bool motion_prepare(simulation *sim, scree_error *error) {
    const census all = take_census(sim);
    scree_load_bounds most = {0};
    for (size_t b = 0; b < sim->scene->boundary_count; b++)
        if (sim->equipment[b].described->motion_count && !prepare_boundary(sim, &sim->equipment[b], &all, &most, error))
            return false;
    sim->host.applied.speed += most.speed, sim->host.applied.acceleration += most.acceleration;
    for (size_t stage = 0; stage < sim->scene->stage_count; stage++)
        if (!time_stage(sim, stage, error)) return false;
    return true;
}

double motion_end(const simulation *sim) {
    double end = 0;
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        const scene_boundary *boundary = &sim->scene->boundaries[b];
        for (size_t k = 0; k < boundary->motion_count; k++)
            if ((boundary->motions[k].stages & boundary->stages) >> sim->stage & 1)
                end = scree_max(end,
                                (boundary->motions[k].during ? sim->stage_start : 0) + end_of(&boundary->motions[k]));
    }
    return end;
}
