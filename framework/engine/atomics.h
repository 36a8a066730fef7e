/* What several threads may do to one value, on the CPU and on a device. No order changes what these come to. */
#ifndef ATOMICS_H
#define ATOMICS_H

#include <scree/compiler.h>

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

#ifdef SCREE_DEVICE
uint32_t scree_atomic_add(uint32_t *count, uint32_t more);
uint64_t scree_atomic_add_wide(uint64_t *sum, uint64_t more);
uint64_t scree_atomic_max_wide(uint64_t *most, uint64_t value);
#endif

/* Returns the count before. */
static inline uint32_t count_up(uint32_t *count) {
    return SCREE_EITHER(__atomic_fetch_add(count, 1, __ATOMIC_RELAXED), scree_atomic_add(count, 1));
}

static inline void raise_to(_Atomic uint64_t *most, uint64_t value) {
#ifdef SCREE_DEVICE
    if (value > *most) scree_atomic_max_wide((uint64_t *)most, value);
#else
    for (uint64_t seen = *most; value > seen && !atomic_compare_exchange_weak(most, &seen, value);) continue;
#endif
}

/* Numbers that are not negative have their bits in the same order. */
static inline void raise_number(_Atomic double *most, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (value > 0) raise_to((_Atomic uint64_t *)most, bits);
}

#endif
