/* Contacts with a sheet. Each is a place where the gap is least, so it does not matter how many triangles share it. */
#include "sheet_search.h"

static const double MARGIN = 0.05;        /* of the width */
static const double FILE_ROUNDING = 2e-7; /* of a coordinate in single precision, with some to spare */

typedef struct footing {
    const sheet_search *search;
    scree_vec point;
    sheet_foot *feet;
    int count;
} footing;

/* What lies on or under the tangent plane of a nearer foot is only the flank of that one. */
static bool is_hidden(const sheet_foot *foot, const sheet_foot *nearer, double noise) {
    return vec_dot(vec_sub(foot->at.point, nearer->at.point), nearer->normal) <= noise;
}

/* From a true foot, the point is not above any other part of the sheet that is close by. */
static bool is_least(const footing *list, const sheet_foot *foot) {
    const scree_vec flat = vec_unit(scree_mesh_area(list->search->mesh, foot->at.triangle));
    if (fabs(vec_dot(flat, foot->normal)) > 1 - 1e-12) return true;
    const double lift = 0.01 * foot->distance;
    return !scree_bvh_is_within(list->search->bvh, vec_step(foot->at.point, lift, foot->normal), lift * (1 - 1e-6));
}

static void take_foot(void *context, scree_nearest at) {
    footing *list = context;
    const scree_vec away = vec_sub(list->point, at.point);
    const sheet_foot fresh = {
        at, vec_unit(vec_norm2(away) > 0 ? away : scree_mesh_area(list->search->mesh, at.triangle)), vec_norm(away)};
    int place = 0;
    for (; place < list->count && list->feet[place].distance <= fresh.distance; place++)
        if (is_hidden(&fresh, &list->feet[place], list->search->noise)) return;
    if (place == MAX_FEET) return;
    sheet_foot carried = fresh;
    int kept = place;
    for (int k = place; k < list->count; k++) {
        const sheet_foot further = list->feet[k];
        if (!is_hidden(&further, &fresh, list->search->noise)) list->feet[kept++] = carried, carried = further;
    }
    if (kept < MAX_FEET) list->feet[kept++] = carried;
    list->count = kept;
}

int scree_find_feet(const sheet_search *search, scree_vec point, double range, sheet_foot feet[MAX_FEET]) {
    footing list = {search, point, feet};
    scree_bvh_walk(search->bvh, point, range, take_foot, bvh_takes_all, &list);
    int kept = list.count > 0;
    for (int k = 1; k < list.count; k++)
        if (is_least(&list, &feet[k])) feet[kept++] = feet[k];
    return kept;
}

static void meet_ball(sheet_search *search) {
    const double radius = search->part.solid->facts.reach;
    const sheet_state *before = (const sheet_state *)search->found.whole->state;
    /* One that touches will be looked at again within the tolerance, so nothing further off matters. */
    const double range = before && before->anchor_count ? search->range : search->margin;
    sheet_foot feet[MAX_FEET];
    const int count = scree_find_feet(search, search->part.position, radius + range, feet);
    lower_budget(&search->state->mark.budget, range);
    for (const sheet_foot *foot = feet; foot < feet + count; foot++, search->found.next_origin++)
        if (foot->distance - radius > search->range) lower_budget(&search->state->mark.budget, foot->distance - radius);
        else
            scree_gather(&search->found, search->index,
                         (scree_anchor){{{0}, foot->at.point}, foot->normal, radius, 1, .flatter = 1});
}

static void meet_parts(scree_detect *detect, sheet_search *search, const scree_placed *whole) {
    sheet_state *state = search->state;
    const sheet_state *old = search->old;
    const bool are_edges_due = !old || search->travel >= SCREE_DUE * old->edge_budget;
    const double moved = search->travel - search->found.whole->margin;
    state->search_budget = old ? old->search_budget - moved : search->margin;
    state->edge_budget = are_edges_due ? search->margin : old->edge_budget - moved;
    for (size_t k = 0; k < part_count(whole); k++) {
        search->part = placed_part(whole, k), search->index[0] = k, search->index[1] = 0, search->firmest_edge = 0;
        if (search->part.solid->is_ball) meet_ball(search);
        if (SCREE_NODE_ROOM == 0 || search->part.solid->is_ball) continue;
        if (are_edges_due) scree_meet_edges(search);
        scree_meet_facets(detect, search);
        lower_budget(&state->mark.budget, scree_min(state->search_budget, state->edge_budget));
    }
}

static bool is_ball(const scree_solid *part) { return part->is_ball; }

void scree_detect_on_sheet(scree_detect *detect, const void *self, scree_query *query) {
    const scree_solid *solid = query->first.solid;
    const scree_mark seen = scree_mark_now(query);
    const sheet_state *old = (const sheet_state *)query->state;
    sheet_state *state = (sheet_state *)query->new_state;
    /* How a ball has turned makes no difference. */
    const scree_mark now = {seen.position, solid->is_ball ? quat(1, 0, 0, 0) : seen.orientation, INFINITY};
    sheet_search search;
    if (scree_answer_holds(query, &now, &search.travel)) return;

    scree_gather_open(&search.found, query);
    search.plane = SCREE_EITHER(&scree_plane, ((const scree_carried_sheet *)query->second.solid->self)->plane);
    search.self = self, search.bvh = query->second.solid->sheet, search.mesh = scree_bvh_mesh(search.bvh);
    search.tolerance = query->tolerance * solid->facts.width, search.range = 1.5 * search.tolerance + query->margin;
    search.margin = MARGIN * solid->facts.width + query->margin;
    search.noise = FILE_ROUNDING * (vec_norm(seen.position) + solid->facts.reach);
    search.old = old && search.travel < SCREE_DUE * old->search_budget ? old : NULL, search.state = state;
    *state = (sheet_state){now};
    meet_parts(detect, &search, &(scree_placed){solid, seen.position, seen.orientation});
    scree_gather_close(&search.found, solid->is_ball || scree_find_unfit(solid, is_ball));
    state->anchor_count = (uint32_t)query->anchor_count;
    query->slack = state->mark.budget =
        query->anchor_count ? search.tolerance : scree_max(state->mark.budget, search.tolerance);
    query->new_state_count = (int)((sizeof *state + state->facet_count * sizeof *state->facets) / sizeof(double));
}
