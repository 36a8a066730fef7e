/* Every pair but those of two balls. Anchored points follow the bodies and queue up for the laws. The detector is asked
 * only when the bodies have travelled as far as its last answer allowed. */
#include "queue.h"

static double clearance_of(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold) {
    return scree_pair_clearance(world->host, pair, manifold->is_wall) - world->laws->reach;
}

/* What the points of a pair come to. */
typedef struct pair_load {
    scree_slot first;
    scree_vec reaction;
    double gap;
} pair_load;

/* It also gives the point its history back. */
SCREE_KERNEL void add_lane(pair_load *sum, point_queue *queue, size_t lane, double *history, int history_count) {
    scree_contact_block *contacts = &queue->laws.contacts;
    for (int h = 0; h < history_count; h++) history[h] = queue->laws.history[h][lane];
    sum->first.force = vec_add(sum->first.force, scree_column_vec(contacts->force, lane));
    sum->first.torque = vec_add(sum->first.torque, scree_column_vec(queue->torque[0], lane));
    sum->reaction = vec_add(sum->reaction, scree_column_vec(queue->torque[1], lane));
    sum->first.energy += contacts->energy[lane], sum->gap = scree_min(sum->gap, queue->gap[lane]);
}

/* Fills a pair's slots. A wall has none. */
SCREE_KERNEL void deliver(const scree_world *world, const scree_pair *pair, scree_manifold *manifold, pair_load load) {
    const double gap = load.gap;
    scree_slot sum = load.first;
    scree_slot *slots = world->pairs->slots;

    sum.energy *= manifold->is_wall ? 1 : 0.5, sum.overlap = scree_max(-gap, 0);
    slots[pair->slot[1]] = (scree_slot){vec_scale(sum.force, -1), load.reaction, sum.energy, sum.overlap};
    slots[pair->slot[0]] = sum;
    manifold->touching = gap < world->laws->reach;
    if (manifold->touching) return;
    double clearance = clearance_of(world, pair, manifold);
    /* A point that rolls on a wide radius can close faster than the bodies travel. */
    if (clearance >= 0) scree_forget_pair(world, manifold);
    else
        manifold->open_until = scree_pair_travel(world->host, pair, manifold->is_wall) +
                               scree_min((gap - world->laws->reach) / 2, -clearance);
}

static void flush(const scree_world *world, point_queue *queue) {
    queue_resolve(queue, world);
    const int history_count = world->laws->history_count;
    for (size_t k = 0, lane = 0; k < queue->pair_count; k++) {
        const queued_pair queued = queue->pairs[k];
        if (world->laws->quantity_count) set_slot_fluxes(world, queued.pair, queued.manifold, &queue->laws, lane);
        double *history = scree_point_history(queued.manifold);
        pair_load sum = {.gap = INFINITY};
        for (size_t end = lane + queued.manifold->point_count; lane < end;
             lane++, history += world->pairs->history_count)
            add_lane(&sum, queue, lane, history, history_count);
        deliver(world, queued.pair, queued.manifold, sum);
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
        scree_detect_pair(world, manifold, query);
        if (query->anchor_count >= 0) manifold->mass_due = manifold->open_until = 0;
        if (manifold->point_count) return query->slack;
        if (is_put_off) clearance = clearance_of(world, pair, manifold);
        /* A pair with no points must be looked at on the step that its bounds part. */
        if (clearance < 0) return scree_min(query->slack - query->margin, -clearance);
    }
    if (manifold->anchors) scree_forget_pair(world, manifold);
    return clearance;
}

/* Tells a frozen particle that one of its slots has changed. Several threads may say so at once. */
static void stir(const interaction *now, const double *frozen, uint32_t i) {
    double step = (double)now->solver->doze.steps,
           *stirred = now->world->host->particles->state[now->solver->doze.first_state + STIRRED_AT];
    if (frozen[i] != 0) SCREE_EITHER(__atomic_store(&stirred[i], &step, __ATOMIC_RELAXED), stirred[i] = step);
}

SCREE_KERNEL bool is_frozen(const double *frozen, scree_pair pair) {
    /* A wall has no slot of its own. */
    const uint32_t other = pair.first ^ ((pair.first ^ pair.second) * (pair.slot[0] != pair.slot[1]));
    return frozen[pair.first] * frozen[other] > 0;
}

