/* Small allocations that live as long as a scene, and are freed together. Arrays that grow with the particle count do
 * not come from here: their failure is an error value. A process that cannot get a few bytes cannot report it either,
 * so here it ends. */
#ifndef ARENA_H
#define ARENA_H

#include <stddef.h>

typedef struct arena {
    struct arena_piece *last;
} arena;

/* Called when memory runs out. It must not return; by default it is `abort`. */
extern void (*arena_exhausted)(void);

/* Zeroed. */
void *arena_alloc(arena *memory, size_t count, size_t size);
char *arena_format(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3), returns_nonnull));
/* Makes room for one more item in an array of `count` that only this function has sized, and returns the array. */
void *arena_extend(arena *memory, void *items, size_t count, size_t size);
void arena_release(arena *memory);

#define ARENA_APPEND(memory, items, count, ...) \
    ((items) = arena_extend(memory, items, count, sizeof(__typeof__(*(items)))), (items)[(count)++] = (__VA_ARGS__))

#endif
