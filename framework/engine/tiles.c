#include "tiles.h"

#include <string.h>

enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS };

bool tile_set_aside(tile_memory *memory, size_t stride) {
    const bool *touching = memory->touching.data;
    const double *history = memory->history.data;
    const uint32_t *names = memory->names.data, (*pairs)[2] = (const uint32_t(*)[2])memory->pairs.data;
    size_t count = 0;
    for (size_t k = 0; k < memory->count; k++) count += touching[k];
    if (!(memory->kept_keys = malloc((count + 1) * (sizeof(uint64_t) + stride * sizeof(double))))) return false;
    memory->kept_history = (double *)(memory->kept_keys + count + 1), memory->kept_count = count;
    for (size_t k = 0, at = 0; k < memory->count; at += touching[k++]) {
        memory->kept_keys[at] = (uint64_t)names[pairs[k][0]] << 32 | names[pairs[k][1]];
        for (size_t h = 0; h < stride; h += 4)
            memcpy(memory->kept_history + at * stride + h, history + k * stride + h, 4 * sizeof(double));
    }
    memory->count = 0;
    return true;
}

void tile_drop_aside(tile_memory *memory) { free(memory->kept_keys), memory->kept_keys = NULL, memory->kept_count = 0; }

bool tiling_fit(tiling *tiles, size_t count, size_t size) {
    tiles->old_size = tiles->size, tiles->size = size;
    if (count <= tiles->capacity) return true;
    tile_memory *grown = realloc(tiles->memory, count * sizeof *grown);
    if (!grown) return false;
    memset(grown + tiles->capacity, 0, (count - tiles->capacity) * sizeof *grown);
    tiles->memory = grown, tiles->capacity = count;
    return true;
}

/* A radix sort that passes over the bits in which all keys agree. Returns whichever array holds the result. */
static ball_pair *sort(ball_pair *pairs, ball_pair *spare, size_t count) {
    uint64_t varying = 0;
    for (size_t k = 1; k < count; k++) varying |= pairs[k].key ^ pairs[0].key;
    while (varying) {
        int shift = __builtin_ctzll(varying);
        uint32_t first[DIGITS + 1] = {0};
        for (size_t k = 0; k < count; k++) first[(pairs[k].key >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++) first[digit] += first[digit - 1];
        for (size_t k = 0; k < count; k++) spare[first[(pairs[k].key >> shift) % DIGITS]++] = pairs[k];
        ball_pair *sorted = spare;
        spare = pairs, pairs = sorted;
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    return pairs;
}

/* Numbers the guests as they are met, through a hash table whose entries are a guest's number plus one. */
static void number_locally(scree_tile *tile, const ball_pair *sorted, uint32_t (*pairs)[2], uint32_t *guests,
                           uint32_t *table, size_t mask) {
    size_t own = tile->end - tile->begin;
    for (size_t k = 0; k < 2 * tile->pair_count; k++) {
        uint32_t index = sorted[k / 2].index[k % 2];
        size_t local = index - tile->begin;
        if (local >= own) {
            size_t at = (index * 0x9e3779b97f4a7c15U >> 32) & mask;
            while (table[at] && guests[table[at] - 1] != index) at = (at + 1) & mask;
            if (!table[at]) guests[tile->guest_count] = index, table[at] = (uint32_t)++tile->guest_count;
            local = own + table[at] - 1;
        }
        pairs[k / 2][k % 2] = (uint32_t)local;
    }
}

/* The first old pair whose key is not less. Keys are asked for in order, so it is seldom far past the last answer. */
static size_t seek(const tile_memory *old, uint64_t key, size_t from) {
    const uint64_t *keys = old->kept_keys;
    size_t stride = 1, end = from;
    for (; end < old->kept_count && keys[end] < key; end += stride, stride *= 2) from = end + 1;
    for (end = end < old->kept_count ? end : old->kept_count; from < end;) {
        size_t middle = (from + end) / 2;
        if (keys[middle] < key) from = middle + 1;
        else end = middle;
    }
    return from;
}

static void carry_history(const scree_tile *tile, const ball_pair *sorted, const tiling *tiles, const store *all,
                          size_t stride) {
    static const double NONE[4];
    size_t last_tile = SIZE_MAX, last = 0;
    for (size_t k = 0; k < tile->pair_count; k++) {
        /* Either particle's old tile held the pair. This tile's own particle was most likely in one and the same. */
        uint32_t listed =
            all->listed_index[sorted[k].index[sorted[k].index[0] - tile->begin >= tile->end - tile->begin]];
        const double *kept = NULL;
        if (listed != NOT_LISTED) {
            size_t old_tile = listed >> __builtin_ctzll(tiles->old_size);
            const tile_memory *old = &tiles->memory[old_tile];
            last = seek(old, sorted[k].key, old_tile == last_tile ? last : 0), last_tile = old_tile;
            if (last < old->kept_count && old->kept_keys[last] == sorted[k].key)
                kept = old->kept_history + last * stride;
        }
        tile->touching[k] = kept != NULL;
        for (size_t h = 0; h < stride; h += 4)
            memcpy(tile->history + k * stride + h, kept ? kept + h : NONE, sizeof NONE);
    }
}

bool tile_build(scree_tile *tile, tile_memory *memory, ball_pair *found, size_t count, const tiling *tiles,
                const store *all, size_t history_stride) {
    size_t crossing = 0, table_size = 1;
    for (size_t k = 0; k < count; k++)
        crossing += found[k].index[0] - tile->begin >= tile->end - tile->begin ||
                    found[k].index[1] - tile->begin >= tile->end - tile->begin;
    while (table_size < 2 * crossing) table_size *= 2;

    uint32_t(*pairs)[2] = buffer_fit(&memory->pairs, count, sizeof *pairs),
    *guests = buffer_fit(&memory->guests, crossing, sizeof *guests);
    tile->history = buffer_fit(&memory->history, count * history_stride, sizeof(double));
    tile->touching = buffer_fit(&memory->touching, count, sizeof(bool));
    if (!pairs || !guests || !tile->history || !tile->touching) return false;
    tile->pairs = (const uint32_t(*)[2])pairs, tile->guests = guests, tile->pair_count = memory->count = count;
    if (count == 0) return true;

    const ball_pair *sorted = sort(found, found + count, count);

    number_locally(tile, sorted, pairs, guests, memset(found + 2 * count, 0, table_size * sizeof(uint32_t)),
                   table_size - 1);
    carry_history(tile, sorted, tiles, all, history_stride);
    const size_t own = tile->end - tile->begin;
    uint32_t *names = buffer_fit(&memory->names, own + tile->guest_count, sizeof *names);
    for (size_t k = 0; names && k < own + tile->guest_count; k++)
        names[k] = ball_name(all->particles.id[scree_tile_particle(tile, k)]);
    return names != NULL;
}

void tiling_release(tiling *tiles) {
    for (tile_memory *memory = tiles->memory; tiles->capacity; tiles->capacity--, memory++) {
        free(memory->names.data), free(memory->history.data), free(memory->pairs.data);
        free(memory->touching.data), free(memory->guests.data), free(memory->partners.data), tile_drop_aside(memory);
    }
    free(tiles->memory);
}
