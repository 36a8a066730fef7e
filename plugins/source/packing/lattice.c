#include "zone.h"

#include <scree/random.h>
#include <scree/vacancy.h>

typedef struct lattice {
    scree_blend blend;
    zone space;
    int pattern;
    long count;
    double spacing, jitter;
    scree_vec velocity;
    scree_quat orientation;
} lattice;

static const double MOST_SITES = 2e8, TOUCHING = 1 - 1e-9;

static const char *const NAMES[] = {"cubic", "body_centred", "face_centred", "hexagonal", NULL};
/* The squared sides of a cell in which the nearest sites are 1 apart, and its sites as shares of the sides, in two
 * layers. */
static const struct pattern {
    scree_vec squares;
    int count;
    scree_vec sites[4];
} PATTERNS[] = {{{1, 1, 1}, 1},
                {{4.0 / 3, 4.0 / 3, 4.0 / 3}, 2, {{0}, {0.5, 0.5, 0.5}}},
                {{2, 2, 2}, 4, {{0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}},
                {{1, 3, 8.0 / 3}, 4, {{0}, {0.5, 0.5, 0}, {0.5, 1.0 / 6, 0.5}, {0, 2.0 / 3, 0.5}}}};

static const scree_param PARAMS[] = {
    SCREE_BLEND_KEYS(lattice),
    {SCREE_PARAM(lattice, pattern), SCREE_CHOICE, .fallback = "cubic", .choices = NAMES,
     .help = "its layers lie across z"},
    {SCREE_LENGTH(lattice, spacing), .fallback = SCREE_OPTIONAL,
     .help = "between the nearest centres; by default the largest bounding diameter and twice the jitter"},
    {SCREE_PARAM(lattice, jitter), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = "0",
     .help = "the furthest that a particle is from its site"},
    {SCREE_PARAM(lattice, count), SCREE_INTEGER, NULL, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "how many, from the least z up; by default all that fit"},
    ZONE_KEYS(lattice),
    {SCREE_PARAM(lattice, velocity), SCREE_VECTOR, "m/s", .fallback = "[0, 0, 0]", .help = "of them all"},
    {SCREE_PARAM(lattice, orientation), SCREE_QUATERNION, .fallback = SCREE_OPTIONAL, .help = "by default random"},
    {0}};

typedef struct filling {
    const lattice *source;
    scree_vacancy free_room;
    double radius; /* that each site needs */
    long made;
    scree_error *error;
} filling;

static bool occupy(filling *job, scree_vec site) {
    const lattice *source = job->source;
    const scree_host *host = source->space.host;
    if (job->made == source->count || box_beyond(source->space.box, site) > 0 ||
        !zone_holds(&source->space, site, TOUCHING * job->radius))
        return true;
    scree_random random = scree_random_stream(host->seed, (uint64_t)host->source << 48 ^ (uint64_t)job->made);
    scree_new_particle next = scree_draw_from(&source->blend, host, scree_random_uniform(&random));
    next.position = vec_step(site, source->jitter / sqrt(3), scree_random_in_box(&random, box_around(vec(0, 0, 0), 1))),
    next.velocity = source->velocity;
    next.orientation = isnan(source->orientation.w) ? scree_random_orientation(&random) : source->orientation;
    if (!scree_vacancy_fits(&job->free_room, &(scree_placed){next.solid, next.position, next.orientation})) return true;
    job->made++;
    return host->add_particle(host, &next, job->error);
}

/* Along an axis that repeats, a row ends where the next site would overlap the image of the first. */
static bool is_clear_of_images(const filling *job, scree_vec offset, scree_vec side) {
    const scree_vec length = job->source->space.host->cell.length;
    for (int axis = 0; axis < 3; axis++) {
        const double period = vec_get(length, axis), cells = period / vec_get(side, axis);
        const double end =
            fabs(cells - round(cells)) < 1e-9 * cells ? period * TOUCHING : period - 2 * job->radius * TOUCHING;
        if (period > 0 && vec_get(offset, axis) > end) return false;
    }
    return true;
}

static bool fill(filling *job) {
    const lattice *source = job->source;
    const struct pattern *pattern = &PATTERNS[source->pattern];
    const scree_vec side =
        vec_scale(vec(sqrt(pattern->squares.x), sqrt(pattern->squares.y), sqrt(pattern->squares.z)), source->spacing);
    const scree_vec cells = vec_add(vec_over(box_size(source->space.box), side), vec(1, 1, 1)),
                    period = source->space.host->cell.length;
    const scree_vec first =
        vec_step(source->space.box.min, job->radius, vec(period.x == 0, period.y == 0, period.z == 0));
    if (cells.x * cells.y * cells.z * pattern->count > MOST_SITES)
        return scree_fail(job->error, "the lattice would have over %.0f sites", MOST_SITES);
    for (long layer = 0; layer < 2 * (long)cells.z; layer++)
        for (long k = 0; k < (long)cells.x * (long)cells.y * pattern->count; k++) {
            const long cell = k / pattern->count, row = cell / (long)cells.x, level = layer / 2;
            const scree_vec site = pattern->sites[k % pattern->count];
            const scree_vec offset =
                vec_times(vec_add(vec((double)(cell % (long)cells.x), (double)row, (double)level), site), side);
            if ((site.z > 0) == layer % 2 && is_clear_of_images(job, offset, side) &&
                !occupy(job, vec_add(first, offset)))
                return false;
        }
    return (job->made > 0 && job->made >= source->count) ||
           scree_fail(job->error, "only %ld particles fit on the lattice", job->made);
}

static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    (void)forecast;
    lattice *source = self;
    if (!scree_check_blend(&source->blend, error) || !zone_open(&source->space, host, error)) return false;
    filling job = {source, .radius = scree_describe_blend(&source->blend, host).most_reach + source->jitter,
                   .error = error};
    if (isnan(source->spacing)) source->spacing = 2 * job.radius;
    if (source->spacing < 2 * job.radius * TOUCHING)
        return scree_fail(error,
                          "the 'spacing' must be at least %.4g m: the largest bounding diameter, and twice the jitter",
                          2 * job.radius);
    const bool ok = scree_vacancy_open(&job.free_room, host, source->space.box, job.radius)
                        ? fill(&job)
                        : scree_fail(error, "out of memory");
    scree_vacancy_close(&job.free_room);
    return ok;
}

const scree_source LATTICE = {{sizeof LATTICE, SCREE_SOURCE, "lattice", SCREE_VERSION,
                               "particles on the sites of a crystal", PARAMS, sizeof(lattice)},
                              .prepare = prepare};
