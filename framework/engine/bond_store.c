/* Holds the bonds, and finds those of each particle. */
#include "bulk.h"
#include "simulation.h"

enum { MAX_BONDS = 2000000000 };

static bool extend(const bonds *all, void *items, size_t size) {
    void *array;
    if (!all->is_bulk) return array_extend(items, all->count, size);
    if (all->count & (all->count - 1)) return true;
    memcpy(&array, items, sizeof array);
    return (array = bulk_resize(array, all->count * size, (all->count ? 2 * all->count : 1) * size)) &&
           memcpy(items, &array, sizeof array);
}

static uint32_t *fit(const bonds *all, buffer *room, size_t count) {
    return (all->is_bulk ? buffer_fit_bulk : buffer_fit)(room, count, sizeof(uint32_t));
}

bool bonds_append(bonds *all, bond made) {
    const size_t history = all->stride * sizeof *all->history;
    if (all->count == MAX_BONDS || !extend(all, &all->items, sizeof *all->items) ||
        !extend(all, &all->results, sizeof *all->results) || (history && !extend(all, &all->history, history)))
        return false;
    if (history) memset(all->history + all->count * all->stride, 0, history);
    all->results[all->count] = (bond_result){0}, all->items[all->count++] = made;
    return true;
}

bool bonds_append_used(bonds *all, bond made, bond_result result, const double *history) {
    const size_t number = all->count;
    if (!bonds_append(all, made)) return false;
    all->results[number] = result;
    for (size_t h = 0; h < all->stride; h++) all->history[number * all->stride + h] = history[h];
    return true;
}

static uint32_t partner(const bonds *all, uint32_t touch) { return all->items[touch / 2].keys[!(touch % 2)]; }

static uint32_t holder(const bonds *all, size_t touch) {
    const bond *own = &all->items[touch / 2];
    return (all->is_by_place ? own->places : own->keys)[touch % 2];
}

bool bonds_link(bonds *all, size_t key_count) {
    if (all->first && all->linked_count == all->count) return true;
    uint32_t *first = all->first = fit(all, &all->first_room, key_count + 2);
    uint32_t *touches = all->touches = fit(all, &all->touch_room, 2 * all->count);
    all->breaking = fit(all, &all->breaking_room, all->count);
    all->key_count = 0;
    if (!first || !touches || !all->breaking) return false;
    memset(first, 0, (key_count + 2) * sizeof *first);
    for (size_t k = 0; k < 2 * all->count; k++) first[holder(all, k) + 2]++;
    for (size_t key = 2; key < key_count + 2; key++) first[key] += first[key - 1];
    for (uint32_t k = 0; k < 2 * all->count; k++) touches[first[holder(all, k) + 1]++] = k;
    for (size_t key = 0; key < key_count; key++)
        for (uint32_t k = first[key] + 1; k < first[key + 1]; k++) {
            const uint32_t moved = touches[k];
            uint32_t at = k;
            for (; at > first[key] && partner(all, touches[at - 1]) > partner(all, moved); at--)
                touches[at] = touches[at - 1];
            touches[at] = moved;
        }
    all->linked_count = all->count, all->key_count = key_count;
    return true;
}

bool bonds_hold(const bonds *all, uint32_t key, uint32_t other) {
    for (uint32_t k = key < all->key_count ? all->first[key] : 0; key < all->key_count && k < all->first[key + 1]; k++)
        if (all->items[all->touches[k] / 2].is_intact && partner(all, all->touches[k]) == other) return true;
    return false;
}

void bonds_find_ends(const bonds *all, size_t number) {
    const uint32_t *place = all->place_room.data;
    bond *own = &all->items[number];
    own->places[0] = place[own->keys[0]], own->places[1] = place[own->keys[1]];
    if (own->is_intact && (own->places[0] == NOT_LISTED || own->places[1] == NOT_LISTED))
        own->is_intact = false, all->results[number] = (bond_result){.lost = all->results[number].lost};
}

bool bonds_find_particles(simulation *sim) {
    bonds *all = &sim->bonds;
    const scree_particles *p = &sim->store.particles;
    if (!all->count) return true;
    if (!bonds_link(all, (size_t)(sim->free_made + sim->fixed_made))) return false;
    uint32_t *place = fit(all, &all->place_room, all->key_count);
    if (!place) return false;
    memset(place, 0xff, all->key_count * sizeof *place);
    for (uint32_t i = 0; i < p->count; i++)
        if ((size_t)(p->id[i] + sim->fixed_made) < all->key_count) place[p->id[i] + sim->fixed_made] = i;
    for (size_t k = 0; k < all->count; k++) bonds_find_ends(all, k);
    return true;
}

scree_bond_bounds bond_bounds(const bond *own, const scree_particles *p, const scene *loaded) {
    const instance *type = &loaded->bonds[own->group].instance;
    return ((const scree_bond *)type->plugin)
        ->bounds(type->self, own->rest_length, bond_radius(own, p), bond_mass(own, p));
}

size_t bonds_bytes_each(const bonds *all) {
    return sizeof(bond) + sizeof(bond_result) + all->stride * sizeof(double) + 2 * sizeof *all->touches;
}

void bonds_release_items(bonds *all) {
    bulk_free(all->items), bulk_free(all->results), bulk_free(all->history);
    buffer *rooms[] = {&all->first_room, &all->touch_room, &all->place_room, &all->breaking_room};
    for (size_t k = 0; k < sizeof rooms / sizeof(buffer *); k++) buffer_release_bulk(rooms[k]);
    *all = (bonds){.stride = all->stride,
                   .is_bulk = all->is_bulk,
                   .is_by_place = all->is_by_place,
                   .breakages = all->breakages,
                   .breakage_count = all->breakage_count,
                   .released = all->released};
}

void bonds_release(bonds *all) {
    bonds_release_items(all);
    free(all->breakages), all->breakages = NULL, all->breakage_count = 0, all->released = 0;
}
