/* Carries what never changes to the device, each thing once. */
#include "state.h"

enum { SLAB = 1 << 20, ALIGNMENT = 16, FIRST_ROOM = 64 };

static struct carried *slot_of(const cargo *all, const void *original, size_t bytes) {
    size_t at = (uintptr_t)original * 0x9e3779b97f4a7c15U >> 32;
    for (;; at++) {
        struct carried *slot = &all->table[at & (all->room - 1)];
        if (!slot->original || (slot->original == original && slot->bytes == bytes)) return slot;
    }
}

void *cargo_find(const cargo *all, const void *original, size_t bytes) {
    return all->room ? slot_of(all, original, bytes)->address : NULL;
}

static bool make_room(cargo *all) {
    if (2 * all->count < all->room) return true;
    const cargo old = *all;
    const size_t room = old.room ? 2 * old.room : FIRST_ROOM;
    struct carried *table = calloc(room, sizeof *table);
    if (!table) return false;
    all->table = table, all->room = room;
    for (size_t k = 0; k < old.room; k++)
        if (old.table[k].original) *slot_of(all, old.table[k].original, old.table[k].bytes) = old.table[k];
    free(old.table);
    return true;
}

void cargo_flush(device *own) {
    cargo *all = &own->cargo;
    if (all->used > all->sent)
        device_write(own, all->slab_address + all->sent, all->slab + all->sent, all->used - all->sent);
    all->sent = all->used;
}

/* The back end frees it all at the end. */
void *cargo_add(device *own, const void *contents, size_t bytes) {
    cargo *all = &own->cargo;
    if (!bytes) return NULL;
    if (bytes > SLAB / 4) return device_put(own, &(buffer){0}, contents, bytes, 1);
    if (all->used + bytes > SLAB)
        cargo_flush(own), all->slab_address = device_fit(own, &(buffer){0}, SLAB, 1), all->used = all->sent = 0;
    if (own->has_failed) return NULL;
    const size_t at = all->used;
    memcpy(all->slab + at, contents, bytes), all->used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return all->slab_address + at;
}

static void *carry(scree_carrier *carrier, const void *original, const void *contents, size_t bytes) {
    cargo *all = (cargo *)carrier;
    if (!original) return NULL;
    if (!make_room(all)) return DEVICE_FAIL(all->owner, "out of memory"), NULL;
    struct carried *slot = slot_of(all, original, bytes);
    if (!slot->original)
        *slot = (struct carried){original, bytes, cargo_add(all->owner, contents, bytes)}, all->count++;
    return slot->address;
}

void cargo_open(device *own) {
    own->cargo = (cargo){{carry},
                         own,
                         .slab = arena_alloc(&own->sim->scene->reader.memory, SLAB, 1),
                         device_fit(own, &(buffer){0}, SLAB, 1)};
}

void cargo_copy_instance(device *own, const scree_plugin *plugin, void *copy, const void *self, size_t size) {
    const scree_carries_table *table = scree_find_ability(plugin, SCREE_CARRIES);
    scree_error reason;
    memcpy(copy, self, size);
    if (table && !table->carry(copy, &own->cargo.carrier, &reason)) device_refuse(own, plugin, reason.message);
}

void *cargo_instance(device *own, const scree_plugin *plugin, const void *self, size_t size) {
    if (!size || !self) return NULL;
    arena memory = {0};
    void *copy = arena_alloc(&memory, 1, size > plugin->self_size ? size : plugin->self_size);
    cargo_copy_instance(own, plugin, copy, self, size);
    void *address = carry(&own->cargo.carrier, self, copy, size);
    arena_release(&memory);
    return address;
}

void cargo_release(cargo *all) { free(all->table); }
