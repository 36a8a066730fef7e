#include "grid.h"

#include "atomics.h"
#include "parallel.h"

enum { BINS_PER_PARTICLE = 4, GRAIN = 4096, CLEAR_GRAIN = 65536, SPARE_ITEMS = 8 };

typedef struct filling {
    grid *cells;
    const scree_particles *particles;
    grid_census *pieces;
    double skin, most;
} filling;

SCREE_VECTORISED static void measure(void *context, size_t begin, size_t end) {
    const filling *job = context;
    const scree_particles p = *job->particles;
    grid_census own = {box_of_nothing(), INFINITY};
    for (size_t i = begin; i < end; i++) {
        own.box =
            (scree_box){vec_min(own.box.min, scree_get(p.position, i)), vec_max(own.box.max, scree_get(p.position, i))};
        own.least = scree_min(own.least, p.reach[i]), own.most = scree_max(own.most, p.reach[i]), own.sum += p.reach[i];
    }
    job->pieces[begin / GRAIN] = own;
}

static void classify(void *context, size_t begin, size_t end) {
    const filling *job = context;
    grid_census *own = &job->pieces[begin / GRAIN];
    for (size_t i = begin; i < end; i++) {
        const double reach = job->particles->reach[i] + job->skin / 2;
        int c = 0;
        for (double least = job->most / 2; reach < least && c + 1 < MAX_LEVELS; least /= 2) c++;
        own->counts[c]++, own->greatest[c] = scree_max(own->greatest[c], reach);
    }
}

static grid_census take_census(filling *job) {
    const size_t count = job->particles->count, pieces = (count + GRAIN - 1) / GRAIN;
    grid_census all = {box_of_nothing(), INFINITY};
    parallel_run(count, GRAIN, measure, job);
    for (const grid_census *own = job->pieces; own < job->pieces + pieces; own++)
        all = (grid_census){box_joined(all.box, own->box), scree_min(all.least, own->least),
                            scree_max(all.most, own->most), all.sum + own->sum};
    job->most = all.most + job->skin / 2;
    if (!(all.least + job->skin / 2 < job->most / 2)) return all.counts[0] = count, all.greatest[0] = job->most, all;
    parallel_run(count, GRAIN, classify, job);
    for (const grid_census *own = job->pieces; own < job->pieces + pieces; own++)
        for (int c = 0; c < MAX_LEVELS; c++)
            all.counts[c] += own->counts[c], all.greatest[c] = scree_max(all.greatest[c], own->greatest[c]);
    return all;
}

bool grid_take_census(const scree_particles *particles, double skin, grid_census *all) {
    filling job = {NULL, particles, malloc((particles->count / GRAIN + 1) * sizeof *all), skin};
    if (!job.pieces) return false;
    *all = take_census(&job);
    free(job.pieces);
    return true;
}

/* Returns the number of its bins. */
static size_t size_level(grid_level *level, const scree_cell *cell, scree_box box, size_t particles) {
    const double width = 2 * level->most_reach;
    double counts[3];
    for (int axis = 0; axis < 3; axis++) {
        const double length = vec_get(cell->length, axis), low = vec_get(box.min, axis),
                     span = vec_get(box.max, axis) - low;
        counts[axis] = scree_clamp(length > 0 ? floor(length / width) : floor(span / width * (1 + 1e-9)) + 1, 1, 1e9);
        /* Measured from one that is very far away, the rest would all round to one place. */
        level->origin[axis] = length > 0 ? vec_get(cell->min, axis) : counts[axis] < 1e9 ? low : 0;
        level->wraps[axis] = length > 0 || counts[axis] == 1e9;
    }
    while (counts[0] * counts[1] * counts[2] > BINS_PER_PARTICLE * (double)particles + 4096) {
        const int most = counts[0] >= counts[1] && counts[0] >= counts[2] ? 0 : counts[1] >= counts[2] ? 1 : 2;
        counts[most] = ceil(counts[most] / 2), level->wraps[most] = true;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double length = vec_get(cell->length, axis);
        /* A grid that is too small for a periodic cell repeats within it, as when a rank has only a corner. */
        const double repeats = scree_clamp(floor(floor(length / width) / counts[axis]), 1, 1e6);
        level->size[axis] = (long)counts[axis];
        level->per_length[axis] = length > 0 ? repeats * counts[axis] / length : 1 / width;
    }
    return (size_t)(counts[0] * counts[1] * counts[2]);
}

