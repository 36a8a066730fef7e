/* The one place that uses OpenMP. */
#ifndef PARALLEL_H
#define PARALLEL_H

#include <scree/solver.h>

/* Pieces start at multiples of `grain`. */
void parallel_run(size_t count, size_t grain, scree_task *task, void *context);
void parallel_set_threads(int count);
int parallel_threads(void);

#endif
