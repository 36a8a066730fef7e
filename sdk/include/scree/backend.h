/* Back ends reach a family of devices. They know nothing of particles: the host hands them memory to hold, and a
 * program that it has put together from its own text and the plugins'. Calls act in their order, though perhaps later.
 */
#ifndef SCREE_BACKEND_H
#define SCREE_BACKEND_H

#include "plugin.h"

SCREE_BEGIN

typedef struct scree_device_facts {
    char name[256];
    bool is_gpu;
    size_t memory;    /* in bytes */
    const char *lack; /* what it would need in order to be used, or NULL */
} scree_device_facts;

#define SCREE_JOB_BYTES 64

/* The program is C, laid out as on the host, with no function pointer and no recursion. Every name in it ends in an
 * added _, so none is a word of the device's language. The back end defines these, each with that ending:
 *
 *   the types of stdint.h and stddef.h, and _Bool; the functions of math.h, with the built-ins that GCC's
 *   macros for them stand for; memcpy and memset;
 *   scree_function, scree_inline and scree_constant, which open each definition;
 *   scree_local, which opens the type of a compound literal whose address is taken;
 *   uint32_t scree_atomic_add(uint32_t *, uint32_t), which returns the old value, and likewise for uint64_t
 *   scree_atomic_add_wide and scree_atomic_max_wide.
 *
 * One kind of pointer must reach both a thread's variables and the device's memory. No multiply and add may be fused.
 */
typedef struct scree_backend {
    scree_plugin plugin;
    /* Devices are counted from 0. Returns false past the last. */
    bool (*describe)(int number, scree_device_facts *facts);
    bool (*open)(void *self, int number, scree_error *error);
    /* Called once. Each entry is a `void name_(const void *job, size_t item)`, and the list ends with NULL. */
    bool (*build)(void *self, const char *program, const char *const *entries, scree_error *error);
    /* The address is the device's, and may be stored in its memory. NULL if there is no room. `release` frees all. */
    void *(*allocate)(void *self, size_t bytes);
    void (*discard)(void *self, void *address);
    /* These two return when the host's side may be used. */
    bool (*write)(void *self, void *address, const void *data, size_t bytes, scree_error *error);
    bool (*read)(void *self, void *data, const void *address, size_t bytes, scree_error *error);
    /* Runs an entry for each item from 0 up to `count`, in any order, with a copy of SCREE_JOB_BYTES at `job`. */
    bool (*launch)(void *self, int entry, size_t count, const void *job, scree_error *error);
} scree_backend;

SCREE_END
#endif
