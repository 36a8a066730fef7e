/* A shape against the open edges and the ridges of a sheet: the places along each where its distance function is least.
 */
#include "sheet_search.h"

static const double SLOPE = 0.1;         /* of the gap along an edge, at which a line of contact ends */
static const double LEAST_SPREAD = 0.12; /* of the finest feature: a line much shorter than this is one point */
/* The sines by which a normal may lean over the sheet beside its point. Past the second, that is where the shape
 * touches. */
static const double UPRIGHT = 0.1, LEANING = 0.25;
static const double PROBE = 2e-3, PRECISION = 1e-7; /* in widths */
static const double BLUNTNESS = 2;
static const double THROUGH = 0.45; /* of the width: a plane that is nearer to the centre passes through the part */

/* In the part's own frame. */
typedef struct segment {
    const scree_solid *solid;
    scree_vec start, way;
    double length;
} segment;

static double gap_along(const segment *edge, double at) {
    return scree_solid_distance(edge->solid, vec_step(edge->start, at, edge->way));
}

/* The least of the distance, less `pull` times the way along, by golden sections. */
static double least_between(const segment *edge, double low, double high, double pull) {
    const double SHARE = 0.3819660112501051;
    double a = low + SHARE * (high - low), b = high - SHARE * (high - low);
    double at_a = gap_along(edge, a) - pull * a, at_b = gap_along(edge, b) - pull * b;
    while (high - low > PRECISION * edge->solid->facts.width) {
        if (at_a < at_b)
            high = b, b = a, at_b = at_a, a = low + SHARE * (high - low), at_a = gap_along(edge, a) - pull * a;
        else low = a, a = b, at_a = at_b, b = high - SHARE * (high - low), at_b = gap_along(edge, b) - pull * b;
    }
    return (low + high) / 2;
}

typedef struct crossing {
    scree_point point; /* its position is on the edge */
    scree_sym bend;
    bool is_sharp;
} crossing;

static scree_face face_at(const segment *edge, double at) {
    return scree_solid_nearest_part(edge->solid, vec_step(edge->start, at, edge->way));
}

/* Where an edge passes under a rim, the faces on its two sides together give the shortest way out. */
static crossing cross_at(const segment *edge, double at) {
    const double step = 2 * PRECISION * edge->solid->facts.width;
    const scree_face before = face_at(edge, at - step), after = face_at(edge, at + step), here = face_at(edge, at);
    const double falls = -vec_dot(before.normal, edge->way), rises = vec_dot(after.normal, edge->way);
    const bool is_inside = at > step && at < edge->length - step;
    crossing made = {{vec_step(edge->start, at, edge->way), vec_scale(here.normal, -1), here.distance, 1},
                     here.curvature};
    if (!is_inside || vec_dot(before.normal, after.normal) > 0.99) {
        made.is_sharp = here.distance > 0 && sym_trace(here.curvature) == 0 && !is_inside;
        return made;
    }
    const double share = scree_clamp(falls / scree_max(falls + rises, SCREE_TINY), 0, 1);
    const scree_vec blend = vec_step(vec_scale(before.normal, 1 - share), share, after.normal);
    made.point.normal = vec_unit(vec_scale(blend, -1)),
    made.point.gap = here.distance / scree_max(vec_norm(blend), 0.5);
    made.is_sharp = true;
    return made;
}

static double uprightness(const sheet_search *search, scree_vec on_edge, scree_vec normal) {
    const double lift = scree_max(PROBE * search->part.solid->facts.width, 1000 * search->noise);
    const scree_vec above = vec_step(on_edge, lift, normal);
    const scree_nearest under = scree_bvh_nearest_within(search->bvh, above, lift);
    const double cosine = under.triangle == SCREE_NO_TRIANGLE ? 1 : vec_distance(above, under.point) / lift;
    return 1 - scree_ramp(sqrt(scree_max(1 - cosine * cosine, 0)), UPRIGHT, LEANING);
}

/* The edge's point is held against the shape's tangent plane. On a round shape it slides along the edge as they turn.
 */
