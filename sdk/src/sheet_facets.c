/* A shape against the flat faces of a sheet. The detector is asked about the whole plane of a triangle, and the points
 * that lie over the sheet count. Each point leads on to the triangle under it, until no plane is new. */
#include "sheet_search.h"

/* In widths. */
static const double AROUND = 0.25; /* the radius of the ball that looks for the other faces of a corner */
static const double LIFT = 0.05;   /* of the probes that find how the sheet goes on beside a point */
/* Cosines: within which the nearer of two neighbouring seeds stands for both; within which two planes are one. */
static const double ALIKE = 0.985, SAME_PLANE = 1 - 5e-9;
enum {
    MAX_PLANES = 24,
    MAX_SEEDS = 256,
    MAX_TRACKED = (SCREE_MAX_PAIR_STATE * sizeof(double) - sizeof(sheet_state)) / sizeof(tracked_facet)
};

typedef struct facet {
    scree_vec point, normal; /* the normal is on the side of the part's centre */
    uint32_t triangle;
    double budget; /* it need not be asked about while this is over 0 */
} facet;

typedef struct walk {
    sheet_search *search;
    int count;
    facet planes[MAX_PLANES];
} walk;

static facet facet_at(const sheet_search *search, scree_nearest at) {
    const scree_vec normal = vec_unit(scree_mesh_area(search->mesh, at.triangle));
    return (facet){at.point, vec_scale(normal, vec_dot(vec_sub(search->part.position, at.point), normal) < 0 ? -1 : 1),
                   at.triangle};
}

static bool is_same_plane(const sheet_search *search, const facet *a, const facet *b) {
    return vec_dot(a->normal, b->normal) > SAME_PLANE &&
           fabs(vec_dot(vec_sub(b->point, a->point), a->normal)) <= 4 * search->noise;
}

static void add_plane(walk *list, facet fresh) {
    for (const facet *old = list->planes; old < list->planes + list->count; old++)
        if (is_same_plane(list->search, old, &fresh)) return;
    if (list->count < MAX_PLANES) list->planes[list->count++] = fresh;
}

typedef struct seed {
    facet plane;
    double gap;
    bool on_edge;
} seed;

static void sort_by_gap(seed *seeds, int count) {
    for (int k = 1; k < count; k++) {
        const seed moved = seeds[k];
        int at = k;
        for (; at > 0 && seeds[at - 1].gap > moved.gap; at--) seeds[at] = seeds[at - 1];
        seeds[at] = moved;
    }
}

static void add_seed(seed *seeds, int *count, seed fresh) {
    int at = *count;
    if (at < MAX_SEEDS) {
        seeds[(*count)++] = fresh;
        return;
    }
    for (int k = at = 0; k < MAX_SEEDS; k++) at = seeds[k].gap > seeds[at].gap ? k : at;
    if (fresh.gap < seeds[at].gap) seeds[at] = fresh;
}

/* Towards a flat face, a surface bulges between its nodes by far less than they are apart. */
static int list_seeds(const sheet_search *search, seed *seeds) {
    const scree_nodes *nodes = &search->part.solid->nodes;
    const double near = search->margin + nodes->cover / 3;
    int count = 0;
    for (const scree_cluster *cluster = nodes->clusters; cluster < nodes->clusters + nodes->cluster_count; cluster++) {
        if (!scree_bvh_is_within(search->bvh, scree_to_world(&search->part, cluster->centre), near + cluster->radius))
            continue;
        for (size_t i = cluster->begin; i < cluster->begin + cluster->count; i++) {
            const scree_vec node = scree_to_world(&search->part, nodes->points[i]);
            const scree_nearest at = scree_bvh_nearest_within(search->bvh, node, near);
            if (at.triangle == SCREE_NO_TRIANGLE) continue;
            const facet plane = facet_at(search, at);
            const double distance = vec_distance(node, at.point),
                         height = vec_dot(vec_sub(node, at.point), plane.normal);
            /* Off an edge, it may come down on either side. */
            if (fabs(height) < SHALLOW * distance) lower_budget(&search->state->search_budget, distance);
            add_seed(seeds, &count, (seed){plane, copysign(distance, height), nodes->on_edge[i]});
        }
    }
    return count;
}

