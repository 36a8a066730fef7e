/* Decides, from how far a pair has moved, what must be sought again: nothing, some patches, or the whole surfaces. */
#include "patch.h"

#include <string.h>

/* In units of the pair's size. Every meeting within the margin is tracked, so no other can touch within that travel.
 * Where the pair touches, a meeting can split in two, so the search comes sooner. */
static const double MARGIN = 0.05, TOUCHING_MARGIN = 0.02;

/* The share of a budget at which it counts as spent. With less left, the pair would be asked about at every step. */
static const double DUE = 0.8;

_Static_assert(sizeof(pair_state) + MAX_PATCHES * (sizeof(patch) + (MAX_CORNERS + 1) * sizeof(tie)) <= SCREE_MAX_PAIR_STATE * sizeof(double),
               "the state must fit the query");

static meeting recall(const pairing *pair, const patch *old) {
    scree_vec first = from_first(pair, old->anchors[0].on[0]), second = old->anchors[0].on[1];
    scree_vec normal = old->flatter != 0 ? old->normal : frame_rotate(pair->turn, old->normal);
    double gap = vec_dot(vec_sub(first, second), normal);
    return (meeting){.point = old->flatter != 0 ? vec_step(first, -gap / 2, normal) : vec_step(second, gap / 2, normal), .normal = normal, .gap = gap};
}

/* Whether a new flat patch only repeats corners that earlier patches have, as every start on one flat face does. */
static bool repeats_corners(const pairing *pair, const pair_state *state, const patch *made) {
    for (int k = 1; k < (int)made->points; k++) {
        bool found = false;
        for (const patch *old = first_patch(state); old != made; old = next_patch(old))
            for (int j = 1; j < (int)old->points; j++) found |= vec_distance(old->anchors[j].on[1], made->anchors[k].on[1]) < 0.02 * pair->size;
        if (!found) return false;
    }
    return made->points > 1;
}

/* Follows the old patches. `kept` gets those that have budget left, by the index of their meeting. */
static void follow(const pairing *pair, const pair_state *old, double travel, meetings *known, const patch **kept) {
    const patch *p = first_patch(old);
    for (int index = 0; index < (int)old->patches; index++, p = next_patch(p)) {
        meeting found = recall(pair, p);
        bool keeps = DUE * p->budget > travel;
        if (!keeps && !descend(pair, found.point, &found)) continue;
        int at = add_meeting(pair, known, &found);
        if (at >= 0) kept[at] = keeps ? p : NULL;
    }
}

static size_t refresh(const pairing *pair, const pair_state *old, double travel, pair_state *state) {
    meetings known;
    known.count = 0;
    const patch *kept[MAX_PATCHES] = {0};
    if (old) follow(pair, old, travel, &known, kept);
    state->search_budget = old ? old->search_budget - travel : 0;
    bool searches = !old || travel >= DUE * old->search_budget || known.count < (int)old->patches;
    if (searches) {
        if (known.count == MAX_PATCHES) known.count = 0, memset(kept, 0, sizeof kept); /* places may change hands */
        scree_vec before[MAX_PATCHES];
        int followed = known.count;
        for (int k = 0; k < followed; k++) before[k] = known.items[k].point;
        state->search_budget = search_all(pair, MARGIN * pair->size, &known);
        for (int k = 0; k < followed; k++)
            if (vec_norm2(vec_sub(before[k], known.items[k].point)) > 0) kept[k] = NULL;
    }

    bool one_meeting = pair->solid[0]->facts.convex && pair->solid[1]->facts.convex;
    int room = SCREE_MAX_POINTS;
    patch *p = first_patch(state);
    state->patches = 0, state->budget = INFINITY;
    for (int k = 0; k < known.count; k++) {
        if (kept[k] && (int)kept[k]->points > room) continue;
        if (kept[k]) memcpy(p, kept[k], patch_size(kept[k])), p->budget -= travel;
        else patch_make(pair, &known.items[k], room, p);
        bool is_far = searches && !one_meeting && p->budget > MARGIN * pair->size;
        if (is_far || (!kept[k] && repeats_corners(pair, state, p))) continue;
        if (p->points > 0) state->search_budget = scree_min(state->search_budget, TOUCHING_MARGIN * pair->size);
        state->budget = scree_min(state->budget, p->budget);
        state->patches++, room -= (int)p->points;
        p = next_patch(p);
    }
    if (one_meeting && known.count) state->search_budget = INFINITY;
    state->budget = scree_min(state->budget, state->search_budget);
    return (size_t)((char *)p - (char *)state) / sizeof(double);
}

void detect_patches(scree_query *query) {
    const scree_placed *first = &query->first, *second = &query->second;
    scree_quat orientation = quat_mul(quat_inverse(second->orientation), first->orientation);
    scree_vec position = scree_to_solid(second, first->position);
    const pair_state *old = (const pair_state *)query->state;
    double travel = old ? vec_distance(position, old->position) + first->solid->facts.reach * quat_chord(orientation, old->orientation) : 0;
    
    if (old && travel < DUE * old->budget) {
        query->slack = old->budget - travel;
        return;
    }
    pairing pair = {{first->solid, second->solid}, frame_of(orientation), .size = scree_min(first->solid->facts.width, second->solid->facts.width)};
    pair.origin = vec_sub(position, frame_rotate(pair.turn, first->solid->facts.centre));
    pair.tolerance = query->tolerance * pair.size;
    pair_state *state = (pair_state *)query->new_state;
    state->position = position, state->orientation = orientation;
    query->new_state_count = (int)refresh(&pair, old, travel, state);
    query->anchor_count = patches_publish(&pair, state, query->anchors);
    query->slack = state->budget;
}
