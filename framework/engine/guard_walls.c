#include "simulation.h"

#include <scree/mesh.h>

/* Of the thinnest body's thickness. One whose overlap and stride come to less cannot have crossed anything. */
static const double SAFE_DEPTH = 0.25;
enum { WITNESS_TRIES = 16, LEAST_MARCHES = 64 };

static bool is_watching(const simulation *sim) {
    return sim->host.wall_count && sim->scene->guards.wall_crossing == GUARD_STOPS;
}

void guards_note_poses(const simulation *sim, earlier_poses *before, size_t begin, size_t end) {
    const scree_particles *p = &sim->store.particles;
    if (!is_watching(sim)) return;
    for (int k = 0; k < 3; k++) memcpy(before->position[k], p->position[k] + begin, (end - begin) * sizeof(double));
    for (int k = 0; !sim->world.all_balls && k < 4; k++)
        memcpy(before->orientation[k], p->orientation[k] + begin, (end - begin) * sizeof(double));
}

/* A point deep in the body, from its centre of mass. That of a ring may rightly be in a wall, as when it hangs on a
 * pin. */
static scree_vec witness_of(const scree_solid *solid) {
    scree_vec best = solid->facts.centre;
    double depth = -scree_solid_distance(solid, best);
    const bool is_hollow = depth < SAFE_DEPTH * solid->facts.thickness;
    for (size_t k = 0; is_hollow && solid->nodes.count && k < WITNESS_TRIES; k++) {
        const scree_vec on = solid->nodes.points[k * solid->nodes.count / WITNESS_TRIES],
                        point = vec_step(on, -solid->facts.thickness / 2, scree_solid_nearest_part(solid, on).normal);
        const double own = -scree_solid_distance(solid, point);
        if (own > depth) depth = own, best = point;
    }
    return vec_sub(best, solid->facts.centre);
}

static scree_vec to_frame(const scree_placed *frame, scree_vec point) {
    return quat_unrotate(frame->orientation, vec_sub(point, frame->position));
}

/* Whether a point's straight path meets the wall. */
static bool meets(const scree_solid *wall, const equipment *own, scree_vec start, scree_vec end) {
    const scree_vec from = to_frame(own->described->motion_count ? &own->last_pose : &own->pose, start),
                    to = to_frame(&own->pose, end), along = vec_unit(vec_sub(to, from));
    const double length = vec_distance(from, to);
    if (!isfinite(length)) return false;
    if (wall->sheet) return length > 0 && scree_bvh_cast(wall->sheet, from, along, length) < length;
    for (double gone = 0; gone < length;) {
        const double distance = scree_solid_distance(wall, vec_step(from, gone, along));
        if (distance < 0) return true;
        gone += fmax(distance, length / LEAST_MARCHES);
    }
    return scree_solid_distance(wall, to) < 0;
}

static void look_closely(simulation *sim, size_t i, scree_vec start, scree_quat turn) {
    const scree_particles *p = &sim->store.particles;
    const scree_vec arm = witness_of(p->solid[i]), end = scree_get(p->position, i);
    for (size_t w = 0; w < sim->host.wall_count; w++) {
        const scree_solid *wall = sim->wall_solids[w];
        const equipment *own = &sim->equipment[sim->walls[w].boundary];
        if (sim->walls[w].is_absent ||
            !meets(wall, own, vec_add(start, quat_rotate(turn, arm)),
                   vec_add(end, quat_rotate(scree_orientation(p, i), arm))) ||
            (!wall->sheet && !meets(wall, own, start, end)))
            continue;
        /* The lowest id is named, whichever thread finds it. */
        raise_to(&sim->crossing, ~((uint64_t)p->id[i] << 32 | w));
    }
}

SCREE_KERNEL scree_vec earlier_position(const earlier_poses *before, size_t k) {
    return vec(before->position[0][k], before->position[1][k], before->position[2][k]);
}

SCREE_KERNEL bool is_at_risk(const scree_particles *p, size_t i, scree_vec start, double safe) {
    const double room = scree_max(safe - p->overlap[i], 0);
    return vec_norm2(vec_sub(scree_get(p->position, i), start)) >= room * room;
}

SCREE_VECTORISED static long count_at_risk(const scree_particles *particles, const earlier_poses *before, size_t begin,
                                           size_t end, double safe) {
    const scree_particles p = *particles;
    long count = 0;
    for (size_t i = begin; i < end; i++) count += is_at_risk(&p, i, earlier_position(before, i - begin), safe);
    return count;
}

void guards_watch_walls(simulation *sim, const earlier_poses *before, size_t begin, size_t end) {
    const scree_particles *p = &sim->store.particles;
    if (!is_watching(sim)) return;
    const double safe = SAFE_DEPTH * sim->least_thickness - sim->wall_stride;
    if (!count_at_risk(p, before, begin, end, safe)) return;
    for (size_t i = begin, k = 0; i < end; i++, k++)
        if (p->id[i] >= 0 &&
            is_at_risk(p, i, earlier_position(before, k), SAFE_DEPTH * p->solid[i]->facts.thickness - sim->wall_stride))
            look_closely(sim, i, earlier_position(before, k),
                         sim->world.all_balls ? quat(1, 0, 0, 0)
                                              : quat(before->orientation[0][k], before->orientation[1][k],
                                                     before->orientation[2][k], before->orientation[3][k]));
}

bool guards_check_walls(const simulation *sim, scree_error *error) {
    const uint64_t found = ~sim->crossing;
    return !sim->crossing ||
           scree_fail(error,
                      "particle %ld has passed through a wall of '%s' at %g s; the contact may be too soft for its "
                      "speed or its load, or the time step too long",
                      (long)(found >> 32), sim->scene->boundaries[sim->walls[(uint32_t)found].boundary].name,
                      sim->host.time);
}
