/* The bonds of a part. One that joins two ranks is in both. One that no longer holds is set aside by the rank that
 * spoke for it, since the totals and the checkpoint still count it. */
#include "../engine/parallel.h"
#include "state.h"

static uint32_t place_of(const team *crew, const id_map *places, const bond *own, int end) {
    return id_map_find(places, own->keys[end] - crew->part.fixed_made);
}

double bond_length(const simulation *sim, size_t number) {
    return vec_norm(bonds_apart(sim, &sim->bonds.items[number]));
}

double bond_range(team *crew) {
    const store *all = &crew->part.store;
    double moved = 0;
    if (!crew->part.host.has_bonds) return 0;
    for (size_t i = 0; i < all->particles.count; i++)
        moved = scree_max(
            moved, vec_norm2(scree_nearest_image(&crew->part.host.cell, vec_sub(scree_get(all->particles.position, i),
                                                                                scree_get(all->listed_position, i)))));
    combine(crew, (tally){.mosts = {crew->longest_bond, sqrt(moved)}});
    return crew->answer.mosts[0] > 0 ? crew->answer.mosts[0] + 2 * crew->answer.mosts[1] : 0;
}

void send_bonds(team *crew, const int *owners) {
    bonds *all = &crew->part.bonds;
    const scree_particles *p = &crew->part.store.particles;
    id_map present = {0};
    if (all->count && !id_map_build(&present, p->id, p->count)) run_out_of_memory(crew);
    for (size_t k = 0; k < all->count; k++) {
        const bond *own = &all->items[k];
        const uint32_t first = place_of(crew, &present, own, 0), second = place_of(crew, &present, own, 1);
        if (!own->is_copy && (!own->is_intact || first == NOT_LISTED)) pack_bond(crew, &crew->dead_bonds, all, k);
        if (own->is_intact && first != NOT_LISTED) pack_bond(crew, &crew->post.out[owners[first]], all, k);
        if (own->is_intact && second != NOT_LISTED && (first == NOT_LISTED || owners[first] != owners[second]))
            pack_bond(crew, &crew->post.out[owners[second]], all, k);
    }
    id_map_release(&present), bonds_release_items(all);
}

/* Neighbours in the store come together, and so do the two copies of a bond whose particles came from two ranks. */
static uint64_t order_of(const bond *own) {
    _Static_assert(MAX_PARTICLES < 1 << 28, "a place has 28 bits");
    return (uint64_t)own->group << 56 | (uint64_t)own->places[0] << 28 | own->places[1];
}

static bool append_copy(bonds *to, const bonds *from, size_t number) {
    return bonds_append_used(to, from->items[number], from->results[number],
                             from->stride ? from->history + number * from->stride : NULL);
}

void tie_bonds(team *crew, size_t own_count) {
    simulation *part = &crew->part;
    bonds arrived = part->bonds;
    crew->longest_bond = 0;
    if (!arrived.count) return;
    part->bonds = (bonds){.stride = arrived.stride, .is_by_place = true};
    keyed *keys = malloc(2 * arrived.count * sizeof *keys);
    size_t count = 0;
    for (uint32_t k = 0; keys && k < arrived.count; k++) {
        bond *own = &arrived.items[k];
        for (int end = 0; end < 2; end++) own->places[end] = place_of(crew, &crew->places, own, end);
        own->is_copy = own->places[0] >= own_count;
        if (own->places[0] != NOT_LISTED && own->places[1] != NOT_LISTED) keys[count++] = (keyed){order_of(own), k};
        else if (!own->is_copy) pack_bond(crew, &crew->dead_bonds, &arrived, k);
    }
    const keyed *sorted = keys ? parallel_sort(keys, keys + count, count) : NULL;
    bool ok = sorted != NULL;
    for (size_t k = 0; ok && k < count; k++)
        ok = (k && sorted[k].key == sorted[k - 1].key) || append_copy(&part->bonds, &arrived, sorted[k].index);
    for (size_t k = 0; k < part->bonds.count; k++)
        crew->longest_bond = scree_max(crew->longest_bond, bond_length(part, k));
    if (!ok || !bonds_link(&part->bonds, part->store.particles.count)) run_out_of_memory(crew);
    free(keys), bonds_release(&arrived);
}
