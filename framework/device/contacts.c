/* Copies the contacts to the device, once, and back. The host's lists are then only a view for the outputs and the
 * checkpoint: they have one tile, with the pairs of balls that touch. */
#include "state.h"

static void *host_fit(device *own, buffer *room, size_t count, size_t size) {
    void *data = buffer_fit(room, count, size);
    if (!data) DEVICE_FAIL(own, "out of memory");
    return data;
}

static void *fetch_array(device *own, buffer *room, const void *address, size_t count, size_t size) {
    device_read(own, host_fit(own, room, count, size), address, count * size);
    return room->data;
}

static void release(ball_room *room) {
    free(room->counts.data), free(room->first.data), free(room->entries.data), free(room->history.data);
}

/* Without entries, it only counts. Their order does not matter until the next build. */
static void spread_balls(const simulation *sim, const scree_partners *near) {
    const scree_pairs *pairs = &sim->lists.pairs;
    memset(near->counts, 0, sim->lists.listed_particles * sizeof *near->counts);
    for (const scree_tile *tile = pairs->tiles; tile < pairs->tiles + pairs->tile_count; tile++)
        for (size_t k = 0; k < 2 * tile->pair_count; k++) {
            const size_t pair = k / 2, end = k % 2, i = tile->begin + tile->pairs[pair][end];
            if (!tile->touching[pair] || i >= tile->end) continue;
            const size_t number = near->counts[i]++, at = near->entries ? scree_partner_entry(near, i, number) : 0;
            if (!near->entries) continue;
            near->entries[at] = (uint32_t)scree_tile_particle(tile, tile->pairs[pair][!end]) | SCREE_PARTNER_TOUCHES |
                                (end ? SCREE_PARTNER_IS_FIRST : 0);
            for (size_t h = 0; h < (size_t)pairs->history_count; h++)
                near->history[h * near->entry_count + at] = tile->history[pair * pairs->history_stride + h];
        }
}

static void send_balls(device *own, ball_room *room) {
    const size_t count = own->listed_count, slices = slices_of(count), width = (size_t)own->sim->lists.history_count;
    scree_partners near = {host_fit(own, &room->counts, count, sizeof(uint32_t)),
                           host_fit(own, &room->first, slices + 1, sizeof(uint32_t))};
    if (own->has_failed) return;
    spread_balls(own->sim, &near);
    near.first[0] = 0;
    for (size_t s = 0; s < slices; s++) near.first[s + 1] = near.first[s] + slice_size(&near, s, count);
    near.entry_count = near.first[slices];
    near.entries = host_fit(own, &room->entries, near.entry_count, sizeof(uint32_t));
    near.history = host_fit(own, &room->history, near.entry_count * width, sizeof(double));
    if (own->has_failed) return;
    spread_balls(own->sim, &near);
    own->staged->balls = (scree_partners){
        device_put(own, &own->balls.counts, near.counts, count, sizeof(uint32_t)),
        device_put(own, &own->balls.first, near.first, slices + 1, sizeof(uint32_t)),
        device_put(own, &own->balls.entries, near.entries, near.entry_count, sizeof(uint32_t)),
        device_put(own, &own->balls.history, near.history, near.entry_count * width, sizeof(double)), near.entry_count};
}

static void send_manifolds(device *own, buffer *pool_room, buffer *manifold_room) {
    const scree_pairs *near = &own->sim->lists.pairs;
    frame *shared = own->staged;
    size_t bytes = 0;
    for (size_t k = 0; k < near->count; k++) bytes += near->manifolds[k].capacity;
    char *pool = host_fit(own, pool_room, bytes, 1);
    scree_manifold *twins = host_fit(own, manifold_room, near->count, sizeof *twins);
    shared->pool = device_fit(own, &own->pool, 2 * bytes, 1), shared->pool_size = own->pool.bytes;
    for (size_t k = 0; !own->has_failed && k < near->count; k++) {
        twins[k] = near->manifolds[k];
        if (!twins[k].anchors) continue;
        memcpy(pool + shared->pool_used, twins[k].anchors, twins[k].capacity);
        twins[k].anchors = (scree_anchor *)(shared->pool + shared->pool_used), shared->pool_used += twins[k].capacity;
    }
    device_write(own, shared->pool, pool, shared->pool_used);
    shared->sim.lists.pairs.manifolds =
        device_put(own, &shared->sim.lists.now.manifolds, twins, near->count, sizeof *twins);
}

void send_contacts(device *own) {
    const lists *near = &own->sim->lists;
    lists *twin = &own->staged->sim.lists;
    const size_t count = own->listed_count = near->listed_particles;
    if (!count) return;
    ball_room room = {0};
    send_balls(own, &room), send_manifolds(own, &room.entries, &room.history), release(&room);
    own->slot_count = near->pairs.first_slot[count], twin->pairs.count = near->pairs.count;
    device_put(own, &twin->now.first_pair, near->now.first_pair.data, count + 1, sizeof(uint32_t));
    twin->pairs.pairs = device_put(own, &twin->now.pairs, near->pairs.pairs, near->pairs.count, sizeof(scree_pair));
    twin->pairs.slots = device_put(own, &twin->now.slots, near->pairs.slots, own->slot_count, sizeof(scree_slot));
    twin->pairs.fluxes = device_put(own, &twin->fluxes, near->pairs.fluxes,
                                    own->slot_count * (size_t)own->sim->host.quantity_count, sizeof(double));
}

