#include "lists.h"

#include "parallel.h"

#include <stdatomic.h>
#include <string.h>

enum { PIECE = 256 };
#define WALL_BIT 0x80000000U

typedef struct build {
    lists *near;
    store *all;
    const scree_host *host;
    const detector_table *detectors;
    uint32_t *first_slot, *first_ball, *first_general;
    atomic_bool failed;
} build;

static bool takes_ball_path(const build *b, size_t i, size_t j) {
    const scree_particles *p = &b->all->particles;
    return b->detectors->has_ball_path && b->host->species[p->species[i]].solid->is_ball && b->host->species[p->species[j]].solid->is_ball;
}

/* Drops pairs of fixed particles, and sorts the rest by id. */
static size_t arrange(const scree_particles *p, size_t i, uint32_t *partners, size_t count) {
    size_t kept = 0;
    for (size_t n = 0; n < count; n++) {
        uint32_t partner = partners[n];
        if (p->id[i] < 0 && p->id[partner] < 0) continue;
        size_t at = kept++;
        for (; at > 0 && p->id[partners[at - 1]] > p->id[partner]; at--) partners[at] = partners[at - 1];
        partners[at] = partner;
    }
    return kept;
}

/* Leaves each particle's counts at [i + 1], ready for a running sum. Returns the room needed, which may be too much. */
static size_t list_piece(build *b, size_t begin, size_t end, uint32_t *partners, size_t room) {
    const scree_particles *p = &b->all->particles;
    size_t used = 0;
    for (size_t i = begin; i < end; i++) {
        size_t count = grid_find(&b->near->cells, p, i, partners + used, room - used);
        if (used + count + b->host->wall_count >= room) return used + count + b->host->wall_count;
        count = arrange(p, i, partners + used, count);
        uint32_t balls = 0, general = 0;
        for (size_t n = 0; n < count; n++)
            if (p->id[i] < p->id[partners[used + n]]) ++*(takes_ball_path(b, i, partners[used + n]) ? &balls : &general);
        for (size_t w = 0; p->id[i] >= 0 && w < b->host->wall_count; w++) {
            const scree_placed *wall = &b->host->walls[w].placed;
            if (scree_solid_distance(wall->solid, scree_to_solid(wall, scree_get(p->position, i))) < p->reach[i] + b->near->skin)
                partners[used + count++] = WALL_BIT | (uint32_t)w, general++;
        }
        b->first_slot[i + 1] = (uint32_t)count, b->first_ball[i + 1] = balls, b->first_general[i + 1] = general;
        used += count;
    }
    return used;
}

static void find_partners(void *context, size_t begin, size_t end) {
    build *b = context;
    buffer *room = &b->near->partners[begin / PIECE];
    for (size_t wanted = 4 * (size_t)PIECE; buffer_fit(room, wanted, sizeof(uint32_t));) {
        size_t capacity = room->bytes / sizeof(uint32_t), needed = list_piece(b, begin, end, room->data, capacity);
        if (needed < capacity) return;
        wanted = 2 * needed;
    }
    b->failed = true;
}

static const uint32_t *partners_of(const build *b, size_t i) {
    return (const uint32_t *)b->near->partners[i / PIECE].data + (b->first_slot[i] - b->first_slot[i / PIECE * PIECE]);
}

static scree_pair make_pair(const build *b, uint32_t i, uint32_t slot, uint32_t partner) {
    if (partner & WALL_BIT) return (scree_pair){i, partner & ~WALL_BIT, {slot, slot}};
    const uint32_t *theirs = partners_of(b, partner);
    uint32_t at = 0;
    while (theirs[at] != i) at++;
    return (scree_pair){i, partner, {slot, b->first_slot[partner] + at}};
}

static void carry_ball(const build *b, size_t index, scree_pair pair) {
    const list_generation *before = &b->near->before;
    size_t count = (size_t)b->near->history_count;
    double *history = b->near->pairs.ball_history + index * count;
    const uint32_t *first = before->first_ball.data;
    uint32_t owner = b->all->listed_index[pair.first], partner = b->all->listed_index[pair.second];
    const double *old = NULL;
    for (uint32_t k = owner == NOT_LISTED ? 0 : first[owner]; owner != NOT_LISTED && !old && k < first[owner + 1]; k++)
        if (((const scree_pair *)before->balls.data)[k].second == partner) old = (const double *)before->history.data + k * count;
    for (size_t h = 0; h < count; h++) history[h] = old ? old[h] : 0;
    /* A pair that parts on the coming step must still have its history cleared. */
    b->near->pairs.ball_touching[index] = old != NULL;
}

static scree_manifold carry_manifold(const build *b, scree_pair pair, bool is_wall) {
    const list_generation *before = &b->near->before;
    const uint32_t *first = before->first_general.data;
    uint32_t owner = b->all->listed_index[pair.first], partner = is_wall ? pair.second : b->all->listed_index[pair.second];
    for (uint32_t k = owner == NOT_LISTED ? 0 : first[owner]; owner != NOT_LISTED && k < first[owner + 1]; k++) {
        scree_manifold *old = (scree_manifold *)before->manifolds.data + k;
        if (old->is_wall != is_wall || ((const scree_pair *)before->general.data)[k].second != partner) continue;
        scree_manifold carried = *old;
        old->data = NULL;
        return carried;
    }
    const int32_t *species = b->all->particles.species;
    size_t column = is_wall ? b->host->species_count + pair.second : (size_t)species[pair.second];
    return (scree_manifold){.is_wall = is_wall, .detector = b->detectors->choice[(size_t)species[pair.first] * b->detectors->columns + column]};
}

