/* Every pair but those of two balls. Anchored points follow the bodies and queue up for the laws. The detector is asked
 * only when the bodies have travelled as far as its last answer allowed. */
#include "queue.h"

static double clearance_of(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold) {
    return scree_pair_clearance(world->host, pair, manifold->is_wall) - world->laws->reach;
}

/* Sums a pair's lanes into its slots, and gives the points their history back. A wall has no slot. */
SCREE_KERNEL void deliver(const scree_world *world, point_queue *queue, const queued_pair *queued, size_t lane) {
    scree_manifold *manifold = queued->manifold;
    scree_contact_block *contacts = &queue->laws.contacts;
    const int history_count = world->laws->history_count;
    double *history = scree_point_history(manifold);
    scree_slot sum = {0};
    scree_vec reaction = {0};
    double gap = INFINITY;
    for (size_t end = lane + manifold->point_count; lane < end; lane++, history += world->pairs->history_count) {
        for (int h = 0; h < history_count; h++) history[h] = queue->laws.history[h][lane];
        sum.force = vec_add(sum.force, scree_column_vec(contacts->force, lane));
        sum.torque = vec_add(sum.torque, scree_column_vec(queue->torque[0], lane));
        reaction = vec_add(reaction, scree_column_vec(queue->torque[1], lane));
        sum.energy += contacts->energy[lane], gap = scree_min(gap, queue->gap[lane]);
    }
    scree_slot *slots = world->pairs->slots;
    const scree_pair *pair = queued->pair;
    sum.energy *= manifold->is_wall ? 1 : 0.5, sum.overlap = scree_max(-gap, 0);
    slots[pair->slot[1]] = (scree_slot){vec_scale(sum.force, -1), reaction, sum.energy, sum.overlap};
    slots[pair->slot[0]] = sum;
    manifold->touching = gap < world->laws->reach;
    if (manifold->touching) return;
    double clearance = clearance_of(world, pair, manifold);
    /* A point that rolls on a wide radius can close faster than the bodies travel. */
    if (clearance >= 0) world->forget(manifold);
    else
        manifold->open_until = scree_pair_travel(world->host, pair, manifold->is_wall) +
                               scree_min((gap - world->laws->reach) / 2, -clearance);
}

static void flush(const scree_world *world, point_queue *queue) {
    queue_resolve(queue, world);
    for (size_t k = 0, lane = 0; k < queue->pair_count; k++) {
        size_t count = queue->pairs[k].manifold->point_count;
        if (world->laws->quantity_count)
            set_slot_fluxes(world, queue->pairs[k].pair, queue->pairs[k].manifold, &queue->laws, lane);
        deliver(world, queue, &queue->pairs[k], lane);
        lane += count;
    }
    queue_clear(queue);
}

/* Returns the travel allowed until the next call. */
static double redetect(const interaction *now, const scree_pair *pair, scree_manifold *manifold, scree_query *query) {
    const scree_world *world = now->world;
    /* That of a wall can cost as much as the detector, and one that touched on the last step is hardly clear now. */
    const bool is_put_off = manifold->is_wall && manifold->touching;
    double clearance = is_put_off ? -INFINITY : clearance_of(world, pair, manifold);
    if (clearance < 0) {
        scree_pose_pair(world->host, pair, manifold->is_wall, &query->first, &query->second);
        query->tolerance = now->solver->tolerances[scree_pair_materials(world, pair, manifold->is_wall)],
        query->margin = world->laws->reach;
        world->detect(world, manifold, query);
        if (query->anchor_count >= 0) manifold->mass_due = manifold->open_until = 0;
        if (manifold->point_count) return query->slack;
        if (is_put_off) clearance = clearance_of(world, pair, manifold);
    }
    /* A pair with no points must be looked at on the step that its bounds part. */
    if (clearance < 0) return scree_min(query->slack - query->margin, -clearance);
    if (manifold->anchors) world->forget(manifold);
    return clearance;
}