/* Without pairs, it only counts. */
static size_t gather_balls(const device *own, const scree_partners *near, uint32_t (*pairs)[2], double *history) {
    const size_t width = (size_t)own->sim->lists.history_count, stride = own->sim->lists.pairs.history_stride;
    size_t count = 0;
    for (uint32_t i = 0; i < own->listed_count; i++)
        for (size_t k = 0; k < near->counts[i]; k++) {
            const size_t at = scree_partner_entry(near, i, k);
            if ((near->entries[at] & ~SCREE_PARTNER_INDEX) != SCREE_PARTNER_TOUCHES) continue;
            if (pairs) pairs[count][0] = i, pairs[count][1] = near->entries[at] & SCREE_PARTNER_INDEX;
            for (size_t h = 0; pairs && h < width; h++)
                history[count * stride + h] = near->history[h * near->entry_count + at];
            count++;
        }
    return count;
}

static void fetch_balls(device *own, ball_room *room) {
    lists *near = &own->sim->lists;
    const scree_partners *twin = &own->staged->balls;
    const scree_partners copy = {
        fetch_array(own, &room->counts, twin->counts, own->listed_count, sizeof(uint32_t)),
        fetch_array(own, &room->first, twin->first, slices_of(own->listed_count), sizeof(uint32_t)),
        fetch_array(own, &room->entries, twin->entries, twin->entry_count, sizeof(uint32_t)),
        fetch_array(own, &room->history, twin->history, twin->entry_count * (size_t)near->history_count,
                    sizeof(double)),
        twin->entry_count};
    if (!tiling_fit(&near->tiling, 1, own->listed_count)) DEVICE_FAIL(own, "out of memory");
    if (own->has_failed) return;
    const size_t count = gather_balls(own, &copy, NULL, NULL);
    tile_memory *memory = near->tiling.memory;
    uint32_t(*pairs)[2] = host_fit(own, &memory->pairs, count, sizeof *pairs);
    double *history = host_fit(own, &memory->history, count * near->pairs.history_stride, sizeof *history);
    bool *touching = host_fit(own, &memory->touching, count, sizeof *touching);
    scree_tile *tile = host_fit(own, &near->tiles, 1, sizeof *tile);
    if (own->has_failed) return;
    gather_balls(own, &copy, pairs, history), memset(touching, true, count);
    *tile = (scree_tile){0, own->listed_count, .pair_count = count, (const uint32_t(*)[2])pairs, history, touching};
    near->pairs.tiles = tile, near->pairs.tile_count = 1;
}

/* Given no pool, it leaves the manifolds with no points. */
static void take_points(device *own, const char *pool, size_t count) {
    for (scree_manifold *one = own->sim->lists.pairs.manifolds; count > 0; count--, one++) {
        const char *address = (const char *)one->anchors;
        one->anchors = pool && address ? malloc(one->capacity) : NULL;
        if (one->anchors) memcpy(one->anchors, pool + (address - own->staged->pool), one->capacity);
        else one->point_count = 0, one->state_count = one->capacity = 0;
        if (pool && address && !one->anchors) DEVICE_FAIL(own, "out of memory");
    }
}

void fetch_pairs(device *own, bool with_points) {
    lists *near = &own->sim->lists;
    const lists *twin = &own->staged->sim.lists;
    const size_t count = twin->pairs.count;
    lists_drop_pairs(&near->now);
    near->pairs = (scree_pairs){.history_stride = (size_t)near->history_count, .history_count = near->history_count};
    if (!own->listed_count) return;
    ball_room room = {0};
    fetch_array(own, &near->now.first_pair, twin->now.first_pair.data, own->listed_count + 1, sizeof(uint32_t));
    near->pairs.pairs = fetch_array(own, &near->now.pairs, twin->pairs.pairs, count, sizeof(scree_pair));
    near->pairs.manifolds =
        fetch_array(own, &near->now.manifolds, twin->pairs.manifolds, count, sizeof(scree_manifold));
    near->pairs.slots = fetch_array(own, &near->now.slots, twin->pairs.slots, own->slot_count, sizeof(scree_slot));
    near->pairs.fluxes = fetch_array(own, &near->fluxes, twin->pairs.fluxes,
                                     own->slot_count * (size_t)own->sim->host.quantity_count, sizeof(double));
    const char *pool =
        with_points ? fetch_array(own, &room.history, own->staged->pool, own->staged->pool_used, 1) : NULL;
    if (!own->has_failed) take_points(own, pool, near->now.count = near->pairs.count = count);
    if (with_points) fetch_balls(own, &room);
    release(&room);
}
