/* The bed as surfaces for a CFD mesher. */
#include "export.h"

#include <stdatomic.h>

typedef struct settings {
    int units, solids, contacts, inlet;
    double tolerance, shrink, bridge_diameter, gap, clearance;
    scree_region_keys where;
} settings;

enum { MERGED, NAMED };
enum { KEEP, SHRINK, BRIDGE };
enum { TOP, BOTTOM };
static const char *const SOLIDS[] = {"merged", "named", NULL}, *const CONTACTS[] = {"keep", "shrink", "bridge", NULL},
                         *const ENDS[] = {"top", "bottom", NULL};
static const double DEFAULT_BRIDGE = 0.2, DEFAULT_GAP = 0.01; /* of the mean width */
static const double DEFAULT_CLEARANCE = 1;                    /* mean bounding diameters */
static const double BRIDGE_TOLERANCE = 0.01;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(settings, units), SCREE_CHOICE, .fallback = "m", .choices = scree_file_units,
     .help = "that the files are written in"},
    {SCREE_PARAM(settings, solids), SCREE_CHOICE, .fallback = "merged", .choices = SOLIDS,
     .help = "one binary solid, or text with a named solid for each pellet"},
    {SCREE_PARAM(settings, contacts), SCREE_CHOICE, .fallback = "keep", .choices = CONTACTS,
     .help = "leave them, open them by shrinking the pellets, or cover them with cylinders"},
    {SCREE_LENGTH(settings, shrink), .fallback = SCREE_OPTIONAL,
     .help = "taken off every surface; by default the deepest overlap and twice the tolerance"},
    {SCREE_LENGTH(settings, bridge_diameter), .fallback = SCREE_OPTIONAL, .help = "by default 20% of the width"},
    {SCREE_PARAM(settings, gap), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "the widest that is bridged; by default 1% of the width"},
    {SCREE_PARAM(settings, tolerance), SCREE_NUMBER, NULL, SCREE_BETWEEN, 5e-4, 0.02, .fallback = "0.1%",
     .help = "how far triangles may stray, as a share of a pellet's width"},
    {SCREE_PARAM(settings, inlet), SCREE_CHOICE, .fallback = "top", .choices = ENDS,
     .help = "the end of the container that is named so"},
    {SCREE_LENGTH(settings, clearance), .fallback = SCREE_OPTIONAL,
     .help = "from the bed to the inlet and the outlet; by default a bounding diameter"},
    SCREE_INSIDE_KEY(settings),
    SCREE_TRIM_KEY(settings),
    {0}};

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    settings *chosen = self;
    chosen->where.region.min.x = NAN;
    if (!isnan(chosen->shrink) && chosen->contacts != SHRINK)
        return scree_fail(error, "'shrink' needs `contacts: shrink`");
    if ((!isnan(chosen->bridge_diameter) || !isnan(chosen->gap)) && chosen->contacts != BRIDGE)
        return scree_fail(error, "'bridge_diameter' and 'gap' need `contacts: bridge`");
    double widest = 0;
    for (const scree_species *species = host->species; species < host->species + host->species_count; species++) {
        widest = scree_max(widest, species->solid->facts.width);
        if (chosen->shrink > species->solid->facts.thickness / 4)
            return scree_fail(error, "'shrink' is %g m, but the species '%s' is only %g m thick", chosen->shrink,
                              species->name, species->solid->facts.thickness);
    }
    if (chosen->bridge_diameter > widest || chosen->gap > widest)
        return scree_fail(error, "'bridge_diameter' and 'gap' must be under the pellets' width of %g m", widest);
    return scree_check_region(&chosen->where, host, error);
}

typedef struct geometry {
    const settings *chosen;
    const scree_snapshot *now;
    scree_region region;
    scree_box extent; /* of the free particles, and the floor that they stand on */
    scree_bins *particles, *bridge_bins;
    scree_models models;
    bridges joints;
    duct prism;
} geometry;

static double or_default(double given, double fallback) { return isnan(given) ? fallback : given; }

