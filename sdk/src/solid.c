/* Completes the facts of a shape by sampling. */
#include "nodes.h"

#include <stdlib.h>

enum { MASS_CELLS = 96, AREA_CELLS = 14 };

typedef struct moments {
    double volume, area;
    scree_vec first; /* about the middle of the box */
    scree_sym second;
} moments;

/* The share of a cell that is solid, as a smooth step in the distance over two cells. Its second moment about the
 * surface is zero, so that curved faces and edges gain no volume. */
static double solid_share(double cells_outside) {
    double t = scree_clamp(cells_outside / 2, -1, 1), t2 = t * t;
    return 0.5 - t * (45 + t2 * (21 * t2 - 50)) / 32;
}

static moments sample(scree_distances *distances, const void *self, scree_box box, int cells) {
    scree_vec size = vec_sub(box.max, box.min), middle = vec_middle(box.min, box.max);
    double h = cbrt(size.x * size.y * size.z) / cells, cell = h * h * h;
    int nx = (int)(size.x / h) + 6, ny = (int)(size.y / h) + 6, nz = (int)(size.z / h) + 6;
    moments sum = {0};
    for (long begin = 0, total = (long)nx * ny * nz; begin < total; begin += SCREE_BLOCK) {
        double x[SCREE_BLOCK], y[SCREE_BLOCK], z[SCREE_BLOCK], distance[SCREE_BLOCK];
        size_t count = 0;
        for (long n = begin; n < total && count < SCREE_BLOCK; n++, count++) {
            long i = n % nx, j = n / nx % ny, k = n / nx / ny;
            x[count] = middle.x + h * ((double)i - (nx - 1) / 2.0);
            y[count] = middle.y + h * ((double)j - (ny - 1) / 2.0);
            z[count] = middle.z + h * ((double)k - (nz - 1) / 2.0);
        }
        distances(self, count, x, y, z, distance);
        for (size_t i = 0; i < count; i++) {
            double volume = cell * solid_share(distance[i] / h);
            scree_vec arm = vec_sub(vec(x[i], y[i], z[i]), middle);
            sum.volume += volume;
            sum.area += h * h * scree_max(1 - fabs(distance[i]) / h, 0);
            sum.first = vec_step(sum.first, volume, arm);
            sum.second = sym_step(sum.second, volume, sym_outer(arm));
        }
    }
    return sum;
}

void scree_set_mass(scree_shape_facts *facts, double volume, scree_vec origin, scree_vec first, scree_sym second) {
    scree_vec offset = vec_scale(first, 1 / volume);
    scree_sym spread = sym_step(second, -volume, sym_outer(offset));
    facts->volume = volume;
    facts->centre = vec_add(origin, offset);
    facts->inertia = sym_step(sym_scale(sym_diagonal(1, 1, 1), sym_trace(spread)), -1, spread);
}

void scree_sample_mass(scree_distances *distances, const void *self, int cells, scree_shape_facts *facts) {
    moments sum = sample(distances, self, facts->box, cells);
    scree_set_mass(facts, sum.volume, vec_middle(facts->box.min, facts->box.max), sum.first, sum.second);
}

/* Directions on a spiral over the hemisphere, then ever closer about the best. */
double scree_least_width(double (*width)(const void *context, scree_vec direction), const void *context) {
    enum { DIRECTIONS = 300, GOLDEN_TURNS = 400 };
    const double golden_angle = SCREE_PI * (3 - sqrt(5));
    scree_vec best = vec(0, 0, 1);
    double least = width(context, best);
    for (int k = 0; k < DIRECTIONS + GOLDEN_TURNS; k++) {
        double z = (k + 0.5) / DIRECTIONS, across = k < DIRECTIONS ? sqrt(1 - z * z) : 0.15 * pow(0.98, k - DIRECTIONS);
        scree_vec pole = k < DIRECTIONS ? vec(0, 0, z) : best, u = vec_perpendicular(pole),
                  v = vec_cross(vec_unit(pole), u);
        scree_vec direction =
            vec_unit(vec_step(vec_step(pole, across * cos(k * golden_angle), u), across * sin(k * golden_angle), v));
        double here = width(context, direction);
        if (here < least) least = here, best = direction;
    }
    return least;
}

/* The furthest node misses the furthest point by less than this bound on a surface between nodes. */
static double reach_of_nodes(const scree_solid *solid) {
    double reach = 0;
    for (size_t i = 0; i < solid->nodes.count; i++)
        reach = scree_max(reach, vec_distance(solid->nodes.points[i], solid->facts.centre));
    return reach + solid->nodes.spacing / 2;
}

bool scree_solid_make(scree_solid *solid, const scree_shape *shape, void *self, const void *nominal,
                      scree_error *error) {
    const scree_faces_table *faces = scree_find_ability(&shape->plugin, SCREE_FACES);
    *solid = (scree_solid){.plugin = &shape->plugin,
                           .self = self,
                           .distances = shape->distances,
                           .faces = faces ? faces->faces : NULL,
                           .is_ball = scree_find_ability(&shape->plugin, SCREE_BALL) != NULL,
                           .convex = scree_find_ability(&shape->plugin, SCREE_SUPPORT)};
    scree_shape_facts *facts = &solid->facts;
    if (!shape->prepare(self, nominal, facts, error)) return false;
    scree_vec size = vec_sub(facts->box.max, facts->box.min);
    double least = scree_min(size.x, scree_min(size.y, size.z));
    if (!(least > 0) || !isfinite(vec_norm(size))) return scree_fail(error, "the shape has no finite box around it");
    if (vec_norm(size) > 1000 * least)
        return scree_fail(error,
                          "the shape is over 1,000 times as long as it is wide; a number with no unit is in metres");
    if (least < 1e-12 || least > 1e9)
        return scree_fail(error, "the shape is %g m wide, and must be from 1e-12 to 1e9 m", least);
    if (facts->volume == 0) scree_sample_mass(shape->distances, self, MASS_CELLS, facts);
    if (!(facts->volume > 0)) return scree_fail(error, "the shape encloses no volume");
    if (!(sym_eigenvalues(facts->inertia).x > 0))
        return scree_fail(
            error, "the shape's inertia is not positive; its plugin must give it with the volume, or give neither");
    if (facts->width == 0) facts->width = least;
    facts->convex |= solid->convex != NULL;
    solid->equal_radius = solid->is_ball ? facts->reach : scree_equal_radius(facts->volume);
    const scree_parts_table *parts = scree_find_ability(&shape->plugin, SCREE_PARTS);
    if (parts) solid->parts = parts->parts(self);
    if (solid->is_ball) return true;

    double area = sample(shape->distances, self, facts->box, AREA_CELLS).area;
    if (facts->thickness == 0) facts->thickness = scree_min(2 * facts->volume / area, facts->width);
    if (!scree_spread_nodes(solid, area, error)) return false;
    if (facts->reach == 0) facts->reach = reach_of_nodes(solid);
    return true;
}

void scree_solid_release(scree_solid *solid) {
    free(solid->nodes.points);
    free(solid->nodes.on_edge);
    free(solid->nodes.neighbours);
    free(solid->nodes.clusters);
}
