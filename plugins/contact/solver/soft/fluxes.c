/* Takes what the bodies carry to the laws, and sums the fluxes in the order that the forces have. */
#include "soft.h"

void clear_tile_fluxes(const scree_world *world, const scree_tile *tile) {
    for (int q = 0; q < world->laws->quantity_count; q++)
        for (size_t i = tile->begin; i < tile->end; i++) world->host->particles->flux[q][i] = 0;
}

void gather_tile_quantities(const scree_world *world, const scree_tile *tile, const uint32_t *pairs,
                            scree_batch *batch) {
    for (int q = 0; q < world->laws->quantity_count; q++)
        for (size_t lane = 0; lane < batch->contacts.count; lane++)
            for (int body = 0; body < 2; body++)
                batch->carried[q][body][lane] =
                    world->host->particles->carried[q][scree_tile_particle(tile, tile->pairs[pairs[lane]][body])];
}

void add_tile_fluxes(const scree_world *world, const scree_tile *tile, const uint32_t *pairs,
                     const scree_batch *batch) {
    for (int q = 0; q < world->laws->quantity_count; q++)
        for (size_t lane = 0; lane < batch->contacts.count; lane++) {
            double *flux = world->host->particles->flux[q] + tile->begin;
            const uint32_t *pair = tile->pairs[pairs[lane]];
            if (pair[0] < tile->end - tile->begin) flux[pair[0]] += batch->flux[q][lane];
            if (pair[1] < tile->end - tile->begin) flux[pair[1]] -= batch->flux[q][lane];
        }
}

void gather_pair_quantities(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold,
                            scree_batch *batch, size_t lane) {
    const scree_host *host = world->host;
    for (int q = 0; q < world->laws->quantity_count; q++)
        for (size_t i = lane; i < lane + manifold->point_count; i++) {
            batch->carried[q][0][i] = host->particles->carried[q][pair->first];
            batch->carried[q][1][i] = carried_by_second(host, pair, manifold->is_wall, q);
        }
}

void set_slot_flux(const scree_world *world, const scree_pair *pair, int quantity, double flux) {
    const size_t count = (size_t)world->laws->quantity_count;
    world->pairs->fluxes[pair->slot[1] * count + (size_t)quantity] = -flux;
    world->pairs->fluxes[pair->slot[0] * count + (size_t)quantity] =
        flux; /* last, since a wall has no slot of its own */
}

void set_slot_fluxes(const scree_world *world, const scree_pair *pair, const scree_manifold *manifold,
                     const scree_batch *batch, size_t lane) {
    for (int q = 0; q < world->laws->quantity_count; q++) {
        double sum = 0;
        for (size_t i = lane; batch && i < lane + manifold->point_count; i++) sum += batch->flux[q][i];
        set_slot_flux(world, pair, q, sum);
    }
}

void sum_fluxes(const scree_world *world, size_t begin, size_t end) {
    const uint32_t *first = world->pairs->first_slot;
    for (size_t q = 0, count = (size_t)world->laws->quantity_count; q < count; q++)
        for (size_t i = begin; i < end; i++) {
            double *flux = &world->host->particles->flux[q][i];
            if (!world->ball_detector) *flux = 0;
            for (size_t slot = first[i]; slot < first[i + 1]; slot++) *flux += world->pairs->fluxes[slot * count + q];
        }
}
