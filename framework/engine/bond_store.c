/* Holds the bonds, and finds those of each particle. */
#include "simulation.h"

enum { MAX_BONDS = 2000000000 };

bool bonds_append(bonds *all, bond made) {
    const size_t history = all->stride * sizeof *all->history;
    if (all->count == MAX_BONDS || !array_extend(&all->items, all->count, sizeof *all->items) ||
        !array_extend(&all->results, all->count, sizeof *all->results) ||
        (history && !array_extend(&all->history, all->count, history)))
        return false;
    if (history) memset(all->history + all->count * all->stride, 0, history);
    all->results[all->count] = (bond_result){0}, all->items[all->count++] = made;
    return true;
}

static uint32_t partner(const bonds *all, uint32_t touch) { return all->items[touch / 2].keys[!(touch % 2)]; }

bool bonds_link(bonds *all, size_t key_count) {
    if (all->first && all->linked_count == all->count) return true;
    uint32_t *first = all->first = buffer_fit(&all->first_room, key_count + 2, sizeof *first);
    uint32_t *touches = all->touches = buffer_fit(&all->touch_room, 2 * all->count, sizeof *touches);
    all->breaking = buffer_fit(&all->breaking_room, all->count, sizeof *all->breaking);
    all->key_count = 0;
    if (!first || !touches || !all->breaking) return false;
    memset(first, 0, (key_count + 2) * sizeof *first);
    for (size_t k = 0; k < 2 * all->count; k++) first[all->items[k / 2].keys[k % 2] + 2]++;
    for (size_t key = 2; key < key_count + 2; key++) first[key] += first[key - 1];
    for (uint32_t k = 0; k < 2 * all->count; k++) touches[first[all->items[k / 2].keys[k % 2] + 1]++] = k;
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
    uint32_t *place = buffer_fit(&all->place_room, all->key_count, sizeof *place);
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

void bonds_release(bonds *all) {
    free(all->items), free(all->results), free(all->history), free(all->breakages);
    free(all->first_room.data), free(all->touch_room.data), free(all->place_room.data), free(all->breaking_room.data);
    *all = (bonds){.stride = all->stride};
}