static void fill_pairs(void *context, size_t begin, size_t end) {
    const build *b = context;
    const int64_t *id = b->all->particles.id;
    scree_pair *balls = b->near->now.balls.data, *general = b->near->now.general.data;
    memset(b->near->pairs.slots + b->first_slot[begin], 0, (b->first_slot[end] - b->first_slot[begin]) * sizeof(scree_slot));
    for (size_t i = begin; i < end; i++) {
        const uint32_t *partner = partners_of(b, i);
        size_t ball = b->first_ball[i], other = b->first_general[i];
        for (uint32_t slot = b->first_slot[i]; slot < b->first_slot[i + 1]; slot++, partner++) {
            bool is_wall = *partner & WALL_BIT;
            if (!is_wall && id[*partner] < id[i]) continue;
            scree_pair pair = make_pair(b, (uint32_t)i, slot, *partner);
            if (!is_wall && takes_ball_path(b, i, pair.second)) {
                balls[ball] = pair;
                carry_ball(b, ball++, pair);
            } else {
                general[other] = pair;
                b->near->pairs.manifolds[other++] = carry_manifold(b, pair, is_wall);
            }
        }
    }
}

static void release_manifolds(list_generation *generation) {
    for (size_t k = 0; k < generation->general_count; k++) free(((scree_manifold *)generation->manifolds.data)[k].data);
    generation->general_count = 0;
}

static bool fit_pieces(lists *near, size_t count) {
    if (count <= near->piece_count) return true;
    buffer *grown = realloc(near->partners, count * sizeof *grown);
    if (!grown) return false;
    memset(grown + near->piece_count, 0, (count - near->piece_count) * sizeof *grown);
    near->partners = grown, near->piece_count = count;
    return true;
}

static bool running_sum(uint32_t *counts, size_t count) {
    uint64_t sum = counts[0] = 0;
    for (size_t i = 1; i <= count; i++) counts[i] = (uint32_t)(sum += counts[i]);
    return sum <= UINT32_MAX;
}

static bool fit_pairs(const build *b, size_t count) {
    lists *near = b->near;
    size_t balls = b->first_ball[count], general = b->first_general[count];
    scree_pairs *pairs = &near->pairs;
    *pairs = (scree_pairs){
        .ball_count = balls,
        .balls = buffer_fit(&near->now.balls, balls, sizeof(scree_pair)),
        .ball_history = buffer_fit(&near->now.history, balls * (size_t)near->history_count, sizeof(double)),
        .ball_touching = buffer_fit(&near->touching, balls, sizeof(bool)),
        .general_count = general,
        .general = buffer_fit(&near->now.general, general, sizeof(scree_pair)),
        .manifolds = buffer_fit(&near->now.manifolds, general, sizeof(scree_manifold)),
        .first_slot = b->first_slot,
        .slots = buffer_fit(&near->slots, b->first_slot[count], sizeof(scree_slot))};
    return pairs->balls && pairs->ball_history && pairs->ball_touching && pairs->general && pairs->manifolds && pairs->slots;
}

bool lists_build(lists *near, store *all, const scree_host *host, const detector_table *detectors) {
    size_t count = all->particles.count;
    list_generation spare = near->before;
    near->before = near->now;
    near->now = spare;
    near->pairs = (scree_pairs){0};
    build b = {near, all, host, detectors, buffer_fit(&near->first_slot, count + 1, sizeof(uint32_t)),
               buffer_fit(&near->now.first_ball, count + 1, sizeof(uint32_t)),
               buffer_fit(&near->now.first_general, count + 1, sizeof(uint32_t)), false};
    if (!b.first_slot || !b.first_ball || !b.first_general || !fit_pieces(near, count / PIECE + 1) ||
        !grid_build(&near->cells, &all->particles, &host->cell, near->skin))
        return false;
    parallel_run(count, PIECE, find_partners, &b);
    if (b.failed || !running_sum(b.first_slot, count) || !running_sum(b.first_ball, count) ||
        !running_sum(b.first_general, count) || !fit_pairs(&b, count)) {
        near->pairs = (scree_pairs){0};
        return false;
    }
    parallel_run(count, PIECE, fill_pairs, &b);
    near->now.general_count = near->pairs.general_count;
    release_manifolds(&near->before);

    for (size_t i = 0; i < count; i++) {
        all->listed_index[i] = (uint32_t)i;
        scree_set(all->listed_position, i, scree_get(all->particles.position, i));
    }
    return true;
}

static void release_generation(list_generation *generation) {
    release_manifolds(generation);
    buffer *rooms[] = {&generation->balls, &generation->history, &generation->general, &generation->manifolds,
                       &generation->first_ball, &generation->first_general};
    for (size_t k = 0; k < sizeof rooms / sizeof(void *); k++) free(rooms[k]->data);
}

void lists_release(lists *near) {
    release_generation(&near->now);
    release_generation(&near->before);
    grid_release(&near->cells);
    for (size_t k = 0; k < near->piece_count; k++) free(near->partners[k].data);
    free(near->partners);
    free(near->first_slot.data);
    free(near->slots.data);
    free(near->touching.data);
}
