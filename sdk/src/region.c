#include <scree/container.h>
#include <scree/region.h>

#include <stdlib.h>

static const double DEFAULT_TRIM = 1.5; /* mean bounding diameters */
/* The greatest speed, squared, of a pellet at rest, over gravity times its bounding diameter. */
static const double SLOW = 0.1;
static const double STRAYS = 0.02; /* this share of the centres may lie beyond each end of the bed */

static bool has_box(const scree_region_keys *keys) { return !isnan(keys->region.min.x); }

bool scree_check_region(const scree_region_keys *keys, const scree_host *host, scree_error *error) {
    scree_container container;
    if (has_box(keys) && !(box_least_side(keys->region) > 0))
        return scree_fail(error, "the region's 'max' must be above its 'min'");
    return isnan(keys->inside.x) || host->find_container(host, &keys->inside, &container, error) ||
           scree_fail(error, "there is no container around 'inside', as %s", error->message);
}

bool scree_region_counts(const scree_region *region, size_t particle) {
    const scree_particles *p = region->host->particles;
    const scree_list species = region->keys->species;
    bool is_listed = species.count == 0;
    for (size_t k = 0; k < species.count; k++) is_listed |= ((const int *)species.items)[k] == p->species[particle];
    return is_listed && p->id[particle] >= 0;
}

static scree_box between_heights(const scree_region *region, double low, double high) {
    return box_shared(region->whole, scree_with_heights(&region->container, region->whole, low, high));
}

/* The container, or else the periodic cell, within any box that was given. */
static scree_box find_bounds(scree_region *region) {
    const scree_host *host = region->host;
    const scree_region_keys *keys = region->keys;
    scree_container *container = &region->container;
    region->is_enclosed =
        host->find_container(host, isnan(keys->inside.x) ? NULL : &keys->inside, container, &(scree_error){0});
    region->has_container = region->is_enclosed && container->is_prism;
    if (!region->has_container) {
        const scree_vec g = host->gravity;
        const int axis = fabs(g.z) >= scree_max(fabs(g.x), fabs(g.y)) ? 2 : fabs(g.y) >= fabs(g.x);
        *container = (scree_container){scree_fit_to_cell(&host->cell, box_around(vec(0, 0, 0), INFINITY)), axis,
                                       vec_get(g, axis) > 0 ? -1 : 1, .centre = container->centre,
                                       .boundary = region->is_enclosed ? container->boundary : -1};
    }
    for (size_t w = 0; w < host->wall_count; w++)
        region->has_sheets |= region->is_enclosed && host->walls[w].placed.solid->sheet;
    const scree_box bounds = has_box(keys) ? box_shared(container->box, keys->region) : container->box;
    region->is_whole_section =
        region->has_container &&
        vec_norm(scree_from_axis(&(scree_container){.axis = container->axis},
                                 vec_sub(box_size(container->box), box_size(bounds)))) <= 1e-9 * sqrt(container->area);
    region->is_endless = vec_get(host->cell.length, container->axis) > 0;
    return bounds;
}

typedef struct level {
    double height, reach;
} level;

static int ascending(const void *a, const void *b) {
    return (((const level *)a)->height > ((const level *)b)->height) -
           (((const level *)a)->height < ((const level *)b)->height);
}

/* From one of the bed's particles, as far up or down as their bounding spheres join. */
static double end_of_bed(const level *levels, long count, long from, long way) {
    double end = (double)way * levels[from].height;
    for (long k = from; k >= 0 && k < count; k += way) {
        const double height = (double)way * levels[k].height;
        if (height - levels[k].reach <= end + 0.1 * levels[k].reach) end = scree_max(end, height + levels[k].reach);
    }
    return (double)way * end;
}

/* Each end is drawn in to the nearest centre, so that a lattice is cut at whole layers. */
static scree_box trimmed(const scree_region *region, const level *levels, long count, double low, double high) {
    long first = 0, last = count - 1;
    while (first < last && levels[first].height < low) first++;
    while (last > first && levels[last].height > high) last--;
    return between_heights(region, levels[first].height, levels[last].height);
}

/* The largest run of levels with no gap in it. */
static const level *find_pile(const level *levels, long *count) {
    long best = 0, most = 0;
    for (long first = 0, next; first < *count; first = next) {
        double top = levels[first].height + levels[first].reach;
        for (next = first; next < *count && levels[next].height - 1.1 * levels[next].reach <= top; next++)
            top = scree_max(top, levels[next].height + levels[next].reach);
        if (next - first > most) best = first, most = next - first;
    }
    *count = most;
    return levels + best;
}

