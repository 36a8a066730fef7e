#include "lists.h"

#include "parallel.h"

#include <scree/mesh.h>

#include <stdatomic.h>
#include <string.h>

/* A large tile shares few pairs with others. The largest still fits a core's second-level cache. */
enum { SMALLEST_TILE = 128, LARGEST_TILE = 2048, TILES_PER_THREAD = 4 };

typedef struct build {
    lists *near;
    store *all;
    const scree_host *host;
    const detector_table *detectors;
    size_t tile_size, own_count;
    uint32_t *first_slot, *first_pair;
    atomic_bool failed;
} build;

/* Where one tile's partners go. Its search starts again with more room if either array is too short. */
typedef struct harvest {
    ball_pair *balls;
    size_t ball_count, ball_room;
    uint32_t *others;
    size_t other_count, other_room;
} harvest;

static bool is_ball(const build *b, size_t i) {
    return b->detectors->has_ball_path && b->host->species[b->all->particles.species[i]].solid->is_ball;
}

/* Parts the particles found near i into pairs of balls and other partners, and sorts the latter by id. */
static size_t arrange(const build *b, const scree_tile *tile, uint32_t i, harvest *crop, size_t count) {
    const int64_t *id = b->all->particles.id;
    uint32_t *partners = crop->others + crop->other_count;
    const bool first_is_ball = is_ball(b, i), is_ghost = i >= b->own_count;
    size_t kept = 0;
    for (size_t n = 0; n < count; n++) {
        uint32_t partner = partners[n];
        if ((id[i] < 0 && id[partner] < 0) || (is_ghost && partner >= b->own_count)) continue;
        if (first_is_ball && is_ball(b, partner)) {
            if (is_ghost) continue;
            crop->balls[crop->ball_count] = ball_pair_of(id, i, partner);
            crop->ball_count +=
                (size_t)(partner > i) | (size_t)(partner < tile->begin); /* within the tile, each pair is met twice */
            continue;
        }
        size_t at = kept++;
        for (; at > 0 && id[partners[at - 1]] > id[partner]; at--) partners[at] = partners[at - 1];
        partners[at] = partner;
    }
    return kept;
}

/* Sets a bit for each of a block's particles that is near the wall. */
static uint64_t near_wall(const build *b, const scree_placed *wall, size_t begin, size_t count) {
    _Static_assert(SCREE_BLOCK <= 64, "a block's particles must fit the mask");
    const scree_particles *p = &b->all->particles;
    double x[SCREE_BLOCK] = {0}, y[SCREE_BLOCK] = {0}, z[SCREE_BLOCK] = {0}, distance[SCREE_BLOCK];
    const scree_frame frame = frame_of(wall->orientation);
    for (size_t k = 0; k < count; k++) {
        scree_vec point = vec_add(frame_unrotate(frame, vec_sub(scree_get(p->position, begin + k), wall->position)),
                                  wall->solid->facts.centre);
        x[k] = point.x, y[k] = point.y, z[k] = point.z;
    }
    const scree_bvh *sheet = wall->solid->sheet;
    if (!sheet) wall->solid->distances(wall->solid->self, count, x, y, z, distance);
    uint64_t mask = 0;
    for (size_t k = 0; k < count; k++) {
        const double range = p->reach[begin + k] + b->near->skin + b->near->lookahead;
        mask |= (uint64_t)(sheet ? scree_bvh_is_within(sheet, vec(x[k], y[k], z[k]), range) : distance[k] < range) << k;
    }
    return mask;
}

/* Leaves each particle's counts at [i + 1], ready for a running sum. Returns false if it ran out of room. */
static bool search_tile(build *b, const scree_tile *tile, size_t end, harvest *crop, uint64_t *wall_masks) {
    const scree_particles *p = &b->all->particles;
    const size_t walls = b->host->wall_count;
    const bool has_only_balls = b->detectors->has_ball_path && b->detectors->serves_only_balls;
    for (size_t i = tile->begin; i < end; i++) {
        const bool is_ghost = i >= tile->end;
        for (size_t w = 0; i % SCREE_BLOCK == 0 && !is_ghost && w < walls; w++)
            wall_masks[w] =
                near_wall(b, &b->host->walls[w].placed, i, tile->end - i < SCREE_BLOCK ? tile->end - i : SCREE_BLOCK);
        uint32_t *partners = crop->others + crop->other_count, owned = 0;
        size_t count = is_ghost && has_only_balls
                           ? 0
                           : grid_find(&b->near->cells, p, i, partners, crop->other_room - crop->other_count);
        if (crop->other_count + count + walls >= crop->other_room)
            return crop->other_room = 2 * (crop->other_room + count + walls), false;
        if (crop->ball_count + count >= crop->ball_room) return crop->ball_room = 2 * (crop->ball_room + count), false;
        count = arrange(b, tile, (uint32_t)i, crop, count);
        for (size_t n = 0; n < count; n++) owned += p->id[i] < p->id[partners[n]];
        for (size_t w = 0; p->id[i] >= 0 && !is_ghost && w < walls; w++)
            if (wall_masks[w] >> i % SCREE_BLOCK & 1) partners[count++] = WALL_BIT | (uint32_t)w, owned++;
        b->first_slot[i + 1] = (uint32_t)count, b->first_pair[i + 1] = owned;
        crop->other_count += count;
    }
    return true;
}

