#include "zone.h"

bool zone_open(zone *space, const scree_host *host, scree_error *error) {
    const bool has_region = !isnan(space->region.min.x);
    if (!space->within && !isnan(space->translate.x)) return scree_fail(error, "'translate' goes with 'within'");
    if (isnan(space->translate.x)) space->translate = vec(0, 0, 0);
    space->host = host, space->box = scree_fit_to_cell(&host->cell, box_around(vec(0, 0, 0), INFINITY));
    if (has_region) space->box = box_shared(space->box, space->region);
    if (space->within)
        space->box = box_shared(space->box, box_between(vec_add(space->within->facts.box.min, space->translate),
                                                        vec_add(space->within->facts.box.max, space->translate)));
    const bool needs_container =
        !isnan(space->level) || !isnan(space->inside.x) || !isfinite(vec_norm2(box_size(space->box)));
    scree_container *container = &space->container;
    space->has_container = host->find_container(host, isnan(space->inside.x) ? NULL : &space->inside, container, error);
    if (needs_container && !space->has_container)
        return scree_fail(error,
                          "cannot tell what to fill, as %s; give a 'region', a shape to be 'within', or a point "
                          "'inside' the container",
                          error->message);
    /* A region that is apart from the container, as above it, is filled as it is. */
    space->has_container =
        space->has_container && (needs_container || box_least_side(box_shared(space->box, container->box)) > 0);
    if (space->has_container && needs_container) space->box = box_shared(space->box, container->box);
    if (!isnan(space->level)) {
        const double floor = scree_bottom_height(container, container->box);
        space->box = box_shared(space->box, scree_with_heights(container, space->box, floor, floor + space->level));
    }
    if (!isfinite(vec_norm2(box_size(space->box))))
        return scree_fail(error, "the container has no top, so give a 'level'");
    return box_least_side(space->box) > 0 ||
           scree_fail(error, "there is no room to fill; a region's 'max' must be above its 'min'");
}

scree_face zone_limit(const zone *space, scree_vec point) {
    scree_face nearest = {INFINITY};
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const double length = vec_get(space->host->cell.length, axis), way = side % 2 ? -1 : 1;
        const double distance = way * vec_get(vec_sub(point, side % 2 ? space->box.max : space->box.min), axis);
        const bool repeats = length > 0 && vec_get(box_size(space->box), axis) >= length * (1 - 1e-12);
        if (!repeats && distance < nearest.distance)
            nearest = scree_flat_face(distance, vec_with(vec(0, 0, 0), axis, way));
    }
    if (!space->within) return nearest;
    const scree_face face = scree_solid_nearest_part(space->within, vec_sub(point, space->translate));
    return -face.distance < nearest.distance ? scree_flat_face(-face.distance, vec_scale(face.normal, -1)) : nearest;
}

bool zone_holds(const zone *space, scree_vec point, double radius) {
    const scree_host *host = space->host;
    if (zone_limit(space, point).distance < radius || host->wall_distance(host, point) < radius) return false;
    return !space->has_container || (scree_container_holds(host, &space->container, point) &&
                                     !scree_fitting_encloses(host, &space->container, point));
}

SCREE_EXPORT(&PACK.plugin, &LATTICE.plugin);
