/* Finds the space that holds a bed. */
#include "simulation.h"

#include <scree/container.h>

double space_distance(const scree_host *host, scree_vec point, bool with_fittings) {
    double distance = INFINITY;
    for (size_t w = 0; w < host->wall_count; w++)
        if (with_fittings || !host->walls[w].is_fitting)
            distance = scree_min(distance, scree_placed_distance(&host->walls[w].placed, point));
    return distance;
}

double space_wall_distance(const scree_host *host, scree_vec point) { return space_distance(host, point, true); }

/* A mesh that runs through the periodic cell holds the particles. One that stands within it is in their way. */
static bool spans_cell(const scree_cell *cell, scree_box box) {
    const scree_vec spare = vec_step(box_size(box), -0.9, cell->length);
    return spare.x >= 0 && spare.y >= 0 && spare.z >= 0;
}

/* The first that is a container, or else the largest that may be one, or else a periodic cell. -1 if there is none. */
static int suggest(const simulation *sim, const scree_vec *inside) {
    int best = -1, best_rank = 0;
    for (int b = 0; b < (int)sim->scene->boundary_count; b++) {
        const equipment *own = &sim->equipment[b];
        const bool is_periodic = vec_norm2(own->layout.cell.length) > 0;
        const int rank = own->layout.is_container                                              ? (is_periodic ? 1 : 3)
                         : own->layout.may_contain && spans_cell(&sim->host.cell, own->extent) ? 2
                                                                                               : 0;
        if (!rank || !own->is_present || (inside && (is_periodic || box_beyond(own->extent, *inside) > 0))) continue;
        const double gain = best < 0 ? 0 : box_volume(own->extent) - box_volume(sim->equipment[best].extent);
        if (inside ? best < 0 || gain < 0 : rank > best_rank || (rank == 2 && best_rank == 2 && gain > 0))
            best = b, best_rank = rank;
    }
    return best;
}

scree_box space_interior(const simulation *sim) {
    const int boundary = suggest(sim, NULL);
    return boundary < 0 ? box_around(vec(NAN, NAN, NAN), 0) : sim->equipment[boundary].extent;
}

/* How far a ray goes before it meets a wall or a periodic face; infinite if it never does. */
static double cast(const scree_host *host, const scree_container *container, scree_vec from, scree_vec direction) {
    double limit = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double length = vec_get(host->cell.length, axis), speed = vec_get(direction, axis);
        double ahead = vec_get(vec_sub(host->cell.min, from), axis) + (speed > 0 ? length : 0);
        if (length > 0 && speed != 0) limit = scree_min(limit, ahead / speed);
    }
    return scree_container_cast(host, container, from, direction, limit);
}

static void measure(const scree_host *host, scree_vec from, int axis, scree_container *container) {
    const scree_vec direction = vec_with(vec(0, 0, 0), axis, 1);
    scree_box *box = &container->box;
    box->min = vec_with(box->min, axis, vec_get(from, axis) - cast(host, container, from, vec_scale(direction, -1)));
    box->max = vec_with(box->max, axis, vec_get(from, axis) + cast(host, container, from, direction));
}

static bool is_sheet(const simulation *sim, int boundary) {
    return boundary >= 0 && sim->equipment[boundary].wall_count &&
           sim->wall_solids[sim->equipment[boundary].first_wall]->sheet;
}

/* A tube that is drawn with flat sides counts as round, with the same area, if it has about 24 or more. */
static void trace_outline(const scree_host *host, scree_vec centre, scree_container *container) {
    double least = INFINITY, most = 0;
    for (int k = 0; k < SCREE_OUTLINE_RAYS; k++) {
        double length = container->outline[k] = cast(host, container, centre, scree_outline_ray(container, k));
        container->area += SCREE_PI * length * length / SCREE_OUTLINE_RAYS;
        least = scree_min(least, length), most = scree_max(most, length);
    }
    const bool is_faceted = is_sheet(simulation_of(host), container->boundary) && least > 0.99 * most;
    container->centre = centre, container->radius = is_faceted                  ? sqrt(container->area / SCREE_PI)
                                                    : least > (1 - 1e-6) * most ? most
                                                                                : 0;
}

