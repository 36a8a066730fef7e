/* What runs on a device, one item a thread. These files are compiled for the CPU only to be checked. */
#ifndef KERNELS_H
#define KERNELS_H

#include "../calls.h"
#include "../frame.h"

static inline job job_at(const void *given) {
    job work;
    memcpy(&work, given, sizeof work);
    return work;
}

static inline frame *frame_around(const simulation *sim) { return (frame *)sim; }

/* partners.c */
void count_partners(frame *shared, size_t i);
void list_partners(frame *shared, size_t i);

#endif
