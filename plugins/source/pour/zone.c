#include "pour.h"

static const double BAND_DENSITY = 0.2; /* the share of the band that bounding spheres can be counted on to fill */

/* The top of the particles that lie on something. */
static double bed_top(const pour *source, const scree_host *host, const scree_container *container, double floor) {
    const scree_particles *p = host->particles;
    double top = floor, slow = 0.1 * source->gravity * source->diameter;
    for (size_t i = 0; i < p->count; i++) {
        double height = scree_height(container, scree_get(p->position, i));
        bool lies = p->id[i] >= 0 ? p->overlap[i] > 0 && vec_norm2(scree_get(p->velocity, i)) < slow
                                  : height < floor + 2 * p->reach[i];
        if (lies && (container->is_prism || box_beyond(container->box, scree_get(p->position, i)) < 0))
            top = scree_max(top, height + p->reach[i]);
    }
    return host->greatest(host, top);
}

/* The band never rises past the container's top, so a full container stalls the pour and does not overflow. */
scree_box release_zone(const pour *source, const scree_host *host, const scree_container *container) {
    if (!source->follows_bed) return source->region;
    double floor = scree_bottom_height(container, container->box);
    double high = scree_min(bed_top(source, host, container, floor) + source->drop + (BAND + 0.5) * source->diameter,
                            scree_top_height(container, container->box) - source->width / 2);
    double low = scree_max(high - BAND * source->diameter, floor);
    return scree_with_heights(container, container->box, low, high);
}

/* Whether fittings leave a particle under a tenth of the places at this height that the walls do. */
static bool is_barred(const pour *source, const scree_host *host, const scree_container *container, double height) {
    enum { PLACES = 256 };
    const double radius = source->width / 2;
    int within = 0, clear = 0;
    for (int k = 0; k < PLACES && 10 * clear < PLACES; k++) {
        const scree_vec point =
            vec_with(scree_spread_in_box(container->box, k), container->axis, container->up * height);
        bool fits[2] = {true, true};
        for (size_t w = 0; w < host->wall_count; w++)
            fits[scree_is_fitting(container, &host->walls[w])] &=
                scree_placed_distance(&host->walls[w].placed, point) > radius;
        within += fits[0], clear += fits[0] && fits[1];
    }
    return 10 * clear < within;
}

/* The highest support plate with room above it is the floor to pour on. */
static void rise_over_plates(const pour *source, const scree_host *host, scree_container *container) {
    const double top = scree_top_height(container, container->box), step = source->width / 4;
    for (size_t w = 0; w < host->wall_count; w++) {
        if (!scree_is_fitting(container, &host->walls[w])) continue;
        const scree_box extent = host->walls[w].extent;
        const double high = scree_top_height(container, extent),
                     low = scree_max(scree_bottom_height(container, extent),
                                     scree_bottom_height(container, container->box));
        for (long k = 0; high < top - 2 * source->diameter && high - (double)k * step >= low; k++)
            if (is_barred(source, host, container, high - (double)k * step)) {
                container->box = scree_with_heights(container, container->box, high - (double)k * step, top);
                break;
            }
    }
}

bool find_container(const pour *source, const scree_host *host, scree_container *container, scree_error *error) {
    if ((source->gravity > 0 || scree_fail(error, "there is no gravity")) &&
        host->find_container(host, isnan(source->inside.x) ? NULL : &source->inside, container, error))
        return rise_over_plates(source, host, container), true;
    return scree_fail(error,
                      "cannot tell where to pour, as %s; give 'region: {min, max}', or 'inside: POINT' for a container "
                      "made of several boundaries",
                      error->message);
}

void follow_container(const scree_host *host, progress *state, bool is_first) {
    scree_container *container = &state->container;
    for (size_t w = 0; w < host->wall_count; w++) {
        if (host->walls[w].boundary != container->boundary) continue;
        const scree_vec shift = is_first ? vec(0, 0, 0) : vec_sub(host->walls[w].placed.position, state->anchor);
        container->box = box_between(vec_add(container->box.min, shift), vec_add(container->box.max, shift));
        container->centre = vec_add(container->centre, shift), state->anchor = host->walls[w].placed.position;
        state->capacity.floor += scree_height(container, shift), state->capacity.top += scree_height(container, shift);
        return;
    }
}

/* From the top of a region to whatever is under its middle. Under an open container, they go on to the next wall. */
double fall_height(const pour *source, const scree_host *host, const scree_container *container) {
    const scree_vec down = vec_unit(host->gravity), size = box_size(source->region);
    const scree_vec from = source->follows_bed
                               ? vec_with(container->centre, container->axis,
                                          container->up * scree_bottom_height(container, container->box))
                               : vec_middle(source->region.min, source->region.max);
    double fall = 0;
    for (int stride = 0; stride < 1000 && isfinite(fall); stride++)
        fall += scree_max(host->wall_distance(host, vec_step(from, fall, down)), 0);
    if (!(fall < 1e4 * source->diameter)) fall = 0;
    if (source->follows_bed) return fall + source->drop + (BAND + 1) * source->diameter;
    for (size_t i = 0; i < host->particles->count; i++)
        fall = scree_max(fall, vec_dot(vec_sub(scree_get(host->particles->position, i), from), down));
    return fall + (fabs(size.x * down.x) + fabs(size.y * down.y) + fabs(size.z * down.z)) / 2;
}

/* As many as the zone holds, in the time that they take to leave it. */
double zone_capacity(const pour *source, const scree_host *host, const scree_container *container,
                     double bounding_volume) {
    double d = source->diameter, depth = BAND * d, volume = container->area * depth;
    if (!source->follows_bed) {
        scree_vec size = vec_add(box_size(source->region), vec(d, d, d));
        scree_vec way = vec_unit(source->gravity > 0 ? host->gravity : source->velocity);
        depth = fabs(size.x * way.x) + fabs(size.y * way.y) + fabs(size.z * way.z), volume = size.x * size.y * size.z;
    }
    return scree_max(BAND_DENSITY * volume / bounding_volume, 1) / time_to_fall(source, scree_max(depth / 2, d));
}
