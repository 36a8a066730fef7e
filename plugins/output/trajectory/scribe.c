#include "scribe.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void *write_frame(void *context) {
    scribe *writer = context;
    writer->has_failed = !write_loose(&writer->held, writer->made_by, writer->unfinished, &writer->error) ||
                         (rename(writer->unfinished, writer->path) != 0 &&
                          !scree_fail_at(&writer->error, writer->path, 0, "cannot write it: %s", strerror(errno)));
    frame_release(&writer->held);
    return NULL;
}

/* A checkpoint may use HDF5 meanwhile, which only some builds of it allow. */
void scribe_start(scribe *writer) {
    hbool_t is_safe = false;
    H5is_library_threadsafe(&is_safe);
    writer->is_busy = is_safe && pthread_create(&writer->thread, NULL, write_frame, writer) == 0;
    if (!writer->is_busy) write_frame(writer);
}

bool scribe_wait(scribe *writer, scree_error *error) {
    if (writer->is_busy) pthread_join(writer->thread, NULL);
    writer->is_busy = false;
    if (writer->has_failed) *error = writer->error;
    return !writer->has_failed;
}
