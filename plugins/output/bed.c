/* Bulk voidage of a slab that is clear of the floor and of the loose top. The pellets' holes count as void. */
#include <scree/output.h>

#include <stdlib.h>

typedef struct bed {
    double trim;
} bed;

static const double DEFAULT_TRIM = 1.5; /* mean bounding diameters */
static const double TOP_RANK = 0.98;    /* a few strays above the bed do not raise its top */
enum { SAMPLES = 32 * SCREE_BLOCK };

static const scree_param PARAMS[] = {
    {SCREE_PARAM(bed, trim), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "left out at the floor and at the top; by default 1.5 bounding diameters"},
    {0}};

static double ball_share_below(double height, double radius) {
    double h = scree_clamp(height / radius, -1, 1);
    return (2 + 3 * h - h * h * h) / 4;
}

/* The share of a solid that lies under a height above its centre. */
static double share_below(const scree_solid *solid, scree_vec up, double height) {
    const scree_shape_facts *facts = &solid->facts;
    if (solid->is_ball || fabs(height) >= facts->reach) return ball_share_below(height, facts->reach);

    double inside = 0, below = 0;
    for (int first = 0; first < SAMPLES; first += SCREE_BLOCK) {
        double x[SCREE_BLOCK], y[SCREE_BLOCK], z[SCREE_BLOCK], distance[SCREE_BLOCK];
        for (int i = 0; i < SCREE_BLOCK; i++) {
            scree_vec point = scree_spread_in_box(facts->box, first + i);
            x[i] = point.x, y[i] = point.y, z[i] = point.z;
        }
        solid->distances(solid->self, SCREE_BLOCK, x, y, z, distance);
        for (int i = 0; i < SCREE_BLOCK; i++)
            inside += distance[i] < 0,
                below += distance[i] < 0 && vec_dot(vec_sub(vec(x[i], y[i], z[i]), facts->centre), up) < height;
    }
    return inside > 0 ? below / inside : height > 0;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double voidage(const bed *settings, const scree_snapshot *now, const scree_container *container,
                      double *heights) {
    const scree_particles *p = now->host->particles;
    scree_vec up = vec_with(vec(0, 0, 0), container->axis, container->up);
    double diameter = 0, solid = 0;
    for (size_t k = 0; k < now->free_count; k++) {
        heights[k] = vec_dot(scree_get(p->position, now->order[k]), up);
        diameter += 2 * p->reach[now->order[k]] / (double)now->free_count;
    }
    qsort(heights, now->free_count, sizeof *heights, ascending);
    double trim = isnan(settings->trim) ? DEFAULT_TRIM * diameter : settings->trim;
    double low =
        container->up * vec_get(container->up > 0 ? container->box.min : container->box.max, container->axis) + trim;
    double high = heights[(size_t)(TOP_RANK * (double)now->free_count)] - trim;
    if (high - low < diameter / 2) return NAN;
    for (size_t k = 0; k < p->count; k++) {
        size_t i = now->order[k];
        double height = vec_dot(scree_get(p->position, i), up);
        scree_vec own_up = quat_unrotate(scree_orientation(p, i), up);
        solid += p->solid[i]->facts.volume *
                 (share_below(p->solid[i], own_up, high - height) - share_below(p->solid[i], own_up, low - height));
    }
    return 1 - solid / (container->area * (high - low));
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path;
    scree_container container;
    scree_error no_container;
    double *heights = malloc((now->free_count + 1) * sizeof *heights);
    if (!heights) return scree_fail(error, "out of memory");
    bool has_bed = now->free_count && now->host->find_container(now->host, NULL, &container, &no_container);
    results->report(results, (scree_figure){"bed", "voidage", has_bed ? voidage(self, now, &container, heights) : NAN});
    free(heights);
    return true;
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "bed", SCREE_VERSION, "the bulk voidage, in summary.json", PARAMS, sizeof(bed)},
    .close = finish};

SCREE_EXPORT(&OUTPUT.plugin);
