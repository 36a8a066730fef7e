/* How a plugin's own state goes into a checkpoint, and comes back. One function, `keep`, does both: it names the same
 * values in the same order, and the archive either saves them or overwrites them. Only the same version of the plugin
 * reads them again, so their layout is its own. Keep no pointer, but through `array` and `solid`. */
#ifndef SCREE_ARCHIVE_H
#define SCREE_ARCHIVE_H

#include "solid.h"

SCREE_BEGIN

/* The host remembers any failure of these, and from then on loads zeros and empty arrays. */
typedef struct scree_archive scree_archive;
struct scree_archive {
    size_t size;
    bool is_loading;
    void (*bytes)(scree_archive *archive, void *data, size_t size);
    /* `items` is the address of a pointer that is NULL or from malloc. Loading frees it, and allocates one with room
     * for the next power of two; or leaves NULL, for none. */
    void (*array)(scree_archive *archive, void *items, size_t *count, size_t item_size);
    /* A solid of the given species or, for -1, of a wall. It may be NULL. */
    void (*solid)(scree_archive *archive, const scree_solid **solid, int species);
};

#define SCREE_KEEP(archive, value) (archive)->bytes(archive, &(value), sizeof(value))
#define SCREE_KEEP_ARRAY(archive, items, count) (archive)->array(archive, &(items), &(count), sizeof *(items))

/* Called between steps. A failure to load refuses the resume. */
typedef bool scree_keep(void *self, scree_archive *archive, scree_error *error);

/* For a plugin in which the run changes nothing. */
static inline bool scree_keep_nothing(void *self, scree_archive *archive, scree_error *error) {
    return (void)self, (void)archive, (void)error, true;
}

SCREE_END
#endif
