/* Makes whole files of frames. */
#include "vtkhdf.h"

#include <errno.h>
#include <string.h>

enum { CHUNK_ROWS = 8192 };

/* `ok` is false if a write has failed already. */
static bool close_written(hid_t file, bool ok, const char *path, scree_error *error) {
    const int cause = errno;
    if (file >= 0 && H5Fclose(file) >= 0 && ok) return true;
    return scree_fail_at(error, path, 0, "cannot write it: %s", strerror(ok ? errno : cause));
}

bool write_loose(const frame *one, const char *made_by, const char *path, scree_error *error) {
    const hid_t file =
        vtkhdf_create(path, one->holds, one->count < CHUNK_ROWS ? one->count + 1 : CHUNK_ROWS, false, made_by);
    return close_written(file, file >= 0 && vtkhdf_append(file, one), path, error);
}

static bool is_same_layout(const layout *a, const layout *b) {
    return a->has_bonds == b->has_bonds && memcmp(a->quantities, b->quantities, sizeof a->quantities) == 0;
}

static bool read_clip(stored_frames *from, const scree_clip *clip, frame_memory memory, frame *found,
                      scree_error *error) {
    *found = (frame){0};
    if (from->path != clip->path && (vtkhdf_close(from), !vtkhdf_open(from, clip->path, error))) return false;
    if (!vtkhdf_read(from, clip->index, memory, found, error)) return false;
    if (!isnan(clip->time)) found->time = clip->time;
    return true;
}

bool splice_packed(const scree_clip *clips, size_t count, frame_memory memory, const char *path, scree_error *error) {
    stored_frames from = {H5I_INVALID_HID};
    frame one;
    bool was_read = read_clip(&from, &clips[count - 1], memory, &one, error);
    const layout holds = from.holds;
    /* A chunk that a frame leaves part full is packed again by the next, so it should not be much larger than one. */
    const hid_t file =
        was_read ? vtkhdf_create(path, holds, one.count < CHUNK_ROWS ? one.count + 256 : CHUNK_ROWS, true, from.made_by)
                 : H5I_INVALID_HID;
    bool was_written = file >= 0;
    for (size_t k = 0; was_read && was_written && k < count; k++) {
        frame_release(&one);
        was_read =
            read_clip(&from, &clips[k], memory, &one, error) &&
            (is_same_layout(&holds, &from.holds) ||
             scree_fail_at(error, clips[k].path, 0, "it has other arrays than %s, such as of bonds or a temperature",
                           clips[count - 1].path));
        was_written = !was_read || vtkhdf_append(file, &one);
    }
    was_written = close_written(file, was_written, path, was_read ? error : &(scree_error){0});
    frame_release(&one), vtkhdf_close(&from);
    return was_read && was_written;
}
