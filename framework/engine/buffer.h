/* Arrays that only ever grow. */
#ifndef BUFFER_H
#define BUFFER_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct buffer {
    void *data;
    size_t bytes;
} buffer;

/* Returns room for `count` items, on a cache line's boundary, or NULL. The old contents may be lost. */
static inline void *buffer_fit(buffer *room, size_t count, size_t size) {
    if (room->data && count * size <= room->bytes) return room->data;
    free(room->data);
    room->bytes = (count * size + count * size / 4) / 64 * 64 + 64;
    return room->data = aligned_alloc(64, room->bytes);
}

/* For an array that keeps its contents; `items` is the address of its pointer. Its room is the next power of two. */
static inline bool array_extend(void *items, size_t count, size_t size) {
    void *old, *grown;
    if (count & (count - 1)) return true;
    memcpy(&old, items, sizeof old);
    return (grown = realloc(old, (count ? 2 * count : 1) * size)) && memcpy(items, &grown, sizeof grown);
}

/* False if memory ran out. */
#define ARRAY_APPEND(items, count, ...) \
    (array_extend(&(items), count, sizeof *(items)) && ((items)[(count)++] = (__VA_ARGS__), true))

#endif
