/* A wider skin makes builds rarer, and each step dearer. The sum is least where the two costs are equal. They are
 * counted and not timed, so a run does the same work each time; no result depends on the skin in any case. */
#include "lists.h"

#include <limits.h>

/* In units of one step's look at one listed pair that does not touch. */
static const double BUILD_PER_PARTICLE = 70, BUILD_PER_PAIR = 22;
static const double THINNEST = 0.02, WIDEST = 1; /* of the mean reach */
static const double MOST_CHANGE = 1.25, IDLE_BUILDS = 30;

static double build_cost(size_t particles, double pairs) {
    return BUILD_PER_PARTICLE * (double)particles + BUILD_PER_PAIR * pairs;
}

/* The pairs lie within a ball, so this many are owed to the skin at its present rate. */
static double skin_cost(const lists *near, double pairs) {
    return 1 + pairs * 3 * near->skin / (2 * near->mean_reach + near->lookahead + near->skin);
}

void lists_tune_skin(lists *near, size_t particles, long steps, bool was_crossed) {
    if (!(near->mean_reach > 0) || steps == 0) return;
    const double pairs = (double)near->listed_pairs,
                 ratio = build_cost(particles, pairs) / ((double)steps * skin_cost(near, pairs));
    const double change =
        was_crossed ? scree_clamp(sqrt(sqrt(ratio)), 1 / MOST_CHANGE, MOST_CHANGE) : 1 / sqrt(MOST_CHANGE);
    near->skin = scree_clamp(near->skin * change, THINNEST * near->mean_reach, WIDEST * near->mean_reach);
}

long lists_patience(const lists *near, size_t particles) {
    const double pairs = (double)near->listed_pairs;
    return near->skin > MOST_CHANGE * THINNEST * near->mean_reach
               ? lround(IDLE_BUILDS * build_cost(particles, pairs) / skin_cost(near, pairs)) + 1
               : LONG_MAX;
}
