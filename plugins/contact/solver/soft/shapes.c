/* Every pair but those of two balls: the detector gives points, which queue up for the laws. */
#include "soft.h"

#include <string.h>

/* Positions are relative to the first body's centre. A wall stands still, and has no slot. */
typedef struct pair_motion {
    uint32_t index[2];
    int bodies;
    scree_vec centre[2], velocity[2], spin[2];
} pair_motion;

typedef struct queued_point {
    scree_slot *slot[2];
    scree_vec arm[2];
    double weight, *history;
} queued_point;

typedef struct queue {
    batch laws;
    queued_point points[SCREE_BLOCK];
    const double *coefficients[SCREE_BLOCK]; /* those that each lane holds */
    scree_query query;
} queue;

static void add_to_slot(scree_slot *slot, scree_vec arm, scree_vec force, scree_vec torque, double energy, double overlap) {
    slot->force = vec_add(slot->force, force);
    slot->torque = vec_add(slot->torque, vec_add(vec_cross(arm, force), torque));
    slot->energy += energy;
    slot->overlap = scree_max(slot->overlap, overlap);
}

static void flush(queue *waiting, const scree_laws *laws) {
    scree_contact_block *contacts = &waiting->laws.contacts;
    batch_apply(&waiting->laws, laws);
    for (size_t i = 0; i < contacts->count; i++) {
        const queued_point *point = &waiting->points[i];
        scree_vec force = vec_scale(scree_column_vec(contacts->force, i), point->weight);
        scree_vec torque = vec_scale(scree_column_vec(contacts->torque, i), point->weight);
        double energy = contacts->energy[i] * point->weight * (point->slot[1] ? 0.5 : 1);
        add_to_slot(point->slot[0], point->arm[0], force, torque, energy, contacts->overlap[i]);
        if (point->slot[1]) add_to_slot(point->slot[1], point->arm[1], vec_scale(force, -1), vec_scale(torque, -1), energy, contacts->overlap[i]);
        for (int h = 0; h < laws->history_count; h++) point->history[h] = waiting->laws.history[h][i];
    }
    contacts->count = 0;
}

/* The mass that a push meets at the patch's centre of pressure, shared among its points. With it, an impact anywhere
 * on a body, and on one point or on four, rebounds as the material's restitution says. */
static double patch_mass(const scree_particles *p, const pair_motion *motion, const scree_point *points, int count) {
    scree_vec centre = {0};
    double total = 0, deepest = 0, inverse = 0;
    for (int k = 0; k < count; k++) {
        double depth = scree_max(-points[k].gap, 0);
        centre = vec_step(centre, points[k].weight * depth, points[k].position);
        total += points[k].weight * depth, deepest = scree_max(deepest, depth);
    }
    if (total == 0) return 0;
    centre = vec_scale(centre, 1 / total);
    for (int b = 0; b < motion->bodies; b++) {
        size_t i = motion->index[b];
        scree_vec lever = quat_unrotate(scree_orientation(p, i), vec_cross(vec_sub(centre, motion->centre[b]), points->normal));
        inverse += p->inverse_mass[i] + sym_form(scree_inverse_inertia(p, i), lever);
    }
    return deepest / (inverse * scree_max(total, deepest));
}

static void enqueue(queue *waiting, const pair_motion *motion, const scree_point *point) {
    scree_contact_block *contacts = &waiting->laws.contacts;
    size_t i = contacts->count;
    queued_point *queued = &waiting->points[i];
    queued->weight = point->weight;
    queued->arm[0] = point->position, queued->arm[1] = vec_sub(point->position, motion->centre[1]);
    scree_vec first = vec_add(motion->velocity[0], vec_cross(motion->spin[0], queued->arm[0]));
    scree_vec second = vec_add(motion->velocity[1], vec_cross(motion->spin[1], queued->arm[1]));
    scree_set_column_vec(contacts->normal, i, point->normal);
    scree_set_column_vec(contacts->velocity, i, vec_sub(first, second));
    scree_set_column_vec(contacts->spin, i, vec_sub(motion->spin[0], motion->spin[1]));
    contacts->overlap[i] = -point->gap;
    waiting->laws.twist[i] = vec_dot(vec_middle(motion->spin[0], motion->spin[1]), point->normal);
}

