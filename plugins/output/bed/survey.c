#include "survey.h"

#include "coat.h"
#include "holes.h"

#include <scree/container.h>

#include <stdlib.h>
#include <string.h>

static const double RADIAL_BINS_PER_WIDTH = 20, AXIAL_BINS_PER_WIDTH = 10;
static const double LEAST_PER_BIN = 2000; /* points, on average */
enum { BLOCK_GRAIN = 1024 };

typedef struct traits {
    hole_map holes;
    bool falls_short;
} traits;

typedef struct job {
    survey *found;
    const scree_snapshot *now;
    const scree_region *region;
    const scree_bins *bins;
    const traits *species;
    scree_lattice lattice;
    double class_width;
} job;

/* What the bodies make of one block of points. */
typedef struct block {
    const job *shared;
    scree_samples samples;
    double range, distance[SCREE_BLOCK];
    size_t nearest[SCREE_BLOCK];
    uint64_t closed, in_hole;
} block;

/* One thread's counts, which it adds to the survey's at the end of its piece. */
typedef struct counts {
    long all, open, solid;
} counts;
typedef struct piece {
    counts slab, radial[MOST_BINS], axial[MOST_BINS];
    long hole, solid_before, solid_after, voids[CLASSES + 1], holes[CLASSES + 1];
} piece;

static void see_body(void *context, size_t body, const scree_placed *image) {
    block *points = context;
    const size_t particle = points->shared->now->order[body];
    scree_seen_samples seen;
    const traits *species = &points->shared->species[points->shared->now->host->particles->species[particle]];
    const hole_map *map = &species->holes;
    if (!scree_see_samples(image, &points->samples, map->labels ? INFINITY : points->range, &seen)) return;
    if (!scree_region_counts(points->shared->region, particle)) {
        for (int i = 0; i < SCREE_BLOCK; i++) points->closed |= (uint64_t)(seen.distance[i] < 0) << i;
        return;
    }
    for (int i = 0; species->falls_short && i < SCREE_BLOCK; i++)
        if (seen.distance[i] > 0 && seen.distance[i] < scree_min(points->distance[i], points->range))
            seen.distance[i] = scree_max(seen.distance[i],
                                         true_distance(image->solid, vec(seen.at[0][i], seen.at[1][i], seen.at[2][i])));
    for (int i = 0; i < SCREE_BLOCK; i++)
        if (seen.distance[i] < points->distance[i]) points->distance[i] = seen.distance[i], points->nearest[i] = body;
    if (!map->labels ||
        box_beyond(image->solid->facts.box, scree_to_solid(image, points->samples.centre)) > points->samples.radius)
        return;
    for (int i = 0; i < SCREE_BLOCK; i++)
        points->in_hole |= (uint64_t)holes_contain(map, image->solid, vec(seen.at[0][i], seen.at[1][i], seen.at[2][i]))
                           << i;
}

static bool is_side_wall(const scree_region *region, const scree_wall *wall, scree_vec near) {
    if (wall->is_fitting || wall->is_absent || wall->placed.solid->sheet) return false;
    const scree_vec normal = scree_solid_nearest_part(wall->placed.solid, scree_to_solid(&wall->placed, near)).normal;
    return fabs(vec_get(quat_rotate(wall->placed.orientation, normal), region->container.axis)) < 0.7;
}

static void side_distances(const scree_region *region, const scree_samples *samples, double *distance) {
    const scree_container *container = &region->container;
    for (int i = 0; i < SCREE_BLOCK; i++)
        distance[i] = container->radius > 0
                          ? container->radius - vec_norm(scree_from_axis(container, scree_sample(samples, i)))
                          : INFINITY;
    for (size_t w = 0; container->radius == 0 && w < region->host->wall_count; w++) {
        scree_seen_samples seen;
        const scree_wall *wall = &region->host->walls[w];
        /* A sheet has its floor in the same wall, so each point is taken at the height of the container's middle. */
        for (int i = 0; wall->placed.solid->sheet && !scree_is_fitting(container, wall) && i < SCREE_BLOCK; i++) {
            const scree_vec level =
                vec_with(scree_sample(samples, i), container->axis, vec_get(container->centre, container->axis));
            distance[i] =
                scree_min(distance[i],
                          scree_solid_nearest_part(wall->placed.solid, scree_to_solid(&wall->placed, level)).distance);
        }
        if (!is_side_wall(region, &region->host->walls[w], samples->centre)) continue;
        scree_see_samples(&region->host->walls[w].placed, samples, INFINITY, &seen);
        for (int i = 0; i < SCREE_BLOCK; i++) distance[i] = scree_min(distance[i], seen.distance[i]);
    }
}

static void count(counts *to, bool is_open, bool is_solid) { to->all++, to->open += is_open, to->solid += is_solid; }

static size_t bin_of(const profile *along, double place) {
    return (size_t)scree_clamp((place - along->start) / along->width, 0, (double)along->count - 1);
}

static void count_block(const job *shared, const block *points, piece *own) {
    const survey *found = shared->found;
    const scree_region *region = shared->region;
    const int axis = region->container.axis;
    const double middle = vec_get(points->samples.centre, axis);
    const bool is_before = middle < vec_get(region->slab.min, axis);
    const bool is_after = middle > vec_get(region->slab.max, axis);
    double side[SCREE_BLOCK];
    if (found->radial.count) side_distances(region, &points->samples, side);
    for (int i = 0; i < SCREE_BLOCK; i++) {
        const bool is_open = !(points->closed >> i & 1), is_solid = is_open && points->distance[i] < 0;
        count(&own->axial[bin_of(&found->axial, points->samples.at[axis][i])], is_open, is_solid);
        own->solid_before += is_before && is_solid, own->solid_after += is_after && is_solid;
        if (is_before || is_after) continue;
        count(&own->slab, is_open, is_solid);
        if (found->radial.count && side[i] >= 0)
            count(&own->radial[bin_of(&found->radial, side[i])], is_open, is_solid);
        if (is_solid) atomic_fetch_add_explicit(&found->solid_of_body[points->nearest[i]], 1, memory_order_relaxed);
        if (is_solid || !is_open) continue;
        const size_t class =
            shared->class_width > 0 ? (size_t)scree_min(points->distance[i] / shared->class_width, CLASSES) : CLASSES;
        const long in_hole = (long)(points->in_hole >> i & 1);
        own->voids[class]++, own->holes[class] += in_hole, own->hole += in_hole;
    }
}

