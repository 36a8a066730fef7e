#include "arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct arena_piece {
    struct arena_piece *previous;
    max_align_t data[];
} arena_piece;

void (*arena_exhausted)(void) = abort;

void *arena_alloc(arena *memory, size_t count, size_t size) {
    arena_piece *piece = calloc(1, sizeof *piece + count * size);
    if (!piece) arena_exhausted(), abort();
    piece->previous = memory->last;
    memory->last = piece;
    return piece->data;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_alloc(memory, size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

void *arena_extend(arena *memory, void *items, size_t count, size_t size) {
    if (count & (count - 1)) return items; /* the capacity is the next power of two */
    void *grown = arena_alloc(memory, count ? 2 * count : 1, size);
    return count ? memcpy(grown, items, count * size) : grown;
}

void arena_release(arena *memory) {
    while (memory->last) {
        arena_piece *piece = memory->last;
        memory->last = piece->previous;
        free(piece);
    }
}
