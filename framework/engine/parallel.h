/* Work on all threads. parallel.c is the one place that uses OpenMP. */
#ifndef PARALLEL_H
#define PARALLEL_H

#include <scree/host.h>

enum { MAX_THREADS = 1024 };

/* Pieces start at multiples of `grain`. */
void parallel_run(size_t count, size_t grain, scree_task *task, void *context);
/* Replaces each count by the sum of it and those before it. False if memory ran out, or the sum does not fit. */
bool parallel_running_sum(uint32_t *counts, size_t count);

typedef struct keyed {
    uint64_t key;
    uint32_t index;
} keyed;
/* It is stable. Returns whichever of the two arrays holds the result, or NULL if memory ran out. */
keyed *parallel_sort(keyed *items, keyed *spare, size_t count);

/* While this is set, the time of each task that has pieces to share is added to it. */
extern _Thread_local double *parallel_seconds;
double clock_seconds(void);

/* The calling thread's own memory, until its next call; or NULL. */
void *parallel_scratch(size_t bytes);
void parallel_release_scratch(void);
void parallel_set_threads(int count);
int parallel_threads(void);

#endif
