/* What the world and the solids offer to a plugin's device form. */
#include "kernels.h"

/* Headers whose inline functions a plugin may use, and the host does not. */
#include <scree/field.h>
#include <scree/pairs.h>
#include <scree/random.h>
#include <scree/spring.h>

/* With all that the compiler can know of it. */
SCREE_KERNEL scree_stride stride_of_one(const scree_stride *stride) {
    return (scree_stride){stride->begin, stride->begin + 1, stride->step, scree_all_balls};
}

SCREE_DEVICE_INLINE void scree_integrate_before(const scree_world *world, const scree_stride *stride) {
    const scree_stride one = stride_of_one(stride);
    call_before(world->host->particles, &one);
}

SCREE_DEVICE_INLINE void scree_integrate_after(const scree_world *world, const scree_stride *stride) {
    const scree_stride one = stride_of_one(stride);
    call_after(world->host->particles, &one);
}

/* With some to spare, since a pair's points come and go. */
bool contacts_make_room(simulation *sim, scree_manifold *manifold, size_t bytes) {
    frame *shared = frame_around(sim);
    const size_t capacity = bytes + bytes / 4 / sizeof(double) * sizeof(double),
                 at = scree_atomic_add_wide(&shared->pool_used, capacity);
    if (at + capacity > shared->pool_size) return false;
    manifold->anchors = (scree_anchor *)(shared->pool + at), manifold->capacity = (uint16_t)capacity;
    return true;
}

void scree_detect_pair(const scree_world *world, scree_manifold *manifold, scree_query *query) {
    frame *shared = frame_around(simulation_of(world->host));
    if (!contacts_answer(&shared->sim, manifold, query))
        shared->marks[manifold - world->pairs->manifolds] = DUE, shared->is_pool_full = true;
}

void scree_forget_pair(const scree_world *world, scree_manifold *manifold) { (void)world, contacts_forget(manifold); }

/* A union's own function would recurse. */
void scree_solid_distances(const scree_solid *solid, size_t count, const double *x, const double *y, const double *z,
                           double *distance) {
    if (scree_part_room == 0 || !solid->parts.count) {
        call_distances((size_t)solid->distances, solid->self, count, x, y, z, distance);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        distance[i] = INFINITY;
        for (const scree_placed *part = solid->parts.items; part < solid->parts.items + solid->parts.count; part++) {
            const scree_vec at =
                vec_add(frame_unrotate(frame_of(part->orientation), vec_sub(vec(x[i], y[i], z[i]), part->position)),
                        part->solid->facts.centre);
            double own;
            call_distances((size_t)part->solid->distances, part->solid->self, 1, &at.x, &at.y, &at.z, &own);
            distance[i] = scree_min(distance[i], own);
        }
    }
}
