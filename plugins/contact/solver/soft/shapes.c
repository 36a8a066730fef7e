/* Every pair but those of two balls. Anchored points follow the bodies and queue up for the laws. The detector is asked
 * only when the bodies have travelled as far as its last answer allowed. */
#include "soft.h"

#include <scree/points.h>

#include <string.h>

/* A wall stands still, and has no slot. */
typedef struct pair_motion {
    uint32_t index[2];
    int bodies;
    scree_vec offset; /* from the first centre to the second */
    scree_vec velocity[2], spin[2];
    scree_frame frame[2];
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

SCREE_KERNEL void add_to_slot(scree_slot *slot, scree_vec arm, scree_vec force, scree_vec torque, double energy,
                              double overlap) {
    slot->force = vec_add(slot->force, force);
    slot->torque = vec_add(slot->torque, vec_add(vec_cross(arm, force), torque));
    slot->energy += energy;
    slot->overlap = scree_max(slot->overlap, overlap);
}

SCREE_VECTORISED static void flush(queue *waiting, const scree_laws *laws) {
    scree_contact_block *contacts = &waiting->laws.contacts;
    batch_apply(&waiting->laws, laws);
    for (size_t i = 0; i < contacts->count; i++) {
        const queued_point *point = &waiting->points[i];
        scree_vec force = vec_scale(scree_column_vec(contacts->force, i), point->weight);
        scree_vec torque = vec_scale(scree_column_vec(contacts->torque, i), point->weight);
        double energy = contacts->energy[i] * point->weight * (point->slot[1] ? 0.5 : 1);
        add_to_slot(point->slot[0], point->arm[0], force, torque, energy, contacts->overlap[i]);
        if (point->slot[1])
            add_to_slot(point->slot[1], point->arm[1], vec_scale(force, -1), vec_scale(torque, -1), energy,
                        contacts->overlap[i]);
        for (int h = 0; h < laws->history_count; h++) point->history[h] = waiting->laws.history[h][i];
    }
    contacts->count = 0;
}

/* The mass that a push meets at the patch's centre of pressure, shared among its points. With it, an impact anywhere
 * on a body, and on one point or on four, rebounds as the material's restitution says. */
SCREE_KERNEL double patch_mass(const scree_particles *p, const pair_motion *motion, const scree_point *points,
                               int count) {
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
        scree_vec lever =
            frame_unrotate(motion->frame[b], vec_cross(b ? vec_sub(centre, motion->offset) : centre, points->normal));
        inverse += p->inverse_mass[i] + sym_form(scree_inverse_inertia(p, i), lever);
    }
    return deepest / (inverse * scree_max(total, deepest));
}

SCREE_KERNEL void enqueue(const scree_world *world, queue *waiting, const scree_pair *pair, const pair_motion *motion,
                          const scree_point *point, double mass, double *history) {
    const scree_particles *p = world->host->particles;
    const scree_laws *laws = world->laws;
    scree_contact_block *contacts = &waiting->laws.contacts;
    const size_t i = contacts->count;
    const bool is_wall = motion->bodies == 1;
    scree_vec arm = vec_sub(point->position, motion->offset);
    waiting->points[i] =
        (queued_point){{&world->pairs->slots[pair->slot[0]], is_wall ? NULL : &world->pairs->slots[pair->slot[1]]},
                       {point->position, arm},
                       point->weight,
                       history};
    scree_vec first = vec_add(motion->velocity[0], vec_cross(motion->spin[0], point->position));
    scree_set_column_vec(contacts->velocity, i,
                         vec_sub(first, vec_add(motion->velocity[1], vec_cross(motion->spin[1], arm))));
    scree_set_column_vec(contacts->normal, i, point->normal);
    scree_set_column_vec(contacts->spin, i, vec_sub(motion->spin[0], motion->spin[1]));
    waiting->laws.twist[i] = vec_dot(vec_middle(motion->spin[0], motion->spin[1]), point->normal);
    double radius = p->equal_radius[pair->first];
    contacts->radius[i] =
        is_wall ? radius : radius * p->equal_radius[pair->second] / (radius + p->equal_radius[pair->second]);
    contacts->overlap[i] = -point->gap, contacts->mass[i] = mass;
    for (int h = 0; h < laws->history_count; h++) waiting->laws.history[h][i] = history[h];

    const double *coefficients =
        scree_coefficients(laws, p->material[pair->first],
                           is_wall ? world->host->walls[pair->second].material : p->material[pair->second]);
    for (int c = 0; waiting->coefficients[i] != coefficients && c < laws->coefficient_count; c++)
        waiting->laws.coefficients[c][i] = coefficients[c];
    waiting->coefficients[i] = coefficients;
    if (++contacts->count == SCREE_BLOCK) flush(waiting, laws);
}

SCREE_KERNEL scree_vec offset_of(const scree_host *host, const scree_pair *pair, bool is_wall) {
    scree_vec position = scree_get(host->particles->position, pair->first);
    if (is_wall) return vec_sub(host->walls[pair->second].placed.position, position);
    return scree_nearest_image(&host->cell, vec_sub(scree_get(host->particles->position, pair->second), position));
}

SCREE_KERNEL void describe_motion(const scree_host *host, const scree_pair *pair, bool is_wall, pair_motion *motion) {
    const scree_particles *p = host->particles;
    motion->index[0] = pair->first, motion->index[1] = pair->second, motion->bodies = is_wall ? 1 : 2;
    motion->offset = offset_of(host, pair, is_wall);
    motion->velocity[0] = scree_get(p->velocity, pair->first), motion->spin[0] = scree_get(p->spin, pair->first);
    motion->frame[0] = frame_of(scree_orientation(p, pair->first));
    if (is_wall) {
        motion->velocity[1] = motion->spin[1] = vec(0, 0, 0);
        motion->frame[1] = frame_of(host->walls[pair->second].placed.orientation);
    } else {
        motion->velocity[1] = scree_get(p->velocity, pair->second), motion->spin[1] = scree_get(p->spin, pair->second);
        motion->frame[1] = frame_of(scree_orientation(p, pair->second));
    }
}

