/* Each sample counts by how much is in it, so that a separated bed gives exactly 0 and a random one 1 on average,
 * however the samples differ in size. */
#include "mixing.h"

#include <scree/sampling.h>

static const double SOLID_FRACTION = 0.58; /* of a usual bed: it only sets the size of the samples */
static const double FEWEST = 1.0 / 3;      /* of a full sample: a thinner one is at the surface, or in flight */

typedef struct sample {
    double count, amount, tracer;
    double squares[2]; /* of the others' amounts, and of the tracers' */
} sample;

typedef struct census {
    const mixing *settings;
    const scree_snapshot *now;
    double fewest;
    sample one, all;
    double samples, tracer_squares, counts_over_amounts;
} census;

static void count_particle(census *found, size_t i) {
    const scree_particles *p = found->now->host->particles;
    const scree_list listed = found->settings->species;
    const double amount = found->settings->by == BY_VOLUME ? p->solid[i]->facts.volume : 1;
    bool is_tracer = !listed.count && p->species[i] == 0;
    for (size_t k = 0; k < listed.count; k++) is_tracer |= ((const int *)listed.items)[k] == p->species[i];
    found->one.count++, found->one.amount += amount, found->one.tracer += is_tracer * amount,
        found->one.squares[is_tracer] += amount * amount;
}

static void close_sample(census *found) {
    const sample one = found->one, all = found->all;
    found->one = (sample){0};
    if (one.count < found->fewest) return;
    found->all = (sample){all.count + one.count,
                          all.amount + one.amount,
                          all.tracer + one.tracer,
                          {all.squares[0] + one.squares[0], all.squares[1] + one.squares[1]}};
    found->samples++, found->tracer_squares += one.tracer * one.tracer / one.amount,
        found->counts_over_amounts += one.count / one.amount;
}

typedef struct located {
    scree_vec cell;
    size_t rank;
} located;

static int by_cell(const void *left, const void *right) {
    const located *a = left, *b = right;
    for (int axis = 0; axis < 3; axis++)
        if (vec_get(a->cell, axis) != vec_get(b->cell, axis))
            return vec_get(a->cell, axis) < vec_get(b->cell, axis) ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* The cells have a corner at the origin. */
static bool sample_cells(census *found, double side) {
    const scree_snapshot *now = found->now;
    located *all = malloc((now->free_count + 1) * sizeof *all);
    if (!all) return false;
    for (size_t k = 0; k < now->free_count; k++) {
        const scree_vec at = vec_scale(scree_get(now->host->particles->position, now->order[k]), 1 / side);
        all[k] = (located){vec(floor(at.x), floor(at.y), floor(at.z)), k};
    }
    qsort(all, now->free_count, sizeof *all, by_cell);
    for (size_t k = 0; k < now->free_count; k++) {
        count_particle(found, now->order[all[k].rank]);
        if (k + 1 == now->free_count || vec_distance(all[k].cell, all[k + 1].cell) > 0) close_sample(found);
    }
    free(all);
    return true;
}

typedef struct probe {
    census *found;
    scree_vec centre;
    double radius;
} probe;

static void take_body(void *context, size_t body, const scree_placed *image) {
    const probe *ball = context;
    if (body < ball->found->now->free_count && vec_distance(image->position, ball->centre) < ball->radius)
        count_particle(ball->found, ball->found->now->order[body]);
}

/* Each is centred on a particle, so that none is wasted on empty space. */
static bool sample_probes(census *found, double diameter) {
    const scree_snapshot *now = found->now;
    const scree_particles *p = now->host->particles;
    scree_box box = box_of_nothing();
    for (size_t i = 0; i < p->count; i++) box = box_joined(box, box_around(scree_get(p->position, i), p->reach[i]));
    scree_bins *bins = scree_bins_of_particles(now, box);
    if (!bins) return false;
    const size_t count = (size_t)scree_min((double)found->settings->probes, (double)now->free_count);
    for (size_t k = 0; k < count; k++) {
        probe ball = {found, scree_get(p->position, now->order[k * now->free_count / count]), diameter / 2};
        scree_bins_visit(bins, ball.centre, ball.radius, take_body, &ball);
        close_sample(found);
    }
    scree_bins_release(bins);
    return true;
}

bool lacey_index(const mixing *settings, const scree_snapshot *now, double *index, double *sample_count) {
    *index = NAN, *sample_count = 0;
    if (!now->free_count) return true;
    double each = 0;
    for (size_t k = 0; k < now->free_count; k++)
        each += now->host->particles->solid[now->order[k]]->facts.volume / SOLID_FRACTION / (double)now->free_count;
    const double fullness = settings->samples == CELLS ? 1 : SCREE_PI / 6;
    const double size = isnan(settings->size) ? cbrt((double)settings->per_sample * each / fullness) : settings->size;
    census found = {
        settings, now,
        scree_max(FEWEST * scree_min(fullness * size * size * size / each, (double)settings->per_sample), 2)};
    if (!(settings->samples == CELLS ? sample_cells : sample_probes)(&found, size)) return false;

    const sample all = found.all;
    const double share = all.tracer / all.amount, separated = share * (1 - share),
                 seen = found.tracer_squares / all.amount - share * share;
    /* The samples are drawn from a bed that is not endless, and that lessens their scatter. */
    const double unsampled = 1 - all.count / found.samples / scree_min(all.count, (double)now->free_count);
    const double random = (all.squares[0] * share * share + all.squares[1] * (1 - share) * (1 - share)) / all.count *
                          found.counts_over_amounts / all.amount * unsampled;
    *sample_count = found.samples;
    if (found.samples >= 2 && separated > random) *index = (separated - seen) / (separated - random);
    return true;
}
