/* Sums and sorts in two passes: each piece is counted, and then knows where its own results go. */
#include "parallel.h"

#include <stdlib.h>

enum { GRAIN = 16384, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct summing {
    uint32_t *counts;
    uint64_t *before;
} summing;

static void sum_piece(void *context, size_t begin, size_t end) {
    const summing *job = context;
    uint64_t sum = 0;
    for (size_t k = begin; k < end; k++) sum += job->counts[k];
    job->before[begin / GRAIN + 1] = sum;
}

static void spread_sum(void *context, size_t begin, size_t end) {
    const summing *job = context;
    uint32_t sum = (uint32_t)job->before[begin / GRAIN];
    for (size_t k = begin; k < end; k++) job->counts[k] = sum += job->counts[k];
}

bool parallel_running_sum(uint32_t *counts, size_t count) {
    const size_t pieces = (count + GRAIN - 1) / GRAIN;
    summing job = {counts, calloc(pieces + 1, sizeof *job.before)};
    if (!job.before) return false;
    parallel_run(count, GRAIN, sum_piece, &job);
    for (size_t k = 0; k < pieces; k++) job.before[k + 1] += job.before[k];
    parallel_run(count, GRAIN, spread_sum, &job);
    const bool fits = job.before[pieces] <= UINT32_MAX;
    free(job.before);
    return fits;
}

typedef struct sorting {
    keyed *from, *to;
    int shift;
    struct tally {
        uint32_t places[DIGITS];
        uint64_t varying;
    } * pieces;
} sorting;

static void count_digits(void *context, size_t begin, size_t end) {
    const sorting *job = context;
    struct tally own = {{0}};
    for (size_t k = begin; k < end; k++)
        own.places[(job->from[k].key >> job->shift) % DIGITS]++, own.varying |= job->from[k].key ^ job->from->key;
    job->pieces[begin / GRAIN] = own;
}

static void deal(void *context, size_t begin, size_t end) {
    const sorting *job = context;
    struct tally own = job->pieces[begin / GRAIN];
    for (size_t k = begin; k < end; k++)
        job->to[own.places[(job->from[k].key >> job->shift) % DIGITS]++] = job->from[k];
}

/* A radix sort that passes over the bits in which all keys agree. */
keyed *parallel_sort(keyed *items, keyed *spare, size_t count) {
    const size_t pieces = (count + GRAIN - 1) / GRAIN;
    sorting job = {items, spare, 0, malloc((pieces + 1) * sizeof *job.pieces)};
    if (!job.pieces) return NULL;
    for (uint64_t varying = 1; varying; varying &= ~(uint64_t)0 << job.shift << DIGIT_BITS) {
        job.shift = __builtin_ctzll(varying);
        parallel_run(count, GRAIN, count_digits, &job);
        uint32_t place = 0;
        for (size_t digit = 0; digit < DIGITS; digit++)
            for (struct tally *own = job.pieces; own < job.pieces + pieces; own++) {
                const uint32_t held = own->places[digit];
                own->places[digit] = place, place += held, varying |= own->varying;
            }
        parallel_run(count, GRAIN, deal, &job);
        job = (sorting){job.to, job.from, job.shift, job.pieces};
    }
    free(job.pieces);
    return job.from;
}
