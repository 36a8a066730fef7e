/* Shares numbered jobs among the ranks. A process that is alone does them all. */
#ifndef TURNS_H
#define TURNS_H

#include "../arena.h"
#include "../ranks/ranks.h"

/* Short jobs are dealt out like cards; the first rank has job 0. */
bool turns_is_dealt(size_t job);
/* Every rank gets what the one that was dealt the job has. The text may be NULL. */
void turns_tell(size_t job, void *data, size_t bytes);
void turns_tell_text(size_t job, arena *memory, const char **text);

/* Long ones go to whichever rank is free. It claims one by making a folder, since a rank that is at work answers no
 * message. */
typedef struct turns {
    arena *memory;
    const char *stem; /* of their names */
    size_t count;
} turns;

/* All the ranks must see that folder. */
turns turns_begin(arena *memory, const char *folder, size_t count);
/* On a failure it clears `ok`. */
bool turns_claim(const turns *all, size_t job, bool *ok, scree_error *error);
/* Waits for the other ranks. */
void turns_end(const turns *all);

#endif