static void anchor_crossing(sheet_search *search, const segment *edge, const crossing *at) {
    const scree_placed *part = &search->part;
    const scree_point *point = &at->point;
    const scree_vec on_edge = scree_to_world(part, point->position),
                    normal = quat_rotate(part->orientation, point->normal);
    const double upright = uprightness(search, on_edge, normal), weight = point->weight * upright,
                 width = part->solid->facts.width;
    if (point->gap > search->range || weight < 2e-3) return;
    if (point->gap < 0) search->firmest_edge = scree_max(search->firmest_edge, upright);
    scree_anchor made = {
        {vec_sub(vec_step(point->position, point->gap, point->normal), part->solid->facts.centre), on_edge},
        point->normal,
        .weight = weight};
    const double bend = sym_form(at->bend, edge->way);
    if (!at->is_sharp && bend > SCREE_LEAST_BEND / width)
        made.roll[0] =
            vec_scale(quat_rotate(part->orientation, vec_across(edge->way, point->normal)), sqrt(BLUNTNESS / bend));
    scree_gather(&search->found, search->index, made);
}

typedef struct samples {
    int count;
    double pitch, first;
    double gap[SCREE_BLOCK];
} samples;

static double place_of(const samples *row, int k) {
    return row->first + row->pitch * (k < 0 ? 0 : k < row->count ? k : row->count - 1);
}

/* Follows the samples from `k` for as long as the gap opens less steeply than SLOPE. */
static double end_of_line(const segment *edge, const samples *row, int k, int way, double from) {
    while (k + way >= 0 && k + way < row->count && row->gap[k + way] - row->gap[k] < SLOPE * row->pitch) k += way;
    const double near = place_of(row, k - way), far = place_of(row, k + way);
    return way > 0 ? least_between(edge, scree_max(near, from), far, SLOPE)
                   : least_between(edge, far, scree_min(near, from), -SLOPE);
}

/* Returns where along the edge the contact ends. */
static double meet_at(sheet_search *search, const segment *edge, const samples *row, int k) {
    const double deepest = least_between(edge, place_of(row, k - 1), place_of(row, k + 1), 0);
    crossing found[3] = {cross_at(edge, deepest)};
    if (found[0].point.gap > search->range) {
        lower_budget(&search->state->edge_budget, 0.8 * found[0].point.gap);
        return deepest;
    }
    search->state->edge_budget = 0;
    const double spread =
        scree_max(LEAST_SPREAD * scree_finest_feature(edge->solid, edge->solid), -2 * found[0].point.gap / SLOPE);
    const double ends[2] = {end_of_line(edge, row, k, -1, deepest), end_of_line(edge, row, k, 1, deepest)};
    scree_point points[3] = {found[0].point};
    const int count = ends[1] - ends[0] > 1.5 * spread ? 3 : 1;
    for (int n = 1; n < count; n++) {
        found[n] = found[0], found[n].is_sharp = true;
        found[n].point.position = vec_step(edge->start, ends[n - 1], edge->way),
        found[n].point.gap = gap_along(edge, ends[n - 1]);
        points[n] = found[n].point;
    }
    scree_weigh_patch(points, count, spread);
    for (int n = 0; n < count; n++) found[n].point.weight = points[n].weight, anchor_crossing(search, edge, &found[n]);
    search->found.next_origin++;
    return ends[1];
}

static void meet_edge(sheet_search *search, scree_vec from, scree_vec to) {
    const scree_solid *solid = search->part.solid;
    segment edge = {solid, scree_to_solid(&search->part, from),
                    vec_unit(quat_unrotate(search->part.orientation, vec_sub(to, from))), vec_distance(from, to)};
    const scree_vec to_centre = vec_sub(solid->facts.centre, edge.start);
    const double reach = solid->facts.reach + search->margin, middle = vec_dot(to_centre, edge.way);
    const double half = sqrt(scree_max(reach * reach - vec_norm2(vec_across(to_centre, edge.way)), 0));
    const double first = scree_max(middle - half, 0), last = scree_min(middle + half, edge.length);
    if (!(first < last)) return;
    samples row = {(int)scree_clamp(2 + 2 * (last - first) / solid->nodes.spacing, 2, SCREE_BLOCK), .first = first};
    row.pitch = (last - first) / (row.count - 1);
    double x[SCREE_BLOCK] = {0}, y[SCREE_BLOCK] = {0}, z[SCREE_BLOCK] = {0}, done = -INFINITY;
    for (int k = 0; k < row.count; k++) {
        const scree_vec point = vec_step(edge.start, place_of(&row, k), edge.way);
        x[k] = point.x, y[k] = point.y, z[k] = point.z;
    }
    scree_solid_distances(solid, (size_t)row.count, x, y, z, row.gap);
    for (int k = 0; k < row.count; k++)
        if (row.gap[k] < search->margin + row.pitch / 2 && place_of(&row, k) > done &&
            (k == 0 || row.gap[k] < row.gap[k - 1]) && (k + 1 == row.count || row.gap[k] <= row.gap[k + 1]))
            done = meet_at(search, &edge, &row, k);
}

