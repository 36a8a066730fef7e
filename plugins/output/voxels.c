/* The bed as an image in NRRD: a text header, and then a byte for each voxel. */
#include <scree/file.h>
#include <scree/region.h>

#include <stdlib.h>

typedef struct voxels {
    double size;
    scree_region_keys where;
} voxels;

enum { FLUID, PELLET, WALL, SIDE = SCREE_BLOCK_SIDE };
static const double DEFAULT_ACROSS_WIDTH = 20, DEFAULT_MOST = 1e8, MOST = 4e9;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(voxels, size), .fallback = SCREE_OPTIONAL,
     .help = "of a voxel; by default a twentieth of the width, for at most 100 million of them"},
    SCREE_REGION_KEY(voxels),
    SCREE_INSIDE_KEY(voxels),
    {0}};

static bool check_count(double volume, double size, scree_error *error) {
    const double count = volume / (size * size * size);
    return !(count > MOST) ||
           scree_fail(error,
                      "it would have %.2g voxels or more, and can have %.0g; give a larger 'size', or a 'region'",
                      count, MOST);
}

static double volume_of_particles(const scree_host *host) {
    double volume = 0;
    for (size_t i = 0; i < host->particles->count; i++) volume += host->particles->solid[i]->facts.volume;
    for (size_t k = 0; k < host->forecast_count; k++)
        volume += (double)host->forecasts[k].count * host->species[host->forecasts[k].species].mean_volume;
    return volume;
}

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    const voxels *image = self;
    if (isnan(image->where.region.min.x) && !check_count(volume_of_particles(host), image->size, error)) return false;
    for (size_t s = 0; s < host->species_count; s++)
        if (!(image->size > host->species[s].solid->facts.width)) return scree_check_region(&image->where, host, error);
    return scree_fail(error, "a voxel of %g m is wider than every pellet; a number with no unit is in metres",
                      image->size);
}

/* One layer of blocks at a time, so that the whole image is never in memory. */
typedef struct scan {
    const scree_region *region;
    const scree_bins *bins;
    scree_lattice lattice;
    long size[3];
    size_t first_block;
    unsigned char *layer;
} scan;

static void scan_blocks(void *context, size_t begin, size_t end) {
    const scan *job = context;
    for (size_t block = begin; block < end; block++) {
        scree_samples samples;
        scree_lattice_block(&job->lattice, job->first_block + block, &samples);
        const uint64_t wall = scree_samples_outside(job->region, &samples),
                       pellet = scree_samples_within(job->bins, &samples, 0);
        for (int i = 0; i < SCREE_BLOCK; i++) {
            const long x = samples.first[0] + i % SIDE, y = samples.first[1] + i / SIDE % SIDE;
            if (x < job->size[0] && y < job->size[1])
                job->layer[x + job->size[0] * (y + job->size[1] * (i / (SIDE * SIDE)))] =
                    (unsigned char)(wall >> i & 1     ? WALL
                                    : pellet >> i & 1 ? PELLET
                                                      : FLUID);
        }
    }
}

static bool write_image(scan *job, const char *path, scree_error *error) {
    const scree_host *host = job->region->host;
    const scree_vec h = job->lattice.spacing;
    const scree_vec first = vec_step(job->lattice.origin, 0.5, job->lattice.spacing);
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fprintf(
        file,
        "NRRD0004\n# Scree %s. 0 is fluid, 1 a pellet, and 2 a wall or an obstacle.\ntype: uint8\ndimension: 3\nspace "
        "dimension: 3\n"
        "sizes: %ld %ld %ld\nspace directions: (%.17g,0,0) (0,%.17g,0) (0,0,%.17g)\nspace origin: (%.17g,%.17g,%.17g)\n"
        "space units: \"m\" \"m\" \"m\"\nencoding: raw\n\n",
        host->version, job->size[0], job->size[1], job->size[2], h.x, h.y, h.z, first.x, first.y, first.z);
    const size_t blocks = (size_t)(job->lattice.blocks[0] * job->lattice.blocks[1]);
    for (long z = 0; z < job->size[2] && !ferror(file); z += SIDE, job->first_block += blocks) {
        host->parallel(blocks, 64, scan_blocks, job);
        fwrite(job->layer, (size_t)(job->size[0] * job->size[1]),
               (size_t)(job->size[2] - z < SIDE ? job->size[2] - z : SIDE), file);
    }
    return scree_close_file(file, path, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    const voxels *image = self;
    scree_region region;
    if (!scree_find_region(&image->where, now, &region, error)) return false;
    if (!(box_least_side(region.whole) > 0))
        return results->warn(results, "there are no particles in the region"), true;
    const double volume = box_volume(region.whole);
    const double h =
        isnan(image->size) ? scree_max(region.width / DEFAULT_ACROSS_WIDTH, cbrt(volume / DEFAULT_MOST)) : image->size;
    if (!check_count(box_volume(box_grown(region.whole, h / 2)), h, error)) return scree_locate(error, path, 0), false;
    scree_bins *bins = scree_bins_of_particles(now, region.whole);
    scan job = {&region, bins, {region.whole.min, vec(h, h, h), .is_centred = true}};
    for (int axis = 0; axis < 3; axis++) {
        job.size[axis] = lround(scree_max(vec_get(box_size(region.whole), axis) / h, 1));
        if (vec_get(now->host->cell.length, axis) > 0) /* so that the image tiles */
            job.lattice.spacing =
                vec_with(job.lattice.spacing, axis, vec_get(box_size(region.whole), axis) / (double)job.size[axis]);
        job.lattice.blocks[axis] = (job.size[axis] + SIDE - 1) / SIDE;
    }
    job.layer = malloc((size_t)(job.size[0] * job.size[1] * SIDE));
    const bool ok = bins && job.layer ? write_image(&job, path, error) : scree_fail(error, "out of memory");
    results->report(results, (scree_figure){"voxels", "size", h, "m", true});
    free(job.layer), scree_bins_release(bins);
    return ok;
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "voxels", SCREE_VERSION, "bed.nrrd: the bed as a 3D image", PARAMS, sizeof(voxels)},
    "bed.nrrd",
    .close = finish,
    .prepare = prepare};

SCREE_EXPORT(&OUTPUT.plugin);
