#include "relax.h"

#include <scree/random.h>
#include <scree/vacancy.h>

#include <stdlib.h>

typedef struct pack {
    scree_blend blend;
    zone space;
    double voidage;
} pack;

static const double MOST_PARTICLES = 2e7;
enum { SAMPLES = 400000, TRIES = 100000, TRIES_FOR_ROOM = 200 };

static const scree_param PARAMS[] = {SCREE_BLEND_KEYS(pack),
                                     {SCREE_PARAM(pack, voidage), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0.01, 1,
                                      .help = "of the whole space that it fills, holes in pellets included",
                                      .example = "0.6"},
                                     ZONE_KEYS(pack),
                                     {0}};

/* Less what the particles that are there already take of it. */
static double measure_room(const zone *space) {
    const scree_particles *p = space->host->particles;
    double held = 0, taken = 0;
    for (long k = 0; k < SAMPLES; k++) held += zone_holds(space, scree_spread_in_box(space->box, k), 0);
    for (size_t i = 0; i < p->count; i++)
        if (zone_holds(space, scree_get(p->position, i), 0)) taken += p->solid[i]->facts.volume;
    return held / SAMPLES * box_volume(space->box) - taken;
}

static scree_new_particle draw(const pack *source, size_t number) {
    const scree_host *host = source->space.host;
    return scree_draw_from(&source->blend, host, scree_even_draw(host->seed, host->source, number));
}

static size_t count_for(const pack *source, double volume) {
    size_t count = 0;
    for (double next; volume > (next = draw(source, count).solid->facts.volume) / 2; count++) volume -= next;
    return count;
}

/* One that starts within an earlier bed could not be pushed out of it. */
static bool may_start(const zone *space, const scree_vacancy *earlier, const scree_placed *body, int tries) {
    const scree_shape_facts *facts = &body->solid->facts;
    return zone_holds(space, body->position, tries < TRIES / 2 ? facts->reach : facts->width / 2) &&
           (!earlier->count || tries > TRIES_FOR_ROOM || scree_vacancy_fits(earlier, body));
}

static bool scatter(const pack *source, const scree_vacancy *earlier, scree_placed *bodies, int *species, size_t count,
                    scree_error *error) {
    const zone *space = &source->space;
    for (size_t k = 0; k < count; k++) {
        scree_random random = scree_random_stream(space->host->seed, (uint64_t)space->host->source << 48 ^ k);
        const scree_new_particle drawn = draw(source, k);
        species[k] = drawn.species,
        bodies[k] = (scree_placed){drawn.solid, .orientation = scree_random_orientation(&random)};
        for (int tries = 0; tries == 0 || !may_start(space, earlier, &bodies[k], tries); tries++) {
            if (tries == TRIES)
                return scree_fail(error, "a particle of '%s' fits nowhere in it",
                                  space->host->species[drawn.species].name);
            bodies[k].position = scree_random_in_box(&random, space->box);
        }
    }
    return true;
}

static bool make(const pack *source, scree_placed *bodies, int *species, size_t count, scree_error *error) {
    const scree_host *host = source->space.host;
    const scree_particles *p = host->particles;
    double worst;
    for (size_t i = 0; i < p->count; i++)
        bodies[count + i] = scree_particle_pose(p, i), species[count + i] = p->species[i];
    scree_vacancy earlier;
    const bool is_scattered =
        (scree_vacancy_open(&earlier, host, source->space.box, scree_describe_blend(&source->blend, host).most_reach) ||
         scree_fail(error, "out of memory")) &&
        scatter(source, &earlier, bodies, species, count, error);
    scree_vacancy_close(&earlier);
    if (!is_scattered) return false;
    if (!relax(&source->space, bodies, species, count, count + p->count, &worst))
        return scree_fail(error, "out of memory");
    if (worst > 0)
        return scree_fail(error,
                          "%zu particles jam before a voidage of %g, with overlaps of %.2g%% of a width; ask for more, "
                          "as walls and narrow spaces need",
                          count, source->voidage, 100 * worst);
    for (size_t k = 0; k < count; k++)
        if (!host->add_particle(host,
                                &(scree_new_particle){species[k], bodies[k].solid, bodies[k].position,
                                                      .orientation = bodies[k].orientation},
                                error))
            return false;
    return true;
}

static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    (void)forecast;
    pack *source = self;
    if (!scree_check_blend(&source->blend, error) || !zone_open(&source->space, host, error)) return false;
    const double volume = (1 - source->voidage) * measure_room(&source->space),
                 estimate = volume / scree_describe_blend(&source->blend, host).volume;
    if (estimate < 0.5 || estimate > MOST_PARTICLES)
        return scree_fail(error, "that makes %.3g particles, and a packing has from 1 to %.0f", estimate,
                          MOST_PARTICLES);
    const size_t count = count_for(source, volume), all = count + host->particles->count + 1;
    scree_placed *bodies = calloc(all, sizeof *bodies);
    int *species = calloc(all, sizeof *species);
    const bool ok =
        bodies && species ? make(source, bodies, species, count, error) : scree_fail(error, "out of memory");
    free(bodies), free(species);
    return ok;
}

const scree_source PACK = {{sizeof PACK, SCREE_SOURCE, "pack", SCREE_VERSION,
                            "a random packing at a given voidage, with no overlap", PARAMS, sizeof(pack)},
                           .prepare = prepare};
