#include "pour.h"

#include <scree/random.h>

static const double MOST_PARTICLES = 2e8;
static const double SOLID_FRACTION = 0.6; /* of a bed, counting each particle as the ellipsoid in its box */
static const double CAUTION = 0.9;        /* the share of a large shortfall that is poured before the next look */
static const double NEAR_ENOUGH = 0.1;    /* of a width */
enum { MOST_TOP_UPS = 8 };

bool check_layer(const pour *source, const layer *own, scree_error *error) {
    if (!scree_check_blend(&own->blend, error)) return false;
    if ((own->count >= 0) + !isnan(own->mass) + !isnan(own->level) + !isnan(own->fill) + !isnan(source->duration) != 1)
        return scree_fail(error, "it needs one of 'count', 'mass', 'level', 'fill' and 'duration', to say how much");
    return isnan(source->duration) || !isnan(fmax(source->rate, source->mass_rate)) ||
           scree_fail(error, "a 'duration' needs a 'rate' or a 'mass_rate'");
}

scree_new_particle draw_particle(const pour *source, const scree_host *host, size_t number, long index) {
    return scree_draw_from(&layer_at(source, number)->blend, host,
                           scree_even_draw(host->seed, (uint64_t)host->source << 32 | number, (uint64_t)index));
}

static double count_by_mass(const pour *source, const scree_host *host, size_t number, double left) {
    for (long count = 0;; count++) {
        const scree_new_particle next = draw_particle(source, host, number, count);
        const double mass = host->species[next.species].density * next.solid->facts.volume;
        if (left < mass / 2) return (double)count;
        left -= mass;
    }
}

static double room_wanted(const layer *own, const scree_capacity *capacity) {
    return isnan(own->level) ? own->fill * capacity->volume[SCREE_LEVELS]
                             : scree_volume_under(capacity, capacity->floor + own->level);
}

static double room_of_one(const layer *own, const scree_host *host) {
    double room = 0;
    for (size_t k = 0; k < scree_blend_count(&own->blend); k++) {
        const scree_ingredient part = scree_blend_part(&own->blend, host, k);
        const scree_species *species = &host->species[part.species];
        room += part.share * species->mean_volume *
                scree_max(SCREE_PI / 6 * box_volume(species->solid->facts.box) / species->solid->facts.volume, 1);
    }
    return room / SOLID_FRACTION;
}

long count_layer(const pour *source, const scree_host *host, size_t number, const scree_capacity *capacity,
                 double *room_below, scree_error *error) {
    const layer *own = layer_at(source, number);
    const double mass = isnan(own->mass) ? source->mass_rate * source->duration : own->mass,
                 one_mass = scree_describe_blend(&own->blend, host).mass;
    double count = own->count >= 0 ? (double)own->count : round(source->rate * source->duration);
    if (!isnan(mass))
        count = mass / one_mass > MOST_PARTICLES ? mass / one_mass : count_by_mass(source, host, number, mass);
    if (own->level > capacity->top - capacity->floor)
        return scree_describe(error, "a 'level' of %g m is over the container's height of %.4g m", own->level,
                              capacity->top - capacity->floor),
               -1;
    if (has_level(own)) count = ceil((room_wanted(own, capacity) - *room_below) / room_of_one(own, host));
    if (count < 1 && has_level(own))
        return scree_describe(error, "the bed is at that level already; a level is measured from the floor"), -1;
    if (count < 1 || count > MOST_PARTICLES)
        return scree_describe(error, "that makes %.3g particles of %.3g kg, and a pour has from 1 to %.0f", count,
                              one_mass, MOST_PARTICLES),
               -1;
    *room_below = has_level(own) ? room_wanted(own, capacity) : *room_below + count * room_of_one(own, host);
    return (long)count;
}

/* Measured by the room under them, the centres of an even bed lie halfway up it on average. Sums of whole numbers do
 * not depend on the order of the store. */
static double room_under(const scree_host *host, const progress *state, int64_t first_id, double ceiling,
                         double *share_under) {
    const double UNITS = 1e9, whole = state->capacity.volume[SCREE_LEVELS];
    const scree_particles *p = host->particles;
    double largest = 0;
    int64_t moment = 0, weight = 0, all = 0;
    for (size_t i = 0; i < p->count; i++) largest = scree_max(largest, p->solid[i]->facts.volume);
    largest = host->greatest(host, largest);
    for (size_t i = 0; i < p->count; i++) {
        const scree_vec position = scree_get(p->position, i);
        if (p->id[i] < first_id || box_beyond(state->container.box, position) > 0) continue;
        const double share = UNITS * p->solid[i]->facts.volume / largest,
                     height = scree_height(&state->container, position);
        all += llround(share);
        if (height < ceiling)
            weight += llround(share), moment += llround(share * scree_volume_under(&state->capacity, height) / whole);
    }
    all = host->total(host, all), weight = host->total(host, weight), moment = host->total(host, moment);
    *share_under = weight ? (double)weight / (double)all : 1;
    return weight ? 2 * whole * (double)moment / (double)weight : 0;
}

/* Those that lie high up, as on a lifter, count as if they were in the bed. */
double room_filled(const pour *source, const scree_host *host, const progress *state, int64_t first_id,
                   double room_below) {
    enum { ROUNDS = 5 };
    double ceiling = INFINITY, share = 1, own = 0;
    for (int round = 0; round < ROUNDS; round++) {
        own = scree_max(room_under(host, state, first_id, ceiling, &share) - 2 * room_below, 0);
        ceiling = scree_height_holding(&state->capacity, room_below + own) + source->diameter;
    }
    return room_below + own / share;
}

long top_up(const pour *source, const scree_host *host, const progress *state, scree_error *error) {
    const layer *own = layer_at(source, state->layer);
    if (!has_level(own)) return 0;
    const double filled = room_filled(source, host, state, state->first_id, state->room_below),
                 wanted = room_wanted(own, &state->capacity);
    const double shortfall =
        scree_height_holding(&state->capacity, wanted) - scree_height_holding(&state->capacity, filled);
    if (shortfall < (state->top_ups < MOST_TOP_UPS ? NEAR_ENOUGH : 1) * source->width) return 0;
    if (state->top_ups == MOST_TOP_UPS)
        return scree_describe(error,
                              "after %ld particles the bed is still %.3g m short of its level; is the container open?",
                              state->poured, shortfall),
               -1;
    /* A thin layer nestles in the one below, and so seems to take less room than more of it will. */
    const double each = scree_max((filled - state->room_below) / (double)state->poured, room_of_one(own, host));
    return lround((shortfall > source->width ? CAUTION : 1) * (wanted - filled) / each);
}