static void find_ends(scree_region *region, const level *levels, long count) {
    const scree_container *container = &region->container;
    const long lowest = (long)(STRAYS * (double)count), highest = (long)((1 - STRAYS) * (double)count);
    const double floor = scree_bottom_height(container, container->box);
    const double bottom = end_of_bed(levels, count, lowest, -1), top = end_of_bed(levels, count, highest, 1);
    const double trim = isnan(region->keys->trim) ? DEFAULT_TRIM * region->diameter : region->keys->trim;
    region->stands_on_floor =
        region->has_container && bottom <= floor + 0.01 * region->width && region->keys->species.count == 0;
    region->whole = between_heights(region, bottom, top);
    region->slab = trim == 0
                       ? region->whole
                       : trimmed(region, levels, count,
                                 (region->stands_on_floor ? floor : levels[lowest].height - region->width / 2) + trim,
                                 levels[highest].height - trim);
}

static const char *explain(const scree_region *region, bool has_sides) {
    if (!region->count) return "there are no particles to measure";
    if (!has_sides && !region->is_enclosed)
        return "there is no container; give a 'region', or a point 'inside' one that is made of several boundaries";
    if (region->left_out == region->count) return "no particles are at rest; `trim: 0` measures moving ones too";
    if (!(box_least_side(region->whole) > 0)) return "the region holds no part of the bed";
    if (vec_get(box_size(region->slab), region->container.axis) >= region->width / 2) return NULL;
    return region->left_out > region->count / 2
               ? "too few particles are at rest to leave a slab; `trim: 0` measures moving ones too"
               : "the bed, or its part in the region, is too shallow to leave a slab between its trimmed ends";
}

bool scree_find_region(const scree_region_keys *keys, const scree_snapshot *now, scree_region *region,
                       scree_error *error) {
    const scree_particles *p = now->host->particles;
    *region = (scree_region){now->host, keys};
    level *levels = malloc((now->free_count + 1) * sizeof *levels);
    if (!levels) return scree_fail(error, "out of memory");
    const scree_box bounds = find_bounds(region);
    const bool takes_all = keys->trim == 0 || region->is_endless;
    const double gravity = vec_norm(now->host->gravity);
    scree_box around = box_of_nothing();
    long count = 0;
    for (size_t k = 0; k < now->free_count; k++) {
        const size_t i = now->order[k];
        if (!scree_region_counts(region, i)) continue;
        region->count++;
        if (takes_all || gravity == 0 || vec_norm2(scree_get(p->velocity, i)) < SLOW * gravity * 2 * p->reach[i])
            levels[count++] = (level){scree_height(&region->container, scree_get(p->position, i)), p->reach[i]};
        region->width += p->solid[i]->facts.width, region->diameter += 2 * p->reach[i];
        around = box_joined(around, box_around(scree_get(p->position, i), p->reach[i]));
    }
    const bool has_sides = isfinite(vec_norm2(vec_with(box_size(bounds), region->container.axis, 0)));
    region->whole = region->slab = !region->count ? around : has_sides ? bounds : box_shared(bounds, around);
    if (region->count) region->width /= (double)region->count, region->diameter /= (double)region->count;
    qsort(levels, (size_t)count, sizeof *levels, ascending);
    const level *pile = takes_all ? levels : find_pile(levels, &count);
    region->left_out = region->count - (size_t)count;
    if (count && !region->is_endless) find_ends(region, pile, count);
    free(levels);
    region->why_no_slab = explain(region, has_sides);
    return true;
}

static bool is_beyond_sheet(const scree_region *region, scree_vec point) {
    return (region->container.radius == 0 && !scree_container_holds(region->host, &region->container, point)) ||
           scree_fitting_encloses(region->host, &region->container, point);
}

/* A block that no wall passes through is all on one side. */
static uint64_t samples_beyond_sheets(const scree_region *region, const scree_samples *samples) {
    if (region->host->wall_distance(region->host, samples->centre) > samples->radius)
        return is_beyond_sheet(region, samples->centre) ? ~(uint64_t)0 : 0;
    uint64_t mask = 0;
    for (int i = 0; i < SCREE_BLOCK; i++) mask |= (uint64_t)is_beyond_sheet(region, scree_sample(samples, i)) << i;
    return mask;
}

uint64_t scree_samples_outside(const scree_region *region, const scree_samples *samples) {
    const scree_container *container = &region->container;
    const double radius = container->radius > 0 ? container->radius : INFINITY;
    uint64_t mask =
        scree_samples_in_walls(region->host, samples, false) | scree_samples_in_walls(region->host, samples, true);
    if (region->has_sheets) mask |= samples_beyond_sheets(region, samples);
    for (int i = 0; i < SCREE_BLOCK; i++) {
        const scree_vec point = scree_sample(samples, i);
        mask |= (uint64_t)(box_beyond(region->whole, point) > 0 ||
                           vec_norm2(scree_from_axis(container, point)) > radius * radius)
                << i;
    }
    return mask;
}
