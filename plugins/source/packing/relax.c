/* Each overlap is a spring of unit stiffness, and the bodies go downhill by Bitzek et al.'s FIRE. Shapes that could
 * hook into each other start small, and grow: two at a share of their size meet as the whole ones would further apart.
 */
#include "relax.h"

#include <scree/points.h>
#include <scree/sampling.h>

#include <stdlib.h>

/* In widths: the springs begin this far out, so that the bodies come clear in a finite time. A shape's surface may
 * bulge between its nodes. */
static const double CUSHION = 1e-3, NODE_CUSHION = 0.01;
static const double SKIN = 0.4, LONGEST_MOVE = 0.03; /* of the mean bounding radius; of a width */
static const double FIRST_FRACTION = 0.1, GROWTH = 1.005, DEEPEST_TO_GROW = 0.05;
static const double LONGEST_STEP = 0.4, STEERING = 0.1;
enum { PATIENCE = 400, GRAIN = 64 }; /* rounds in which the energy must fall by a hundredth */

typedef struct wrench {
    scree_vec force, torque;
} wrench;

typedef struct mover {
    wrench load, speed;
    scree_vec listed_at;
    double depth, energy;
} mover;

typedef struct neighbours {
    uint32_t first, second;
    scree_vec force, torque[2];
    double depth, energy;
} neighbours;

typedef struct relaxation {
    const zone *space;
    scree_placed *bodies;
    const int *species;
    size_t free_count, count;
    mover *movers;
    neighbours *pairs;
    size_t pair_count, pair_room, listing;
    double scale, skin;
    bool has_failed;
} relaxation;

static void list_pair(void *context, size_t other, const scree_placed *image) {
    (void)image;
    relaxation *work = context;
    if (other <= work->listing || work->has_failed) return;
    if (work->pair_count == work->pair_room) {
        neighbours *grown = realloc(work->pairs, (work->pair_room = 2 * work->pair_room + 1024) * sizeof *grown);
        if ((work->has_failed = !grown)) return;
        work->pairs = grown;
    }
    for (size_t k = work->pair_count; k-- > 0 && work->pairs[k].first == work->listing;)
        if (work->pairs[k].second == other) return; /* another image of it */
    work->pairs[work->pair_count++] = (neighbours){(uint32_t)work->listing, (uint32_t)other};
}

static bool list_pairs(relaxation *work) {
    const scree_cell *cell = &work->space->host->cell;
    scree_bins *bins = scree_bins_build(work->bodies, work->count, *cell, work->space->box);
    work->pair_count = 0;
    for (work->listing = 0; bins && work->listing < work->free_count; work->listing++) {
        const scree_placed *own = &work->bodies[work->listing];
        scree_bins_visit(bins, own->position, own->solid->facts.reach + 1.1 * work->skin, list_pair, work);
        work->movers[work->listing].listed_at = own->position;
    }
    scree_bins_release(bins);
    return bins && !work->has_failed;
}

/* The springs of a query whose first solid is at the origin. However many points a patch has, it is as stiff as one. */
static void press(const scree_host *host, int species, size_t other, bool is_wall, scree_query *query,
                  neighbours *sum) {
    const double width = scree_min(query->first.solid->facts.width, query->second.solid->facts.width);
    query->margin = CUSHION * width;
    host->meet(host, species, other, is_wall, query);
    const scree_frame frames[2] = {frame_of(query->first.orientation), frame_of(query->second.orientation)};
    for (int k = 0; k < query->anchor_count; k++) {
        const scree_point point =
            scree_place_anchor(&query->anchors[k], &frames[0], &frames[1], query->second.position);
        const double depth = scree_max(query->margin - point.gap, 0), share = 1 / sqrt(query->anchor_count);
        const scree_vec force = vec_scale(point.normal, share * depth);
        sum->force = vec_add(sum->force, force),
        sum->torque[0] = vec_add(sum->torque[0], vec_cross(point.position, force));
        sum->torque[1] = vec_add(sum->torque[1], vec_cross(force, vec_sub(point.position, query->second.position)));
        sum->depth = scree_max(sum->depth, -point.gap / width), sum->energy += share * depth * depth;
    }
}

