/* scree_bvh_visit with its functions as arguments, as a device needs them. */
#ifndef BVH_WALK_H
#define BVH_WALK_H

#include <scree/mesh.h>

typedef void bvh_visit(void *context, scree_nearest found);
typedef bool bvh_filter(void *context, scree_vec centre, double radius);

static inline bool bvh_takes_all(void *context, scree_vec centre, double radius) {
    (void)context, (void)centre, (void)radius;
    return true;
}

void scree_bvh_walk(const scree_bvh *bvh, scree_vec point, double range, bvh_visit *visit, bvh_filter *may_be_near,
                    void *context);

#endif
