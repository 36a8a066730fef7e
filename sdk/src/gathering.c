#include "gathering.h"

static const double SAME_PATCH = 0.95; /* the cosine between normals */
static const double FLAT_WEIGHT = 4;   /* of a patch, as of any flat contact, however many pieces make it */

void scree_gather_open(gathering *found, scree_query *whole) {
    found->whole = whole, found->count = found->next_origin = 0;
    found->frames[0] = frame_of(whole->first.orientation), found->frames[1] = frame_of(whole->second.orientation);
    found->size = scree_min(whole->first.solid->facts.width, whole->second.solid->facts.width);
}

/* With too many points, one that does not touch goes. If all do, the closest two become one. */
static void make_room(gathering *found) {
    int gone = 0, heir = 0;
    for (int k = 1; k < found->count; k++)
        if (found->points[k].gap > found->points[gone].gap) gone = k;
    if (found->points[gone].gap < 0) {
        double closest = INFINITY;
        for (int j = 0; j < found->count; j++)
            for (int k = 0; k < found->count; k++) {
                const scree_point *a = &found->points[j], *b = &found->points[k];
                double apart =
                    vec_distance(a->position, b->position) + found->size * vec_distance(a->normal, b->normal);
                if (j != k && a->gap >= b->gap && apart < closest) closest = apart, gone = j, heir = k;
            }
        found->points[heir].weight += found->points[gone].weight * found->points[gone].gap / found->points[heir].gap;
    }
    int last = --found->count;
    found->anchors[gone] = found->anchors[last], found->points[gone] = found->points[last];
    found->origins[gone] = found->origins[last];
}

void scree_gather(gathering *found, const size_t parts[2], scree_anchor anchor) {
    const scree_query *whole = found->whole;
    double bend = 0;
    for (int side = 0; side < 2; side++) {
        const scree_solid *solid = (side ? whole->second : whole->first).solid;
        scree_placed part = own_part(solid, parts[side]);
        anchor.on[side] =
            vec_add(vec_sub(part.position, solid->facts.centre), quat_rotate(part.orientation, anchor.on[side]));
        if (side == anchor.flatter) anchor.normal = quat_rotate(part.orientation, anchor.normal);
        for (int k = 0; side != anchor.flatter && k < 2; k++)
            anchor.roll[k] = quat_rotate(part.orientation, anchor.roll[k]);
        bend += 1 / (part.solid->is_ball ? part.solid : solid)->equal_radius;
    }
    anchor.radius = 1 / bend;
    found->anchors[found->count] = anchor, found->origins[found->count] = (uint8_t)(found->next_origin + anchor.patch);
    found->points[found->count++] = scree_place_anchor(&anchor, &found->frames[0], &found->frames[1],
                                                       vec_sub(whole->second.position, whole->first.position));
    if (found->count > SCREE_MAX_POINTS) make_room(found);
}

/* Points that push the same way are one patch, so that the body rebounds from them together as it would from one. */
static void make_patches(gathering *found, double tolerance) {
    scree_query *whole = found->whole;
    bool taken[SCREE_MAX_POINTS] = {0};
    whole->anchor_count = 0;
    for (uint8_t patch = 0; whole->anchor_count < found->count; patch++) {
        const scree_point *deepest = NULL;
        for (int k = 0; k < found->count; k++)
            if (!taken[k] && (!deepest || found->points[k].gap < deepest->gap)) deepest = &found->points[k];
        if (!deepest) break;
        int begin = whole->anchor_count;
        double bearing = 0, depth = scree_max(scree_max(-deepest->gap, 0) + tolerance / 4, SCREE_TINY);
        for (int k = 0; k < found->count; k++) {
            const scree_point *point = &found->points[k];
            if (taken[k] || vec_dot(point->normal, deepest->normal) < SAME_PATCH) continue;
            scree_anchor *anchor = &whole->anchors[whole->anchor_count++];
            *anchor = found->anchors[k], anchor->weight = point->weight, anchor->patch = patch, taken[k] = true;
            bearing += point->weight * scree_max(1 - (point->gap - deepest->gap) / depth, 0);
        }
        for (int k = begin; bearing > FLAT_WEIGHT && k < whole->anchor_count; k++)
            whole->anchors[k].weight *= FLAT_WEIGHT / bearing;
    }
}

void scree_gather_close(gathering *found, bool shares_weights) {
    const scree_query *whole = found->whole;
    if (shares_weights && found->count > 1)
        scree_share_weights(found->points, found->origins, found->count,
                            scree_finest_feature(whole->first.solid, whole->second.solid),
                            whole->tolerance * found->size);
    make_patches(found, whole->tolerance * found->size);
}
