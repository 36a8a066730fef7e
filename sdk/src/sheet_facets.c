/* A shape against the flat faces of a sheet. The detector is asked about the whole plane of a triangle, and the points
 * that lie over the sheet count. Each point leads on to the triangles around it, until no plane is new. */
#include "sheet_search.h"

/* In widths. */
static const double WALK = 0.03;    /* a plane this close may have a neighbour that touches */
static const double AROUND = 0.25;  /* the radius of the ball that looks for a point's neighbours */
static const double LIFT = 0.05;    /* of the probes that find how the sheet goes on beside a point */
static const double SHALLOW = 0.95; /* the cosine within which two faces make no corner */
static const double ALIKE = 0.985;  /* the cosine within which the nearer of two neighbouring seeds stands for both */
static const double SAME_PLANE = 1 - 5e-9;
enum { MAX_PLANES = 24, MAX_SEEDS = 256 };

static void plane_distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                            double *distance) {
    (void)self, (void)x, (void)y;
    for (size_t i = 0; i < count; i++) distance[i] = z[i];
}

static int plane_faces(const void *self, scree_vec point, scree_face *faces) {
    (void)self;
    faces[0] = scree_flat_face(point.z, vec(0, 0, 1));
    return 1;
}

static const scree_plugin PLANE_NAME = {sizeof PLANE_NAME, SCREE_BOUNDARY, "plane"};
const scree_solid scree_plane = {&PLANE_NAME,
                                 NULL,
                                 plane_distances,
                                 plane_faces,
                                 {.reach = INFINITY, .width = INFINITY, .thickness = INFINITY, .convex = true},
                                 .is_wall = true,
                                 .is_plane = true,
                                 .equal_radius = INFINITY};

typedef struct facet {
    scree_vec point, normal; /* the normal is on the side of the part's centre */
} facet;

typedef struct walk {
    sheet_search *search;
    int count;
    facet planes[MAX_PLANES];
} walk;

static facet facet_at(const sheet_search *search, scree_nearest at) {
    const scree_vec normal = vec_unit(scree_mesh_area(search->mesh, at.triangle));
    return (facet){at.point, vec_scale(normal, vec_dot(vec_sub(search->part.position, at.point), normal) < 0 ? -1 : 1)};
}

static void add_plane(walk *list, facet fresh) {
    for (const facet *old = list->planes; old < list->planes + list->count; old++)
        if (vec_dot(old->normal, fresh.normal) > SAME_PLANE &&
            fabs(vec_dot(vec_sub(fresh.point, old->point), old->normal)) <= 4 * list->search->noise)
            return;
    if (list->count < MAX_PLANES) list->planes[list->count++] = fresh;
}

typedef struct seed {
    facet plane;
    double gap;
    bool on_edge;
} seed;

