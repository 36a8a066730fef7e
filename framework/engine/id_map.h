/* Finds a particle's place from its id. */
#ifndef ID_MAP_H
#define ID_MAP_H

#include "bulk.h"
#include "store.h"

typedef struct id_map {
    bool is_bulk; /* set this, and zero the rest */
    const int64_t *ids;
    size_t mask;
    buffer entries; /* each a place plus one */
} id_map;

/* The ids must stay as they are while it is used. False if memory ran out. */
bool id_map_build(id_map *map, const int64_t *ids, size_t count);
/* NOT_LISTED if it has none. */
uint32_t id_map_find(const id_map *map, int64_t id);
void id_map_release(id_map *map);

#endif