static void press_pairs(void *context, size_t begin, size_t end) {
    const relaxation *work = context;
    const scree_host *host = work->space->host;
    scree_query query;
    for (neighbours *pair = work->pairs + begin; pair < work->pairs + end; pair++) {
        const scree_placed *a = &work->bodies[pair->first], *b = &work->bodies[pair->second];
        const scree_vec offset =
            vec_scale(scree_nearest_image(&host->cell, vec_sub(b->position, a->position)), 1 / work->scale);
        const double width = scree_min(a->solid->facts.width, b->solid->facts.width),
                     gap = vec_norm(offset) - a->solid->facts.reach - b->solid->facts.reach,
                     depth = CUSHION * width - gap;
        *pair = (neighbours){pair->first, pair->second};
        if (depth <= 0) continue;
        if (a->solid->is_ball && b->solid->is_ball) {
            pair->force = vec_scale(vec_unit(offset), -depth), pair->depth = -gap / width, pair->energy = depth * depth;
            continue;
        }
        query.first = (scree_placed){a->solid, {0}, a->orientation},
        query.second = (scree_placed){b->solid, offset, b->orientation};
        press(host, work->species[pair->first], (size_t)work->species[pair->second], false, &query, pair);
    }
}

static void press_limits(const zone *space, const scree_placed *own, neighbours *sum) {
    const scree_solid *solid = own->solid;
    const double width = solid->facts.width, cushion = (solid->is_ball ? CUSHION : 2 * NODE_CUSHION) * width;
    scree_face deepest = zone_limit(space, own->position);
    scree_vec arm = {0};
    if ((deepest.distance -= solid->facts.reach) > cushion) return;
    for (size_t n = 0; n < solid->nodes.count; n++) {
        const scree_vec node = scree_to_world(own, solid->nodes.points[n]);
        const scree_face face = zone_limit(space, node);
        if (n == 0 || face.distance < deepest.distance) deepest = face, arm = vec_sub(node, own->position);
    }
    const double depth = scree_max(cushion - deepest.distance, 0);
    sum->force = vec_step(sum->force, depth, deepest.normal),
    sum->torque[0] = vec_step(sum->torque[0], depth, vec_cross(arm, deepest.normal));
    sum->depth = scree_max(sum->depth, (solid->is_ball ? 0 : NODE_CUSHION) - deepest.distance / width),
    sum->energy += depth * depth;
}

static void press_walls(void *context, size_t begin, size_t end) {
    const relaxation *work = context;
    const scree_host *host = work->space->host;
    scree_query query;
    for (size_t i = begin; i < end; i++) {
        const scree_placed *own = &work->bodies[i];
        neighbours sum = {0};
        press_limits(work->space, own, &sum);
        for (size_t w = 0; w < host->wall_count; w++) {
            if (scree_placed_distance(&host->walls[w].placed, own->position) >
                (1 + 2 * CUSHION) * own->solid->facts.reach)
                continue;
            query.first = (scree_placed){own->solid, {0}, own->orientation}, query.second = host->walls[w].placed;
            query.second.position = vec_sub(query.second.position, own->position);
            press(host, work->species[i], w, true, &query, &sum);
        }
        mover *moved = &work->movers[i];
        moved->load = (wrench){sum.force, sum.torque[0]}, moved->depth = sum.depth, moved->energy = sum.energy;
    }
}

/* Returns the energy. */
static double find_loads(relaxation *work, double *worst) {
    work->space->host->parallel(work->free_count, GRAIN, press_walls, work);
    work->space->host->parallel(work->pair_count, 4 * GRAIN, press_pairs, work);
    double energy = *worst = 0;
    for (const neighbours *pair = work->pairs; work->pair_count && pair < work->pairs + work->pair_count; pair++) {
        wrench *first = &work->movers[pair->first].load, *second = &work->movers[pair->second].load;
        *first = (wrench){vec_add(first->force, pair->force), vec_add(first->torque, pair->torque[0])};
        *second = (wrench){vec_sub(second->force, pair->force), vec_add(second->torque, pair->torque[1])};
        energy += pair->energy, *worst = scree_max(*worst, pair->depth);
    }
    for (size_t i = 0; i < work->free_count; i++) {
        /* Turning is measured by how far it moves the furthest point. A large body has many contacts, so it is heavier.
         */
        const scree_solid *solid = work->bodies[i].solid;
        wrench *load = &work->movers[i].load;
        const double lightness = 1 / scree_max(pow(SKIN * solid->facts.reach / work->skin, 2), 1);
        *load = (wrench){vec_scale(load->force, lightness),
                         vec_scale(load->torque, solid->is_ball ? 0 : lightness / solid->facts.reach)};
        energy += work->movers[i].energy, *worst = scree_max(*worst, work->movers[i].depth);
    }
    return energy;
}

