/* The search for where one part of a particle meets a sheet. It works in the sheet's frame. */
#ifndef SHEET_SEARCH_H
#define SHEET_SEARCH_H

#include "gathering.h"

#include <scree/sheet.h>

typedef struct sheet_search {
    scree_detect *detect;
    const void *self;
    const scree_bvh *bvh;
    const scree_mesh *mesh;
    scree_placed part;
    size_t index[2];         /* of the part, and 0 for the sheet */
    double tolerance, range; /* lengths: of carrying anchors, and the widest gap at which one is wanted */
    double margin;           /* the widest gap that is measured */
    double noise;            /* by which a vertex may be off, as a file stores it */
    double least_gap;        /* a bound under that of all that was left out */
    gathering found;
} sheet_search;

/* The places within a range that are nearer to a point than all around them, nearest first. A shared edge or vertex
 * is one place. */
enum { MAX_FEET = 12 };
typedef struct sheet_foot {
    scree_nearest at;
    scree_vec normal; /* towards the point */
    double distance;
} sheet_foot;
int scree_find_feet(const sheet_search *search, scree_vec point, double range, sheet_foot feet[MAX_FEET]);

/* For a part that is not a ball: its surface against the triangles, and against their edges and vertices. */
void scree_meet_facets(sheet_search *search);
void scree_meet_edges(sheet_search *search);

#endif
