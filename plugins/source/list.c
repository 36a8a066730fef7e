#include <scree/random.h>
#include <scree/source.h>

typedef struct list_source {
    int species;
    scree_list particles;
} list_source;

static const scree_param PARTICLE[] = {
    {SCREE_PARAM(scree_new_particle, position), SCREE_VECTOR, "m", .help = "of the centre of mass"},
    {SCREE_PARAM(scree_new_particle, velocity), SCREE_VECTOR, "m/s", .fallback = "[0, 0, 0]",
     .help = "of the centre of mass"},
    {SCREE_PARAM(scree_new_particle, orientation), SCREE_QUATERNION, .fallback = "[1, 0, 0, 0]",
     .help = "turns the shape into the world"},
    {SCREE_PARAM(scree_new_particle, spin), SCREE_VECTOR, "rad/s", .fallback = "[0, 0, 0]",
     .help = "in the world's frame"},
    {0}};

static const scree_param PARAMS[] = {
    {SCREE_PARAM(list_source, species), SCREE_SPECIES, .help = "of the particles", .example = "grain"},
    {SCREE_PARAM(list_source, particles), SCREE_LIST, .fields = PARTICLE, .item_size = sizeof(scree_new_particle),
     .help = "one entry for each", .example = "[{position: [0, 0, 20 mm]}, {position: [3 mm, 0, 40 mm]}]"},
    {0}};

static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    (void)forecast;
    const list_source *source = self;
    for (size_t i = 0; i < source->particles.count; i++) {
        scree_new_particle particle = ((const scree_new_particle *)source->particles.items)[i];
        particle.species = source->species;
        particle.solid = scree_draw_size(&host->species[source->species], scree_even_draw(host->seed, host->source, i));
        if (!host->add_particle(host, &particle, error)) return false;
    }
    return true;
}

static const scree_source SOURCE = {{sizeof SOURCE, SCREE_SOURCE, "list", SCREE_VERSION,
                                     "particles written out in the scene", PARAMS, sizeof(list_source)},
                                    .prepare = prepare};

SCREE_EXPORT(&SOURCE.plugin);
