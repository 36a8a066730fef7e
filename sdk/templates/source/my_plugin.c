#include <scree/random.h>
#include <scree/source.h>

typedef struct gun {
    int species;
    long count;
    scree_vec position, velocity;
    double interval;
} gun;

/* What changes during the run is kept apart from the parameters, and the host owns it. */
typedef struct progress {
    long fired;
} progress;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(gun, species), SCREE_SPECIES, .help = "of the particles", .example = "grain"},
    {SCREE_PARAM(gun, count), SCREE_INTEGER, NULL, SCREE_POSITIVE, .help = "how many", .example = "5"},
    {SCREE_PARAM(gun, position), SCREE_VECTOR, "m", .help = "of the muzzle", .example = "[0, 0, 80 mm]"},
    {SCREE_PARAM(gun, velocity), SCREE_VECTOR, "m/s", .help = "at the muzzle", .example = "[0.5, 0.1, 0]"},
    {SCREE_PARAM(gun, interval), SCREE_NUMBER, "s", SCREE_POSITIVE, .help = "between shots", .example = "50 ms"},
    {0}};

/* The stiffness and the time step are chosen from the forecast. */
static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    const gun *source = self;
    double duration = (double)source->count * source->interval, g = vec_norm(host->gravity), fall = 0;
    if (host->wall_distance(host, source->position) < host->species[source->species].most_reach)
        return scree_fail(error, "a particle at the muzzle would touch a wall");
    /* Down to the nearest wall below, as far as a kilometre. */
    for (int k = 0; g > 0 && k < 1000 && fall < 1000; k++)
        fall += host->wall_distance(host, vec_step(source->position, fall / g, host->gravity));
    double speed = sqrt(vec_norm2(source->velocity) + 2 * g * scree_min(fall, 1000));
    *forecast = (scree_forecast){source->species, (size_t)source->count, speed, duration, .makes_heap = true};
    return true;
}

static bool is_clear(const scree_host *host, scree_vec point, double reach) {
    const scree_particles *p = host->particles;
    for (size_t i = 0; i < p->count; i++)
        if (vec_norm(scree_nearest_image(&host->cell, vec_sub(scree_get(p->position, i), point))) < reach + p->reach[i])
            return false;
    return true;
}

/* Runs between steps, whenever `next_time` has come. A new particle must touch nothing. */
static bool feed(const void *self, void *state, const scree_host *host, double *next_time, scree_error *error) {
    const gun *source = self;
    progress *done = state;
    if (!is_clear(host, source->position, host->species[source->species].most_reach))
        return scree_fail(error, "the muzzle is blocked after %ld shots", done->fired);
    const double draw = scree_even_draw(host->seed, host->source, (uint64_t)done->fired);
    scree_new_particle shot = {source->species, scree_draw_size(&host->species[source->species], draw),
                               .position = source->position, .velocity = source->velocity,
                               .orientation = quat(1, 0, 0, 0)};
    done->fired++;
    *next_time = done->fired < source->count ? (double)done->fired * source->interval : INFINITY;
    return host->add_particle(host, &shot, error);
}

static const scree_source SOURCE = {{sizeof SOURCE, SCREE_SOURCE, "my_plugin", "0.1.0",
                                     "fires particles from a point, at a steady rate", PARAMS, sizeof(gun)},
                                    .state_size = sizeof(progress),
                                    .prepare = prepare,
                                    .feed = feed};
SCREE_EXPORT(&SOURCE.plugin);
