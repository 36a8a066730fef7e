/* Writes one frame at a time behind the time loop. */
#ifndef SCRIBE_H
#define SCRIBE_H

#include "vtkhdf.h"

#include <pthread.h>

typedef struct scribe {
    frame held;
    const char *made_by, *unfinished, *path;
    pthread_t thread;
    bool is_busy, has_failed;
    scree_error error;
} scribe;

/* It must not be busy. It writes `held` as `unfinished`, renames that to `path`, and releases the frame. */
void scribe_start(scribe *writer);
/* False if any frame has failed. */
bool scribe_wait(scribe *writer, scree_error *error);

#endif
