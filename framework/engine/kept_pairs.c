#include "kept_pairs.h"

#include "simulation.h"

size_t kept_pair_bytes(const kept_pair *pair, int history_count) {
    const size_t history = (size_t)history_count * sizeof(double);
    return pair->manifold ? pair->manifold->own.point_count * (sizeof(scree_anchor) + history) +
                                pair->manifold->own.state_count * sizeof(double)
                          : history;
}

/* A pair that joins two tiles is taken from that of its first particle. A ghost has none. */
static void list_tile(const lists *near, const scree_tile *tile, const int64_t *ids, take_pair *take, void *context) {
    for (size_t k = 0; k < tile->pair_count; k++) {
        if (!tile->touching[k]) continue;
        const uint32_t first = (uint32_t)scree_tile_particle(tile, tile->pairs[k][0]),
                       second = (uint32_t)scree_tile_particle(tile, tile->pairs[k][1]);
        if (tile->pairs[k][0] < tile->end - tile->begin || first >= near->listed_particles)
            take(context,
                 &(kept_pair){
                     {ids[first], ids[second]}, NULL, tile->history + k * near->pairs.history_stride, {first, second}});
    }
}

void kept_pairs_list(const lists *near, const int64_t *ids, int quantity_count, take_pair *take, void *context) {
    const scree_pairs *all = &near->pairs;
    for (size_t t = 0; t < all->tile_count; t++) list_tile(near, &all->tiles[t], ids, take, context);
    for (size_t k = 0; k < all->count; k++) {
        const scree_pair *pair = &all->pairs[k];
        kept_manifold kept = {all->manifolds[k], {all->slots[pair->slot[0]], all->slots[pair->slot[1]]}};
        for (int q = 0; q < quantity_count; q++)
            kept.flux[q] = all->fluxes[pair->slot[0] * (size_t)quantity_count + (size_t)q];
        take(context, &(kept_pair){{ids[pair->first], kept.own.is_wall ? WALLS + pair->second : ids[pair->second]},
                                   &kept,
                                   kept.own.anchors,
                                   {pair->first, kept.own.is_wall ? pair->first : pair->second}});
    }
}

static void restore_balls(const simulation *sim, uint32_t member, const kept_pair *pair) {
    const lists *near = &sim->lists;
    if (member >= near->listed_particles) return;
    const scree_tile *tile = &near->pairs.tiles[member / near->tiling.size];
    const uint32_t *names = near->tiling.memory[member / near->tiling.size].names.data;
    const uint64_t wanted = (uint64_t)ball_name(pair->key.first) << 32 | ball_name(pair->key.second);
    for (size_t low = 0, high = tile->pair_count; low < high;) {
        const size_t k = (low + high) / 2;
        const uint64_t key = (uint64_t)names[tile->pairs[k][0]] << 32 | names[tile->pairs[k][1]];
        if (key == wanted)
            memcpy(tile->history + k * near->pairs.history_stride, pair->values,
                   kept_pair_bytes(pair, near->history_count)),
                tile->touching[k] = true;
        if (key < wanted) low = k + 1;
        else high = k;
    }
}

static bool restore_manifold(const simulation *sim, size_t k, const kept_pair *pair) {
    const scree_pairs *near = &sim->lists.pairs;
    const size_t bytes = kept_pair_bytes(pair, near->history_count), quantities = (size_t)sim->host.quantity_count;
    const uint32_t *slot = near->pairs[k].slot;
    scree_manifold made = pair->manifold->own, *listed = &near->manifolds[k];
    made.detector = listed->detector, made.is_wall = listed->is_wall, made.capacity = (uint16_t)bytes;
    if (!(made.anchors = bytes ? malloc(bytes) : NULL) && bytes) return false;
    if (bytes) memcpy(made.anchors, pair->values, bytes);
    free(listed->anchors), *listed = made;
    near->slots[slot[1]] = pair->manifold->slots[1], near->slots[slot[0]] = pair->manifold->slots[0];
    memcpy(near->fluxes + slot[0] * quantities, pair->manifold->flux, quantities * sizeof(double));
    return true;
}

bool kept_pair_restore(const simulation *sim, const id_map *places, const kept_pair *pair) {
    const bool is_wall = pair->key.second >= WALLS;
    const uint32_t first = id_map_find(places, pair->key.first),
                   second = is_wall ? (uint32_t)(pair->key.second - WALLS) : id_map_find(places, pair->key.second);
    if (first == NOT_LISTED || second == NOT_LISTED) return true;
    if (!pair->manifold) {
        if (!is_wall) restore_balls(sim, first, pair), restore_balls(sim, second, pair);
        return true;
    }
    const scree_pairs *near = &sim->lists.pairs;
    const uint32_t *first_pair = sim->lists.now.first_pair.data;
    for (size_t k = first_pair[first]; k < first_pair[first + 1]; k++)
        if (near->pairs[k].second == second && near->manifolds[k].is_wall == is_wall)
            return restore_manifold(sim, k, pair);
    return true;
}