static void start_from_nodes(walk *list) {
    const double close = 1.6 * list->search->part.solid->nodes.spacing;
    seed seeds[MAX_SEEDS];
    const int count = list_seeds(list->search, seeds);
    sort_by_gap(seeds, count);
    for (const seed *own = seeds; own < seeds + count; own++) {
        const seed *nearer = seeds;
        while (nearer < own &&
               (own->on_edge > nearer->on_edge || vec_dot(own->plane.normal, nearer->plane.normal) < ALIKE ||
                vec_norm2(vec_sub(own->plane.point, nearer->plane.point)) > close * close))
            nearer++;
        if (nearer == own) add_plane(list, own->plane);
    }
}

static void start_from_state(walk *list) {
    const sheet_search *search = list->search;
    for (const tracked_facet *old = search->old->facets; old < search->old->facets + search->old->facet_count; old++) {
        if (old->part != search->index[0] || list->count == MAX_PLANES) continue;
        facet *own = &list->planes[list->count++];
        *own = facet_at(search,
                        (scree_nearest){scree_nearest_on_triangle(search->mesh, old->triangle, search->part.position),
                                        old->triangle});
        own->budget = SCREE_DUE * old->budget > search->travel + search->range
                          ? old->budget - search->travel + search->found.whole->margin
                          : 0;
    }
}

/* Where a point of the part is over the plane. */
typedef struct footprint {
    scree_vec foot, normal;
    double gap;
} footprint;

static void look_for_corners(walk *list, footprint at) {
    const sheet_search *search = list->search;
    const double radius = AROUND * search->part.solid->facts.width;
    sheet_foot feet[MAX_FEET];
    const int count =
        scree_find_feet(search, vec_step(at.foot, radius + at.gap, at.normal), radius + search->margin, feet);
    for (int k = 0; k < count; k++) add_plane(list, facet_at(search, feet[k].at));
}

/* A point that is pressed into a hollow corner lies a little past the end of each face. */
static bool is_in_corner(const sheet_search *search, footprint at, double lift) {
    const scree_nearest near = scree_bvh_nearest_within(search->bvh, vec_step(at.foot, lift, at.normal), lift);
    return near.triangle != SCREE_NO_TRIANGLE &&
           fabs(vec_dot(vec_unit(scree_mesh_area(search->mesh, near.triangle)), at.normal)) < SHALLOW;
}

/* A shape may lean over the sheet's edge, or hook round it, and lie behind the plane without being in the sheet. If it
 * is in it, the sheet passes through it at the foot or, from a sharp tip, on the way to its centre. */
static bool is_cut(const sheet_search *search, footprint at, double slack) {
    if (scree_placed_distance(&search->part, at.foot) < slack) return true;
    const scree_vec tip = vec_step(at.foot, at.gap, at.normal), inward = vec_sub(search->part.position, tip);
    const scree_vec crossing = vec_step(tip, -at.gap / vec_dot(inward, at.normal), inward);
    return scree_placed_distance(&search->part, crossing) < 0 &&
           scree_bvh_is_within(search->bvh, crossing, 8 * search->noise);
}

/* Closer to a brink than it is deep, a point has a shorter way out over it, as has the end of a rod that lies across a
 * blade. It bears only what the edges leave. `off` is how far its foot is from the sheet. */
static double share_of(const sheet_search *search, footprint at, double off, double lift) {
    const double depth = -at.gap;
    if (depth <= search->tolerance) return 1;
    /* A gentle ridge counts only for a deep point, which may be through a spike. */
    if (!scree_is_near_brink(search, at.foot, depth + off, depth > lift ? 1 : SHALLOW))
        return is_cut(search, at, lift / 2);
    return depth <= lift && off <= 8 * search->noise && is_cut(search, at, 0) ? 1 - search->firmest_edge : 0;
}

typedef enum verdict { OVER_SHEET, OFF_SHEET, UNDER_NEIGHBOUR } verdict;

