/* Releases particles at random places in a band that follows the bed upward, or in a fixed region. */
#include "pour.h"

#include <scree/random.h>
#include <scree/ranks.h>
#include <scree/source.h>
#include <scree/vacancy.h>

static const double DEFAULT_DROP = 3;
static const double STALL = 30;        /* times the time to fall through the band, with no room found, means full */
static const double LANDING = 3;       /* times the time to fall from the band: a layer has then landed */
static const double FIRST_SHARE = 0.5; /* of the estimate for a level; a loose bed of rods may need little more */
enum { TRIES = 40, TRIES_AT_RATE = 1000, TRIES_IF_STILL = 20000, MOST_WAITS = 10 };

#define OPTIONAL_NUMBER(type, member, unit) \
    SCREE_PARAM(type, member), SCREE_NUMBER, unit, SCREE_POSITIVE, .fallback = SCREE_OPTIONAL
#define AMOUNT_KEYS(type)                                                                                           \
    SCREE_BLEND_KEYS(type), {SCREE_PARAM(type, count),   SCREE_INTEGER,      NULL,           SCREE_BETWEEN, 1, 2e8, \
                             .fallback = SCREE_OPTIONAL, .help = "how many", .example = "20"},                      \
        {OPTIONAL_NUMBER(type, mass, "kg"), .help = "or their mass"},                                               \
        {OPTIONAL_NUMBER(type, level, "m"), .help = "or the height of the bed's top over the floor"}, {             \
        SCREE_PARAM(type, fill), SCREE_NUMBER, NULL, SCREE_BETWEEN, 1e-6, 1,                                        \
            .fallback = SCREE_OPTIONAL, .help = "or the share of the container that the bed takes up"               \
    }

static const scree_param LAYER[] = {AMOUNT_KEYS(layer), {0}};

static const scree_param PARAMS[] = {
    AMOUNT_KEYS(pour),
    {SCREE_PARAM(pour, layers), SCREE_LIST, .fallback = SCREE_OPTIONAL, .fields = LAYER, .item_size = sizeof(layer),
     .help = "in place of the keys above: each lands before the next begins"},
    {OPTIONAL_NUMBER(pour, rate, "1/s"), .help = "particles a second; by default as fast as there is room"},
    {OPTIONAL_NUMBER(pour, mass_rate, "kg/s"), .help = "or their mass a second"},
    {OPTIONAL_NUMBER(pour, duration, "s"), .help = "for which it pours at that rate, in place of an amount"},
    {SCREE_PARAM(pour, start), SCREE_NUMBER, "s", SCREE_NOT_NEGATIVE, .fallback = "0", .help = "the time of the first"},
    {SCREE_PARAM(pour, drop), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "height above the rising bed; by default 3 bounding diameters"},
    {SCREE_PARAM(pour, region), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = scree_box_fields,
     .help = "a fixed box for the new particles' centres, in place of 'drop'"},
    {SCREE_PARAM(pour, inside), SCREE_VECTOR, "m", .fallback = SCREE_OPTIONAL,
     .help = "a point in the container, if the pour cannot find it"},
    {SCREE_PARAM(pour, velocity), SCREE_VECTOR, "m/s", .fallback = "[0, 0, 0]", .help = "at release"},
    {SCREE_PARAM(pour, orientation), SCREE_QUATERNION, .fallback = SCREE_OPTIONAL,
     .help = "at release; by default random"},
    {0}};

static bool needs_levels(const pour *source) {
    for (size_t k = 0; k < source->layers.count; k++)
        if (has_level(layer_at(source, k))) return true;
    return false;
}

