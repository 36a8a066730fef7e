/* What a step costs, for sharing it among ranks. The weights are rough estimates. */
#include "soft.h"

#include <scree/ranks.h>

static const float SHAPED_BODY = 2, LISTED_BALLS = 0.2F, TOUCHING_BALLS = 1;
static const float LISTED_PAIR = 0.3F, NEAR_PAIR = 4, POINT = 2;

void soft_weigh(const void *self, const scree_world *world, size_t count, float *work) {
    const soft *solver = self;
    const scree_pairs *near = world->pairs;
    for (size_t i = 0; i < count; i++) work[i] += world->all_balls ? 1 : SHAPED_BODY;
    for (size_t k = 0; k < near->count; k++) {
        const scree_pair *pair = &near->pairs[k];
        const scree_manifold *own = &near->manifolds[k];
        scree_charge_pair(work, count, pair->first, own->is_wall ? pair->first : pair->second,
                          LISTED_PAIR + (own->anchors ? NEAR_PAIR : 0) +
                              (own->touching ? POINT * (float)own->point_count : 0));
    }
    for (size_t i = 0; solver->doze.is_active && i < count; i++)
        if (world->host->particles->state[solver->doze.first_state + IS_DOZING][i] != 0) work[i] *= 2.0F / DOZE_STRIDE;
    for (size_t t = 0; t < near->tile_count; t++) {
        const scree_tile *tile = &near->tiles[t];
        for (size_t k = 0; k < tile->pair_count; k++)
            scree_charge_pair(work + tile->begin, tile->end - tile->begin, tile->pairs[k][0], tile->pairs[k][1],
                              LISTED_BALLS + TOUCHING_BALLS * (float)tile->touching[k]);
    }
}