/* Adds the plane of the triangle that is nearest to the foot, and scales the point's weight. */
static verdict judge(walk *list, const facet *plane, footprint at, double *weight) {
    const sheet_search *search = list->search;
    const double depth = scree_max(-at.gap, 0), lift = LIFT * search->part.solid->facts.width;
    scree_nearest near = scree_bvh_nearest_within(search->bvh, at.foot, 8 * search->noise);
    if (near.triangle == SCREE_NO_TRIANGLE) near = scree_bvh_nearest_within(search->bvh, at.foot, search->margin);
    if (near.triangle == SCREE_NO_TRIANGLE) return OFF_SHEET;
    const facet under = facet_at(search, near);
    add_plane(list, under);
    /* A corner that is pressed into a shallow seam also lies past the end of both faces, by its depth times their
     * angle. */
    const double cosine = vec_dot(under.normal, plane->normal), off = vec_distance(at.foot, near.point);
    if (off > 8 * search->noise + 1.5 * depth * scree_min(1 - cosine * cosine, 1 - SHALLOW * SHALLOW) &&
        !is_in_corner(search, at, lift))
        return cosine > SHALLOW && vec_dot(vec_sub(near.point, at.foot), at.normal) > off / 2 ? UNDER_NEIGHBOUR
                                                                                              : OFF_SHEET;
    *weight *= share_of(search, at, off, lift);
    return *weight > 0 ? OVER_SHEET : OFF_SHEET;
}

static void ask(scree_detect *detect, const sheet_search *search, scree_query *query, double margin) {
    query->margin = margin, query->state = NULL, query->state_count = 0, query->needs_anchors = true;
    query->slack = 0, query->anchor_count = query->new_state_count = -1;
    detect(search->self, query);
}

static scree_quat turn_from_z(scree_vec normal) {
    if (normal.z >= 0) return quat_unit(quat(1 + normal.z, -normal.y, normal.x, 0));
    return quat_mul(quat_unit(quat(1 - normal.z, normal.y, -normal.x, 0)), quat(0, 1, 0, 0));
}

/* Sets the plane's budget. Returns whether it is worth keeping. */
static bool meet_plane(scree_detect *detect, walk *list, facet *plane) {
    sheet_search *search = list->search;
    scree_query query;
    query.first = search->part, query.second = (scree_placed){search->plane, plane->point, turn_from_z(plane->normal)};
    query.tolerance = search->tolerance / search->part.solid->facts.width;
    ask(detect, search, &query, search->found.whole->margin);
    /* A neighbour of a plane that is close may be closer, so its points are wanted too, if only to look under them. */
    const bool only_looks = query.anchor_count <= 0;
    plane->budget = only_looks ? query.slack / 2 : 0;
    if (only_looks && query.slack < search->margin)
        ask(detect, search, &query, search->found.whole->margin + 1.5 * query.slack);
    const scree_frame frames[2] = {frame_of(query.first.orientation), frame_of(query.second.orientation)};
    bool is_kept = query.anchor_count <= 0;
    for (int k = 0; k < query.anchor_count; k++) {
        scree_anchor anchor = query.anchors[k];
        const scree_vec offset = vec_sub(plane->point, search->part.position);
        const scree_point point = scree_place_anchor(&anchor, &frames[0], &frames[1], offset);
        /* A detector need not find the plane exactly. */
        const footprint at = {vec_add(plane->point, vec_across(vec_sub(point.position, offset), plane->normal)),
                              plane->normal, point.gap};
        const verdict found = judge(list, plane, at, &anchor.weight);
        is_kept |= found != UNDER_NEIGHBOUR;
        if (!search->old && found != UNDER_NEIGHBOUR) look_for_corners(list, at);
        if (only_looks || found != OVER_SHEET) continue;
        anchor.on[1] = vec_add(plane->point, frame_rotate(frames[1], anchor.on[1]));
        if (anchor.flatter) anchor.normal = frame_rotate(frames[1], anchor.normal);
        scree_gather(&search->found, search->index, anchor);
    }
    if (query.anchor_count > 0) search->found.next_origin += (uint8_t)(query.anchors[query.anchor_count - 1].patch + 1);
    return is_kept;
}

void scree_meet_facets(scree_detect *detect, sheet_search *search) {
    sheet_state *state = search->state;
    walk list;
    list.search = search, list.count = 0;
    if (search->old) start_from_state(&list);
    else start_from_nodes(&list);
    for (facet *own = list.planes; own < list.planes + list.count; own++) {
        if (own->budget == 0 && !meet_plane(detect, &list, own)) continue;
        lower_budget(&state->mark.budget, own->budget);
        if (state->facet_count < MAX_TRACKED)
            state->facets[state->facet_count++] =
                (tracked_facet){(uint32_t)search->index[0], own->triangle, own->budget};
        else state->search_budget = 0;
    }
}
