/* Fits balls to a solid. They are chosen among its largest inscribed balls so that its points lie, in sum, as little
 * outside them as can be found. Then all grow by one length, until their union has the solid's volume. */
#include "union.h"

#include <stdlib.h>

enum { USUAL_COUNT = 30, MOST_PASSES = 12, GROWTH_SAMPLES = 200000 };
static const double MOST_PROUD = 0.15; /* of the thinnest wall: with no count given, it doubles while they grow more */

typedef struct fitting {
    inscribed all;
    float *outside; /* how far each sample is from the nearest chosen ball */
    size_t *owner;  /* which ball that is */
    size_t *members;
    double *gains; /* of each candidate, when last counted; they can only have fallen since */
    ball *chosen;
    size_t count;
} fitting;

static double beyond(const ball *one, scree_vec point) {
    return scree_max(vec_distance(point, one->position) - one->diameter / 2, 0);
}

static double gain_of(const fitting *fit, const ball *candidate) {
    double gain = 0;
    for (size_t n = 0; n < fit->all.sample_count; n++)
        gain += scree_max(fit->outside[n] - beyond(candidate, fit->all.samples[n]), 0);
    return gain;
}

static void assign(fitting *fit, size_t index) {
    for (size_t n = 0; n < fit->all.sample_count; n++) {
        float distance = (float)beyond(&fit->chosen[index], fit->all.samples[n]);
        if (distance < fit->outside[n]) fit->outside[n] = distance, fit->owner[n] = index;
    }
}

static void reassign(fitting *fit, double far) {
    for (size_t n = 0; n < fit->all.sample_count; n++) fit->outside[n] = (float)far;
    for (size_t k = 0; k < fit->count; k++) assign(fit, k);
}

/* Each in turn is the one that helps most. It stops early once the solid is covered. */
static void add_balls(fitting *fit, size_t most, double worthwhile) {
    for (size_t c = 0; c < fit->all.ball_count; c++) fit->gains[c] = INFINITY;
    while (fit->count < most) {
        size_t best = 0;
        for (size_t c = 1; c < fit->all.ball_count; c++)
            if (fit->gains[c] > fit->gains[best]) best = c;
        double gain = gain_of(fit, &fit->all.balls[best]);
        if (fit->gains[best] <= worthwhile) return;
        if (gain >= fit->gains[best])
            fit->chosen[fit->count] = fit->all.balls[best], assign(fit, fit->count++), gain = 0;
        fit->gains[best] = gain;
    }
}

/* Swaps a ball for the one that best serves the samples nearest to it. Returns whether that is another. */
static bool recentre(fitting *fit, size_t index) {
    size_t count = 0;
    double least = 0;
    for (size_t n = 0; n < fit->all.sample_count; n++)
        if (fit->owner[n] == index)
            fit->members[count++] = n, least += beyond(&fit->chosen[index], fit->all.samples[n]);
    bool moved = false;
    for (const ball *other = fit->all.balls; other < fit->all.balls + fit->all.ball_count; other++) {
        double sum = 0;
        for (size_t k = 0; k < count && sum < least; k++) sum += beyond(other, fit->all.samples[fit->members[k]]);
        if (sum < least) least = sum, fit->chosen[index] = *other, moved = true;
    }
    return moved;
}

/* The volume of the balls' union once they have grown. Each counts the part of it that no earlier one covers. */
static double grown_volume(const fitting *fit, double growth) {
    const scree_box cube = {{-1, -1, -1}, {1, 1, 1}};
    double volume = 0;
    for (const ball *own = fit->chosen; own < fit->chosen + fit->count; own++) {
        double radius = own->diameter / 2 + growth, inside = 0, alone = 0;
        ball near[SCREE_MAX_PARTS];
        size_t near_count = 0;
        for (const ball *other = fit->chosen; other < own; other++)
            if (beyond(other, own->position) < radius + growth) near[near_count++] = *other;
        for (long n = 0; n < GROWTH_SAMPLES / (long)fit->count; n++) {
            scree_vec arm = scree_spread_in_box(cube, n + GROWTH_SAMPLES * (own - fit->chosen));
            size_t k = 0;
            if (vec_norm2(arm) > 1) continue;
            while (k < near_count &&
                   vec_distance(vec_step(own->position, radius, arm), near[k].position) > near[k].diameter / 2 + growth)
                k++;
            inside++, alone += k == near_count;
        }
        volume += 4 * SCREE_PI / 3 * radius * radius * radius * alone / inside;
    }
    return volume;
}

static double find_growth(const fitting *fit, const scree_solid *solid) {
    double low = -0.1 * solid->facts.thickness, high = solid->equal_radius;
    for (size_t k = 0; k < fit->count; k++) low = scree_max(low, -fit->chosen[k].diameter / 4);
    for (int halving = 0; halving < 16; halving++)
        *(grown_volume(fit, (low + high) / 2) < solid->facts.volume ? &low : &high) = (low + high) / 2;
    return (low + high) / 2;
}

static void fit_count(fitting *fit, const scree_solid *solid, size_t count) {
    reassign(fit, 4 * solid->facts.reach);
    add_balls(fit, count, 1e-5 * solid->facts.thickness * (double)fit->all.sample_count);
    for (int pass = 0, moved = 1; moved && pass < MOST_PASSES; pass++) {
        moved = 0;
        for (size_t k = 0; k < fit->count; k++) moved |= recentre(fit, k);
        reassign(fit, 4 * solid->facts.reach);
    }
}

static void fit_and_grow(fitting *fit, const scree_solid *solid, long count) {
    double growth;
    for (size_t most = count > 0 ? (size_t)count : USUAL_COUNT;; most *= 2) {
        fit_count(fit, solid, most);
        growth = find_growth(fit, solid);
        if (count > 0 || growth <= MOST_PROUD * solid->facts.thickness || 2 * most > SCREE_MAX_PARTS) break;
    }
    for (size_t k = 0; k < fit->count; k++) fit->chosen[k].diameter += 2 * growth;
}

bool fit_balls(const scree_solid *solid, long count, ball **balls, size_t *made, scree_error *error) {
    fitting fit = {0};
    bool ok = inscribe(&fit.all, solid, error);
    if (ok) {
        size_t samples = fit.all.sample_count;
        fit.outside = calloc(samples, sizeof *fit.outside), fit.gains = calloc(fit.all.ball_count, sizeof *fit.gains);
        fit.owner = calloc(samples, sizeof *fit.owner), fit.members = calloc(samples, sizeof *fit.members);
        *balls = fit.chosen = calloc(SCREE_MAX_PARTS, sizeof *fit.chosen);
        ok = (fit.outside && fit.gains && fit.owner && fit.members && fit.chosen) || scree_fail(error, "out of memory");
    }
    if (ok) fit_and_grow(&fit, solid, count);
    *made = fit.count;
    free(fit.all.balls), free(fit.all.samples), free(fit.outside), free(fit.gains), free(fit.owner), free(fit.members);
    return ok;
}
