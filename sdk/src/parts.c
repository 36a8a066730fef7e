/* Contacts of unions: those of their parts, gathered into patches of the whole. */
#include "gathering.h"

#include <string.h>

static const double MARGIN = 0.05;    /* of the smaller width: parts whose bounds are closer are asked about */
static const double LOOSEST_PART = 4; /* times the tolerance: how far a small part's anchors may be carried */

enum { MARK = sizeof(scree_mark) / sizeof(double), KEY = 0, LENGTH = 1, RECORD = 2 };

/* The state is a mark and then, in order of key, a record of each two parts' own state. */
typedef struct asking {
    const void *self;
    scree_query *whole, part;
    int read;
    gathering points;
} asking;

const scree_solid *scree_find_unfit(const scree_solid *solid, scree_solid_test *is_fit) {
    for (size_t k = 0; k < solid->parts.count; k++)
        if (!is_fit(solid->parts.items[k].solid)) return solid->parts.items[k].solid;
    return solid->parts.count || is_fit(solid) ? NULL : solid;
}

/* A bound under the gap. */
static double clearance(const scree_placed *part, const scree_placed *other) {
    double distance = other->solid->parts.count
                          ? vec_distance(part->position, other->position) - other->solid->facts.reach
                          : scree_placed_distance(other, part->position);
    return distance - part->solid->facts.reach;
}

static void recall_state(asking *found, double key) {
    const scree_query *whole = found->whole;
    while (found->read < whole->state_count && whole->state[found->read + KEY] < key)
        found->read += RECORD + (int)whole->state[found->read + LENGTH];
    bool known = found->read < whole->state_count && whole->state[found->read + KEY] == key;
    found->part.state = known ? whole->state + found->read + RECORD : NULL;
    found->part.state_count = known ? (int)whole->state[found->read + LENGTH] : 0;
}

/* State that does not fit is dropped, and those two parts start afresh next time. */
static void keep_state(asking *found, double key) {
    scree_query *whole = found->whole;
    int length = found->part.new_state_count;
    if (length <= 0 || whole->new_state_count + RECORD + length > SCREE_MAX_PAIR_STATE) return;
    double *record = whole->new_state + whole->new_state_count;
    record[KEY] = key, record[LENGTH] = length;
    memcpy(record + RECORD, found->part.new_state, (size_t)length * sizeof *record);
    whole->new_state_count += RECORD + length;
}

/* Returns the slack. */
static double ask(scree_detect *detect, asking *found, const size_t index[2]) {
    scree_query *part = &found->part;
    double key = (double)(index[0] * SCREE_MAX_PARTS + index[1]);
    double width = scree_min(part->first.solid->facts.width, part->second.solid->facts.width);
    recall_state(found, key);
    part->tolerance = found->whole->tolerance * scree_min(found->points.size / width, LOOSEST_PART);
    part->margin = found->whole->margin, part->needs_anchors = true, part->slack = 0,
    part->anchor_count = part->new_state_count = -1;
    detect(found->self, part);
    keep_state(found, key);
    for (int k = 0; k < part->anchor_count; k++) scree_gather(&found->points, index, part->anchors[k]);
    if (part->anchor_count > 0) found->points.next_origin += (uint8_t)(part->anchors[part->anchor_count - 1].patch + 1);
    return part->slack;
}

static double ask_close_parts(scree_detect *detect, asking *found) {
    const scree_placed *first = &found->whole->first, *second = &found->whole->second;
    const double margin = MARGIN * found->points.size + found->whole->margin;
    double slack = INFINITY;
    scree_placed near[SCREE_PART_ROOM + 1];
    size_t near_index[SCREE_PART_ROOM + 1], near_count = 0;
    for (size_t j = 0; j < part_count(second); j++) {
        near[near_count] = placed_part(second, j), near_index[near_count] = j;
        double gap = second->solid->parts.count ? clearance(&near[near_count], first) : 0;
        if (gap < margin) near_count++;
        else slack = scree_min(slack, gap);
    }
    for (size_t i = 0; near_count && i < part_count(first); i++) {
        const scree_placed *own = &found->part.first;
        found->part.first = placed_part(first, i);
        double bound = clearance(own, second);
        if (bound >= margin) slack = scree_min(slack, bound);
        for (size_t n = 0; bound < margin && n < near_count; n++) {
            double gap =
                vec_distance(own->position, near[n].position) - own->solid->facts.reach - near[n].solid->facts.reach;
            if (gap < margin) found->part.second = near[n], gap = ask(detect, found, (size_t[]){i, near_index[n]});
            slack = scree_min(slack, gap);
        }
    }
    return slack;
}

static bool is_ball(const scree_solid *part) { return part->is_ball || part->is_wall; }

void scree_detect_by_parts(scree_detect *detect, const void *self, scree_query *query) {
    const scree_solid *first = query->first.solid, *second = query->second.solid;
    if (SCREE_PART_ROOM == 0 || (!first->parts.count && !second->parts.count)) {
        detect(self, query);
        return;
    }
    scree_mark now = scree_mark_now(query);
    double travel;
    if (scree_answer_holds(query, &now, &travel)) return;
    asking found;
    found.self = self, found.whole = query, found.read = MARK;
    scree_gather_open(&found.points, query);
    query->new_state_count = MARK;
    query->slack = now.budget = ask_close_parts(detect, &found);
    *(scree_mark *)query->new_state = now;
    /* Parts that meet in a seam both find the corners on it. Each ball's contact is its own. */
    scree_gather_close(&found.points, scree_find_unfit(first, is_ball) || scree_find_unfit(second, is_ball));
}
