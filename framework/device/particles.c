/* Copies the particles and the bonds to the device, and back. Both sides keep them in the same order. */
#include "state.h"

static void *host_column(const store *all, int k) {
    void *data;
    memcpy(&data, all->columns[k].pointer, sizeof data);
    return data;
}

static bool is_of_solids(const store *all, int k) { return all->columns[k].pointer == &all->particles.solid; }

static const void *twins_of_solids(device *own) {
    const store *all = &own->sim->store;
    const scree_solid **twins = (const scree_solid **)all->scratch;
    for (size_t i = 0; i < all->particles.count; i++) twins[i] = device_solid(own, all->particles.solid[i]);
    return twins;
}

static void send_bonds(device *own) {
    const simulation *sim = own->sim;
    bonds *all = &own->sim->bonds, *twin = &own->staged->sim.bonds;
    if (!(twin->count = all->count)) return;
    if (!bonds_link(all, (size_t)(sim->free_made + sim->fixed_made))) DEVICE_FAIL(own, "out of memory");
    twin->key_count = all->key_count;
    twin->items = device_put(own, &own->bond_items, all->items, all->count, sizeof *all->items);
    twin->results = device_put(own, &own->bond_results, all->results, all->count, sizeof *all->results);
    twin->history = device_put(own, &own->bond_history, all->history, all->count * all->stride, sizeof(double));
    twin->first = device_put(own, &twin->first_room, all->first, all->key_count + 1, sizeof *all->first);
    twin->touches = device_put(own, &twin->touch_room, all->touches, 2 * all->count, sizeof *all->touches);
    twin->breaking = device_fit(own, &twin->breaking_room, all->count, sizeof *all->breaking);
    device_fit(own, &twin->place_room, all->key_count, sizeof(uint32_t));
}

void send_particles(device *own) {
    const store *all = &own->sim->store;
    store *twin = &own->staged->sim.store;
    const size_t count = twin->particles.count = all->particles.count;
    for (int k = 0; k < all->column_count; k++) {
        void *address =
            device_put(own, &own->columns[k], is_of_solids(all, k) ? twins_of_solids(own) : host_column(all, k), count,
                       all->columns[k].size);
        memcpy((char *)twin + ((const char *)all->columns[k].pointer - (const char *)all), &address, sizeof address);
    }
    device_put(own, &own->host_solids, all->particles.solid, count, sizeof(const scree_solid *));
    if (!grid_take_census(&all->particles, 0, &own->sizes)) DEVICE_FAIL(own, "out of memory");
    send_bonds(own);
}

void fetch_particles(device *own) {
    const store *all = &own->sim->store;
    const bonds *joints = &own->sim->bonds;
    for (int k = 0; k < all->column_count; k++)
        device_read(own, host_column(all, k), is_of_solids(all, k) ? own->host_solids.data : own->columns[k].data,
                    all->particles.count * all->columns[k].size);
    device_read(own, joints->items, own->bond_items.data, joints->count * sizeof *joints->items);
    device_read(own, joints->results, own->bond_results.data, joints->count * sizeof *joints->results);
    device_read(own, joints->history, own->bond_history.data, joints->count * joints->stride * sizeof(double));
}