static bool keeps_section(const scree_host *host, const scree_container *container) {
    const int axis = container->axis;
    const double floor = vec_get(container->up > 0 ? container->box.min : container->box.max, axis);
    for (int ray = 0; ray < SCREE_OUTLINE_RAYS; ray += 97) {
        const double share = ray % 3 == 0 ? 0.5 : ray % 3 == 1 ? 0.1 : 0.001;
        const scree_vec lower =
            vec_with(container->centre, axis, floor + share * (vec_get(container->centre, axis) - floor));
        if (!(fabs(cast(host, container, lower, scree_outline_ray(container, ray)) / container->outline[ray] - 1) <
              1e-4))
            return false;
    }
    return true;
}

/* An open end of the container is where its boundary ends. */
static void close_ends(const simulation *sim, bool is_suggested, scree_container *container) {
    const scree_box *own = container->boundary < 0 ? NULL : &sim->equipment[container->boundary].extent;
    const bool has_ends = own && is_sheet(sim, container->boundary);
    double bottom = scree_bottom_height(container, container->box), top = scree_top_height(container, container->box);
    if (own && (has_ends || (is_suggested && isinf(top)))) top = scree_min(top, scree_top_height(container, *own));
    if (has_ends) bottom = scree_max(bottom, scree_bottom_height(container, *own));
    container->box = scree_with_heights(container, container->box, isinf(bottom) ? sim->floor : bottom, top);
}

bool space_find_container(const scree_host *host, const scree_vec *inside, scree_container *container,
                          scree_error *error) {
    const simulation *sim = simulation_of(host);
    const scree_vec up = vec_norm2(sim->up) > 0 ? sim->up : vec(0, 0, 1);
    int axis = 0;
    while (axis < 3 && fabs(vec_get(up, axis)) < 1 - 1e-12) axis++;
    if (axis == 3) return scree_fail(error, "gravity does not run along an axis");
    *container =
        (scree_container){.axis = axis, .up = vec_get(up, axis) > 0 ? 1 : -1, .boundary = suggest(sim, inside)};
    if (!inside && container->boundary < 0) return scree_fail(error, "no boundary is a container");
    const scree_box extent = container->boundary < 0 ? box_of_nothing() : sim->equipment[container->boundary].extent;
    scree_vec centre = inside ? *inside : vec_middle(extent.min, extent.max);
    container->centre = centre;
    if (!(scree_container_cast(host, container, centre, up, SCREE_TINY) > 0))
        return scree_fail(error, "the point (%g, %g, %g) m is in a wall", centre.x, centre.y, centre.z);

    scree_box *box = &container->box;
    /* Going to the middle of each chord in turn finds the widest ones. */
    for (int round = 0; round < 4; round++) {
        int across = (axis + 1 + round % 2) % 3;
        measure(host, centre, across, container);
        centre = vec_with(centre, across, vec_get(vec_middle(box->min, box->max), across));
        if (!isfinite(vec_norm2(centre))) return scree_fail(error, "the boundaries are open along %c", "xyz"[across]);
    }
    measure(host, centre, axis, container);
    close_ends(sim, !inside, container);
    if (isinf(scree_bottom_height(container, *box))) return scree_fail(error, "the boundaries have no floor");
    trace_outline(host, centre, container);
    container->is_prism = keeps_section(host, container);
    /* It may be wider at another height. */
    if (!container->is_prism && container->boundary >= 0)
        *box = scree_with_heights(container, scree_fit_to_cell(&host->cell, box_joined(*box, extent)),
                                  scree_bottom_height(container, *box), scree_top_height(container, *box));
    return true;
}
