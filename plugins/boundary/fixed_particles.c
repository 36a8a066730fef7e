#include <scree/boundary.h>
#include <scree/random.h>
#include <scree/table.h>

typedef struct fixed_particles {
    int species;
    const char *path;
    scree_box layer;
} fixed_particles;

static const double MOST_IN_LAYER = 1e7;

static const scree_param LAYER[] = {
    {SCREE_PARAM(scree_box, min), SCREE_VECTOR, "m", .help = "one corner of the slab that holds their centres"},
    {SCREE_PARAM(scree_box, max), SCREE_VECTOR, "m", .help = "the other; the slab's thickness is the roughness"},
    {0}};
static const scree_param PARAMS[] = {
    {SCREE_PARAM(fixed_particles, species), SCREE_SPECIES, .help = "of the particles", .example = "grain"},
    {SCREE_PARAM(fixed_particles, path), SCREE_PATH, .fallback = SCREE_OPTIONAL,
     .help = "a table in the form of final.csv"},
    {SCREE_PARAM(fixed_particles, layer), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = LAYER,
     .help = "in place of a table: a rough layer, one particle thick",
     .example = "{min: [-50 mm, -50 mm, 0], max: [50 mm, 50 mm, 2 mm]}"},
    {0}};

/* A square lattice across the slab, at most one width apart, with each particle at a random depth and turn. */
static bool generate_layer(const fixed_particles *wall, const scree_host *host, scree_error *error) {
    scree_vec size = vec_sub(wall->layer.max, wall->layer.min);
    if (size.x < 0 || size.y < 0 || size.z < 0)
        return scree_fail(error, "the layer's 'max' must not be below its 'min'");
    int thin = size.z <= size.x && size.z <= size.y ? 2
               : size.y <= size.x                   ? 1
                                                    : 0,
        a = (thin + 1) % 3, b = (thin + 2) % 3;
    double width = host->species[wall->species].solid->facts.width;
    double rows = ceil(vec_get(size, a) / width * (1 - 1e-12)), columns = ceil(vec_get(size, b) / width * (1 - 1e-12));
    if (rows * columns > MOST_IN_LAYER || rows * columns < 1)
        return scree_fail(error, "the layer would have %.0f particles; it can have from 1 to %.0f", rows * columns,
                          MOST_IN_LAYER);
    for (long i = 0; i < (long)rows; i++)
        for (long j = 0; j < (long)columns; j++) {
            scree_random random = scree_random_stream(host->seed, ~(uint64_t)host->particles->count);
            scree_new_particle particle = {wall->species, .position = scree_random_in_box(&random, wall->layer)};
            particle.orientation = scree_random_orientation(&random);
            particle.position = vec_with(particle.position, a,
                                         vec_get(wall->layer.min, a) + vec_get(size, a) * ((double)i + 0.5) / rows);
            particle.position = vec_with(particle.position, b,
                                         vec_get(wall->layer.min, b) + vec_get(size, b) * ((double)j + 0.5) / columns);
            if (!host->add_particle(host, &particle, error)) return false;
        }
    return true;
}

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)layout;
    const fixed_particles *wall = self;
    if ((wall->path != NULL) != (isnan(wall->layer.min.x) != 0))
        return scree_fail(error, "give one of 'path' and 'layer'");
    return wall->path ? scree_read_particles(host, wall->path, wall->species, error)
                      : generate_layer(wall, host, error);
}

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "fixed_particles", SCREE_VERSION,
                                         "a wall of particles that do not move", PARAMS, sizeof(fixed_particles)},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