static bool list_layers(pour *source, const scree_host *host, scree_error *error) {
    source->only = (layer){source->blend, source->count, source->mass, source->level, source->fill};
    if (source->layers.count && (source->blend.species >= 0 || source->blend.mix.count || source->count >= 0 ||
                                 !isnan(fmax(source->mass, source->duration)) || has_level(&source->only)))
        return scree_fail(error, "with 'layers', give the species and the amount in each of them");
    if (!isnan(source->rate + source->mass_rate)) return scree_fail(error, "give 'rate' or 'mass_rate', not both");
    if (!source->layers.count) source->layers = (scree_list){&source->only, 1};
    for (size_t k = 0; k < source->layers.count; k++) {
        if (!check_layer(source, layer_at(source, k), error)) return false;
        const scree_blend_facts facts = scree_describe_blend(&layer_at(source, k)->blend, host);
        source->diameter = scree_max(source->diameter, 2 * facts.most_reach),
        source->width = scree_max(source->width, facts.most_width);
    }
    return true;
}

static bool locate(const pour *source, const scree_host *host, progress *state, scree_error *error) {
    if ((source->follows_bed || needs_levels(source)) && !find_container(source, host, &state->container, error))
        return false;
    if (!needs_levels(source)) return true;
    if (isinf(scree_top_height(&state->container, state->container.box)))
        return scree_fail(error, "a level needs a container with a top");
    scree_measure_capacity(host, &state->container, &state->capacity);
    return true;
}

static bool check_place(pour *source, const scree_host *host, const scree_forecast *own, scree_error *error) {
    source->follows_bed = isnan(source->region.min.x), source->gravity = vec_norm(host->gravity);
    if (!source->follows_bed && (!isnan(source->drop) || !isnan(source->inside.x)))
        return scree_fail(error, "with 'region', give neither 'drop' nor 'inside'");
    if (box_least_side(source->region) < 0) return scree_fail(error, "the region's 'max' must not be below its 'min'");
    if (isnan(source->drop)) source->drop = DEFAULT_DROP * source->diameter;
    for (size_t k = 0; needs_levels(source) && k < host->source; k++)
        if (host->forecasts[k].fills_to_level && host->forecasts[k].stage == own->stage)
            return scree_fail(error,
                              "two pours cannot both fill to a level at once; make them one, with 'mix' or 'layers'");
    return true;
}

static double given_rate(const pour *source, const scree_host *host, size_t number) {
    return isnan(source->mass_rate)
               ? source->rate
               : source->mass_rate / scree_describe_blend(&layer_at(source, number)->blend, host).mass;
}

static double landing_time(const pour *source, const scree_host *host, const progress *state) {
    return source->gravity > 0 ? LANDING * time_to_fall(source, fall_height(source, host, &state->container)) : 0;
}

/* Its own forecast has the timing of the whole pour, and the count of its first species. */
static bool foresee_layer(pour *source, const scree_host *host, progress *state, scree_forecast *own,
                          scree_error *error) {
    const layer *next = layer_at(source, state->layer);
    const long count = count_layer(source, host, state->layer, &state->capacity, &state->room_below, error);
    if (count < 0) return false;
    const double most = zone_capacity(source, host, &state->container,
                                      scree_describe_blend(&next->blend, host).bounding_volume),
                 given = given_rate(source, host, state->layer);
    if (most > 0 && given > most)
        return scree_fail(error,
                          "a rate of %g a second is more than the %.3g, or %.3g kg, that can leave the release zone; "
                          "lower it, or give a downward 'velocity'",
                          given, most, most * scree_describe_blend(&next->blend, host).mass);
    const double rate = isnan(given) ? most : given;
    own->duration += (rate > 0 ? (double)count / rate : 0) +
                     (has_level(next) ? 3 : state->layer > 0) * landing_time(source, host, state);
    source->expected_count += (double)count;
    for (size_t k = 0; k < scree_blend_count(&next->blend); k++) {
        const scree_ingredient part = scree_blend_part(&next->blend, host, k);
        const size_t share = (size_t)ceil(part.share * (double)count);
        if (state->layer + k == 0) own->species = part.species, own->count = share;
        else host->foresee(host, &(scree_forecast){part.species, share, own->speed, .makes_heap = own->makes_heap});
    }
    return true;
}