/* A level costs every particle a search, so a class gets one only if it would crowd the cells of the last. */
size_t grid_choose_levels(grid *cells, const grid_census *all) {
    size_t held[MAX_LEVELS] = {0}, bins = 0;
    cells->level_count = 0;
    for (int c = 0; c < MAX_LEVELS; c++) {
        if (all->counts[c] > (cells->level_count ? 2 * held[cells->level_count - 1] : 0))
            cells->levels[cells->level_count++] = (grid_level){all->greatest[c]};
        if (all->counts[c]) held[cells->level_count - 1] += all->counts[c];
    }
    for (int k = 0; k < cells->level_count; k++)
        cells->levels[k].first_bin = bins, bins += size_level(&cells->levels[k], &cells->cell, all->box, held[k]);
    return bins;
}

static void clear(void *context, size_t begin, size_t end) {
    memset(((filling *)context)->cells->first + begin, 0, (end - begin) * sizeof(uint32_t));
}

SCREE_VECTORISED static void find_bins(const grid *cells, const scree_particles *particles, size_t begin, size_t end) {
    const scree_particles p = *particles;
    for (size_t i = begin; i < end; i++) {
        const grid_level *level = &cells->levels[cells->level_count - 1];
        while (level > cells->levels && p.reach[i] + cells->skin / 2 > level->most_reach) level--;
        long bin = 0;
        for (int axis = 2; axis >= 0; axis--)
            bin = bin * level->size[axis] +
                  grid_wrap(grid_coordinate(level, axis, p.position[axis][i]), level->size[axis]);
        count_up(&cells->first[(cells->bins[i] = (uint32_t)(level->first_bin + (size_t)bin)) + 2]);
    }
}

void grid_count_items(const grid *cells, const scree_particles *particles, size_t begin, size_t end) {
    find_bins(cells, particles, begin, end);
}

void grid_place_items(const grid *cells, const scree_particles *particles, size_t begin, size_t end) {
    const scree_particles p = *particles;
    for (size_t i = begin; i < end; i++) cells->bins[i] = count_up(&cells->first[cells->bins[i] + 1]);
    for (size_t i = begin; i < end; i++) {
        const uint32_t at = cells->bins[i];
        cells->index[at] = (uint32_t)i, cells->items[3][at] = p.reach[i] + cells->skin / 2;
        scree_set(cells->items, at, scree_get(p.position, i));
    }
}

static void count_items(void *context, size_t begin, size_t end) {
    grid_count_items(((filling *)context)->cells, ((filling *)context)->particles, begin, end);
}

static void place_items(void *context, size_t begin, size_t end) {
    grid_place_items(((filling *)context)->cells, ((filling *)context)->particles, begin, end);
}

bool grid_build(grid *cells, const scree_particles *p, const scree_cell *cell, double skin) {
    const size_t room = p->count + SPARE_ITEMS; /* the search reads a little past the last */
    cells->cell = *cell, cells->skin = skin;
    filling job = {cells, p};
    grid_census all;
    if (!grid_take_census(p, skin, &all)) return false;
    cells->bins = buffer_fit(&cells->bin_room, room, sizeof *cells->bins);
    cells->mean_reach = all.sum / scree_max((double)p->count, 1);
    const size_t bins = grid_choose_levels(cells, &all);
    double *items = buffer_fit(&cells->item_room, 4 * room, sizeof *items);
    cells->first = buffer_fit(&cells->first_room, bins + 2, sizeof *cells->first);
    cells->index = buffer_fit(&cells->index_room, room, sizeof *cells->index);
    if (!cells->bins || !cells->first || !cells->index || !items) return false;
    for (size_t k = 0; k < 4; k++)
        memset((cells->items[k] = items + k * room) + p->count, 0, SPARE_ITEMS * sizeof *items);

    parallel_run(bins + 2, CLEAR_GRAIN, clear, &job), parallel_run(p->count, GRAIN, count_items, &job);
    if (!parallel_running_sum(cells->first, bins + 2)) return false;
    parallel_run(p->count, GRAIN, place_items, &job);
    return true;
}

void grid_release(grid *cells) {
    free(cells->first_room.data), free(cells->index_room.data), free(cells->item_room.data), free(cells->bin_room.data);
    cells->first_room = cells->index_room = cells->item_room = cells->bin_room = (buffer){0};
}