/* Returns whether any point touches. */
SCREE_VECTORISED static bool follow_points(const scree_world *world, queue *waiting, const scree_pair *pair,
                                           scree_manifold *manifold) {
    const scree_particles *p = world->host->particles;
    const int count = manifold->point_count, history_count = world->laws->history_count;
    const scree_anchor *anchors = manifold->anchors;
    pair_motion motion;
    describe_motion(world->host, pair, manifold->is_wall, &motion);
    scree_point points[SCREE_MAX_POINTS];
    for (int k = 0; k < count; k++)
        points[k] = scree_place_anchor(&anchors[k], &motion.frame[0], &motion.frame[1], motion.offset);
    bool touching = false;
    double *history = scree_point_history(manifold);
    for (int k = 0, patch_end = 0; k < count; k++, history += history_count) {
        if (k == patch_end) {
            while (patch_end < count && anchors[patch_end].patch == anchors[k].patch) patch_end++;
            /* A lone point's mass stays as it is until the detector moves it. */
            if (count > 1 || manifold->mass == 0) manifold->mass = patch_mass(p, &motion, points + k, patch_end - k);
        }
        touching |= points[k].gap < 0;
        if (points[k].gap < 0) enqueue(world, waiting, pair, &motion, &points[k], manifold->mass, history);
        else
            for (int h = 0; h < history_count; h++) history[h] = 0;
    }
    return touching;
}

static double gap_of_bounds(const scree_host *host, const scree_pair *pair, bool is_wall) {
    const scree_particles *p = host->particles;
    if (!is_wall) return vec_norm(offset_of(host, pair, false)) - (p->reach[pair->first] + p->reach[pair->second]);
    const scree_placed *wall = &host->walls[pair->second].placed;
    return scree_solid_distance(wall->solid, scree_to_solid(wall, scree_get(p->position, pair->first))) -
           p->reach[pair->first];
}

/* Returns the travel allowed until the next call. */
static double redetect(const interaction *now, const scree_pair *pair, scree_manifold *manifold, scree_query *query) {
    const scree_world *world = now->world;
    const scree_particles *p = world->host->particles;
    double clearance = gap_of_bounds(world->host, pair, manifold->is_wall);
    if (clearance >= 0) {
        if (manifold->anchors) world->forget(manifold);
        return clearance;
    }
    const scree_wall *wall = manifold->is_wall ? &world->host->walls[pair->second] : NULL;
    query->first = (scree_placed){p->solid[pair->first], vec(0, 0, 0), scree_orientation(p, pair->first)};
    query->second =
        wall ? wall->placed : (scree_placed){p->solid[pair->second], .orientation = scree_orientation(p, pair->second)};
    query->second.position = offset_of(world->host, pair, manifold->is_wall);
    query->tolerance = now->solver->tolerances[p->material[pair->first] * world->laws->material_count +
                                               (wall ? wall->material : p->material[pair->second])];
    world->detect(world, manifold, query);
    if (query->anchor_count >= 0) manifold->mass = 0;
    /* A pair with no points must be looked at on the step that its bounds part. */
    return manifold->point_count ? query->slack : scree_min(query->slack, -clearance);
}

void collide_shapes(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    const scree_world *world = now->world;
    const scree_pairs lists = *world->pairs;
    const double *travelled = world->host->particles->travel;
    queue waiting;
    memset(waiting.coefficients, 0, sizeof waiting.coefficients);
    waiting.laws.contacts.count = 0, waiting.laws.contacts.step = now->step;

    /* Most pairs need nothing. Listing the others first avoids a branch that cannot be predicted. */
    size_t busy[PAIR_GRAIN + 1] = {0}, count = 0;
    for (size_t index = begin; index < end; index++) {
        const scree_pair *pair = &lists.pairs[index];
        const scree_manifold *manifold = &lists.manifolds[index];
        double travel =
            travelled[pair->first] + travelled[manifold->is_wall ? pair->first : pair->second] * !manifold->is_wall;
        busy[count] = index;
        count += (size_t)(travel >= manifold->due) | (size_t)(manifold->point_count > 0) | (size_t)manifold->touching;
    }
    for (size_t k = 0; k < count; k++) {
        const char *data = (const char *)lists.manifolds[busy[k]].anchors;
        if (data) __builtin_prefetch(data), __builtin_prefetch(data + 64), __builtin_prefetch(data + 127);
    }
    for (size_t k = 0; k < count; k++) {
        const scree_pair *pair = &lists.pairs[busy[k]];
        scree_manifold *manifold = &lists.manifolds[busy[k]];
        if (manifold->touching) lists.slots[pair->slot[0]] = lists.slots[pair->slot[1]] = (scree_slot){0};
        double travel = travelled[pair->first] + (manifold->is_wall ? 0 : travelled[pair->second]);
        if (travel >= manifold->due) manifold->due = travel + redetect(now, pair, manifold, &waiting.query);
        manifold->touching = manifold->point_count && follow_points(world, &waiting, pair, manifold);
        if (manifold->point_count && !manifold->touching && gap_of_bounds(world->host, pair, manifold->is_wall) >= 0)
            world->forget(manifold);
    }
    if (waiting.laws.contacts.count) flush(&waiting, world->laws);
}