static bool gather(geometry *bed, scree_error *error) {
    const scree_particles *p = bed->now->host->particles;
    const settings *chosen = bed->chosen;
    if (!scree_find_region(&chosen->where, bed->now, &bed->region, error)) return false;
    const double width = bed->region.width;
    bed->extent = bed->region.whole;
    for (size_t i = 0; i < p->count; i++)
        bed->extent = box_joined(bed->extent, box_around(scree_get(p->position, i), p->reach[i]));
    if (chosen->contacts == SHRINK)
        bed->models.shrink = or_default(chosen->shrink, bed->now->max_overlap + 2 * chosen->tolerance * width);
    return ((bed->particles = scree_bins_of_particles(bed->now, bed->region.whole)) &&
            (chosen->contacts != BRIDGE || bridges_build(&bed->joints, bed->now, &bed->region, bed->particles,
                                                         or_default(chosen->bridge_diameter, DEFAULT_BRIDGE * width),
                                                         or_default(chosen->gap, DEFAULT_GAP * width))) &&
            (bed->bridge_bins =
                 scree_bins_build(bed->joints.items, bed->joints.count, bed->now->host->cell, bed->region.whole))) ||
           scree_fail(error, "out of memory");
}

/* A body that crosses a periodic face is also drawn where it comes back in. */
static bool draw_images(const scree_cell *cell, scree_models *models, scree_placed placed, scree_stl *file,
                        scree_error *error) {
    const scree_vec position = placed.position;
    for (int image = 0; image < 27; image++) {
        bool is_seen = true;
        for (int axis = 0, digits = image; axis < 3; axis++, digits /= 3) {
            const double length = vec_get(cell->length, axis), at = vec_get(position, axis) + (digits % 3 - 1) * length;
            is_seen &= digits % 3 == 1 || (length > 0 && fabs(at - vec_get(cell->min, axis) - length / 2) <
                                                             length / 2 + placed.solid->facts.reach);
            placed.position = vec_with(placed.position, axis, at);
        }
        if (is_seen && !scree_draw_solid(models, &placed, scree_stl_triangle, file, error)) return false;
    }
    return true;
}

static bool write_pellets(geometry *bed, const char *path, scree_results *results, scree_error *error) {
    const scree_host *host = bed->now->host;
    scree_stl file = {path, bed->chosen->solids == NAMED, scree_file_metres[bed->chosen->units]};
    char name[96];
    snprintf(name, sizeof name, "Scree %s; units: %s", host->version, scree_file_units[bed->chosen->units]);
    if (!scree_stl_open(&file, name, error)) return false;
    bool ok = true;
    for (size_t k = 0; ok && k < host->particles->count; k++) {
        const size_t i = bed->now->order[k];
        const long id = host->particles->id[i];
        snprintf(name, sizeof name, "%.60s_%s%ld", host->species[host->particles->species[i]].name,
                 id < 0 ? "fixed_" : "", labs(id));
        scree_stl_solid(&file, name);
        ok = draw_images(&host->cell, &bed->models, scree_particle_pose(host->particles, i), &file, error);
    }
    scree_models plain = {BRIDGE_TOLERANCE};
    if (bed->joints.count) scree_stl_solid(&file, "bridges");
    for (size_t k = 0; ok && k < bed->joints.count; k++)
        ok = draw_images(&host->cell, &plain, bed->joints.items[k], &file, error);
    scree_models_release(&plain);
    results->report(results, (scree_figure){"stl", "triangles", (double)file.count, .is_detail = true});
    return scree_stl_close(&file, error) && ok;
}

static bool write_obstacles(const geometry *bed, scree_results *results, scree_error *error) {
    const scree_host *host = bed->now->host;
    scree_stl file = {NULL, true, scree_file_metres[bed->chosen->units]};
    scree_models models = {bed->chosen->tolerance};
    bool ok = true;
    for (size_t w = 0; ok && w < host->wall_count; w++) {
        if (host->walls[w].is_absent || !scree_is_fitting(&bed->region.container, &host->walls[w])) continue;
        if (!file.file &&
            (!(file.path = results->claim(results, "obstacles.stl", error)) || !scree_stl_open(&file, "", error)))
            return false;
        scree_stl_solid(&file, bed->now->boundaries[host->walls[w].boundary].name);
        ok = scree_draw_wall(&models, &host->walls[w], host->walls[w].extent, scree_stl_triangle, &file, error);
    }
    scree_models_release(&models);
    return (!file.file || scree_stl_close(&file, error)) && ok;
}

typedef struct measuring {
    const geometry *bed;
    bool is_duct; /* or else the slab */
    scree_lattice lattice;
    atomic_long open, void_before, void_after;
} measuring;

