/* What a pair keeps from step to step, apart from the lists: the form in which it is saved, or goes to another rank. */
#ifndef KEPT_PAIRS_H
#define KEPT_PAIRS_H

#include "id_map.h"
#include "lists.h"

typedef struct simulation simulation;

/* Ids, the lower first. For a wall, `second` is its number plus WALLS. */
typedef struct pair_key {
    int64_t first, second;
} pair_key;

#define WALLS (INT64_C(1) << 32)

typedef struct kept_manifold {
    scree_manifold own; /* its pointer means nothing */
    scree_slot slots[2];
    double flux[SCREE_MAX_QUANTITIES];
} kept_manifold;

typedef struct kept_pair {
    pair_key key;
    const kept_manifold *manifold; /* NULL for two balls, which are kept only while they touch */
    const void *values;            /* the balls' history, or all that follows a manifold's `anchors` */
    uint32_t places[2];            /* as they are listed; a wall has the first's */
} kept_pair;

/* Of its values. */
size_t kept_pair_bytes(const kept_pair *pair, int history_count);

typedef void take_pair(void *context, const kept_pair *pair);

/* Hands over each listed pair once. `ids` are in the order of the last build. */
void kept_pairs_list(const lists *near, const int64_t *ids, int quantity_count, take_pair *take, void *context);
/* Puts it into lists that were just built, if they have that pair. False if memory ran out. */
bool kept_pair_restore(const simulation *sim, const id_map *places, const kept_pair *pair);

#endif
