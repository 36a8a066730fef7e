#ifndef SDF_H
#define SDF_H

#include <scree/points.h>

typedef struct sdf {
    int method;
    double bluntness;
} sdf;

/* Two solids in the second one's frame, where all the work is done. */
typedef struct pairing {
    const scree_solid *solid[2];
    scree_frame turn; /* with `origin`, takes the first one's own frame to this one */
    scree_vec origin;
    double size;      /* the smaller width */
    double tolerance; /* as a length */
    double margin;    /* the query's */
    double bluntness;
} pairing;

static inline scree_vec from_first(const pairing *pair, scree_vec point) {
    return vec_add(frame_rotate(pair->turn, point), pair->origin);
}
static inline scree_vec to_first(const pairing *pair, scree_vec point) {
    return frame_unrotate(pair->turn, vec_sub(point, pair->origin));
}

static inline bool has_one_meeting(const pairing *pair) {
    return pair->solid[0]->facts.convex && pair->solid[1]->facts.convex;
}

/* Where two surfaces come closest, or overlap most. */
typedef struct meeting {
    scree_vec point; /* midway */
    scree_vec normal;
    double gap;
    int flatter;          /* the solid whose surface the normal follows */
    scree_sym bend;       /* of the gap, along the surfaces */
    scree_sym edges;      /* the unit directions across the edges that meet here, each times itself */
    scree_sym wedging;    /* the squared slope at which the gap opens, off the edges that meet here */
    bool is_off_edges[2]; /* known to be, for each solid */
} meeting;

/* descent.c. The local minimum of the gap nearest to a start. */
bool descend(const pairing *pair, scree_vec start, meeting *found);
/* Follows the contact from `from` along `pull`, until the gap opens more steeply than its length or an edge ends it. */
bool slide(const pairing *pair, const meeting *from, scree_vec pull, meeting *found);

/* simplex.c. Maximises the sum of weight times height, less half the squared length of the weighted sum of the
 * vectors, over weights that are not negative and sum to 1. Starts from the weights given; returns that sum. */
enum { MAX_PLANES = 2 * SCREE_MAX_FACES };
scree_vec solve_simplex(int count, const scree_vec *vectors, const double *heights, double *weights);

/* seeds.c. Adds to `known` every other meeting with a gap under `margin`. Returns a bound under the gap of the rest. */
enum { MAX_PATCHES = 8 };
typedef struct meetings {
    int count;
    meeting items[MAX_PATCHES];
} meetings;
double search_all(const pairing *pair, double margin, meetings *known);
/* Adds a meeting unless it repeats one. Returns its index, or -1. */
int add_meeting(const pairing *pair, meetings *known, const meeting *found);

/* patch.c. An anchor here holds points of the solids' own frames, not offsets from their centres. */
scree_anchor anchor_meeting(const pairing *pair, const meeting *at, int flatter);
/* Makes patches of the meetings, which are sorted by gap, and returns the number of anchors. */
int make_patches(const pairing *pair, const meeting *deepest, int count, scree_anchor *anchors);

/* The two methods. */
void detect_patches(const void *self, scree_query *query);
void detect_centroid(scree_query *query);

#endif
