/* What any solver needs to know of a listed pair. */
#ifndef SCREE_PAIRS_H
#define SCREE_PAIRS_H

#include "solver.h"

SCREE_BEGIN

/* From the first body's centre to the second's. */
SCREE_KERNEL scree_vec scree_pair_offset(const scree_host *host, const scree_pair *pair, bool is_wall) {
    scree_vec position = scree_get(host->particles->position, pair->first);
    if (is_wall) return vec_sub(host->walls[pair->second].placed.position, position);
    return scree_nearest_image(&host->cell, vec_sub(scree_get(host->particles->position, pair->second), position));
}

/* The two bodies, with the first one's centre at the origin. */
SCREE_KERNEL void scree_pose_pair(const scree_host *host, const scree_pair *pair, bool is_wall, scree_placed *first,
                                  scree_placed *second) {
    const scree_particles *p = host->particles;
    first->solid = p->solid[pair->first], first->position = vec(0, 0, 0),
    first->orientation = scree_orientation(p, pair->first);
    if (is_wall) *second = host->walls[pair->second].placed;
    else second->solid = p->solid[pair->second], second->orientation = scree_orientation(p, pair->second);
    second->position = scree_pair_offset(host, pair, is_wall);
}

/* Its place in a table with a row and a column for each material. */
SCREE_KERNEL int scree_pair_materials(const scree_world *world, const scree_pair *pair, bool is_wall) {
    const int32_t *material = world->host->particles->material;
    return material[pair->first] * world->laws->material_count +
           (is_wall ? world->host->walls[pair->second].material : material[pair->second]);
}

SCREE_KERNEL double scree_pair_travel(const scree_host *host, const scree_pair *pair, bool is_wall) {
    const double *travel = host->particles->travel;
    return travel[pair->first] + *(is_wall ? &host->walls[pair->second].travel : &travel[pair->second]);
}

/* The gap between the bounding spheres, or between one and the wall. */
static inline double scree_pair_clearance(const scree_host *host, const scree_pair *pair, bool is_wall) {
    const scree_particles *p = host->particles;
    if (!is_wall)
        return vec_norm(scree_pair_offset(host, pair, false)) - (p->reach[pair->first] + p->reach[pair->second]);
    const scree_placed *wall = &host->walls[pair->second].placed;
    return scree_placed_distance(wall, scree_get(p->position, pair->first)) - p->reach[pair->first];
}

SCREE_END
#endif
