/* Fits balls to a solid. Each in turn is the inscribed ball that covers the most of what is still uncovered. Then all
 * grow by one length, until their union has the solid's volume. */
#include "union.h"

#include <stdlib.h>
#include <string.h>

static const double INNER_CELLS = 4e4, MOST_CELLS = 2e6;
static const double RIDGE = 0.8;  /* on the medial axis, the depth rises less steeply than this every way */
static const double GROWTH = 1.3; /* of the solid's radius of equal volume: the most that a ball can need */

typedef struct candidate {
    ball inscribed;
    size_t gain; /* when last counted; it can only have fallen since */
} candidate;

typedef struct lattice {
    scree_vec origin;
    double spacing;
    long size[3];
    size_t total, inner, candidate_count;
    float *depth;
    bool *covered;
    candidate *candidates;
} lattice;

static scree_vec place(const lattice *cells, long x, long y, long z) {
    return vec_step(cells->origin, cells->spacing, vec((double)x, (double)y, (double)z));
}

static scree_vec place_of(const lattice *cells, long index) {
    return place(cells, index % cells->size[0], index / cells->size[0] % cells->size[1],
                 index / cells->size[0] / cells->size[1]);
}

/* Each side has an odd number of cells, so that the middle of a symmetric solid is one of them. */
static bool lay_out(lattice *cells, const scree_solid *solid) {
    scree_box box = solid->facts.box;
    scree_vec size = vec_sub(box.max, box.min);
    cells->spacing = cbrt(scree_max(solid->facts.volume / INNER_CELLS, size.x * size.y * size.z / MOST_CELLS));
    cells->total = 1;
    for (int axis = 0; axis < 3; axis++) {
        double half = ceil(vec_get(size, axis) / 2 / cells->spacing) + 1;
        cells->origin =
            vec_with(cells->origin, axis, vec_get(vec_middle(box.min, box.max), axis) - half * cells->spacing);
        cells->total *= (size_t)(cells->size[axis] = 2 * (long)half + 1);
    }
    cells->depth = calloc(cells->total, sizeof *cells->depth),
    cells->covered = calloc(cells->total, sizeof *cells->covered);
    if (!cells->depth || !cells->covered) return false;
    for (size_t k = 0; k < cells->total; k++)
        cells->inner += (cells->depth[k] = (float)-scree_solid_distance(solid, place_of(cells, (long)k))) > 0;
    return (cells->candidates = calloc(cells->inner + 1, sizeof *cells->candidates)) != NULL;
}

static void find_candidates(lattice *cells, const scree_solid *solid) {
    const long stride[3] = {1, cells->size[0], cells->size[0] * cells->size[1]};
    for (long k = stride[2]; k < (long)cells->total - stride[2]; k++) {
        const float *depth = cells->depth + k;
        scree_vec rise =
            vec(depth[1] - depth[-1], depth[stride[1]] - depth[-stride[1]], depth[stride[2]] - depth[-stride[2]]);
        if (*depth <= 0 || vec_norm(rise) > RIDGE * 2 * cells->spacing) continue;
        scree_vec centre = place_of(cells, k);
        cells->candidates[cells->candidate_count++] = (candidate){{centre, -2 * scree_solid_distance(solid, centre)}};
    }
}

/* Counts the solid's uncovered cells in a ball, and perhaps covers them. */
static size_t visit(lattice *cells, scree_vec centre, double radius, bool cover) {
    long low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        double at = vec_get(vec_sub(centre, cells->origin), axis);
        low[axis] = (long)scree_max(ceil((at - radius) / cells->spacing), 0);
        high[axis] = (long)scree_min((at + radius) / cells->spacing, (double)cells->size[axis] - 1);
    }
    size_t count = 0;
    for (long z = low[2]; z <= high[2]; z++)
        for (long y = low[1]; y <= high[1]; y++)
            for (long x = low[0], k = (z * cells->size[1] + y) * cells->size[0] + x; x <= high[0]; x++, k++) {
                if (cells->covered[k] || cells->depth[k] <= 0 ||
                    vec_norm2(vec_sub(place(cells, x, y, z), centre)) > radius * radius)
                    continue;
                count++, cells->covered[k] = cover;
            }
    return count;
}

static size_t choose(lattice *cells, double growth, ball *balls, size_t most) {
    memset(cells->covered, 0, cells->total * sizeof *cells->covered);
    candidate *all = cells->candidates, *end = all + cells->candidate_count;
    for (candidate *one = all; one < end; one++)
        one->gain = visit(cells, one->inscribed.position, one->inscribed.diameter / 2 + growth, false);
    size_t count = 0;
    while (count < most) {
        candidate *best = all;
        for (candidate *one = all; one < end; one++)
            if (one->gain > best->gain) best = one;
        if (best->gain <= (size_t)(1e-4 * (double)cells->inner)) break;
        double radius = best->inscribed.diameter / 2 + growth;
        size_t gain = visit(cells, best->inscribed.position, radius, false);
        if (gain == best->gain)
            balls[count++] = best->inscribed, visit(cells, best->inscribed.position, radius, true), gain = 0;
        best->gain = gain;
    }
    return count;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The length by which the balls must grow to have the volume. That is a quantile of the distance to them. */
static bool find_growth(const scree_solid *solid, const ball *balls, size_t count, double most, double *growth) {
    enum { SAMPLES = 400000 };
    scree_box box = {balls[0].position, balls[0].position};
    for (size_t k = 0; k < count; k++) {
        double radius = balls[k].diameter / 2 + most;
        box.min = vec_min(box.min, vec_step(balls[k].position, -radius, vec(1, 1, 1)));
        box.max = vec_max(box.max, vec_step(balls[k].position, radius, vec(1, 1, 1)));
    }
    double *distances = malloc(SAMPLES * sizeof *distances);
    if (!distances) return false;
    for (long n = 0; n < SAMPLES; n++) {
        scree_vec point = scree_spread_in_box(box, n);
        distances[n] = INFINITY;
        for (size_t k = 0; k < count; k++)
            distances[n] = scree_min(distances[n], vec_distance(point, balls[k].position) - balls[k].diameter / 2);
    }
    qsort(distances, SAMPLES, sizeof *distances, ascending);
    scree_vec size = vec_sub(box.max, box.min);
    *growth = scree_max(
        distances[(size_t)scree_min(SAMPLES * solid->facts.volume / (size.x * size.y * size.z), SAMPLES - 1)], 0);
    free(distances);
    return true;
}

/* The second choice knows about how far the balls will grow, and spreads them further apart. */
static bool fit(lattice *cells, const scree_solid *solid, ball *balls, size_t *count, scree_error *error) {
    if (!lay_out(cells, solid)) return scree_fail(error, "out of memory");
    find_candidates(cells, solid);
    const size_t most = *count;
    double growth = 0;
    for (int round = 0; round < 2; round++) {
        if (!(*count = choose(cells, growth / 2, balls, most)))
            return scree_fail(error, "the %s is too thin to fit spheres to", solid->plugin->name);
        if (!find_growth(solid, balls, *count, GROWTH * solid->equal_radius, &growth))
            return scree_fail(error, "out of memory");
    }
    if (!find_growth(solid, balls, *count, 1.5 * growth, &growth)) return scree_fail(error, "out of memory");
    for (size_t k = 0; k < *count; k++) balls[k].diameter += 2 * growth;
    return true;
}

bool fit_balls(const scree_solid *solid, ball *balls, size_t *count, scree_error *error) {
    lattice cells = {0};
    bool ok = fit(&cells, solid, balls, count, error);
    free(cells.depth), free(cells.covered), free(cells.candidates);
    return ok;
}
