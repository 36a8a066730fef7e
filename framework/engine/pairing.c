/* Makes the pairs that have manifolds, and hands each what it kept in the last lists. */
#include "lists.h"

typedef struct build {
    lists *near;
    const store *all;
    const scree_host *host;
    const detector_table *detectors;
    const uint32_t *first_slot, *first_pair;
} build;

static const uint32_t *partners_of(const build *b, size_t i) {
    const tiling *tiles = &b->near->tiling;
    if (b->near->partners) return b->near->partners + b->first_slot[i];
    return (const uint32_t *)tiles->memory[i / tiles->size].partners.data +
           (b->first_slot[i] - b->first_slot[i - i % tiles->size]);
}

static scree_pair make_pair(const build *b, uint32_t i, uint32_t slot, uint32_t partner) {
    if (partner & WALL_BIT) return (scree_pair){i, partner & ~WALL_BIT, {slot, slot}};
    const uint32_t *theirs = partners_of(b, partner);
    uint32_t at = 0;
    while (theirs[at] != i) at++;
    return (scree_pair){i, partner, {slot, b->first_slot[partner] + at}};
}

static const scree_pair *find_old_pair(const build *b, scree_pair pair, bool is_wall) {
    const list_generation *before = &b->near->before;
    const uint32_t *first = before->first_pair.data;
    const uint32_t owner = b->all->listed_index[pair.first],
                   partner = is_wall ? pair.second : b->all->listed_index[pair.second];
    for (uint32_t k = owner == NOT_LISTED ? 0 : first[owner]; owner != NOT_LISTED && k < first[owner + 1]; k++) {
        const scree_pair *old = (const scree_pair *)before->pairs.data + k;
        if (old->second == partner && ((const scree_manifold *)before->manifolds.data)[k].is_wall == is_wall)
            return old;
    }
    return NULL;
}

/* With its slots. */
static scree_manifold carry_manifold(const build *b, scree_pair pair, bool is_wall) {
    const list_generation *before = &b->near->before;
    const scree_pair *old = find_old_pair(b, pair, is_wall);
    for (int end = 0; end <= !is_wall; end++)
        b->near->pairs.slots[pair.slot[end]] =
            old ? ((const scree_slot *)before->slots.data)[old->slot[end]] : (scree_slot){0};
    if (old) {
        scree_manifold *own = (scree_manifold *)before->manifolds.data + (old - (const scree_pair *)before->pairs.data),
                       carried = *own;
        own->anchors = NULL;
        return carried;
    }
    const int32_t *species = b->all->particles.species;
    size_t column = is_wall ? b->host->species_count + pair.second : (size_t)species[pair.second];
    return (scree_manifold){.is_wall = is_wall,
                            .detector =
                                b->detectors->choice[(size_t)species[pair.first] * b->detectors->columns + column]};
}

void lists_fill_pairs(lists *near, const store *all, const scree_host *host, const detector_table *detectors,
                      size_t begin, size_t end) {
    const build job = {near, all, host, detectors, near->pairs.first_slot, near->now.first_pair.data}, *b = &job;
    const int64_t *id = b->all->particles.id;
    scree_pair *pairs = b->near->now.pairs.data;
    const size_t quantities = (size_t)b->host->quantity_count;
    memset(b->near->pairs.fluxes + quantities * b->first_slot[begin], 0,
           quantities * (b->first_slot[end] - b->first_slot[begin]) * sizeof(double));
    const uint32_t *partner = partners_of(b, begin);
    for (size_t i = begin, index = b->first_pair[begin]; i < end; i++) {
        for (uint32_t slot = b->first_slot[i]; slot < b->first_slot[i + 1]; slot++, partner++) {
            bool is_wall = *partner & WALL_BIT;
            if (!is_wall && id[*partner] < id[i]) continue;
            pairs[index] = make_pair(b, (uint32_t)i, slot, *partner);
            b->near->pairs.manifolds[index] = carry_manifold(b, pairs[index], is_wall);
            index++;
        }
    }
}

void lists_note_places(const store *all, size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++) all->listed_index[i] = (uint32_t)i;
    for (int axis = 0; axis < 3; axis++)
        memcpy(all->listed_position[axis] + begin, all->particles.position[axis] + begin,
               (end - begin) * sizeof(double));
}