static double dot(wrench a, wrench b) { return vec_dot(a.force, b.force) + vec_dot(a.torque, b.torque); }

/* Returns whether the list of pairs is stale. */
static bool go_downhill(relaxation *work, double *step) {
    const scree_cell *cell = &work->space->host->cell;
    double power = 0, speed = 0, load = 0;
    for (const mover *own = work->movers; own < work->movers + work->free_count; own++)
        power += dot(own->load, own->speed), speed += dot(own->speed, own->speed), load += dot(own->load, own->load);
    *step = power < 0 ? scree_max(*step / 2, LONGEST_STEP / 16) : scree_min(*step * 1.1, LONGEST_STEP);
    const double kept = power < 0 ? 0 : 1 - STEERING,
                 pushed = *step + (power < 0 ? 0 : STEERING * sqrt(speed / scree_max(load, SCREE_TINY)));
    bool is_stale = false;
    for (size_t i = 0; i < work->free_count; i++) {
        mover *own = &work->movers[i];
        scree_placed *body = &work->bodies[i];
        const wrench next = {vec_step(vec_scale(own->speed.force, kept), pushed, own->load.force),
                             vec_step(vec_scale(own->speed.torque, kept), pushed, own->load.torque)};
        const double share = scree_min(
            LONGEST_MOVE * body->solid->facts.width / scree_max(*step * sqrt(dot(next, next)), SCREE_TINY), 1);
        own->speed = (wrench){vec_scale(next.force, share), vec_scale(next.torque, share)};
        const scree_vec middle = vec_step(cell->min, 0.5, cell->length),
                        half = vec_scale(own->speed.torque, *step / (2 * body->solid->facts.reach));
        body->position = vec_add(
            middle, scree_nearest_image(
                        cell, vec_sub(vec_step(body->position, *step * work->scale, own->speed.force), middle)));
        body->orientation = quat_unit(quat_mul(quat(1, half.x, half.y, half.z), body->orientation));
        is_stale |= vec_norm(scree_nearest_image(cell, vec_sub(body->position, own->listed_at))) > work->skin / 2;
    }
    return is_stale;
}

static bool descend(relaxation *work, double *worst) {
    double step = LONGEST_STEP / 4, best = INFINITY;
    bool is_stale = true;
    for (int idle = 0; idle < PATIENCE; idle++) {
        if (is_stale && !list_pairs(work)) return false;
        const double energy = find_loads(work, worst);
        if (work->scale == 1 && *worst == 0) return true;
        if (energy < 0.99 * best) best = energy, idle = 0;
        is_stale = go_downhill(work, &step);
        if (work->scale < 1 && *worst < DEEPEST_TO_GROW)
            work->scale = scree_min(GROWTH * work->scale, 1), best = INFINITY;
    }
    return *worst += 1 - work->scale, true;
}

bool relax(const zone *space, scree_placed *bodies, const int *species, size_t free_count, size_t count,
           double *worst) {
    relaxation work = {space, bodies, species, free_count, count, calloc(count + 1, sizeof(mover)), .scale = 1};
    double bounding_volume = 0;
    bool are_convex = true;
    for (const scree_placed *own = bodies; own < bodies + free_count; own++) {
        work.skin += SKIN * own->solid->facts.reach / (double)free_count, are_convex &= own->solid->facts.convex;
        bounding_volume += 4 * SCREE_PI / 3 * pow(own->solid->facts.reach, 3);
    }
    if (!are_convex) work.scale = scree_min(cbrt(FIRST_FRACTION * box_volume(space->box) / bounding_volume), 1);
    const bool ok = work.movers && descend(&work, worst);
    free(work.movers), free(work.pairs);
    return ok;
}
