#include <scree/container.h>
#include <scree/mesh.h>

static double solid_distance(const scree_host *host, const scree_container *container, scree_vec point) {
    double distance = INFINITY;
    for (const scree_wall *wall = host->walls; host->wall_count && wall < host->walls + host->wall_count; wall++)
        if (!wall->placed.solid->sheet && !scree_is_fitting(container, wall))
            distance = scree_min(distance, scree_placed_distance(&wall->placed, point));
    return distance;
}

double scree_container_cast(const scree_host *host, const scree_container *container, scree_vec from,
                            scree_vec direction, double limit) {
    enum { MAX_STRIDES = 20000 };
    for (const scree_wall *wall = host->walls; host->wall_count && wall < host->walls + host->wall_count; wall++)
        if (wall->placed.solid->sheet && !scree_is_fitting(container, wall))
            limit = scree_bvh_cast(wall->placed.solid->sheet, scree_to_solid(&wall->placed, from),
                                   quat_unrotate(wall->placed.orientation, direction), limit);
    double gone = 0;
    for (int stride = 0; stride < MAX_STRIDES && gone < limit; stride++) {
        const double clear = solid_distance(host, container, vec_step(from, gone, direction));
        if (clear <= 1e-12 * gone) return gone;
        gone += clear;
    }
    return limit;
}

bool scree_container_holds(const scree_host *host, const scree_container *container, scree_vec point) {
    const scree_vec way = vec_sub(container->centre, point);
    return scree_container_cast(host, container, point, vec_unit(way), vec_norm(way)) >= vec_norm(way);
}

bool scree_fitting_encloses(const scree_host *host, const scree_container *container, scree_vec point) {
    for (const scree_wall *wall = host->walls; host->wall_count && wall < host->walls + host->wall_count; wall++)
        if (wall->placed.solid->sheet && scree_is_fitting(container, wall) && box_beyond(wall->extent, point) < 0 &&
            fabs(scree_bvh_winding(wall->placed.solid->sheet, scree_to_solid(&wall->placed, point))) > 0.75)
            return true;
    return false;
}

static double area_at(const scree_host *host, const scree_container *container, long level, double height) {
    enum { POINTS = 1024 };
    if (container->is_prism) return container->area;
    double held = 0;
    for (long k = 0; k < POINTS; k++)
        held += scree_container_holds(
            host, container,
            vec_with(scree_spread_in_box(container->box, level * POINTS + k), container->axis, container->up * height));
    return held / POINTS * box_volume(scree_with_heights(container, container->box, 0, 1));
}

void scree_measure_capacity(const scree_host *host, const scree_container *container, scree_capacity *capacity) {
    *capacity =
        (scree_capacity){scree_bottom_height(container, container->box), scree_top_height(container, container->box)};
    const double pitch = (capacity->top - capacity->floor) / SCREE_LEVELS;
    for (long k = 0; k < SCREE_LEVELS; k++)
        capacity->volume[k + 1] =
            capacity->volume[k] + pitch * area_at(host, container, k, capacity->floor + ((double)k + 0.5) * pitch);
}

double scree_volume_under(const scree_capacity *capacity, double height) {
    const double at = scree_clamp((height - capacity->floor) / (capacity->top - capacity->floor), 0, 1) * SCREE_LEVELS;
    const int k = (int)scree_min(at, SCREE_LEVELS - 1);
    return capacity->volume[k] + (at - k) * (capacity->volume[k + 1] - capacity->volume[k]);
}

double scree_height_holding(const scree_capacity *capacity, double volume) {
    int k = 0;
    while (k < SCREE_LEVELS - 1 && capacity->volume[k + 1] < volume) k++;
    const double share =
        (volume - capacity->volume[k]) / scree_max(capacity->volume[k + 1] - capacity->volume[k], SCREE_TINY);
    return capacity->floor + (k + scree_clamp(share, 0, 1)) * (capacity->top - capacity->floor) / SCREE_LEVELS;
}
