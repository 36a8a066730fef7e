/* Contact points that were found piece by piece, gathered into the patches of two whole solids. */
#ifndef GATHERING_H
#define GATHERING_H

#include <scree/points.h>

typedef struct gathering {
    scree_query *whole;
    scree_frame frames[2];
    double size; /* the smaller width */
    int count;
    scree_anchor anchors[SCREE_MAX_POINTS + 1];
    scree_point points[SCREE_MAX_POINTS + 1];
    uint8_t origins[SCREE_MAX_POINTS + 1], next_origin; /* tell one piece's patch from another */
} gathering;

static inline size_t part_count(const scree_placed *whole) {
    return whole->solid->parts.count + !whole->solid->parts.count;
}

/* In the whole's own frame. */
static inline scree_placed own_part(const scree_solid *whole, size_t index) {
    return whole->parts.count ? whole->parts.items[index] : (scree_placed){whole, whole->facts.centre, {1, 0, 0, 0}};
}

static inline scree_placed placed_part(const scree_placed *whole, size_t index) {
    scree_placed part = own_part(whole->solid, index);
    return (scree_placed){part.solid, scree_to_world(whole, part.position),
                          quat_mul(whole->orientation, part.orientation)};
}

void scree_gather_open(gathering *found, scree_query *whole);
/* Takes an anchor between a part of each solid. Raise `next_origin` past its patch before the next piece's. */
void scree_gather(gathering *found, const size_t parts[2], scree_anchor anchor);
/* Sets the query's anchors. Points of different pieces that come together may share one weight. */
void scree_gather_close(gathering *found, bool shares_weights);

#endif