SCREE_KERNEL bool may_touch(const scree_manifold *manifold, double travel) {
    return ((unsigned)(manifold->point_count > 0) & (unsigned)(travel >= manifold->open_until)) |
           (unsigned)manifold->touching;
}

/* For a busy pair whose detector has answered. Returns whether it has points for the laws. */
SCREE_KERNEL bool make_ready(const interaction *now, const double *frozen, const scree_pair *pair,
                             scree_manifold *manifold, double travel) {
    const scree_world *world = now->world;
    if (frozen && !manifold->is_wall) stir(now, frozen, pair->first), stir(now, frozen, pair->second);
    if (manifold->point_count == 0) {
        if (manifold->touching)
            world->pairs->slots[pair->slot[0]] = world->pairs->slots[pair->slot[1]] = (scree_slot){0};
        if (manifold->touching) set_slot_fluxes(world, pair, manifold, NULL, 0);
        return manifold->touching = false;
    }
    if (travel >= manifold->mass_due) manifold->mass_due = travel + set_masses(world->host, pair, manifold);
    return true;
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
        for (size_t k = 0; frozen && k < width; k++) awake |= (uint64_t)!is_frozen(frozen, pairs[first + k]) << k;
        for (; awake; awake &= awake - 1) {
            const size_t k = (size_t)__builtin_ctzll(awake);
            const scree_pair *pair = &pairs[first + k];
            const scree_manifold *manifold = &manifolds[first + k];
            const double travel =
                travels[pair->first] + *(manifold->is_wall ? &walls[pair->second].travel : &travels[pair->second]);
            mask |= ((uint64_t)(travel >= manifold->due) | (uint64_t)may_touch(manifold, travel)) << k;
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
        if (travel >= manifold->due) manifold->due = travel + redetect(now, pair, manifold, &query);
        if (!make_ready(now, frozen, pair, manifold, travel)) continue;
        if (!queue_has_room(&queue, manifold)) flush(world, &queue);
        queue_add(&queue, world, pair, manifold);
    }
    if (queue.pair_count) flush(world, &queue);
}

bool soft_is_due(const void *self, const scree_world *world, size_t index) {
    const double *frozen = frozen_ones(self, world->host->particles, 0);
    const scree_pair *pair = &world->pairs->pairs[index];
    const scree_manifold *manifold = &world->pairs->manifolds[index];
    return !(frozen && is_frozen(frozen, *pair)) &&
           scree_pair_travel(world->host, pair, manifold->is_wall) >= manifold->due;
}

void soft_detect(const void *self, const scree_world *world, size_t index) {
    const scree_pair *pair = &world->pairs->pairs[index];
    scree_manifold *manifold = &world->pairs->manifolds[index];
    scree_query query;

    const double allowed = redetect(&(interaction){self, world}, pair, manifold, &query);
    manifold->due = scree_pair_travel(world->host, pair, manifold->is_wall) + allowed;
}

void soft_collide_pair(const void *self, const scree_world *world, size_t index, bool was_due, double step) {
    const double *frozen = frozen_ones(self, world->host->particles, 0);
    const scree_pair *pair = &world->pairs->pairs[index];
    scree_manifold *manifold = &world->pairs->manifolds[index];
    if (frozen && is_frozen(frozen, *pair)) return;
    const double travel = scree_pair_travel(world->host, pair, manifold->is_wall);
    if (!(was_due || may_touch(manifold, travel)) ||
        !make_ready(&(interaction){self, world}, frozen, pair, manifold, travel))
        return;
    const scree_laws laws = scree_laws_of(world);
    pair_load sum = {.gap = INFINITY};
    double flux[SCREE_MAX_QUANTITIES] = {0}, *history = scree_point_history(manifold);
    for (size_t point = 0; point < manifold->point_count; point++, history += world->pairs->history_count) {
        point_queue queue;
        queue.laws.contacts.step = step;
        queue_resolve_point(&queue, world, &laws, pair, manifold, point);
        add_lane(&sum, &queue, 0, history, laws.history_count);
        for (int q = 0; q < laws.quantity_count; q++) flux[q] += queue.laws.flux[q][0];
    }
    for (int q = 0; q < laws.quantity_count; q++) set_slot_flux(world, pair, q, flux[q]);
    deliver(world, pair, manifold, sum);
}
