/* Random draws keyed by seed and counter, so that no result depends on threads or on what was drawn before. */
#ifndef SCREE_RANDOM_H
#define SCREE_RANDOM_H

#include "vector.h"

#include <stdint.h>

typedef struct scree_random {
    uint64_t counter;
} scree_random;

/* Steele, Lea and Flood's SplitMix64. */
static inline uint64_t scree_random_bits(scree_random *random) {
    uint64_t bits = random->counter += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* The stream of draws for one key, such as a particle's id. */
static inline scree_random scree_random_stream(uint64_t seed, uint64_t key) {
    scree_random random = {seed};
    random.counter = scree_random_bits(&random) ^ key;
    random.counter = scree_random_bits(&random);
    return random;
}

/* From 0 up to 1. */
static inline double scree_random_uniform(scree_random *random) {
    return (double)(scree_random_bits(random) >> 11) / 9007199254740992.0;
}

/* The nth of a row of such draws that covers the range evenly, so that even a few keep a distribution's shares. */
static inline double scree_even_draw(uint64_t seed, uint64_t key, uint64_t n) {
    return (double)((scree_random_stream(seed, key).counter + n * 0x9e3779b97f4a7c15U) >> 11) / 9007199254740992.0;
}

static inline scree_vec scree_random_in_box(scree_random *random, scree_box box) {
    double x = scree_random_uniform(random), y = scree_random_uniform(random), z = scree_random_uniform(random);
    scree_vec size = vec_sub(box.max, box.min);
    return vec_add(box.min, vec(x * size.x, y * size.y, z * size.z));
}

/* Every orientation is equally likely. */
static inline scree_quat scree_random_orientation(scree_random *random) {
    double share = scree_random_uniform(random), a = sqrt(1 - share), b = sqrt(share);
    double first = 2 * SCREE_PI * scree_random_uniform(random), second = 2 * SCREE_PI * scree_random_uniform(random);
    return quat(a * sin(first), a * cos(first), b * sin(second), b * cos(second));
}

#endif
