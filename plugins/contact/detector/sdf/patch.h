/* What the detector keeps for a pair. Each patch is a normal and points anchored in both solids, so that its gaps
 * follow their motion with no search. It is all doubles, because the host stores it as such. */
#ifndef PATCH_H
#define PATCH_H

#include "sdf.h"

enum { MAX_CORNERS = SCREE_MAX_PATCH_POINTS - 1 };

/* A point of each solid, in that solid's own frame. */
typedef struct tie {
    scree_vec on[2];
} tie;

typedef struct patch {
    double budget;  /* the travel left before it is sought again */
    double points;  /* 0 while it cannot touch within the budget; else 1 for the deepest point, and its corners */
    double flatter; /* the solid in whose frame the normal is */
    double spread; /* see scree_anchor */
    scree_vec normal;
    tie anchors[]; /* at least the deepest point */
} patch;

typedef struct pair_state {
    scree_vec position; /* of the first solid's centre in the second's frame, when the budgets were set */
    scree_quat orientation;
    double budget;        /* the least of all */
    double search_budget; /* the travel left before the whole surfaces are searched again */
    double patches;       /* they follow */
} pair_state;

static inline size_t patch_size(const patch *p) { return sizeof *p + (p->points > 1 ? (size_t)p->points : 1) * sizeof(tie); }
static inline patch *first_patch(const pair_state *state) { return (patch *)(state + 1); }
static inline patch *next_patch(const patch *p) { return (patch *)((const char *)p + patch_size(p)); }

/* patch.c. Anchors a meeting, with at most `room` points. */
void patch_make(const pairing *pair, const meeting *deepest, int room, patch *made);
/* Writes the points of all patches for the host, and returns their number. */
int patches_publish(const pairing *pair, const pair_state *state, scree_anchor *anchors);

#endif
