/* The files that grow with a run. The host holds them, so that a resume can take each back to its checkpoint. */
#ifndef STREAMS_H
#define STREAMS_H

#include "../arena.h"

#include <scree/error.h>

#include <stdint.h>
#include <stdio.h>

typedef struct stream_mark {
    int64_t length;
    uint32_t check; /* the CRC of so many bytes */
} stream_mark;

typedef struct stream {
    FILE *file; /* NULL once it is closed */
    const char *path;
    size_t owner;
    bool is_waiting; /* to be resumed; what is written until then is dropped */
    stream_mark mark;
} stream;

typedef struct streams {
    stream *items;
    size_t count;
} streams;

FILE *streams_open(streams *all, arena *memory, stream made, scree_error *error);
bool streams_flush(const streams *all, size_t owner, scree_error *error);
bool streams_close(streams *all, size_t owner, scree_error *error);
void streams_release(streams *all);

bool stream_take_mark(stream *own, scree_error *error);
/* Fails if the file does not hold what it held then. */
bool stream_check_mark(const stream *own, scree_error *error);
/* Cuts each one that is waiting back to its mark, and goes on from there. */
bool streams_resume(streams *all, scree_error *error);

#endif