static int by_gap(const void *a, const void *b) {
    return (((const seed *)a)->gap > ((const seed *)b)->gap) - (((const seed *)a)->gap < ((const seed *)b)->gap);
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

static int list_seeds(const sheet_search *search, seed *seeds) {
    const scree_nodes *nodes = &search->part.solid->nodes;
    const double near = search->margin + nodes->cover;
    int count = 0;
    for (const scree_cluster *cluster = nodes->clusters; cluster < nodes->clusters + nodes->cluster_count; cluster++) {
        if (!scree_bvh_is_within(search->bvh, scree_to_world(&search->part, cluster->centre), near + cluster->radius))
            continue;
        for (size_t i = cluster->begin; i < cluster->begin + cluster->count; i++) {
            const scree_vec node = scree_to_world(&search->part, nodes->points[i]);
            sheet_foot feet[MAX_FEET];
            for (int k = scree_find_feet(search, node, near, feet); k-- > 0;) {
                const facet plane = facet_at(search, feet[k].at);
                add_seed(seeds, &count,
                         (seed){plane, copysign(feet[k].distance, vec_dot(feet[k].normal, plane.normal)),
                                nodes->on_edge[i]});
            }
        }
    }
    return count;
}

static void start_from_nodes(walk *list) {
    const double close = 1.6 * list->search->part.solid->nodes.spacing;
    seed seeds[MAX_SEEDS];
    const int count = list_seeds(list->search, seeds);
    qsort(seeds, (size_t)count, sizeof *seeds, by_gap);
    for (const seed *own = seeds; own < seeds + count; own++) {
        const seed *nearer = seeds;
        while (nearer < own &&
               (own->on_edge > nearer->on_edge || vec_dot(own->plane.normal, nearer->plane.normal) < ALIKE ||
                vec_norm2(vec_sub(own->plane.point, nearer->plane.point)) > close * close))
            nearer++;
        if (nearer == own) add_plane(list, own->plane);
    }
}

static void look_around(walk *list, scree_point point) {
    const sheet_search *search = list->search;
    const double width = search->part.solid->facts.width, radius = AROUND * width;
    sheet_foot feet[MAX_FEET];
    const int count = scree_find_feet(search, vec_step(point.position, radius + point.gap / 2, point.normal),
                                      radius + search->range + WALK * width, feet);
    for (int k = 0; k < count; k++) add_plane(list, facet_at(search, feet[k].at));
}

/* A point that is pressed into a hollow corner lies a little past the end of each face. */
static bool is_in_corner(const sheet_search *search, scree_vec above, double lift, scree_vec normal) {
    const scree_nearest near = scree_bvh_nearest_within(search->bvh, above, lift);
    return near.triangle != SCREE_NO_TRIANGLE &&
           fabs(vec_dot(vec_unit(scree_mesh_area(search->mesh, near.triangle)), normal)) < SHALLOW;
}

/* Closer to an edge than it is deep, a point has a shorter way out over that edge. So it is with the end of a rod that
 * lies across a blade. */
static bool is_far_from_edges(const sheet_search *search, scree_vec above, double lift, scree_point point) {
    const scree_vec u = vec_perpendicular(point.normal), ways[2] = {u, vec_cross(point.normal, u)};
    for (int k = 0; k < 4; k++)
        if (!scree_bvh_is_within(search->bvh, vec_step(above, k % 2 ? point.gap : -point.gap, ways[k / 2]),
                                 hypot(lift, point.gap / 2) + 8 * search->noise))
            return false;
    return true;
}

static bool is_over_sheet(const sheet_search *search, scree_point point) {
    const double depth = scree_max(-point.gap, 0), lift = LIFT * search->part.solid->facts.width;
    const scree_vec foot = vec_step(point.position, -point.gap / 2, point.normal),
                    above = vec_step(foot, lift, point.normal);
    if (!scree_bvh_is_within(search->bvh, foot, 8 * search->noise + depth / 3) &&
        !is_in_corner(search, above, lift, point.normal))
        return false;
    /* A part of a concave shape may reach round the sheet's edge, and lie behind the plane without being in it. */
    return depth == 0 || (scree_placed_distance(&search->part, foot) < lift / 2 + depth / 2 &&
                          is_far_from_edges(search, above, lift, point));
}

static void ask(const sheet_search *search, scree_query *query, double margin) {
    query->margin = margin, query->state = NULL, query->state_count = 0, query->needs_anchors = true;
    query->slack = 0, query->anchor_count = query->new_state_count = -1;
    search->detect(search->self, query);
}

static scree_quat turn_from_z(scree_vec normal) {
    if (normal.z >= 0) return quat_unit(quat(1 + normal.z, -normal.y, normal.x, 0));
    return quat_mul(quat_unit(quat(1 - normal.z, normal.y, -normal.x, 0)), quat(0, 1, 0, 0));
}

static void meet_plane(walk *list, facet plane) {
    sheet_search *search = list->search;
    const double width = search->part.solid->facts.width, margin = search->found.whole->margin;
    scree_query query;
    query.first = search->part, query.second = (scree_placed){&scree_plane, plane.point, turn_from_z(plane.normal)};
    query.tolerance = search->tolerance / width;
    ask(search, &query, margin);
    const bool only_looks = query.anchor_count <= 0;
    const double gap = only_looks ? query.slack : 0;
    if (only_looks && gap < WALK * width + margin) ask(search, &query, 2 * WALK * width + margin);
    double least_gap = gap < WALK * width + margin ? gap / 2 : gap - WALK * width / 2;
    const scree_frame frames[2] = {frame_of(query.first.orientation), frame_of(query.second.orientation)};
    for (scree_anchor *anchor = query.anchors;
         anchor < query.anchors + (query.anchor_count > 0 ? query.anchor_count : 0); anchor++) {
        scree_point point =
            scree_place_anchor(anchor, &frames[0], &frames[1], vec_sub(plane.point, search->part.position));
        /* A detector need not find the plane exactly. */
        const scree_vec aside =
            vec_across(vec_sub(vec_add(point.position, search->part.position), plane.point), plane.normal);
        point.position = vec_step(vec_add(plane.point, aside), point.gap / 2, plane.normal),
        point.normal = plane.normal;
        look_around(list, point);
        if (only_looks || !is_over_sheet(search, point)) continue;
        anchor->on[1] = vec_add(plane.point, frame_rotate(frames[1], anchor->on[1]));
        if (anchor->flatter) anchor->normal = frame_rotate(frames[1], anchor->normal);
        scree_gather(&search->found, search->index, *anchor);
    }
    if (query.anchor_count > 0) search->found.next_origin += (uint8_t)(query.anchors[query.anchor_count - 1].patch + 1);
    search->least_gap = scree_min(search->least_gap, least_gap);
}

void scree_meet_facets(sheet_search *search) {
    walk list;
    list.search = search, list.count = 0;
    search->least_gap = scree_min(search->least_gap, search->margin);
    start_from_nodes(&list);
    for (int k = 0; k < list.count; k++) meet_plane(&list, list.planes[k]);
}
