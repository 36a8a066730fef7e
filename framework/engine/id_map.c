#include "id_map.h"

/* Ids that follow each other mostly share a cache line. */
static size_t home(const id_map *map, int64_t id) {
    return ((((uint64_t)id >> 4) * 0x9e3779b97f4a7c15U >> 32) + (uint64_t)id) & map->mask;
}

bool id_map_build(id_map *map, const int64_t *ids, size_t count) {
    size_t size = 2;
    while (size < 2 * count) size *= 2;
    uint32_t *entries = (map->is_bulk ? buffer_fit_bulk : buffer_fit)(&map->entries, size, sizeof *entries);
    if (!entries) return false;
    memset(entries, 0, size * sizeof *entries);
    map->ids = ids, map->mask = size - 1;
    for (size_t i = 0; i < count; i++) {
        size_t at = home(map, ids[i]);
        while (entries[at]) at = (at + 1) & map->mask;
        entries[at] = (uint32_t)i + 1;
    }
    return true;
}

uint32_t id_map_find(const id_map *map, int64_t id) {
    const uint32_t *entries = map->entries.data;
    if (!entries) return NOT_LISTED;
    size_t at = home(map, id);
    while (entries[at] && map->ids[entries[at] - 1] != id) at = (at + 1) & map->mask;
    return entries[at] - 1;
}

void id_map_release(id_map *map) { buffer_release_bulk(&map->entries); }
