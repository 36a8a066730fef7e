/* Does a job in a process of its own, so that a plugin that crashes ends only that job. */
#ifndef APART_H
#define APART_H

#include <scree/error.h>

#include <stddef.h>

/* The job fills `size` bytes at `answer`, which may hold no pointers, and returns an exit status. So does this. Threads
 * do not survive a fork, so the caller must have run nothing in parallel. */
int do_apart(int (*job)(const void *context, void *answer, scree_error *error), const void *context, void *answer,
             size_t size, scree_error *error);

/* From the first job on, SIGINT and SIGTERM go on to the job, and are noted here. */
bool apart_was_interrupted(void);

#endif
