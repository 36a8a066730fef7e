/* The largest balls inside a solid. A shape's distance need be true only near its surface, so the depth further in is
 * found by handing each cell's nearest point of the surface on to its neighbours. */
#include "union.h"

#include <stdlib.h>

static const double INNER_CELLS = 4e4, MOST_CELLS = 1e6;
static const double RIDGE = 0.8; /* on the medial axis, the depth rises less steeply than this every way */
enum { MOST_BALLS = 3000, SAMPLES = 8000 };

typedef struct cell {
    double distance; /* the shape's own */
    double depth;    /* infinite until `foot` is known */
    scree_vec foot;
} cell;

typedef struct lattice {
    scree_vec origin;
    double spacing;
    long size[3], stride[3], total;
    cell *cells;
} lattice;

static scree_vec place_of(const lattice *grid, long index) {
    long x = index % grid->size[0], y = index / grid->stride[1] % grid->size[1], z = index / grid->stride[2];
    return vec_step(grid->origin, grid->spacing, vec((double)x, (double)y, (double)z));
}

/* The seam between two parts of a union is at a distance of zero, and is inside. */
static bool is_inside(const lattice *grid, long index) { return grid->cells[index].distance < 1e-6 * grid->spacing; }

/* Each side has an odd number of cells, so that the middle of a symmetric solid is one. The outermost are outside. */
static bool lay_out(lattice *grid, const scree_solid *solid) {
    scree_box box = solid->facts.box;
    scree_vec size = vec_sub(box.max, box.min);
    grid->spacing = cbrt(scree_max(solid->facts.volume / INNER_CELLS, size.x * size.y * size.z / MOST_CELLS));
    grid->total = 1;
    for (int axis = 0; axis < 3; axis++) {
        double half = ceil(vec_get(size, axis) / 2 / grid->spacing) + 1;
        grid->origin = vec_with(grid->origin, axis, vec_get(vec_middle(box.min, box.max), axis) - half * grid->spacing);
        grid->stride[axis] = grid->total, grid->total *= grid->size[axis] = 2 * (long)half + 1;
    }
    grid->cells = calloc((size_t)grid->total, sizeof *grid->cells);
    for (long k = 0; grid->cells && k < grid->total; k++)
        grid->cells[k] = (cell){scree_solid_distance(solid, place_of(grid, k)), INFINITY};
    return grid->cells != NULL;
}

static void offer(cell *own, scree_vec place, scree_vec foot) {
    if (vec_distance(place, foot) < own->depth) own->depth = vec_distance(place, foot), own->foot = foot;
}

/* From a neighbour inside, its own foot; from one outside, where the surface lies between the two. */
static void hear_from(lattice *grid, long index, long other) {
    cell *own = &grid->cells[index];
    const cell *beside = &grid->cells[other];
    scree_vec place = place_of(grid, index);
    if (!is_inside(grid, other))
        offer(
            own, place,
            vec_step(place, own->distance / (own->distance - beside->distance), vec_sub(place_of(grid, other), place)));
    else if (isfinite(beside->depth)) offer(own, place, beside->foot);
}

static void find_depths(lattice *grid) {
    const long inner = grid->total - 2 * grid->stride[2];
    for (int sweep = 0; sweep < 4; sweep++)
        for (long n = 0; n < inner; n++) {
            long k = grid->stride[2] + (sweep % 2 ? inner - 1 - n : n);
            for (int way = 0; way < 6 && is_inside(grid, k); way++)
                hear_from(grid, k, k + (way % 2 ? 1 : -1) * grid->stride[way / 2]);
        }
}

static double depth_at(const lattice *grid, long index) {
    return is_inside(grid, index) ? grid->cells[index].depth : -grid->cells[index].distance;
}

static bool is_on_ridge(const lattice *grid, long k) {
    if (!is_inside(grid, k) || !(grid->cells[k].depth > grid->spacing / 4) || isinf(grid->cells[k].depth)) return false;
    scree_vec rise = {0};
    for (int axis = 0; axis < 3; axis++)
        rise = vec_with(rise, axis, depth_at(grid, k + grid->stride[axis]) - depth_at(grid, k - grid->stride[axis]));
    return vec_norm(rise) < RIDGE * 2 * grid->spacing;
}

/* Of too many, it keeps an even share, and always the largest. */
static void collect(inscribed *found, const lattice *grid) {
    long ridge = 0, deepest = -1;
    for (long k = grid->stride[2]; k < grid->total - grid->stride[2]; k++) {
        if (!is_on_ridge(grid, k)) continue;
        ridge++, deepest = deepest < 0 || grid->cells[k].depth > grid->cells[deepest].depth ? k : deepest;
    }
    for (long k = grid->stride[2], seen = 0; k < grid->total - grid->stride[2] && found->ball_count < MOST_BALLS; k++)
        if (is_on_ridge(grid, k) &&
            (fmod((double)seen++ * 0.6180339887498949, 1) * (double)ridge < 0.99 * MOST_BALLS || k == deepest))
            found->balls[found->ball_count++] = (ball){place_of(grid, k), 2 * grid->cells[k].depth};
}

bool inscribe(inscribed *found, const scree_solid *solid, scree_error *error) {
    lattice grid = {0};
    found->balls = calloc(MOST_BALLS, sizeof *found->balls), found->samples = calloc(SAMPLES, sizeof *found->samples);
    bool has_memory = found->balls && found->samples && lay_out(&grid, solid);
    if (has_memory) find_depths(&grid), collect(found, &grid);
    free(grid.cells);
    if (!has_memory) return scree_fail(error, "out of memory");
    for (long n = 0; found->ball_count && found->sample_count < SAMPLES && n < 1000L * SAMPLES; n++) {
        scree_vec point = scree_spread_in_box(solid->facts.box, n);
        if (scree_solid_distance(solid, point) < 0) found->samples[found->sample_count++] = point;
    }
    return found->sample_count || scree_fail(error, "the %s is too thin to fit spheres to", solid->plugin->name);
}
