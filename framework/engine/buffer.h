/* Arrays that are refilled from scratch, and only ever grow. */
#ifndef BUFFER_H
#define BUFFER_H

#include <stdlib.h>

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

#endif
