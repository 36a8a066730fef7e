/* The bins along x are one run of items. Runs are short and uneven, so they are cut into groups of four, and many
 * groups are tested at once into a mask. That leaves few branches to be guessed wrongly. */
#include "grid.h"

#include <scree/quad.h>

enum { MOST_GROUPS = 16 };

typedef struct search {
    const grid *cells;
    double centre[3], reach;
    bool is_periodic;
    uint32_t own, *found;
    size_t count, room, groups;
    uint32_t begins[MOST_GROUPS + 1], ends[MOST_GROUPS + 1];
} search;

SCREE_KERNEL void test_groups(search *job) {
    static const scree_quad_mask BITS[] = {{0}, {1}, {1, 2}, {1, 2, 4}, {1, 2, 4, 8}};
    const grid *cells = job->cells;
    scree_quad_mask near = {0};
    for (size_t g = job->groups; g-- > 0;) {
        const uint32_t at = job->begins[g], left = job->ends[g] - at;
        scree_quad square = {0}, limit = *(const scree_loose_quad *)(cells->items[3] + at) + job->reach;
        for (int axis = 0; axis < 3; axis++) {
            scree_quad offset = *(const scree_loose_quad *)(cells->items[axis] + at) - job->centre[axis];
            if (job->is_periodic) scree_fold_quad(&offset, vec_get(cells->cell.length, axis));
            square += offset * offset;
        }
        near = near << 4 | ((scree_quad_mask)(square < limit * limit) & BITS[left < 4 ? left : 4]);
    }
    for (uint64_t mask = (uint64_t)(near[0] | near[1] | near[2] | near[3]); mask; mask &= mask - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(mask), other = cells->index[job->begins[bit / 4] + bit % 4];
        if (job->count < job->room) job->found[job->count] = other;
        job->count += other != job->own;
    }
    job->groups = 0;
}

SCREE_KERNEL void add_run(search *job, uint32_t begin, uint32_t end) {
    for (;; begin += 8) {
        if (job->groups + 2 > MOST_GROUPS) test_groups(job);
        job->begins[job->groups] = begin, job->begins[job->groups + 1] = begin + 4;
        job->ends[job->groups] = job->ends[job->groups + 1] = end;
        job->groups += (size_t)(end > begin) + (size_t)(end > begin + 4);
        if (end <= begin + 8) return;
    }
}

typedef struct span {
    long first, count;
} span;

SCREE_KERNEL span span_of(const grid_level *level, int axis, double centre, double range) {
    long low = grid_coordinate(level, axis, centre - range), high = grid_coordinate(level, axis, centre + range);
    const long size = level->size[axis];
    if (level->wraps[axis])
        return high - low + 1 < size ? (span){grid_wrap(low, size), high - low + 1} : (span){0, size};
    low = low > 0 ? low : 0, high = high < size ? high : size - 1;
    return (span){low, high - low + 1};
}

SCREE_KERNEL void search_level(search *job, const grid_level *level) {
    const double range = (job->reach + level->most_reach) * (1 + 1e-9);
    const span x = span_of(level, 0, job->centre[0], range), y = span_of(level, 1, job->centre[1], range),
               z = span_of(level, 2, job->centre[2], range);
    const long past = x.first + x.count - level->size[0];
    for (long c = 0, at_z = z.first; x.count > 0 && c < z.count; c++, at_z = at_z + 1 < level->size[2] ? at_z + 1 : 0)
        for (long b = 0, at_y = y.first; b < y.count; b++, at_y = at_y + 1 < level->size[1] ? at_y + 1 : 0) {
            const uint32_t *row =
                job->cells->first + level->first_bin + level->size[0] * (at_y + level->size[1] * at_z);
            add_run(job, row[x.first], row[past > 0 ? level->size[0] : x.first + x.count]);
            if (past > 0) add_run(job, row[0], row[past]);
        }
}

SCREE_VECTORISED static size_t find(const grid *cells, const scree_particles *p, size_t i, uint32_t *found,
                                    size_t room) {
    search job;
    job.cells = cells, job.reach = p->reach[i] + cells->skin / 2, job.is_periodic = vec_norm2(cells->cell.length) > 0;
    job.own = (uint32_t)i, job.found = found, job.room = room, job.count = job.groups = 0;
    for (int axis = 0; axis < 3; axis++) job.centre[axis] = p->position[axis][i];
    for (int k = 0; k < cells->level_count; k++) search_level(&job, &cells->levels[k]);
    test_groups(&job);
    return job.count;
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
