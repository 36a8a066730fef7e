/* Frames of particles as VTKHDF poly data: a point and a vertex cell for each, and a line for each bond. */
#ifndef VTKHDF_H
#define VTKHDF_H

#include <scree/quantity.h>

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
    const scree_quantity *const *quantities;
    bool has_bonds;
} layout;

/* In memory every value is a double, which holds any id exactly. */
typedef struct frame {
    layout holds;
    double time;
    size_t count, line_count;
    double *arrays[ARRAY_COUNT];
    double *ends;                          /* two points for each line */
    double *line_arrays[LINE_ARRAY_COUNT]; /* for all the cells: a zero for each vertex, and then the lines' */
} frame;

bool frame_allocate(frame *made, layout holds, size_t count, size_t line_count);
void frame_release(frame *made);
size_t frame_width(int array);

/* These return false, or a negative handle, on any failure. */
hid_t vtkhdf_create(const char *name, layout holds, size_t chunk_rows, bool compress, const char *made_by);
bool vtkhdf_append(hid_t file, const frame *added);
/* Reads a file of one frame. Release the frame even after a failure. */
bool vtkhdf_read(const char *name, layout holds, frame *found);

/* The same for the particles' motion in any frame of an open file, which has `vtkhdf_count` of them. */
hid_t vtkhdf_open(const char *name);
size_t vtkhdf_count(hid_t file);
bool vtkhdf_read_frame(hid_t file, size_t index, frame *found);

#endif
