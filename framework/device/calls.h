/* A device has no pointers to functions. Its program reaches the scene's plugins through these, which program.c writes.
 */
#ifndef CALLS_H
#define CALLS_H

#ifdef SCREE_DEVICE

#include <scree/bond.h>
#include <scree/device.h>

void call_move(const void *self, const scree_world *world, size_t begin, size_t end, double step);
bool call_is_due(const void *self, const scree_world *world, size_t pair);
void call_detect(const void *self, const scree_world *world, size_t pair);
void call_collide_pair(const void *self, const scree_world *world, size_t pair, bool was_due, double step);
void call_collide_ball(const void *self, const scree_world *world, const scree_partners *near, size_t particle,
                       double step);
void call_finish(const void *self, const scree_world *world, size_t particle, double step);
scree_integrate call_before, call_after;

/* By their numbers in the scene's lists. */
void call_detector(size_t number, const void *self, scree_query *query);
void call_field(size_t number, const void *self, const scree_host *host, size_t begin, size_t end);
void call_bond(size_t number, const void *self, scree_link_block *block, scree_column *history);
/* By the number that a solid has in place of the pointer. */
void call_distances(size_t number, const void *self, size_t count, const double *x, const double *y, const double *z,
                    double *distance);

/* The device's compiler fails on it if an instance has another size there. */
void check_sizes(void);

/* Constants there. */
extern const int scree_part_room, scree_all_balls, frame_bytes;

#endif
#endif