static void find_partners(void *context, size_t begin, size_t end) {
    build *b = context;
    lists *near = b->near;
    size_t index = begin / b->tile_size;
    scree_tile *tile = (scree_tile *)near->tiles.data + index;
    *tile = (scree_tile){begin, end < b->own_count ? end : begin > b->own_count ? begin : b->own_count};
    buffer *others = &near->tiling.memory[index].partners;
    harvest crop = {.ball_room = 8 * b->tile_size,
                    .other_room = others->bytes / sizeof(uint32_t) + !others->data * b->tile_size};
    do {
        crop.ball_count = crop.other_count = 0;
        crop.others = buffer_fit(others, crop.other_room, sizeof(uint32_t));
        crop.balls = parallel_scratch(3 * crop.ball_room * sizeof(ball_pair) + b->host->wall_count * sizeof(uint64_t));
    } while (crop.others && crop.balls &&
             !search_tile(b, tile, end, &crop, (uint64_t *)(crop.balls + 3 * crop.ball_room)));
    if (!crop.others || !crop.balls ||
        !tile_build(tile, &near->tiling.memory[index], crop.balls, crop.ball_count, &near->tiling, b->all,
                    near->pairs.history_stride))
        b->failed = true;
}

static void fill_pairs(void *context, size_t begin, size_t end) {
    const build *b = context;
    lists_fill_pairs(b->near, b->all, b->host, b->detectors, begin, end);
}

static void free_anchors(void *context, size_t begin, size_t end) {
    for (size_t k = begin; k < end; k++) free(((scree_manifold *)context)[k].anchors);
}

void lists_drop_pairs(list_generation *generation) {
    parallel_run(generation->count, LARGEST_TILE, free_anchors, generation->manifolds.data);
    generation->count = 0;
}

static void set_aside(void *context, size_t begin, size_t end) {
    build *b = context;
    for (size_t t = begin; t < end; t++)
        if (!tile_set_aside(&b->near->tiling.memory[t], b->near->pairs.history_stride)) b->failed = true;
}

static void drop_aside(void *context, size_t begin, size_t end) {
    for (size_t t = begin; t < end; t++) tile_drop_aside(&((build *)context)->near->tiling.memory[t]);
}

static void note_places(void *context, size_t begin, size_t end) {
    lists_note_places(((build *)context)->all, begin, end);
}

static bool fit_pairs(const build *b, size_t count) {
    lists *near = b->near;
    scree_pairs *pairs = &near->pairs;
    pairs->pairs = buffer_fit(&near->now.pairs, b->first_pair[count], sizeof(scree_pair));
    pairs->manifolds = buffer_fit(&near->now.manifolds, b->first_pair[count], sizeof(scree_manifold));
    pairs->slots = buffer_fit(&near->now.slots, b->first_slot[count], sizeof(scree_slot));
    pairs->fluxes = buffer_fit(&near->fluxes, b->first_slot[count] * (size_t)b->host->quantity_count, sizeof(double));
    pairs->first_slot = b->first_slot;
    return pairs->pairs && pairs->manifolds && pairs->slots && pairs->fluxes;
}

bool lists_build(lists *near, store *all, const scree_host *host, const detector_table *detectors) {
    size_t count = all->particles.count, size = SMALLEST_TILE, threads = (size_t)parallel_threads();
    while (size < LARGEST_TILE && count / size > (threads > 1 ? TILES_PER_THREAD * threads : 0)) size *= 2;
    const size_t old_tile_count = near->pairs.tile_count;
    list_generation spare = near->before;
    near->before = near->now;
    near->now = spare;
    near->pairs = (scree_pairs){.history_stride = ((size_t)near->history_count + 3) / 4 * 4,
                                .history_count = near->history_count};
    build b = {near,
               all,
               host,
               detectors,
               size,
               count - near->ghost_count,
               buffer_fit(&near->first_slot, count + 1, sizeof(uint32_t)),
               buffer_fit(&near->now.first_pair, count + 1, sizeof(uint32_t)),
               false};
    size_t tile_count = (count + size - 1) / size;
    near->pairs.tiles = buffer_fit(&near->tiles, tile_count, sizeof(scree_tile));
    parallel_run(old_tile_count, 1, set_aside, &b);
    if (b.failed || !b.first_slot || !b.first_pair || !near->pairs.tiles ||
        !tiling_fit(&near->tiling, tile_count, size) ||
        !grid_build(&near->cells, &all->particles, &host->cell, near->skin + near->lookahead))
        return false;
    parallel_run(count, size, find_partners, &b);
    parallel_run(old_tile_count, 1, drop_aside, &b);
    b.first_slot[0] = b.first_pair[0] = 0, near->mean_reach = near->cells.mean_reach;
    if (b.failed || !parallel_running_sum(b.first_slot, count + 1) || !parallel_running_sum(b.first_pair, count + 1) ||
        !fit_pairs(&b, count))
        return false;
    parallel_run(count, size, fill_pairs, &b);
    near->pairs.tile_count = (b.own_count + size - 1) / size;
    near->listed_pairs = near->now.count = near->pairs.count = b.first_pair[count],
    near->listed_particles = b.own_count;
    for (size_t t = 0; t < tile_count; t++) near->listed_pairs += near->pairs.tiles[t].pair_count;
    lists_drop_pairs(&near->before);

    parallel_run(count, LARGEST_TILE, note_places, &b);
    return true;
}

static void release_generation(list_generation *generation) {
    lists_drop_pairs(generation);
    free(generation->slots.data);
    free(generation->pairs.data), free(generation->manifolds.data), free(generation->first_pair.data);
}

void lists_release(lists *near) {
    release_generation(&near->now);
    release_generation(&near->before);
    grid_release(&near->cells), tiling_release(&near->tiling);
    free(near->first_slot.data), free(near->fluxes.data), free(near->tiles.data);
}
