/* Goes through the runs of items that may be near a ball: the bins along x are one run. */
#ifndef GRID_RUNS_H
#define GRID_RUNS_H

#include "grid.h"

/* The file that includes this defines these two. */
typedef struct grid_search grid_search;
SCREE_KERNEL void add_run(grid_search *search, uint32_t begin, uint32_t end);

typedef struct grid_span {
    long first, count;
} grid_span;

SCREE_KERNEL grid_span span_of(const grid_level *level, int axis, double centre, double range) {
    long low = grid_coordinate(level, axis, centre - range), high = grid_coordinate(level, axis, centre + range);
    const long size = level->size[axis];
    if (level->wraps[axis])
        return high - low + 1 < size ? (grid_span){grid_wrap(low, size), high - low + 1} : (grid_span){0, size};
    low = low > 0 ? low : 0, high = high < size ? high : size - 1;
    return (grid_span){low, high - low + 1};
}

SCREE_KERNEL void search_level(grid_search *search, const grid *cells, const grid_level *level, const double centre[3],
                               double reach) {
    const double range = (reach + level->most_reach) * (1 + 1e-9);
    const grid_span x = span_of(level, 0, centre[0], range), y = span_of(level, 1, centre[1], range),
                    z = span_of(level, 2, centre[2], range);
    const long past = x.first + x.count - level->size[0];
    for (long c = 0, at_z = z.first; x.count > 0 && c < z.count; c++, at_z = at_z + 1 < level->size[2] ? at_z + 1 : 0)
        for (long b = 0, at_y = y.first; b < y.count; b++, at_y = at_y + 1 < level->size[1] ? at_y + 1 : 0) {
            const uint32_t *row = cells->first + level->first_bin + level->size[0] * (at_y + level->size[1] * at_z);
            add_run(search, row[x.first], row[past > 0 ? level->size[0] : x.first + x.count]);
            if (past > 0) add_run(search, row[0], row[past]);
        }
}

#endif
