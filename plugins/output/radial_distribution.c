/* The pair distribution function g(r) of each two species and, about an axis, the share of each at each radius. */
#include <scree/file.h>
#include <scree/sampling.h>
#include <scree/table.h>

#include <string.h>

enum {
    BINS = 100,
    RINGS = 20,
    MOST_CENTRES = 20000,
    MOST_SPECIES = 8,
    MOST_PAIRS = MOST_SPECIES * (MOST_SPECIES + 1) / 2
};
static const double DEFAULT_RANGE = 3; /* in mean bounding diameters */
/* A particle is deep in the bed if the centroid of its neighbours is within this share of the range. */
static const double DEEP = 0.05;

typedef struct radial {
    double range;
    scree_vec axis, centre;
} radial;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(radial, range), .fallback = SCREE_OPTIONAL,
     .help = "the greatest distance; by default 3 mean bounding diameters"},
    {SCREE_PARAM(radial, axis), SCREE_VECTOR, .fallback = SCREE_OPTIONAL,
     .help = "of a drum or a mixer, for the species' shares by distance from it", .example = "[0, 0, 1]"},
    {SCREE_PARAM(radial, centre), SCREE_VECTOR, "m", .fallback = "[0, 0, 0]", .help = "a point on that axis"},
    {0}};

typedef struct survey {
    const scree_snapshot *now;
    double range;
    size_t own; /* the centre that is being looked around */
    scree_vec from, offsets;
    double neighbours, around[MOST_SPECIES][BINS];
    double all_centres, all_neighbours, centres[MOST_SPECIES], totals[MOST_SPECIES],
        pairs[MOST_SPECIES][MOST_SPECIES][BINS];
} survey;

static int species_of(const scree_snapshot *now, size_t k) { return now->host->particles->species[now->order[k]]; }

static void take_neighbour(void *context, size_t body, const scree_placed *image) {
    survey *seen = context;
    const scree_vec offset = vec_sub(image->position, seen->from);
    const double bin = vec_norm(offset) / seen->range * BINS;
    if (body == seen->own || body >= seen->now->free_count || bin >= BINS) return;
    seen->around[species_of(seen->now, body)][(int)bin]++, seen->neighbours++,
        seen->offsets = vec_add(seen->offsets, offset);
}

static void look_around(survey *seen, const scree_bins *bins, size_t k, bool is_endless) {
    const int species = species_of(seen->now, k);
    seen->own = k, seen->from = scree_get(seen->now->host->particles->position, seen->now->order[k]),
    seen->offsets = vec(0, 0, 0), seen->neighbours = 0;
    memset(seen->around, 0, sizeof seen->around);
    scree_bins_visit(bins, seen->from, seen->range, take_neighbour, seen);
    if (!is_endless && !(vec_norm(seen->offsets) < DEEP * seen->range * seen->neighbours)) return;
    seen->centres[species]++, seen->all_centres++, seen->all_neighbours += seen->neighbours;
    for (int n = 0; n < MOST_SPECIES * BINS; n++)
        seen->pairs[species][n / BINS][n % BINS] += seen->around[n / BINS][n % BINS];
}

/* Returns the number of particles in a unit of volume; NaN if none is deep in the bed, and -1 if memory ran out. */
static double take_survey(survey *seen) {
    const scree_snapshot *now = seen->now;
    const scree_particles *p = now->host->particles;
    const double cell = box_volume(box_between(vec(0, 0, 0), now->host->cell.length));
    scree_box box = box_of_nothing();
    for (size_t i = 0; i < p->count; i++) box = box_joined(box, box_around(scree_get(p->position, i), p->reach[i]));
    scree_bins *bins = scree_bins_of_particles(now, box);
    if (!bins) return -1;
    for (size_t k = 0; k < now->free_count; k++) seen->totals[species_of(now, k)]++;
    for (size_t k = 0; k < now->free_count; k += now->free_count / MOST_CENTRES + 1)
        look_around(seen, bins, k, cell > 0);
    scree_bins_release(bins);
    return cell > 0 ? (double)now->free_count / cell
                    : (seen->all_neighbours / seen->all_centres + 1) / (4 * SCREE_PI / 3 * pow(seen->range, 3));
}

static void write_row(FILE *file, double at, const char *first, const char *second, double value) {
    fprintf(file, "%.10g,", at), scree_write_text_field(file, first);
    if (second) fputc(',', file), scree_write_text_field(file, second);
    isfinite(value) ? fprintf(file, ",%.10g\n", value) : fputs(",\n", file);
}

