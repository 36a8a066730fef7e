/* What the host and the kernels share. */
#ifndef FRAME_H
#define FRAME_H

#include "../engine/simulation.h"

#include <scree/device.h>

typedef enum pair_mark { NOT_DUE, DUE, ANSWERED } pair_mark;

/* All its pointers are addresses on the device. */
typedef struct frame {
    /* First, so that a service finds the frame from the host. It has only what the kernels read, so that they can run
     * the engine's own functions. */
    simulation sim;
    scree_partners balls, old_balls;
    uint8_t *marks; /* a pair_mark for each pair */
    uint32_t *due, due_count;
    /* The manifolds' points lie here. What one outgrows stays behind until the pool is full. */
    char *pool;
    uint64_t pool_size, pool_used;
    bool is_pool_full;
    /* For surveys. */
    force_tally tally;
    scree_vec centre, axis;
    _Atomic uint64_t extremes[6];
    _Atomic double greatest;
    uint64_t sum;
} frame;

/* The first few each have a kernel of their own, in which they need no more registers than they use. */
typedef enum task {
    MOVE,
    RESOLVE_BOND,
    SUM_LOADS,
    DETECT,
    COLLIDE_PAIR,
    COLLIDE_BALL,
    FINISH,
    SELECT_DUE,
    FIRST_CHORE,
    FILL = FIRST_CHORE,
    GATHER,
    COPY,
    SUM_CHUNK,
    SPREAD_CHUNK,
    MEASURE_BOX,
    COUNT_ITEM,
    PLACE_ITEM,
    COUNT_PARTNERS,
    MEASURE_SLICE,
    LIST_PARTNERS,
    FILL_PAIRS,
    NOTE_PLACE,
    NOTE_KEY,
    FIND_ENDS,
    MEASURE_POOL,
    MOVE_POINTS,
    BREAK_BOND,
    COUNT_ENERGY,
    COUNT_FORCE,
    MEASURE_RADIUS
} task;

typedef struct job {
    frame *shared;
    task what;
    void *to;
    const void *from;
    const uint32_t *order;
    size_t number;
    double step;
    uint64_t spare;
} job;

enum { SCAN_CHUNK = 64 };

/* The entries that a slice needs, of a store of `count` particles. */
static inline uint32_t slice_size(const scree_partners *near, size_t slice, size_t count) {
    uint32_t most = 0;
    for (size_t i = slice * SCREE_SLICE; i < (slice + 1) * SCREE_SLICE && i < count; i++)
        most = near->counts[i] > most ? near->counts[i] : most;
    return most * SCREE_SLICE;
}

/* Bits that are in the order of the numbers, and back. */
static inline uint64_t ordered_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static inline double from_ordered_bits(uint64_t ordered) {
    const uint64_t bits = ordered >> 63 ? ordered ^ (uint64_t)1 << 63 : ~ordered;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
