/* Frames of particles as VTKHDF poly data: a point and a vertex cell for each, and a line for each bond. */
#ifndef VTKHDF_H
#define VTKHDF_H

#include <scree/output.h>

#include <hdf5.h>

enum {
    POSITION,
    ID,
    SPECIES,
    RADIUS,
    ORIENTATION,
    VELOCITY,
    SPIN,
    FORCE,
    CARRIED,
    ARRAY_COUNT = CARRIED + SCREE_MAX_QUANTITIES
};
enum { BOND_TENSION, BOND_FORCE, BOND_STRAIN, BOND_WRAPS, LINE_ARRAY_COUNT };

/* What a file holds beyond the particles' motion. Zeroed, nothing. */
typedef struct layout {
    int quantity_count;
    char quantities[SCREE_MAX_QUANTITIES][64];
    bool has_bonds;
} layout;

/* Where frames are kept: the host's bulk memory, or the heap. */
typedef struct frame_memory {
    void *(*allocate)(size_t count, size_t size);
    void (*release)(void *memory);
} frame_memory;

#define ON_HEAP ((frame_memory){calloc, free})

/* In memory every value is a double, which holds any id exactly. */
typedef struct frame {
    layout holds;
    double time;
    size_t count, line_count;
    double *arrays[ARRAY_COUNT];
    double *ends;                          /* two points for each line */
    double *line_arrays[LINE_ARRAY_COUNT]; /* for all the cells: a zero for each vertex, and then the lines' */
    frame_memory memory;
} frame;

bool frame_allocate(frame *made, frame_memory memory, layout holds, size_t count, size_t line_count);
void frame_release(frame *made);
size_t frame_width(int array);

/* These return false, or a negative handle, on any failure. */
hid_t vtkhdf_create(const char *name, layout holds, size_t chunk_rows, bool compress, const char *made_by);
bool vtkhdf_append(hid_t file, const frame *added);

typedef struct stored_frames {
    hid_t file;
    const char *path;
    layout holds;
    size_t count;
    char made_by[4096];
} stored_frames;

/* Close it, and release a frame, even after a failure. */
bool vtkhdf_open(stored_frames *stored, const char *name, scree_error *error);
bool vtkhdf_read(const stored_frames *stored, size_t index, frame_memory memory, frame *found, scree_error *error);
void vtkhdf_close(stored_frames *stored);

/* splice.c. A time of NaN leaves a clip's own. */
bool splice_packed(const scree_clip *clips, size_t count, frame_memory memory, const char *path, scree_error *error);
/* One frame, quickly, with no compression. */
bool write_loose(const frame *one, const char *made_by, const char *path, scree_error *error);

#endif
