/* For a solver that can run on a device. There the host keeps the same particles, pairs and slots as on the CPU, and
 * calls the solver for one item at a time. Only the pairs of balls are laid out in another way. */
#ifndef SCREE_DEVICE_H
#define SCREE_DEVICE_H

#include "batch.h"

SCREE_BEGIN

/* Each ball's partners that are balls, in the order of their ids. A pair is in the lists of both, each with a copy of
 * its history. The lists of a slice of particles are interleaved, so that neighbouring threads read adjacent memory. */
typedef struct scree_partners {
    uint32_t *counts;  /* for each particle */
    uint32_t *first;   /* for each slice, its first entry */
    uint32_t *entries; /* a partner's index, and two flags */
    double *history;   /* value h of entry e is at [h * entry_count + e]; it counts only if the pair touches */
    size_t entry_count;
} scree_partners;

#define SCREE_SLICE 32
#define SCREE_PARTNER_TOUCHES 0x80000000U /* the solver's to set */
#define SCREE_PARTNER_IS_FIRST 0x40000000U
#define SCREE_PARTNER_INDEX 0x3fffffffU

SCREE_KERNEL size_t scree_partner_entry(const scree_partners *near, size_t particle, size_t number) {
    return near->first[particle / SCREE_SLICE] + number * SCREE_SLICE + particle % SCREE_SLICE;
}

/* Ability. These stand for `interact`, in this order. All but the first need a device form, as does `move`. */
#define SCREE_DEVICE_STEPS "scree.device_steps/1"
typedef struct scree_device_steps_table {
    /* On the host, whose particles and pairs may be out of date. The instance is then copied to the device. */
    void (*begin)(void *self, const scree_world *world, double step);
    /* Whether to call `detect` for a pair. */
    bool (*is_due)(const void *self, const scree_world *world, size_t pair);
    /* It may change only the pair's manifold, since it is undone and repeated if the anchors find no room. */
    void (*detect)(const void *self, const scree_world *world, size_t pair);
    void (*collide_pair)(const void *self, const scree_world *world, size_t pair, bool was_due, double step);
    /* Only if the world has a `ball_detector`. */
    void (*collide_ball)(const void *self, const scree_world *world, const scree_partners *near, size_t particle,
                         double step);
    void (*finish)(const void *self, const scree_world *world, size_t particle, double step);
} scree_device_steps_table;

/* A device form reaches the world's functions through these. */
#ifdef SCREE_DEVICE
void scree_integrate_before(const scree_world *world, const scree_stride *stride);
void scree_integrate_after(const scree_world *world, const scree_stride *stride);
void scree_detect_balls(const scree_world *world, scree_ball_block *block);
void scree_detect_pair(const scree_world *world, scree_manifold *manifold, scree_query *query);
void scree_forget_pair(const scree_world *world, scree_manifold *manifold);
/* A copy, whose counts the compiler knows. */
scree_laws scree_laws_of(const scree_world *world);
#else
SCREE_KERNEL void scree_integrate_before(const scree_world *world, const scree_stride *stride) {
    world->integrator->before(world->host->particles, stride);
}
SCREE_KERNEL void scree_integrate_after(const scree_world *world, const scree_stride *stride) {
    world->integrator->after(world->host->particles, stride);
}
SCREE_KERNEL void scree_detect_balls(const scree_world *world, scree_ball_block *block) {
    world->ball_detector->detect(block);
}
SCREE_KERNEL void scree_detect_pair(const scree_world *world, scree_manifold *manifold, scree_query *query) {
    world->detect(world, manifold, query);
}
SCREE_KERNEL void scree_forget_pair(const scree_world *world, scree_manifold *manifold) { world->forget(manifold); }
SCREE_KERNEL scree_laws scree_laws_of(const scree_world *world) { return *world->laws; }
#endif

SCREE_END
#endif
