/* Decides, from how far a pair has moved, what must be sought again: nothing, some meetings, or the whole surfaces. */
#include "sdf.h"

/* In units of the pair's size. Meetings within the margin are tracked. One can split in two, so the whole surfaces are
 * searched again before the nearest could touch, though not sooner than a few tolerances or the least travel. */
static const double MARGIN = 0.05, LEAST_TRAVEL = 0.002, TOLERANCES_PER_SEARCH = 6;

typedef struct tracked {
    scree_anchor anchor;
    double budget; /* the travel left before it could touch; 0 if it can now */
} tracked;

typedef struct pair_state {
    scree_mark mark;      /* its budget is the least of all */
    double search_budget; /* the travel left before the whole surfaces are searched again */
    tracked items[];
} pair_state;

_Static_assert(sizeof(pair_state) + MAX_PATCHES * sizeof(tracked) <= SCREE_MAX_PAIR_STATE * sizeof(double),
               "the state must fit the query");

static meeting recall(const pairing *pair, const scree_anchor *anchor) {
    scree_frame unturned = frame_of(quat(1, 0, 0, 0));
    scree_point now = scree_place_anchor(anchor, &pair->turn, &unturned, vec_scale(pair->origin, -1));
    return (meeting){vec_add(now.position, pair->origin), now.normal, now.gap, anchor->flatter};
}

/* A curved surface can close a little faster than its nearest point does. */
static double budget_of(double gap) { return 0.8 * gap; }

/* One that cannot touch yet is not sought. It is given the gap that its remaining budget stands for. */
static void follow(const pairing *pair, const tracked *old, int count, double travel, meetings *known) {
    for (int k = 0; k < count; k++) {
        meeting found = recall(pair, &old[k].anchor);
        double gap = (old[k].budget - travel) / budget_of(1);
        if (SCREE_DUE * old[k].budget > travel && gap > 2 * pair->tolerance + pair->margin) found.gap = gap;
        else if (!descend(pair, found.point, &found)) continue;
        add_meeting(pair, known, &found);
    }
}

static void sort_by_gap(meetings *known) {
    for (int k = 1; k < known->count; k++)
        for (int at = k; at > 0 && known->items[at].gap < known->items[at - 1].gap; at--) {
            meeting wider = known->items[at - 1];
            known->items[at - 1] = known->items[at], known->items[at] = wider;
        }
}

/* Two edges that lie nearly along each other can be parted in two ways, and the descent may find both. Only the shorter
 * move is a contact. In a crease, two meetings lie as close, but there the shorter move does not clear the other. */
static bool is_cleared_by(const pairing *pair, const meeting *deeper, const meeting *shallower) {
    if (!(shallower->gap < 0) || vec_dot(deeper->normal, shallower->normal) > 0.95 ||
        vec_distance(deeper->point, shallower->point) > -30 * deeper->gap)
        return false;
    pairing parted = *pair;
    parted.origin = vec_step(pair->origin, -shallower->gap, shallower->normal);
    meeting left;
    return descend(&parted, deeper->point, &left) && left.gap > 0.02 * deeper->gap;
}

static void drop_longer_ways_out(const pairing *pair, meetings *known) {
    int kept = 0;
    for (int k = 0; k < known->count; k++) {
        bool cleared = false;
        for (int other = k + 1; other < known->count && !cleared; other++)
            cleared = is_cleared_by(pair, &known->items[k], &known->items[other]);
        if (!cleared) known->items[kept++] = known->items[k];
    }
    known->count = kept;
}

static void refresh(const pairing *pair, double travel, scree_query *query) {
    const pair_state *old = (const pair_state *)query->state;
    pair_state *state = (pair_state *)query->new_state;
    int old_count = old ? (int)(((size_t)query->state_count * sizeof(double) - sizeof *old) / sizeof(tracked)) : 0;
    meetings known;
    known.count = 0;
    if (old) follow(pair, old->items, old_count, travel, &known);
    bool searches = !old || travel >= SCREE_DUE * old->search_budget || known.count < old_count;
    state->search_budget =
        searches ? search_all(pair, MARGIN * pair->size + pair->margin, &known) : old->search_budget - travel;
    sort_by_gap(&known);
    drop_longer_ways_out(pair, &known);

    int count = 0, touching = 0;
    state->mark.budget = INFINITY;
    for (const meeting *at = known.items; at < known.items + known.count; at++) {
        if (searches && !has_one_meeting(pair) && budget_of(at->gap) > MARGIN * pair->size + pair->margin) break;
        bool may_touch = at->gap < 1.5 * pair->tolerance + pair->margin;
        state->items[count++] = (tracked){anchor_meeting(pair, at, at->flatter), may_touch ? 0 : budget_of(at->gap)};
        state->mark.budget = scree_min(state->mark.budget, may_touch ? pair->tolerance : budget_of(at->gap));
        touching += may_touch;
    }
    double soonest = scree_max(LEAST_TRAVEL * pair->size, TOLERANCES_PER_SEARCH * pair->tolerance);
    if (searches && count)
        state->search_budget = scree_min(state->search_budget, scree_max(state->mark.budget, soonest));
    if (count && has_one_meeting(pair)) state->search_budget = INFINITY;
    query->slack = state->mark.budget = scree_min(state->mark.budget, state->search_budget);
    query->new_state_count = (int)((sizeof *state + (size_t)count * sizeof(tracked)) / sizeof(double));
    query->anchor_count = make_patches(pair, known.items, touching, query->anchors);
}

void detect_patches(const void *self, scree_query *query) {
    const scree_solid *first = query->first.solid, *second = query->second.solid;
    scree_mark now = scree_mark_now(query);
    double travel;
    if (scree_answer_holds(query, &now, &travel)) return;
    pairing pair = {
        {first, second}, frame_of(now.orientation), .size = scree_min(first->facts.width, second->facts.width)};
    pair.origin = vec_sub(now.position, frame_rotate(pair.turn, first->facts.centre));
    pair.tolerance = query->tolerance * pair.size, pair.margin = query->margin,
    pair.bluntness = ((const sdf *)self)->bluntness;
    ((pair_state *)query->new_state)->mark = now;
    refresh(&pair, travel, query);
}
