#include "streams.h"

#include <scree/file.h>

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

FILE *streams_open(streams *all, arena *memory, stream made, scree_error *error) {
    if ((made.file = scree_create_file(made.is_waiting ? "/dev/null" : made.path, error)))
        ARENA_APPEND(memory, all->items, all->count, made);
    return made.file;
}

bool streams_flush(const streams *all, size_t owner, scree_error *error) {
    for (size_t k = 0; k < all->count; k++)
        if (all->items[k].owner == owner && all->items[k].file &&
            !scree_flush_file(all->items[k].file, all->items[k].path, error))
            return false;
    return true;
}

bool streams_close(streams *all, size_t owner, scree_error *error) {
    bool ok = true;
    for (size_t k = 0; k < all->count; k++) {
        stream *own = &all->items[k];
        if (own->owner == owner && own->file) ok &= scree_close_file(own->file, own->path, error), own->file = NULL;
    }
    return ok;
}

void streams_release(streams *all) {
    for (size_t k = 0; k < all->count; k++) streams_close(all, all->items[k].owner, &(scree_error){0});
}

static bool extend_mark(const char *path, stream_mark *mark, int64_t length) {
    unsigned char bytes[1 << 16];
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    for (ssize_t count = 1; file >= 0 && mark->length < length && count > 0;) {
        const size_t left = (size_t)(length - mark->length);
        if ((count = pread(file, bytes, left < sizeof bytes ? left : sizeof bytes, mark->length)) > 0)
            *mark = (stream_mark){mark->length + count, (uint32_t)crc32(mark->check, bytes, (uInt)count)};
    }
    if (file >= 0) close(file);
    return file >= 0 && mark->length == length;
}

bool stream_take_mark(stream *own, scree_error *error) {
    return scree_flush_file(own->file, own->path, error) &&
           (extend_mark(own->path, &own->mark, ftello(own->file)) ||
            scree_fail_at(error, own->path, 0, "it has been removed or cut short during the run"));
}

bool stream_check_mark(const stream *own, scree_error *error) {
    stream_mark now = {0};
    return (extend_mark(own->path, &now, own->mark.length) && now.check == own->mark.check) ||
           scree_fail_at(error, own->path, 0,
                         "cannot resume, since this file has been removed or changed; put the run's own back");
}

bool streams_resume(streams *all, scree_error *error) {
    for (size_t k = 0; k < all->count; k++) {
        stream *own = &all->items[k];
        if (!own->is_waiting) continue;
        /* The plugin holds this FILE, so it must stay valid even if the file cannot be opened. */
        const int file = open(own->path, O_WRONLY | O_CLOEXEC);
        const bool ok = (file >= 0 && fflush(own->file) == 0 && ftruncate(file, own->mark.length) == 0 &&
                         dup2(file, fileno(own->file)) >= 0 && fseeko(own->file, 0, SEEK_END) == 0) ||
                        scree_fail_at(error, own->path, 0, "cannot write it: %s", strerror(errno));
        if (file >= 0) close(file);
        if (!ok) return false;
        own->is_waiting = false;
    }
    return true;
}