/* A triangle's normal on the side of the part's centre. */
static scree_vec facing(const sheet_search *search, uint32_t triangle) {
    const scree_vec normal = vec_unit(scree_mesh_area(search->mesh, triangle));
    const double side = vec_dot(vec_sub(search->part.position, scree_mesh_middle(search->mesh, triangle)), normal);
    return vec_scale(normal, side < 0 ? -1 : 1);
}

/* Whether, seen from the part, the sheet ends at a triangle's edge or falls away to either side of it. A ring on a pin
 * has its centre in the pin, so where the plane passes through a concave part, any bend may be a ridge. */
static bool is_exposed(const sheet_search *search, uint32_t own, uint32_t beyond) {
    if (beyond == SCREE_NO_TRIANGLE) return true;
    const scree_shape_facts *facts = &search->part.solid->facts;
    const scree_vec middle = scree_mesh_middle(search->mesh, own), normal = facing(search, own),
                    across = vec_sub(scree_mesh_middle(search->mesh, beyond), middle);
    const double rise = vec_dot(across, normal);
    return rise < -search->noise || vec_dot(across, facing(search, beyond)) > search->noise ||
           (!facts->convex && rise > search->noise &&
            vec_dot(vec_sub(search->part.position, middle), normal) < THROUGH * facts->width);
}

static void take_triangle(void *context, scree_nearest at) {
    sheet_search *search = context;
    const scree_mesh *mesh = search->mesh;
    const uint32_t own = at.triangle, *corners = mesh->triangles[own];
    for (int k = 0; k < 3; k++)
        if (own < mesh->across[own][k] && is_exposed(search, own, mesh->across[own][k]))
            meet_edge(search, mesh->vertices[corners[k]], mesh->vertices[corners[(k + 1) % 3]]);
}

static bool is_near(void *context, scree_vec centre, double radius) {
    const sheet_search *search = context;
    return radius > search->part.solid->facts.reach ||
           scree_placed_distance(&search->part, centre) < radius + search->margin;
}

void scree_meet_edges(sheet_search *search) {
    scree_bvh_walk(search->bvh, search->part.position, search->part.solid->facts.reach + search->margin, take_triangle,
                   is_near, search);
}

typedef struct brink_search {
    const sheet_search *search;
    scree_vec point;
    double range, cosine;
    bool is_found;
} brink_search;

static void take_brinks(void *context, scree_nearest at) {
    brink_search *look = context;
    const sheet_search *search = look->search;
    const scree_mesh *mesh = search->mesh;
    const uint32_t own = at.triangle, *corners = mesh->triangles[own];
    for (int k = 0; k < 3 && !look->is_found; k++) {
        const uint32_t beyond = mesh->across[own][k];
        const scree_vec from = mesh->vertices[corners[k]], way = vec_sub(mesh->vertices[corners[(k + 1) % 3]], from);
        const double along = scree_clamp(vec_dot(vec_sub(look->point, from), way) / vec_norm2(way), 0, 1);
        look->is_found =
            vec_distance(look->point, vec_step(from, along, way)) < look->range && is_exposed(search, own, beyond) &&
            (beyond == SCREE_NO_TRIANGLE || vec_dot(facing(search, own), facing(search, beyond)) < look->cosine);
    }
}

bool scree_is_near_brink(const sheet_search *search, scree_vec point, double range, double cosine) {
    brink_search look = {search, point, range, cosine};
    scree_bvh_walk(search->bvh, point, range, take_brinks, bvh_takes_all, &look);
    return look.is_found;
}
