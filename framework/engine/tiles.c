#include "tiles.h"

#include <string.h>

enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS };

bool tiling_fit(tiling *tiles, size_t count, size_t size) {
    tiles->size = size;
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
    const uint64_t *keys = old->keys.data;
    size_t stride = 1, end = from;
    for (; end < old->count && keys[end] < key; end += stride, stride *= 2) from = end + 1;
    for (end = end < old->count ? end : old->count; from < end;) {
        size_t middle = (from + end) / 2;
        if (keys[middle] < key) from = middle + 1;
        else end = middle;
    }
    return from;
}

static void carry_history(const scree_tile *tile, const ball_pair *sorted, const tiling *before, const store *all,
                          size_t stride) {
    size_t last_tile = SIZE_MAX, last = 0;
    for (size_t k = 0; k < tile->pair_count; k++) {
        /* Either particle's old tile held the pair. This tile's own particle was most likely in one and the same. */
        uint32_t listed =
            all->listed_index[sorted[k].index[sorted[k].index[0] - tile->begin >= tile->end - tile->begin]];
        const double *kept = NULL;
        if (listed != NOT_LISTED) {
            size_t old_tile = listed >> __builtin_ctzll(before->size);
            const tile_memory *old = &before->memory[old_tile];
            last = seek(old, sorted[k].key, old_tile == last_tile ? last : 0), last_tile = old_tile;
            if (last < old->count && ((const uint64_t *)old->keys.data)[last] == sorted[k].key &&
                ((const bool *)old->touching.data)[last])
                kept = (const double *)old->history.data + last * stride;
        }
        tile->touching[k] = kept != NULL;
        for (size_t h = 0; h < stride; h++) tile->history[k * stride + h] = kept ? kept[h] : 0;
    }
}

bool tile_build(scree_tile *tile, tile_memory *memory, ball_pair *found, size_t count, const tiling *before,
                const store *all, size_t history_stride) {
    size_t crossing = 0, table_size = 1;
    for (size_t k = 0; k < count; k++)
        crossing += found[k].index[0] - tile->begin >= tile->end - tile->begin ||
                    found[k].index[1] - tile->begin >= tile->end - tile->begin;
    while (table_size < 2 * crossing) table_size *= 2;
    uint64_t *keys = buffer_fit(&memory->keys, count, sizeof *keys);
    uint32_t(*pairs)[2] = buffer_fit(&memory->pairs, count, sizeof *pairs),
    *guests = buffer_fit(&memory->guests, crossing, sizeof *guests);
    tile->history = buffer_fit(&memory->history, count * history_stride, sizeof(double));
    tile->touching = buffer_fit(&memory->touching, count, sizeof(bool));
    if (!keys || !pairs || !guests || !tile->history || !tile->touching) return false;
    tile->pairs = (const uint32_t(*)[2])pairs, tile->guests = guests, tile->pair_count = memory->count = count;
    if (count == 0) return true;

    const ball_pair *sorted = sort(found, found + count, count);
    for (size_t k = 0; k < count; k++) keys[k] = sorted[k].key;
    number_locally(tile, sorted, pairs, guests, memset(found + 2 * count, 0, table_size * sizeof(uint32_t)),
                   table_size - 1);
    carry_history(tile, sorted, before, all, history_stride);
    return true;
}

void tiling_release(tiling *tiles) {
    for (tile_memory *memory = tiles->memory; tiles->capacity; tiles->capacity--, memory++) {
        free(memory->keys.data), free(memory->history.data), free(memory->pairs.data);
        free(memory->touching.data), free(memory->guests.data), free(memory->partners.data);
    }
    free(tiles->memory);
}
