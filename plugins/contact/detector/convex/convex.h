/* Contacts of convex solids, from their support functions. The work is done in the second solid's frame, on the
 * difference of the two cores: every point of the second less every point of the first. How far it reaches along a
 * direction is how far the first must move that way to come clear. The contact normal is where it reaches least. */
#ifndef CONVEX_H
#define CONVEX_H

#include <scree/points.h>

enum { PATCH, SINGLE };

typedef struct settings {
    int points;
    double angle, bluntness;
} settings;

typedef struct pairing {
    const scree_solid *solid[2];
    const settings *chosen;
    scree_frame turn; /* with `origin`, takes the first one's own frame to this one */
    scree_vec origin;
    double size;                 /* the smaller width */
    double tolerance, precision; /* lengths: of carrying anchors, and of the depth */
    double range;                /* the widest gap at which a point is wanted */
    /* The best direction so far. Any is a way to part the solids, so a search that is cut short is still safe. */
    scree_vec normal;
    double depth; /* of the cores along it; negative if they are apart */
} pairing;

static inline scree_vec furthest_of_first(const pairing *pair, scree_vec direction) {
    const scree_solid *first = pair->solid[0];
    return vec_add(frame_rotate(pair->turn, first->convex->support(first->self, frame_unrotate(pair->turn, direction))),
                   pair->origin);
}

/* The difference's furthest point along a unit direction. Keeps the direction if it is the best so far. */
static inline scree_vec probe(pairing *pair, scree_vec direction) {
    const scree_solid *second = pair->solid[1];
    scree_vec point =
        vec_sub(second->convex->support(second->self, direction), furthest_of_first(pair, vec_scale(direction, -1)));
    double depth = vec_dot(point, direction);
    if (depth < pair->depth) pair->depth = depth, pair->normal = direction;
    return point;
}

static inline double rounding_of(const pairing *pair) {
    return pair->solid[0]->facts.rounding + pair->solid[1]->facts.rounding;
}

/* Of solids that cannot touch yet, all that is wanted is a bound on the gap. */
static inline double precision_needed(const pairing *pair) {
    return scree_max(pair->precision, (-pair->depth - rounding_of(pair) - pair->range) / 4);
}

/* follow.c. Does what gjk_descend does, several times as fast, if the same two features still meet. */
bool follow_features(pairing *pair);
/* gjk.c. Turns the normal to the nearest minimum of the depth. That is the least of all if the cores are apart. */
void gjk_descend(pairing *pair);
/* epa.c. Searches all directions, until none can be better by more than `margin`. */
void epa_search(pairing *pair, double margin);
/* common_plane.c. Tilts the normal, by `step` radians at first, while that lessens the depth. */
void tilt_common_plane(pairing *pair, double step);

/* patch.c. `types` holds the two features' classes at the last search, and gets those of this one. Returns the slack.
 */
double anchor_features(const pairing *pair, uint8_t types[2], scree_query *query);

#endif
