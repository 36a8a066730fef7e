/* Finds each particle's partners: once to count them, and once to list them. */
#include "../../engine/grid_runs.h"
#include "kernels.h"

#include <scree/mesh.h>

struct grid_search {
    const simulation *sim;
    size_t own;
    scree_vec centre;
    double reach;
    uint32_t *balls, *others; /* NULL while they are counted */
    uint32_t ball_count, other_count, owned_count;
};

static bool is_ball(const simulation *sim, size_t i) {
    return sim->detectors.has_ball_path && (sim->world.all_balls || sim->store.particles.solid[i]->is_ball);
}

static void take_partner(grid_search *search, uint32_t other) {
    const int64_t *id = search->sim->store.particles.id, own = id[search->own];
    if (other == search->own || (own < 0 && id[other] < 0)) return;
    if (is_ball(search->sim, search->own) && is_ball(search->sim, other)) {
        if (search->balls)
            search->balls[(size_t)search->ball_count * SCREE_SLICE] =
                other | (id[other] < own ? SCREE_PARTNER_IS_FIRST : 0);
        search->ball_count++;
        return;
    }
    if (search->others) search->others[search->other_count] = other;
    search->other_count++, search->owned_count += own < id[other];
}

SCREE_KERNEL void add_run(grid_search *search, uint32_t begin, uint32_t end) {
    const grid *cells = &search->sim->lists.cells;
    for (uint32_t at = begin; at < end; at++) {
        const double limit = search->reach + cells->items[3][at];
        if (vec_norm2(scree_nearest_image(&cells->cell, vec_sub(scree_get(cells->items, at), search->centre))) <
            limit * limit)
            take_partner(search, cells->index[at]);
    }
}

/* Shell's sort, since a large ball among small ones has thousands. */
static void sort_by_id(uint32_t *entries, size_t stride, size_t count, const int64_t *id) {
    size_t gap = 1;
    while (gap < count / 9) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (size_t k = gap; k < count; k++) {
            const uint32_t moved = entries[k * stride];
            size_t at = k;
            for (;
                 at >= gap && id[entries[(at - gap) * stride] & SCREE_PARTNER_INDEX] > id[moved & SCREE_PARTNER_INDEX];
                 at -= gap)
                entries[at * stride] = entries[(at - gap) * stride];
            entries[at * stride] = moved;
        }
}

static bool is_near(const scree_placed *wall, scree_vec centre, double range) {
    const scree_vec point = scree_to_solid(wall, centre);
    return wall->solid->sheet ? scree_bvh_is_within(wall->solid->sheet, point, range)
                              : scree_solid_distance(wall->solid, point) < range;
}

static grid_search find_partners(const simulation *sim, size_t i, uint32_t *balls, uint32_t *others) {
    const scree_particles *p = &sim->store.particles;
    const grid *cells = &sim->lists.cells;
    const double centre[3] = {p->position[0][i], p->position[1][i], p->position[2][i]};
    grid_search search = {sim, i, scree_get(p->position, i), p->reach[i] + cells->skin / 2, balls, others};
    for (int k = 0; k < cells->level_count; k++) search_level(&search, cells, &cells->levels[k], centre, search.reach);
    if (balls)
        sort_by_id(balls, SCREE_SLICE, search.ball_count, p->id), sort_by_id(others, 1, search.other_count, p->id);
    for (uint32_t w = 0; p->id[i] >= 0 && w < sim->host.wall_count; w++) {
        if (!is_near(&sim->walls[w].placed, search.centre, p->reach[i] + cells->skin)) continue;
        if (others) others[search.other_count] = WALL_BIT | w;
        search.other_count++, search.owned_count++;
    }
    return search;
}

/* It leaves the counts of slots and pairs ready for their running sums. */
void count_partners(frame *shared, size_t i) {
    const grid_search found = find_partners(&shared->sim, i, NULL, NULL);
    uint32_t *first_slot = shared->sim.lists.first_slot.data, *first_pair = shared->sim.lists.now.first_pair.data;
    shared->balls.counts[i] = found.ball_count, first_slot[i + 1] = found.other_count,
    first_pair[i + 1] = found.owned_count;
    if (i == 0) first_slot[0] = first_pair[0] = shared->balls.first[0] = 0;
}

/* Both balls had the history, so it is sought in the shorter list. */
static void carry_history(const frame *shared, size_t i, size_t entry) {
    const scree_partners *near = &shared->balls, *old = &shared->old_balls;
    const uint32_t *listed = shared->sim.store.listed_index, own = listed[i],
                   other = listed[near->entries[entry] & SCREE_PARTNER_INDEX];
    if (own == NOT_LISTED || other == NOT_LISTED) return;
    const uint32_t holder = old->counts[own] <= 2 * old->counts[other] ? own : other,
                   sought = (own ^ other ^ holder) | SCREE_PARTNER_TOUCHES;
    for (size_t at = scree_partner_entry(old, holder, 0), left = old->counts[holder]; left > 0;
         left--, at += SCREE_SLICE) {
        if ((old->entries[at] & ~SCREE_PARTNER_IS_FIRST) != sought) continue;
        for (size_t h = 0; h < (size_t)shared->sim.lists.history_count; h++)
            near->history[h * near->entry_count + entry] = old->history[h * old->entry_count + at];
        near->entries[entry] |= SCREE_PARTNER_TOUCHES;
        return;
    }
}

void list_partners(frame *shared, size_t i) {
    const lists *near = &shared->sim.lists;
    const size_t first = scree_partner_entry(&shared->balls, i, 0);
    find_partners(&shared->sim, i, shared->balls.entries + first, near->partners + near->pairs.first_slot[i]);
    for (size_t k = 0; k < shared->balls.counts[i]; k++) carry_history(shared, i, first + k * SCREE_SLICE);
}
