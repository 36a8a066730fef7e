/* Detectors turn two solids into patches of contact points. They know nothing of force. A point is anchored in both
 * solids, so that it follows their motion, and the detector need only be asked again once they have moved enough. */
#ifndef SCREE_DETECTOR_H
#define SCREE_DETECTOR_H

#include "solid.h"

SCREE_BEGIN

#define SCREE_MAX_POINTS 24

#define SCREE_MAX_PAIR_STATE 512

/* A point of the sharper solid against a tangent plane of the flatter one. Its gap is the height of the one over the
 * other, so its force has a potential. A new point inherits the history of the nearest old one. */
typedef struct scree_anchor {
    scree_vec on[2];  /* from each solid's centre of mass, in its own frame */
    scree_vec normal; /* the way the first solid is pushed, in the flatter one's frame */
    double rounding;  /* the sharper point is the centre of a ball of this radius */
    double weight;    /* scales the law's force; a lone point has 1 */
    /* Or else the point lies on a curved surface, and moves over it as the solids roll. These are its two principal
     * directions, in the sharper solid's frame, each times the root of its radius, the larger first. They are zero for
     * a corner. */
    scree_vec roll[2];
    uint8_t flatter;    /* 0 or 1 */
    uint8_t patch;      /* the points of a patch are adjacent in the list */
    uint8_t feature[2]; /* a scree_feature_type for each solid; may be left unclassed */
    double radius;      /* R*; left at 0, it comes from the radii of equal volume */
    double mass;        /* the solver's */
} scree_anchor;

typedef struct scree_query {
    /* Set by the host. Only `second` can be a wall. */
    scree_placed first, second;
    /* How far anchors may be carried, as a share of the smaller width; 0 asks for a fresh answer at each step. */
    double tolerance;
    double margin; /* a length: the surfaces may move this far before the next query, so list what lies within it */
    const double *state; /* what the detector last stored for this pair, or NULL */
    int state_count;     /* 0 when the bounding spheres have just met */
    bool needs_anchors;  /* the old ones were not kept, so `anchor_count` must be set */

    /* Set by the detector. They arrive as 0, -1 and -1. */
    double slack;        /* the answer holds until the surfaces have moved this far against each other */
    int anchor_count;    /* list all that could touch within the slack; left at -1, they stay as they are */
    int new_state_count; /* left at -1, the state stays as it is */
    scree_anchor anchors[SCREE_MAX_POINTS];
    double new_state[SCREE_MAX_PAIR_STATE];
} scree_query;

/* The answer must depend on the query alone. Any thread. */
typedef void scree_detect(const void *self, scree_query *query);

typedef struct scree_detector {
    scree_plugin plugin;
    /* How well it serves this pair of shapes: `auto` takes the highest rank. To refuse, return 0 and say why. */
    int (*rank)(const scree_solid *first, const scree_solid *second, scree_error *why_not);
    scree_detect *detect;
} scree_detector;

/* Ability: pairs of balls, a block at a time and with no state. Any thread. */
#define SCREE_BALL_PAIRS "scree.ball_pairs/1"
typedef struct scree_ball_block {
    scree_column offset[3]; /* in: first centre less second; out: the normal */
    scree_column radius[2];
    scree_column gap;    /* out */
    scree_column arm[2]; /* out: from each centre to the contact point */
    size_t count;
} scree_ball_block;
typedef struct scree_ball_pairs_table {
    void (*detect)(scree_ball_block *block);
} scree_ball_pairs_table;

/* Where the first solid was in the second's frame when an answer was found, and the travel for which it holds. The
 * solver asks again by how far each body has moved; kept in a pair's state, this spares two that move together. */
typedef struct scree_mark {
    scree_vec position; /* of its centre */
    scree_quat orientation;
    double budget;
} scree_mark;

/* The share of a budget at which it counts as spent. With less left, the pair would be asked about at every step. */
#define SCREE_DUE 0.8

static inline scree_mark scree_mark_now(const scree_query *query) {
    scree_mark now = {scree_to_solid(&query->second, query->first.position),
                      quat_mul(quat_inverse(query->second.orientation), query->first.orientation), 0};
    return now;
}

/* For a state that begins with a mark: sets the travel since then, with the margin, and, if the old answer still holds,
 * gives it. */
static inline bool scree_answer_holds(scree_query *query, const scree_mark *now, double *travel) {
    const scree_mark *old = (const scree_mark *)query->state;
    *travel = old ? vec_distance(now->position, old->position) +
                        query->first.solid->facts.reach * quat_chord(now->orientation, old->orientation) + query->margin
                  : 0;
    if (!old || query->needs_anchors || *travel >= SCREE_DUE * old->budget) return false;
    query->slack = old->budget - *travel + query->margin;
    return true;
}

/* Answers a query about solids that may be unions, by asking `detect` about each two parts that are close. */
void scree_detect_by_parts(scree_detect *detect, const void *self, scree_query *query);

/* The solid itself, or the first of its parts, that fails a test; NULL if none does. */
typedef bool scree_solid_test(const scree_solid *part);
const scree_solid *scree_find_unfit(const scree_solid *solid, scree_solid_test *is_fit);

/* Anchors a point of the world that lies midway between the surfaces. The gap is negative where they overlap. */
static inline scree_anchor scree_anchor_at(const scree_query *query, scree_vec point, scree_vec normal, double gap,
                                           bool second_is_flatter) {
    const scree_placed *first = &query->first, *second = &query->second;
    scree_anchor anchor = {
        {quat_unrotate(first->orientation, vec_sub(vec_step(point, gap / 2, normal), first->position)),
         quat_unrotate(second->orientation, vec_sub(vec_step(point, -gap / 2, normal), second->position))},
        quat_unrotate((second_is_flatter ? second : first)->orientation, normal),
        0,
        1,
        {{0}},
        second_is_flatter,
        0};
    return anchor;
}

SCREE_END
#endif