static void measure_blocks(void *context, size_t begin, size_t end) {
    measuring *job = context;
    const geometry *bed = job->bed;
    for (size_t block = begin; block < end; block++) {
        scree_samples samples;
        scree_lattice_block(&job->lattice, block, &samples);
        uint64_t open = ~(job->is_duct ? scree_samples_in_walls(bed->now->host, &samples, true)
                                       : scree_samples_outside(&bed->region, &samples));
        for (int i = 0; job->is_duct && i < SCREE_BLOCK; i++)
            open &= ~((uint64_t)!duct_contains(&bed->prism, scree_sample(&samples, i)) << i);
        const uint64_t before = scree_samples_within(bed->particles, &samples, 0);
        const uint64_t after =
            (bed->models.shrink > 0 ? scree_samples_within(bed->particles, &samples, bed->models.shrink) : before) |
            scree_samples_within(bed->bridge_bins, &samples, 0);
        job->open += __builtin_popcountll(open);
        job->void_before += __builtin_popcountll(open & ~before);
        job->void_after += __builtin_popcountll(open & ~after);
    }
}

static void measure(measuring *job, scree_box box) {
    job->lattice = scree_lattice_in(box, scree_region_points(&job->bed->region));
    job->bed->now->host->parallel(scree_lattice_blocks(&job->lattice), 256, measure_blocks, job);
}

static bool write_container(geometry *bed, scree_results *results, scree_error *error) {
    static const char *const POINT[] = {"fluid_point_x", "fluid_point_y", "fluid_point_z"};
    const double clearance = or_default(bed->chosen->clearance, DEFAULT_CLEARANCE * bed->region.diameter);
    duct_build(&bed->prism, &bed->region, bed->extent, clearance, bed->chosen->tolerance * bed->region.width);
    measuring job = {bed, true};
    measure(&job, bed->prism.box);
    results->report(results, (scree_figure){"stl", "fluid_volume",
                                            box_volume(bed->prism.box) * (double)job.void_after /
                                                (double)(SCREE_BLOCK * scree_lattice_blocks(&job.lattice)),
                                            "m3", true});
    const scree_vec point = duct_fluid_point(&bed->prism, clearance);
    for (int axis = 0; axis < 3; axis++)
        results->report(results, (scree_figure){"stl", POINT[axis], vec_get(point, axis), "m", true});
    scree_stl file = {results->claim(results, "container.stl", error), true, scree_file_metres[bed->chosen->units]};
    if (!file.path || !scree_stl_open(&file, "", error)) return false;
    duct_write(&bed->prism, bed->chosen->inlet == TOP, &file);
    return scree_stl_close(&file, error);
}

static bool write_all(geometry *bed, const char *path, scree_results *results, scree_error *error) {
    if (!gather(bed, error)) return false;
    measuring job = {bed};
    if (!bed->region.why_no_slab) measure(&job, bed->region.slab);
    results->report(results, (scree_figure){"stl", "voidage_before", (double)job.void_before / (double)job.open});
    results->report(results, (scree_figure){"stl", "voidage_after", (double)job.void_after / (double)job.open});
    results->report(results, (scree_figure){"stl", "unit", scree_file_metres[bed->chosen->units], "m", true});
    if (bed->chosen->contacts == SHRINK)
        results->report(results, (scree_figure){"stl", "shrink", bed->models.shrink, "m", true});
    if (bed->chosen->contacts == BRIDGE)
        results->report(results, (scree_figure){"stl", "bridges", (double)bed->joints.count, .is_detail = true});
    if (!bed->region.has_container)
        results->warn(
            results,
            bed->region.is_enclosed
                ? "the container is not exported, as its section changes with height"
                : "there is no container to export; give a point 'inside' one that is made of several boundaries");
    return write_pellets(bed, path, results, error) && write_obstacles(bed, results, error) &&
           (!bed->region.has_container || write_container(bed, results, error));
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    if (!now->free_count) return results->warn(results, "there are no particles to export"), true;
    geometry bed = {self, now, .models = {((const settings *)self)->tolerance}};
    bool ok = write_all(&bed, path, results, error);
    scree_bins_release(bed.particles), scree_bins_release(bed.bridge_bins);
    scree_models_release(&bed.models);
    free(bed.joints.items);
    return ok;
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "stl", SCREE_VERSION,
                                     "bed.stl and container.stl: closed surfaces for a CFD mesher", PARAMS,
                                     sizeof(settings)},
                                    "bed.stl",
                                    .close = finish,
                                    .prepare = prepare};

SCREE_EXPORT(&OUTPUT.plugin);