static void write_pairs(FILE *file, scree_results *results, const survey *seen, double density) {
    const scree_host *host = seen->now->host;
    const double pitch = seen->range / BINS;
    double distance[BINS], g[MOST_PAIRS][BINS];
    char names[MOST_PAIRS][128];
    scree_curve curves[MOST_PAIRS];
    size_t count = 0;
    fputs("distance,first,second,g\n", file);
    for (size_t a = 0; a < host->species_count; a++)
        for (size_t b = a; b < host->species_count && seen->totals[a] > 0; b++) {
            if (seen->totals[b] == 0) continue;
            const double expected = density / (double)seen->now->free_count *
                                    (seen->centres[a] * seen->totals[b] + seen->centres[b] * seen->totals[a]);
            for (int k = 0; k < BINS; k++) {
                const double shell = 4 * SCREE_PI / 3 * (pow((k + 1) * pitch, 3) - pow(k * pitch, 3));
                distance[k] = (k + 0.5) * pitch,
                g[count][k] = (seen->pairs[a][b][k] + seen->pairs[b][a][k]) / (expected * shell);
                write_row(file, distance[k], host->species[a].name, host->species[b].name, g[count][k]);
            }
            if (snprintf(names[count], sizeof *names, "%s and %s", host->species[a].name, host->species[b].name) >=
                (int)sizeof *names)
                snprintf(names[count], sizeof *names, "species %zu and %zu", a, b);
            curves[count] = (scree_curve){names[count], BINS, distance, g[count]}, count++;
        }
    results->publish(results, &(scree_plot){"radial_distribution", "Radial distribution", "distance between centres",
                                            "m", "g(r)", NULL, count, curves});
}

static double from_axis(const radial *settings, const scree_snapshot *now, size_t k) {
    return vec_norm(vec_across(vec_sub(scree_get(now->host->particles->position, now->order[k]), settings->centre),
                               vec_unit(settings->axis)));
}

static bool write_shares(const radial *settings, scree_results *results, const scree_snapshot *now,
                         scree_error *error) {
    double furthest = SCREE_TINY, radius[RINGS], all[RINGS] = {0}, share[MOST_SPECIES][RINGS] = {{0}};
    scree_curve curves[MOST_SPECIES];
    for (size_t k = 0; k < now->free_count; k++) furthest = scree_max(furthest, from_axis(settings, now, k));
    for (size_t k = 0; k < now->free_count; k++) {
        const int ring = (int)scree_min(from_axis(settings, now, k) / furthest * RINGS, RINGS - 1);
        const double volume = now->host->particles->solid[now->order[k]]->facts.volume;
        all[ring] += volume, share[species_of(now, k)][ring] += volume;
    }
    const char *path = results->claim(results, "radial_shares.csv", error);
    FILE *file = path ? scree_create_file(path, error) : NULL;
    if (!file) return false;
    fputs("radius,species,share\n", file);
    for (size_t s = 0; s < now->host->species_count; s++) {
        for (int k = 0; k < RINGS; k++)
            write_row(file, radius[k] = (k + 0.5) * furthest / RINGS, now->host->species[s].name, NULL,
                      share[s][k] /= all[k]);
        curves[s] = (scree_curve){now->host->species[s].name, RINGS, radius, share[s]};
    }
    results->publish(results, &(scree_plot){"radial_distribution", "Species about the axis", "distance from the axis",
                                            "m", "share of the solid volume", NULL, now->host->species_count, curves});
    return scree_close_file(file, path, error);
}

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    const radial *settings = self;
    double reach = 0;
    for (size_t s = 0; s < host->species_count; s++) reach = scree_max(reach, host->species[s].most_reach);
    if (settings->range > 40 * reach)
        return scree_fail(error, "the 'range' is over 20 bounding diameters; a number with no unit is in metres");
    if (vec_norm2(settings->axis) == 0) return scree_fail(error, "'axis' must not be zero");
    return host->species_count <= MOST_SPECIES || scree_fail(error, "it takes at most %d species", MOST_SPECIES);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    const radial *settings = self;
    survey seen = {now, settings->range};
    for (size_t k = 0; isnan(settings->range) && k < now->free_count; k++)
        seen.range = (k ? seen.range : 0) +
                     DEFAULT_RANGE * 2 * now->host->particles->reach[now->order[k]] / (double)now->free_count;
    const double density = now->free_count ? take_survey(&seen) : NAN;
    if (density < 0) return scree_fail(error, "out of memory");
    if (isnan(density)) results->warn(results, "no particle is a whole 'range' deep in the bed");
    results->report(results, (scree_figure){"radial_distribution", "centres", seen.all_centres, NULL, true});
    FILE *file = scree_create_file(path, error);
    if (file) write_pairs(file, results, &seen, density);
    return file && scree_close_file(file, path, error) &&
           (isnan(settings->axis.x) || write_shares(settings, results, now, error));
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "radial_distribution", SCREE_VERSION,
                                     "radial_distribution.csv: g(r) for each two species, at the end", PARAMS,
                                     sizeof(radial)},
                                    "radial_distribution.csv",
                                    .close = finish,
                                    .prepare = prepare};

SCREE_EXPORT(&OUTPUT.plugin);