static void add(tally *to, const counts *from) {
    if (!from->all) return;
    to->all += from->all;
    to->open += from->open;
    to->solid += from->solid;
}

static void survey_blocks(void *context, size_t begin, size_t end) {
    const job *shared = context;
    survey *found = shared->found;
    piece own = {0};
    block points = {shared, .range = shared->class_width * CLASSES};
    for (size_t b = begin; b < end; b++) {
        scree_lattice_block(&shared->lattice, b, &points.samples);
        points.closed = scree_samples_outside(shared->region, &points.samples), points.in_hole = 0;
        for (int i = 0; i < SCREE_BLOCK; i++) points.distance[i] = INFINITY;
        if (~points.closed)
            scree_bins_visit(shared->bins, points.samples.centre, points.samples.radius + points.range, see_body,
                             &points);
        count_block(shared, &points, &own);
    }
    add(&found->slab, &own.slab);
    for (size_t k = 0; k < found->radial.count; k++) add(&found->radial.bins[k], &own.radial[k]);
    for (size_t k = 0; k < found->axial.count; k++) add(&found->axial.bins[k], &own.axial[k]);
    for (size_t k = 0; k <= CLASSES; k++) {
        found->voids[k] += own.voids[k];
        found->holes[k] += own.holes[k];
    }
    found->hole += own.hole;
    found->solid_before += own.solid_before;
    found->solid_after += own.solid_after;
}

/* Blocks fill the slab exactly, and go on beyond it to the ends of the bed. */
static scree_lattice lay_lattice(const scree_region *region) {
    const int axis = region->container.axis;
    const double share = scree_max(box_volume(region->slab) / box_volume(region->whole), 0.25);
    scree_lattice lattice = scree_lattice_in(region->slab, scree_region_points(region) * box_volume(region->slab) /
                                                               box_volume(region->whole) / share);
    const double side = SCREE_BLOCK_SIDE * vec_get(lattice.spacing, axis);
    const double before = ceil(vec_get(vec_sub(region->slab.min, region->whole.min), axis) / side),
                 after = ceil(vec_get(vec_sub(region->whole.max, region->slab.max), axis) / side);
    lattice.origin = vec_with(lattice.origin, axis, vec_get(lattice.origin, axis) - before * side);
    lattice.blocks[axis] += (long)(before + after);
    return lattice;
}

static bool open_profile(profile *made, const scree_region *region, double start, double length,
                         double bins_per_width) {
    made->count = (size_t)scree_clamp(round(length / region->width * bins_per_width), 1,
                                      scree_min(MOST_BINS, scree_region_points(region) / LEAST_PER_BIN));
    made->start = start, made->width = length / (double)made->count;
    return (made->bins = calloc(made->count, sizeof *made->bins)) != NULL;
}

/* From the side walls to the container's middle; infinite if it has none. */
static double radial_extent(const scree_region *region) {
    const scree_container *container = &region->container;
    scree_samples middle = {.centre =
                                vec_with(container->centre, container->axis,
                                         vec_get(vec_middle(region->slab.min, region->slab.max), container->axis))};
    for (int axis = 0; axis < 3; axis++) middle.at[axis][0] = vec_get(middle.centre, axis);
    double distance[SCREE_BLOCK];
    side_distances(region, &middle, distance);
    return region->has_container ? distance[0] : INFINITY;
}

bool survey_take(survey *found, const scree_snapshot *now, const scree_region *region, const scree_bins *bins,
                 double deposit) {
    const scree_host *host = now->host;
    const int axis = region->container.axis;
    const double across = radial_extent(region);
    memset(found, 0, sizeof *found);
    traits *species = calloc(host->species_count, sizeof *species);
    found->solid_of_body = calloc(host->particles->count, sizeof *found->solid_of_body);
    bool ok = species && found->solid_of_body &&
              open_profile(&found->axial, region, vec_get(region->whole.min, axis),
                           vec_get(box_size(region->whole), axis), AXIAL_BINS_PER_WIDTH) &&
              (isinf(across) || open_profile(&found->radial, region, 0, across, RADIAL_BINS_PER_WIDTH));
    for (size_t s = 0; ok && s < host->species_count; s++) {
        ok = holes_find(&species[s].holes, host->species[s].solid);
        species[s].falls_short = distance_falls_short(host->species[s].solid, deposit);
    }
    job shared = {found, now, region, bins, species, lay_lattice(region), deposit / (DEPOSIT_STEPS * CLASSES_PER_STEP)};
    found->point_volume = box_volume(box_between(vec(0, 0, 0), shared.lattice.spacing));
    if (ok) host->parallel(scree_lattice_blocks(&shared.lattice), BLOCK_GRAIN, survey_blocks, &shared);
    for (size_t s = 0; species && s < host->species_count; s++) free(species[s].holes.labels);
    free(species);
    return ok;
}

void survey_release(survey *found) { free(found->radial.bins), free(found->axial.bins), free(found->solid_of_body); }
