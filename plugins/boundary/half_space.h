/* The solid behind a plane. */
#ifndef HALF_SPACE_H
#define HALF_SPACE_H

#include <scree/boundary.h>

typedef struct half_space {
    scree_vec point, normal;
} half_space;

SCREE_KERNEL double half_space_distance(const half_space *plane, scree_vec point) {
    return vec_dot(vec_sub(point, plane->point), plane->normal);
}
SCREE_DISTANCE_LOOP(half_space_distances, half_space, half_space_distance)

static inline int half_space_faces(const void *self, scree_vec point, scree_face *faces) {
    faces[0] = scree_flat_face(half_space_distance(self, point), ((const half_space *)self)->normal);
    return 1;
}
SCREE_ON_DEVICE(half_space_faces, half_space)

/* Of the space in front of it. */
static inline scree_box half_space_extent(const half_space *plane) {
    scree_box box = box_around(vec(0, 0, 0), INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        scree_vec *side = vec_get(plane->normal, axis) > 0 ? &box.min : &box.max;
        if (fabs(vec_get(plane->normal, axis)) == 1) *side = vec_with(*side, axis, vec_get(plane->point, axis));
    }
    return box;
}

static inline void add_half_space(scree_layout *layout, const half_space *plane) {
    layout->walls[layout->wall_count++] = (scree_wall_shape){plane, half_space_distances, half_space_faces, true, true};
}

#endif
