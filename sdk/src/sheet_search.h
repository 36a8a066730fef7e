/* The search for where one part of a particle meets a sheet. It works in the sheet's frame. */
#ifndef SHEET_SEARCH_H
#define SHEET_SEARCH_H

#include "bvh_walk.h"
#include "gathering.h"

#include <scree/sheet.h>

static const double SHALLOW = 0.95; /* the cosine within which two faces make no corner */

/* A triangle whose plane one part is close to, and the travel left before it could touch that. */
typedef struct tracked_facet {
    uint32_t part, triangle;
    double budget;
} tracked_facet;

/* What a pair keeps. Its budgets are as of the mark. */
typedef struct sheet_state {
    scree_mark mark;
    double search_budget, edge_budget; /* before the whole surface, and the edges, are searched again */
    uint32_t anchor_count, facet_count;
    tracked_facet facets[];
} sheet_state;

typedef struct sheet_search {
    const void *self; /* the detector's */
    const scree_bvh *bvh;
    const scree_mesh *mesh;
    const scree_solid *plane; /* stands for each facet */
    scree_placed part;
    size_t index[2];         /* of the part, and 0 for the sheet */
    double tolerance, range; /* lengths: of carrying anchors, and the widest gap at which one is wanted */
    double margin;           /* the widest gap that a search of the whole surface sees */
    double noise;            /* by which a vertex may be off, as a file stores it */
    const sheet_state *old;  /* NULL if the whole surface is to be searched */
    double travel;           /* since then */
    sheet_state *state;      /* the new one, whose budgets each piece lowers */
    double firmest_edge;     /* the greatest uprightness of an edge that is in the part */
    gathering found;
} sheet_search;

static inline void lower_budget(double *budget, double to) { *budget = scree_min(*budget, to); }

/* The places within a range that are nearer to a point than all around them, nearest first. A shared edge or vertex
 * is one place. */
enum { MAX_FEET = 12 };
typedef struct sheet_foot {
    scree_nearest at;
    scree_vec normal; /* towards the point */
    double distance;
} sheet_foot;
int scree_find_feet(const sheet_search *search, scree_vec point, double range, sheet_foot feet[MAX_FEET]);

/* For a part that is not a ball: its surface against the edges and vertices, and then against the faces. */
void scree_meet_edges(sheet_search *search);
void scree_meet_facets(scree_detect *detect, sheet_search *search);

/* Whether the sheet ends within `range` of a point or, seen from the part, bends away between two
 * normals whose cosine is under `cosine`. */
bool scree_is_near_brink(const sheet_search *search, scree_vec point, double range, double cosine);

#endif
