/* A heap's height and slopes, from its outline as seen from the side. */
#include <scree/file.h>
#include <scree/output.h>

#include <stdlib.h>

/* In mean widths of a particle. The summit is the middle of all that comes this close to the top. A slope ends where
 * the heap is down to one layer, so that strays on the floor do not flatten it. */
static const double COLUMN = 0.5, SUMMIT = 0.25, ONE_LAYER = 1.25;
static const double LEAST_HEIGHT = 2.5; /* anything lower is a scatter, and has no slopes */
enum { MOST_COLUMNS = 100000, FEWEST_FITTED = 3 };

typedef struct heap {
    scree_vec across;
    scree_vec up, right;
    double width, floor, left_end, pitch;
    size_t count;
    struct column {
        double place, top; /* of its highest point */
    } * columns;
} heap;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(heap, across), SCREE_VECTOR, .fallback = SCREE_OPTIONAL,
     .help = "the direction from left to right; by default x, or y if gravity runs along x"},
    {0}};

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)path, (void)results;
    heap *seen = self;
    seen->up = vec_norm2(now->host->gravity) > 0 ? vec_unit(vec_scale(now->host->gravity, -1)) : vec(0, 0, 1);
    scree_vec across = !isnan(seen->across.x)    ? vec_unit(seen->across)
                       : fabs(seen->up.x) < 0.99 ? vec(1, 0, 0)
                                                 : vec(0, 1, 0);
    seen->right = vec_unit(vec_across(across, seen->up));
    return vec_dot(across, seen->right) > 1e-6 ||
           scree_fail(error, "heap: 'across' must not be zero, or run along gravity");
}

static bool is_in_flight(const scree_particles *p, size_t i) {
    return p->overlap[i] == 0 && vec_norm2(scree_get(p->velocity, i)) > 0;
}

static void see_point(heap *seen, scree_vec point) {
    double place = vec_dot(point, seen->right), height = vec_dot(point, seen->up);
    struct column *column =
        &seen->columns[(size_t)scree_clamp((place - seen->left_end) / seen->pitch, 0, (double)seen->count - 1)];
    if (height > column->top) *column = (struct column){place, height};
    seen->floor = scree_min(seen->floor, height);
}

static void see_solid(heap *seen, const scree_placed *body) {
    enum { DIRECTIONS = 16 };
    const scree_solid *solid = body->solid;
    for (size_t k = 0; k < solid->parts.count; k++) {
        const scree_placed *part = &solid->parts.items[k];
        see_solid(seen, &(scree_placed){part->solid, scree_to_world(body, part->position),
                                        quat_mul(body->orientation, part->orientation)});
    }
    for (size_t n = 0; !solid->parts.count && n < solid->nodes.count; n++)
        see_point(seen, scree_to_world(body, solid->nodes.points[n]));
    for (int k = 0; (solid->convex || solid->is_ball) && k < DIRECTIONS; k++) {
        scree_vec way = vec_step(vec_scale(seen->up, cos(2 * SCREE_PI * k / DIRECTIONS)),
                                 sin(2 * SCREE_PI * k / DIRECTIONS), seen->right);
        see_point(seen, solid->is_ball
                            ? vec_step(body->position, solid->facts.reach, way)
                            : vec_step(scree_to_world(body, solid->convex->support(
                                                                solid->self, quat_unrotate(body->orientation, way))),
                                       solid->facts.rounding, way));
    }
}

static bool trace(heap *seen, const scree_snapshot *now) {
    const scree_particles *p = now->host->particles;
    double right_end = -INFINITY, members = 0;
    seen->left_end = seen->floor = INFINITY;
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++) {
        if (is_in_flight(p, *i)) continue;
        double place = vec_dot(scree_get(p->position, *i), seen->right);
        seen->left_end = scree_min(seen->left_end, place - p->reach[*i]),
        right_end = scree_max(right_end, place + p->reach[*i]);
        seen->width += p->solid[*i]->facts.width, members++;
    }
    if (members == 0) return true;
    seen->width /= members;
    size_t count = (size_t)scree_min(ceil((right_end - seen->left_end) / (COLUMN * seen->width)), MOST_COLUMNS);
    if (!(seen->columns = malloc(count * sizeof *seen->columns))) return false;
    seen->count = count, seen->pitch = (right_end - seen->left_end) / (double)count;
    for (size_t k = 0; k < count; k++) seen->columns[k] = (struct column){0, -INFINITY};
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++)
        if (!is_in_flight(p, *i))
            see_solid(seen, &(scree_placed){p->solid[*i], scree_get(p->position, *i), scree_orientation(p, *i)});
    return true;
}

/* Fits a line to the columns from the summit outward; `way` is -1 or 1. It is positive if the heap falls away. */
static double slope(const heap *seen, long summit, long way) {
    double count = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (long k = summit; k >= 0 && k < (long)seen->count && isfinite(seen->columns[k].top); k += way) {
        double out = (seen->columns[k].place - seen->columns[summit].place) * (double)way,
               height = seen->columns[k].top - seen->floor;
        count++, x += out, y += height, xx += out * out, xy += out * height;
        if (height < ONE_LAYER * seen->width) break;
    }
    return count < FEWEST_FITTED ? NAN : atan((x * y - count * xy) / (count * xx - x * x)) * 180 / SCREE_PI;
}

static long find_summit(const heap *seen, double *top) {
    long highest = 0, first, last;
    for (long k = 1; k < (long)seen->count; k++)
        if (seen->columns[k].top > seen->columns[highest].top) highest = k;
    *top = seen->columns[highest].top;
    for (first = highest; first > 0 && seen->columns[first - 1].top > *top - SUMMIT * seen->width;) first--;
    for (last = highest; last + 1 < (long)seen->count && seen->columns[last + 1].top > *top - SUMMIT * seen->width;)
        last++;
    return (first + last) / 2;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    heap *seen = self;
    if (!trace(seen, now)) return scree_fail(error, "out of memory");
    double top = NAN, left = NAN, right = NAN;
    if (seen->count) {
        long summit = find_summit(seen, &top);
        if (top - seen->floor >= LEAST_HEIGHT * seen->width)
            left = slope(seen, summit, -1), right = slope(seen, summit, 1);
    }
    results->report(results, (scree_figure){"heap", "height", top - seen->floor, "m"});
    results->report(results, (scree_figure){"heap", "left_slope_deg", left});
    results->report(results, (scree_figure){"heap", "right_slope_deg", right});
    results->report(results, (scree_figure){"heap", "angle_of_repose_deg",
                                            isnan(left)    ? right
                                            : isnan(right) ? left
                                                           : (left + right) / 2});
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fputs("across,height\n", file);
    for (size_t k = 0; k < seen->count; k++)
        if (isfinite(seen->columns[k].top))
            fprintf(file, "%.17g,%.17g\n", seen->columns[k].place, seen->columns[k].top - seen->floor);
    return scree_close_file(file, path, error);
}

static void release(void *self) { free(((heap *)self)->columns); }

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "heap", SCREE_VERSION,
     "the height, slopes and angle of repose, in summary.json; the outline, in heap.csv", PARAMS, sizeof(heap),
     .release = release},
    "heap.csv",
    start,
    .close = finish,
    .keep = scree_keep_nothing};

SCREE_EXPORT(&OUTPUT.plugin);