static void enqueue_pair(const scree_world *world, queue *waiting, size_t index, const pair_motion *motion, const double *coefficients) {
    const scree_particles *p = world->host->particles;
    const scree_laws *laws = world->laws;
    const scree_pair *pair = &world->pairs->general[index];
    scree_manifold *manifold = &world->pairs->manifolds[index];
    const scree_point *points = waiting->query.points;
    const int count = waiting->query.point_count;
    double radius = p->equal_radius[pair->first], mass = 0;
    if (!manifold->is_wall) radius = radius * p->equal_radius[pair->second] / (radius + p->equal_radius[pair->second]);
    scree_slot *slots[2] = {&world->pairs->slots[pair->slot[0]], manifold->is_wall ? NULL : &world->pairs->slots[pair->slot[1]]};

    for (int k = 0, patch_end = 0; k < count; k++) {
        if (k == patch_end) {
            while (patch_end < count && points[patch_end].patch == points[k].patch) patch_end++;
            mass = patch_mass(p, motion, points + k, patch_end - k);
        }
        double *history = manifold->data + (size_t)k * (size_t)laws->history_count;
        if (!(points[k].gap < 0)) {
            for (int h = 0; h < laws->history_count; h++) history[h] = 0;
            continue;
        }
        manifold->touching = true;
        size_t i = waiting->laws.contacts.count;
        enqueue(waiting, motion, &points[k]);
        waiting->points[i].slot[0] = slots[0], waiting->points[i].slot[1] = slots[1], waiting->points[i].history = history;
        waiting->laws.contacts.radius[i] = radius, waiting->laws.contacts.mass[i] = mass;
        for (int h = 0; h < laws->history_count; h++) waiting->laws.history[h][i] = history[h];
        for (int c = 0; waiting->coefficients[i] != coefficients && c < laws->coefficient_count; c++) waiting->laws.coefficients[c][i] = coefficients[c];
        waiting->coefficients[i] = coefficients;
        if (++waiting->laws.contacts.count == SCREE_BLOCK) flush(waiting, laws);
    }
}

/* Returns whether the bounding spheres overlap. */
static bool locate(const scree_world *world, const scree_pair *pair, bool is_wall, pair_motion *motion) {
    const scree_particles *p = world->host->particles;
    scree_vec position = scree_get(p->position, pair->first);
    if (is_wall) {
        const scree_placed *wall = &world->host->walls[pair->second].placed;
        motion->centre[1] = vec_sub(wall->position, position);
        if (scree_solid_distance(wall->solid, scree_to_solid(wall, position)) >= p->reach[pair->first]) return false;
    } else {
        double reach = p->reach[pair->first] + p->reach[pair->second];
        motion->centre[1] = scree_nearest_image(&world->host->cell, vec_sub(scree_get(p->position, pair->second), position));
        if (vec_norm2(motion->centre[1]) >= reach * reach) return false;
    }
    motion->index[0] = pair->first, motion->index[1] = pair->second, motion->bodies = is_wall ? 1 : 2;
    motion->centre[0] = vec(0, 0, 0);
    motion->velocity[0] = scree_get(p->velocity, pair->first), motion->spin[0] = scree_get(p->spin, pair->first);
    motion->velocity[1] = is_wall ? vec(0, 0, 0) : scree_get(p->velocity, pair->second);
    motion->spin[1] = is_wall ? vec(0, 0, 0) : scree_get(p->spin, pair->second);
    return true;
}

/* A bound on the speed at which the two surfaces can close. */
static double closing_speed(const scree_particles *p, const pair_motion *motion) {
    double first = p->reach[motion->index[0]], second = motion->bodies == 2 ? p->reach[motion->index[1]] : 0;
    double squares = vec_norm2(vec_sub(motion->velocity[0], motion->velocity[1])) + vec_norm2(motion->spin[0]) * first * first +
                     vec_norm2(motion->spin[1]) * second * second;
    return sqrt(3 * squares);
}

static void collide(const interaction *now, queue *waiting, size_t index) {
    const scree_world *world = now->world;
    const scree_particles *p = world->host->particles;
    const scree_pair *pair = &world->pairs->general[index];
    scree_manifold *manifold = &world->pairs->manifolds[index];
    if (manifold->touching) world->pairs->slots[pair->slot[0]] = world->pairs->slots[pair->slot[1]] = (scree_slot){0};
    manifold->touching = false;

    pair_motion motion;
    if (!locate(world, pair, manifold->is_wall, &motion)) {
        if (manifold->data || manifold->slack > 0) world->forget(manifold);
        return;
    }
    if (manifold->slack > 0 && (manifold->slack -= closing_speed(p, &motion) * now->step) > 0) return;

    const scree_wall *wall = manifold->is_wall ? &world->host->walls[pair->second] : NULL;
    int first_material = p->material[pair->first], second_material = wall ? wall->material : p->material[pair->second];
    scree_query *query = &waiting->query;
    query->first = (scree_placed){p->solid[pair->first], motion.centre[0], scree_orientation(p, pair->first)};
    query->second = wall ? wall->placed : (scree_placed){p->solid[pair->second], .orientation = scree_orientation(p, pair->second)};
    query->second.position = motion.centre[1];
    query->tolerance = now->solver->tolerances[first_material * world->laws->material_count + second_material];
    world->detect(world, manifold, query);
    if (query->point_count) enqueue_pair(world, waiting, index, &motion, scree_coefficients(world->laws, first_material, second_material));
}

void collide_shapes(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    queue waiting;
    memset(waiting.coefficients, 0, sizeof waiting.coefficients);
    waiting.laws.contacts.count = 0, waiting.laws.contacts.step = now->step;
    for (size_t index = begin; index < end; index++) collide(now, &waiting, index);
    if (waiting.laws.contacts.count) flush(&waiting, now->world->laws);
}