/* Tells a frozen particle that one of its slots has changed. Several threads may say so at once. */
static void stir(const interaction *now, const double *frozen, uint32_t i) {
    double step = (double)now->solver->doze.steps,
           *stirred = now->world->host->particles->state[now->solver->doze.first_state + STIRRED_AT];
    if (frozen[i] != 0) __atomic_store(&stirred[i], &step, __ATOMIC_RELAXED);
}

/* Most pairs need nothing. Listing the others first avoids a branch that cannot be predicted. */
static size_t list_busy(const scree_world *world, const double *frozen, size_t begin, size_t end, size_t *busy) {
    const scree_pair *pairs = world->pairs->pairs;
    const scree_manifold *manifolds = world->pairs->manifolds;
    const double *travels = world->host->particles->travel;
    const scree_wall *walls = world->host->walls;
    uint64_t masks[PAIR_GRAIN / 64];
    for (size_t word = 0, first = begin; first < end; word++, first += 64) {
        const size_t width = end - first < 64 ? end - first : 64;
        uint64_t awake = frozen ? 0 : UINT64_MAX >> (64 - width), mask = 0;
        for (size_t k = 0; frozen && k < width; k++) {
            const scree_pair pair = pairs[first + k];
            /* A wall has no slot of its own. */
            const uint32_t other = pair.first ^ ((pair.first ^ pair.second) * (pair.slot[0] != pair.slot[1]));
            awake |= (uint64_t)(frozen[pair.first] * frozen[other] < 1) << k;
        }
        for (; awake; awake &= awake - 1) {
            const size_t k = (size_t)__builtin_ctzll(awake);
            const scree_pair *pair = &pairs[first + k];
            const scree_manifold *manifold = &manifolds[first + k];
            const double travel =
                travels[pair->first] + *(manifold->is_wall ? &walls[pair->second].travel : &travels[pair->second]);
            const uint64_t is_due = travel >= manifold->due, may_touch = (uint64_t)(manifold->point_count > 0) &
                                                                         (uint64_t)(travel >= manifold->open_until);
            mask |= (is_due | may_touch | (uint64_t)manifold->touching) << k;
        }
        masks[word] = mask;
    }
    size_t count = 0;
    for (size_t word = 0, first = begin; first < end; word++, first += 64)
        for (uint64_t left = masks[word]; left; left &= left - 1) busy[count++] = first + (size_t)__builtin_ctzll(left);
    return count;
}

void collide_shapes(const interaction *now, size_t begin, size_t end) {
    const scree_world *world = now->world;
    const scree_pairs lists = *world->pairs;

    scree_query query;
    point_queue queue;
    queue_open(&queue, now->step);

    const double *frozen = frozen_ones(now->solver, world->host->particles, 0);
    size_t busy[PAIR_GRAIN];
    const size_t count = list_busy(world, frozen, begin, end, busy);
    for (size_t k = 0; k < count; k++) {
        const char *data = (const char *)lists.manifolds[busy[k]].anchors;
        if (data) __builtin_prefetch(data), __builtin_prefetch(data + 64), __builtin_prefetch(data + 127);
    }
    for (size_t k = 0; k < count; k++) {
        const scree_pair *pair = &lists.pairs[busy[k]];
        scree_manifold *manifold = &lists.manifolds[busy[k]];
        double travel = scree_pair_travel(world->host, pair, manifold->is_wall);
        if (frozen && !manifold->is_wall) stir(now, frozen, pair->first), stir(now, frozen, pair->second);
        if (travel >= manifold->due) manifold->due = travel + redetect(now, pair, manifold, &query);
        if (manifold->point_count == 0) {
            if (manifold->touching) lists.slots[pair->slot[0]] = lists.slots[pair->slot[1]] = (scree_slot){0};
            if (manifold->touching) set_slot_fluxes(world, pair, manifold, NULL, 0);
            manifold->touching = false;
            continue;
        }
        if (travel >= manifold->mass_due) manifold->mass_due = travel + set_masses(world->host, pair, manifold);
        if (!queue_has_room(&queue, manifold)) flush(world, &queue);
        queue_add(&queue, world, pair, manifold);
    }
    if (queue.pair_count) flush(world, &queue);
}
