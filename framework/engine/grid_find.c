/* Runs of items are short and uneven, so they are cut into groups of four, and many
 * groups are tested at once into a mask. That leaves few branches to be guessed wrongly. */
#include "grid_runs.h"

#include <scree/quad.h>

enum { MOST_GROUPS = 16 };

struct grid_search {
    const grid *cells;
    double centre[3], reach;
    bool is_periodic;
    uint32_t own, *found;
    size_t count, room, groups;
    uint32_t begins[MOST_GROUPS + 1], ends[MOST_GROUPS + 1];
};

SCREE_KERNEL void test_groups(grid_search *search) {
    static const scree_quad_mask BITS[] = {{0}, {1}, {1, 2}, {1, 2, 4}, {1, 2, 4, 8}};
    const grid *cells = search->cells;
    scree_quad_mask near = {0};
    for (size_t g = search->groups; g-- > 0;) {
        const uint32_t at = search->begins[g], left = search->ends[g] - at;
        scree_quad square = {0}, limit = *(const scree_loose_quad *)(cells->items[3] + at) + search->reach;
        for (int axis = 0; axis < 3; axis++) {
            scree_quad offset = *(const scree_loose_quad *)(cells->items[axis] + at) - search->centre[axis];
            if (search->is_periodic) scree_fold_quad(&offset, vec_get(cells->cell.length, axis));
            square += offset * offset;
        }
        near = near << 4 | ((scree_quad_mask)(square < limit * limit) & BITS[left < 4 ? left : 4]);
    }
    for (uint64_t mask = (uint64_t)(near[0] | near[1] | near[2] | near[3]); mask; mask &= mask - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(mask), other = cells->index[search->begins[bit / 4] + bit % 4];
        if (search->count < search->room) search->found[search->count] = other;
        search->count += other != search->own;
    }
    search->groups = 0;
}

SCREE_KERNEL void add_run(grid_search *search, uint32_t begin, uint32_t end) {
    for (;; begin += 8) {
        if (search->groups + 2 > MOST_GROUPS) test_groups(search);
        search->begins[search->groups] = begin, search->begins[search->groups + 1] = begin + 4;
        search->ends[search->groups] = search->ends[search->groups + 1] = end;
        search->groups += (size_t)(end > begin) + (size_t)(end > begin + 4);
        if (end <= begin + 8) return;
    }
}

SCREE_VECTORISED static size_t find(const grid *cells, const scree_particles *p, size_t i, uint32_t *found,
                                    size_t room) {
    grid_search search;
    search.cells = cells, search.reach = p->reach[i] + cells->skin / 2,
    search.is_periodic = vec_norm2(cells->cell.length) > 0;
    search.own = (uint32_t)i, search.found = found, search.room = room, search.count = search.groups = 0;
    for (int axis = 0; axis < 3; axis++) search.centre[axis] = p->position[axis][i];
    for (int k = 0; k < cells->level_count; k++)
        search_level(&search, cells, &cells->levels[k], search.centre, search.reach);
    test_groups(&search);
    return search.count;
}

size_t grid_find(const grid *cells, const scree_particles *p, size_t i, uint32_t *found, size_t room) {
    return find(cells, p, i, found, room);
}

static int by_index(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

size_t grid_find_in_order(const grid *cells, const scree_particles *p, size_t i, uint32_t *found, size_t room) {
    const size_t count = find(cells, p, i, found, room);
    if (count < room) qsort(found, count, sizeof *found, by_index);
    return count;
}
