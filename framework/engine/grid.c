#include "grid.h"

#include <string.h>

enum { BINS_PER_PARTICLE = 8 };

static long coordinate(const grid *cells, int axis, double position) {
    const long index =
        (long)floor(scree_clamp((position - cells->origin[axis]) * cells->per_length[axis], -1e15, 1e15));
    if (index >= 0 && index < cells->size[axis]) return index;
    return (index % cells->size[axis] + cells->size[axis]) % cells->size[axis];
}

static void choose_size(grid *cells, const scree_particles *p) {
    double widest = 0, count[3], length[3];
    for (size_t i = 0; i < p->count; i++) widest = scree_max(widest, 2 * p->reach[i] + cells->skin);
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < p->count; i++)
            low = scree_min(low, p->position[axis][i]), high = scree_max(high, p->position[axis][i]);
        length[axis] = vec_get(cells->cell.length, axis);
        /* Measured from one that is very far away, the rest would all round to one place. */
        cells->origin[axis] = length[axis] > 0 ? vec_get(cells->cell.min, axis) : high - low < 1e9 * widest ? low : 0;
        count[axis] =
            scree_clamp(length[axis] > 0 ? floor(length[axis] / widest) : floor((high - low) / widest) + 1, 1, 1e9);
    }
    while (count[0] * count[1] * count[2] > BINS_PER_PARTICLE * (double)p->count + 64) {
        int most = count[0] >= count[1] && count[0] >= count[2] ? 0 : count[1] >= count[2] ? 1 : 2;
        count[most] = ceil(count[most] / 2);
    }
    for (int axis = 0; axis < 3; axis++) {
        cells->size[axis] = (long)count[axis];
        cells->per_length[axis] = length[axis] > 0 ? count[axis] / length[axis] : 1 / widest;
    }
}

bool grid_build(grid *cells, const scree_particles *p, const scree_cell *cell, double skin) {
    cells->cell = *cell;
    cells->periodic = vec_norm2(cell->length) > 0;
    cells->skin = skin;
    choose_size(cells, p);
    size_t bins = (size_t)(cells->size[0] * cells->size[1] * cells->size[2]);
    uint32_t *bin = buffer_fit(&cells->bin_room, p->count, sizeof *bin);
    uint32_t *first = cells->first = buffer_fit(&cells->first_room, bins + 2, sizeof *first);
    cells->index = buffer_fit(&cells->index_room, p->count, sizeof *cells->index);
    cells->items = buffer_fit(&cells->item_room, p->count, sizeof *cells->items);
    if (!bin || !first || !cells->index || !cells->items) return false;

    memset(first, 0, (bins + 2) * sizeof *first);
    for (size_t i = 0; i < p->count; i++) {
        long row = coordinate(cells, 1, p->position[1][i]) + cells->size[1] * coordinate(cells, 2, p->position[2][i]);
        bin[i] = (uint32_t)(coordinate(cells, 0, p->position[0][i]) + cells->size[0] * row);
        first[bin[i] + 2]++;
    }
    for (size_t b = 2; b < bins + 2; b++) first[b] += first[b - 1];
    for (size_t i = 0; i < p->count; i++) {
        uint32_t at = first[bin[i] + 1]++;
        cells->index[at] = (uint32_t)i;
        cells->items[at] = (grid_item){scree_get(p->position, i), p->reach[i] + skin / 2};
    }
    return true;
}

/* The bins beside and at a coordinate, each once. */
static int adjacent(const grid *cells, int axis, double position, long bins[3]) {
    long size = cells->size[axis], at = coordinate(cells, axis, position);
    bins[0] = at ? at - 1 : size - 1, bins[1] = at, bins[2] = at + 1 < size ? at + 1 : 0;
    return size < 3 ? (int)size : 3;
}

size_t grid_find(const grid *cells, const scree_particles *p, size_t i, uint32_t *found, size_t room) {
    scree_vec centre = scree_get(p->position, i);
    double reach = p->reach[i] + cells->skin / 2;
    long x[3], y[3], z[3], run = 1;
    int nx = adjacent(cells, 0, centre.x, x), ny = adjacent(cells, 1, centre.y, y),
        nz = adjacent(cells, 2, centre.z, z);
    if (nx == 3 && x[2] == x[0] + 2) nx = 1, run = 3; /* three bins in a row are one run of items */
    size_t count = 0;
    for (int c = 0; c < nz; c++)
        for (int b = 0; b < ny; b++)
            for (int a = 0; a < nx; a++) {
                const uint32_t *first = cells->first + x[a] + cells->size[0] * (y[b] + cells->size[1] * z[c]);
                for (uint32_t at = first[0], end = first[run]; at < end; at++) {
                    scree_vec offset = vec_sub(cells->items[at].position, centre);
                    if (cells->periodic) offset = scree_nearest_image(&cells->cell, offset);
                    double limit = reach + cells->items[at].reach;
                    /* Writing every candidate, and counting only the near, avoids a branch that cannot be predicted. */
                    uint32_t other = cells->index[at];
                    if (count < room) found[count] = other;
                    count += (size_t)(vec_norm2(offset) < limit * limit) & (size_t)(other != i);
                }
            }
    return count;
}

void grid_release(grid *cells) {
    free(cells->first_room.data);
    free(cells->index_room.data);
    free(cells->item_room.data);
    free(cells->bin_room.data);
}