static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    pour *source = self;
    progress trial = {0};
    if (!list_layers(source, host, error) || !check_place(source, host, forecast, error) ||
        !locate(source, host, &trial, error))
        return false;
    forecast->speed =
        sqrt(vec_norm2(source->velocity) + 2 * source->gravity * fall_height(source, host, &trial.container));
    forecast->duration = source->start, forecast->makes_heap = !source->follows_bed,
    forecast->fills_to_level = needs_levels(source);
    forecast->is_unpaced = isnan(given_rate(source, host, 0)) && source->follows_bed && source->start == 0;
    for (; trial.layer < source->layers.count; trial.layer++)
        if (!foresee_layer(source, host, &trial, forecast, error)) return false;
    return true;
}

static bool is_in_container(const pour *source, const scree_host *host, const scree_container *container,
                            scree_vec point) {
    bool has_sheets = false;
    for (size_t w = 0; w < host->wall_count; w++) has_sheets |= host->walls[w].placed.solid->sheet != NULL;
    return !source->follows_bed || (container->is_prism && !has_sheets) ||
           (scree_container_holds(host, container, point) && !scree_fitting_encloses(host, container, point));
}

static bool release_wave(const pour *source, progress *state, const scree_host *host, long due, int tries,
                         scree_error *error) {
    const scree_box box = release_zone(source, host, &state->container);
    scree_vacancy space;
    bool has_memory = scree_vacancy_open(&space, host, box, source->diameter / 2), ok = true;
    for (int failures = 0; has_memory && ok && state->poured < due && failures < tries; failures++) {
        scree_random random = scree_random_stream(host->seed, (uint64_t)host->source << 48 ^ state->draws++);
        scree_new_particle next = draw_particle(source, host, state->layer, state->poured);
        next.position = scree_random_in_box(&random, box), next.velocity = source->velocity;
        next.orientation = isnan(source->orientation.w) ? scree_random_orientation(&random) : source->orientation;
        if (!scree_vacancy_fits(&space, &(scree_placed){next.solid, next.position, next.orientation}) ||
            !is_in_container(source, host, &state->container, next.position))
            continue;
        size_t added = host->particles->count; /* an agglomerate adds many */
        ok = host->add_particle(host, &next, error);
        while (ok && has_memory && added < host->particles->count) has_memory = scree_vacancy_occupy(&space, added++);
        state->poured++, state->last_success = host->time, failures = -1;
    }
    scree_vacancy_close(&space);
    return has_memory ? ok : scree_fail(error, "out of memory");
}

/* Several pours with no rate end together, so that they mix evenly. Otherwise the first would take all the room. */
static double pace(const pour *source, const scree_host *host, const progress *state) {
    const scree_forecast *own = &host->forecasts[host->source];
    double together = 0;
    for (const scree_forecast *other = host->forecasts; other < host->forecasts + host->forecast_count; other++)
        together += other->is_unpaced && other->stage == own->stage ? other->duration : 0;
    return own->is_unpaced && together > own->duration ? source->expected_count / together
                                                       : given_rate(source, host, state->layer);
}

static bool begin_layer(const pour *source, progress *state, const scree_host *host, scree_error *error) {
    if (needs_levels(source)) state->room_below = room_filled(source, host, state, state->first_id, state->room_below);
    for (size_t i = 0; i < host->particles->count; i++)
        if (host->particles->id[i] >= state->first_id) state->first_id = host->particles->id[i] + 1;
    state->first_id = (int64_t)host->greatest(host, (double)state->first_id);
    state->poured = state->paced = state->top_ups = 0;
    state->target = count_layer(source, host, state->layer, &state->capacity, &(double){state->room_below}, error);
    if (state->target > 0 && has_level(layer_at(source, state->layer)))
        state->target = (long)ceil(FIRST_SHARE * (double)state->target);
    return state->target > 0;
}

/* What was poured has landed: tops the layer up, or goes on to the next. */
static bool go_on(const pour *source, progress *state, const scree_host *host, scree_error *error) {
    const long more = top_up(source, host, state, error);
    if (more < 0) return false;
    state->is_landing = false, state->paced_since = state->last_success = host->time;
    if (more > 0) return state->paced = state->poured, state->target += more, state->top_ups++, true;
    return ++state->layer == source->layers.count || begin_layer(source, state, host, error);
}

