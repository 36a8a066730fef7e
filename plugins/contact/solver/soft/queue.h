/* Anchored points on their way through the laws, a block at a time. */
#ifndef QUEUE_H
#define QUEUE_H

#include "soft.h"

typedef struct queued_pair {
    const scree_pair *pair;
    scree_manifold *manifold;
} queued_pair;

/* A wall stands in as the pair's particle until its own values are written over those. */
typedef struct lane_source {
    const scree_anchor *anchor;
    const double *history;
    uint32_t body[2];
} lane_source;

/* Of a lane's two bodies, 0 is the sharper and 1 the flatter. */
typedef struct point_queue {
    scree_batch laws;
    _Alignas(64) scree_column turn[2][4], velocity[2][3], spin[2][3], centre[2][3];
    scree_column on[2][3], normal[3], roll[2][3], rounding, weight;
    scree_column side;                       /* 1 if the sharper body is the pair's first, or else -1 */
    scree_column arm[2][3], gap;             /* from here on, 0 is the pair's first body */
    scree_column torque[2][3];               /* about each centre */
    const double *coefficients[SCREE_BLOCK]; /* those that each lane holds */
    lane_source sources[SCREE_BLOCK + 4];
    queued_pair pairs[SCREE_BLOCK];
    size_t pair_count;
} point_queue;

void queue_open(point_queue *queue, double step);
static inline bool queue_has_room(const point_queue *queue, const scree_manifold *manifold) {
    return queue->laws.contacts.count + manifold->point_count <= SCREE_BLOCK;
}
/* Each point takes the next lane. */
void queue_add(point_queue *queue, const scree_world *world, const scree_pair *pair, scree_manifold *manifold);
/* Finds every lane's gap, and its weighted force, torques and energy. These and the history are zero where the gap is
 * beyond the laws' reach. */
void queue_resolve(point_queue *queue, const scree_world *world);
/* The same for one point, in the first lane of a queue whose step is set. */
void queue_resolve_point(point_queue *q, const scree_world *world, const scree_laws *laws, const scree_pair *pair,
                         const scree_manifold *manifold, size_t point);
static inline void queue_clear(point_queue *queue) { queue->laws.contacts.count = queue->pair_count = 0; }

#endif