static bool release(const pour *source, progress *state, const scree_host *host, double *next_time,
                    scree_error *error) {
    const double rate = pace(source, host, state), interval = time_to_fall(source, source->diameter) / 4;
    const long due =
        isnan(rate) ? state->target
                    : (long)scree_min((host->time * (1 + 1e-12) - state->paced_since) * rate + 1 + (double)state->paced,
                                      (double)state->target);
    const bool nothing_leaves = isinf(interval);
    if (!release_wave(source, state, host, due,
                      nothing_leaves                                  ? TRIES_IF_STILL
                      : isnan(given_rate(source, host, state->layer)) ? TRIES
                                                                      : TRIES_AT_RATE,
                      error))
        return false;

    state->is_landing = state->poured == state->target;
    const bool is_done =
        state->is_landing && state->layer + 1 == source->layers.count && !has_level(layer_at(source, state->layer));
    const double next_due = state->paced_since + (isnan(rate) ? 0 : (double)(state->poured - state->paced) / rate);
    *next_time = is_done                ? INFINITY
                 : state->is_landing    ? host->time + landing_time(source, host, state)
                 : state->poured == due ? next_due
                                        : host->time + interval;
    if (state->poured < due && (nothing_leaves || host->time - scree_max(state->last_success, next_due) >
                                                      STALL * time_to_fall(source, BAND * source->diameter)))
        return scree_fail(error, "only %ld of the %ld particles fitted%s", state->poured, state->target,
                          source->diameter * source->diameter > state->container.area && source->follows_bed &&
                                  isnan(source->orientation.w)
                              ? "; in so narrow a container, give their 'orientation'"
                              : "");
    return true;
}

/* Earlier particles may have only just been released. */
static bool must_wait(const pour *source, const scree_host *host, const progress *state) {
    const scree_particles *p = host->particles;
    int64_t count = 0, moving = 0;
    for (size_t i = 0; i < p->count; i++)
        count += p->id[i] >= 0, moving += vec_norm2(scree_get(p->velocity, i)) > source->gravity * source->diameter;
    count = host->total(host, count), moving = host->total(host, moving);
    return needs_levels(source) && count && state->waits < MOST_WAITS && (state->waits == 0 || moving > count / 20);
}

static bool check_stillness(const pour *source, const scree_host *host, scree_error *error) {
    for (size_t w = 0; needs_levels(source) && w < host->wall_count; w++)
        if (!host->walls[w].is_absent && vec_norm2(vec_cross(host->walls[w].spin, host->gravity)) > 0)
            return scree_fail(error, "a level cannot be measured while a boundary tumbles the bed; give its motion "
                                     "'during' a later stage, or pour a 'mass'");
    return true;
}

static bool feed(const void *self, void *progress_so_far, const scree_host *host, double *next_time,
                 scree_error *error) {
    const pour *source = self;
    progress *state = progress_so_far;
    if (host->time < source->start) return *next_time = source->start, true;
    /* The container may have moved since the run began. */
    if (!check_stillness(source, host, error) || (!state->has_begun && !locate(source, host, state, error)))
        return false;
    if (source->follows_bed || needs_levels(source)) follow_container(host, state, !state->has_begun);
    if (!state->has_begun && must_wait(source, host, state))
        return state->waits++, *next_time = host->time + landing_time(source, host, state), true;
    if (!state->has_begun && !begin_layer(source, state, host, error)) return false;
    if (!state->has_begun) state->has_begun = true, state->paced_since = state->waits ? host->time : source->start;
    if (state->is_landing && !go_on(source, state, host, error)) return false;
    if (state->layer == source->layers.count) return *next_time = INFINITY, true;
    return release(source, state, host, next_time, error);
}

static const scree_ability ABILITIES[] = {{SCREE_FEEDS_IN_PARTS, ""}, {0}};

static const scree_source SOURCE = {{sizeof SOURCE, SCREE_SOURCE, "pour", SCREE_VERSION,
                                     "a rain of particles onto the rising bed", PARAMS, sizeof(pour), ABILITIES},
                                    sizeof(progress),
                                    prepare,
                                    feed};

SCREE_EXPORT(&SOURCE.plugin);
