/* Has the device sort its particles, and build their lists. */
#include "state.h"

static size_t chunks_of(size_t count) { return (count + SCAN_CHUNK - 1) / SCAN_CHUNK; }

/* Each chunk is summed, those sums are summed in turn, and each chunk then starts from what comes before it. */
static void sum_within(device *own, uint32_t *values, size_t count, uint32_t *sums) {
    const size_t chunks = chunks_of(count);
    if (chunks > 1)
        device_launch(own, (job){.what = SUM_CHUNK, sums, values, .number = count}, chunks),
            sum_within(own, sums, chunks, sums + chunks);
    device_launch(own, (job){.what = SPREAD_CHUNK, values, sums, .number = count}, chunks);
}

/* Turns values into their running sum. */
static void sum_up(device *own, uint32_t *values, size_t count) {
    uint32_t *sums = device_fit(own, &own->sums, 2 * chunks_of(count) + SCAN_CHUNK, sizeof *sums);
    if (!own->has_failed) sum_within(own, values, count, sums);
}

/* For a first value of 0, and `count` after it. */
static size_t total_of(device *own, uint32_t *values, size_t count) {
    uint32_t total = 0;
    sum_up(own, values, count + 1);
    if (!own->has_failed) device_read(own, &total, values + count, sizeof total);
    return total;
}

/* Returns the number of bins. */
static size_t plan_grid(device *own, size_t count) {
    frame *shared = own->staged;
    grid *cells = &shared->sim.lists.cells;
    for (int k = 0; k < 6; k++) shared->extremes[k] = 0;
    mirror_send(own), device_launch(own, (job){.what = MEASURE_BOX}, count), mirror_fetch(own);
    if (own->has_failed) return 0;
    grid_census all = own->sizes;
    cells->cell = own->sim->host.cell, cells->skin = own->sim->lists.skin + own->sim->lists.lookahead;
    for (int axis = 0; axis < 3; axis++) {
        all.box.min = vec_with(all.box.min, axis, -from_ordered_bits(shared->extremes[axis]));
        all.box.max = vec_with(all.box.max, axis, from_ordered_bits(shared->extremes[3 + axis]));
    }
    for (int c = 0; c < MAX_LEVELS; c++) all.greatest[c] += cells->skin / 2;
    const size_t bins = grid_choose_levels(cells, &all);
    double *items = device_fit(own, &cells->item_room, 4 * count, sizeof *items);
    for (size_t k = 0; items && k < 4; k++) cells->items[k] = items + k * count;
    cells->first = device_fit(own, &cells->first_room, bins + 2, sizeof *cells->first);
    cells->index = device_fit(own, &cells->index_room, count, sizeof *cells->index);
    cells->bins = device_fit(own, &cells->bin_room, count, sizeof *cells->bins);
    return bins;
}

static void fill_grid(device *own, size_t count, size_t bins) {
    const grid *cells = &own->staged->sim.lists.cells;
    device_launch(own, (job){.what = FILL, cells->first}, bins + 2),
        device_launch(own, (job){.what = COUNT_ITEM}, count);
    sum_up(own, cells->first, bins + 2), device_launch(own, (job){.what = PLACE_ITEM}, count);
}

/* Into the order of the bins. */
static void sort_column(device *own, void *column, size_t count, size_t size) {
    void *spare = device_fit(own, &own->spare, count, size);
    device_launch(own, (job){.what = GATHER, spare, column, own->staged->sim.lists.cells.index, size}, count);
    device_launch(own, (job){.what = COPY, column, spare}, count * size / sizeof(uint32_t));
}

static void fit_counts(device *own, size_t count, size_t slices) {
    frame *shared = own->staged;
    lists *near = &shared->sim.lists;
    const list_generation spare = near->before;
    const ball_room spare_balls = own->old_balls;
    near->before = near->now, near->now = spare;
    own->old_balls = own->balls, own->balls = spare_balls, shared->old_balls = shared->balls;
    near->pairs.first_slot = device_fit(own, &near->first_slot, count + 1, sizeof(uint32_t));
    device_fit(own, &near->now.first_pair, count + 1, sizeof(uint32_t));
    shared->balls = (scree_partners){device_fit(own, &own->balls.counts, count, sizeof(uint32_t)),
                                     device_fit(own, &own->balls.first, slices + 1, sizeof(uint32_t))};
}

static void fit_lists(device *own, size_t count, size_t slices) {
    frame *shared = own->staged;
    lists *near = &shared->sim.lists;
    const size_t slots = own->slot_count = total_of(own, near->first_slot.data, count),
                 pairs = near->pairs.count = total_of(own, near->now.first_pair.data, count),
                 entries = shared->balls.entry_count = total_of(own, shared->balls.first, slices);
    shared->balls.entries = device_fit(own, &own->balls.entries, entries, sizeof(uint32_t));
    shared->balls.history = device_fit(own, &own->balls.history, entries * (size_t)near->history_count, sizeof(double));
    near->partners = device_fit(own, &own->partners, slots, sizeof *near->partners);
    near->pairs.pairs = device_fit(own, &near->now.pairs, pairs, sizeof(scree_pair));
    near->pairs.manifolds = device_fit(own, &near->now.manifolds, pairs, sizeof(scree_manifold));
    near->pairs.slots = device_fit(own, &near->now.slots, slots, sizeof(scree_slot));
    near->pairs.fluxes =
        device_fit(own, &near->fluxes, slots * (size_t)shared->sim.host.quantity_count, sizeof(double));
    shared->marks = device_fit(own, &own->marks, pairs, sizeof *shared->marks),
    shared->due = device_fit(own, &own->due, pairs, sizeof *shared->due);
    own->sim->lists.listed_pairs = pairs + entries / 2;
}

static void find_bonded(device *own, size_t count) {
    const bonds *all = &own->staged->sim.bonds;
    if (!all->count) return;
    device_launch(own, (job){.what = FILL, all->place_room.data, .number = NOT_LISTED}, all->key_count);
    device_launch(own, (job){.what = NOTE_KEY}, count), device_launch(own, (job){.what = FIND_ENDS}, all->count);
}

void device_list(device *own, bool sorts) {
    const store *all = &own->sim->store;
    const size_t count = all->particles.count, slices = slices_of(count);
    own->sim->lists.listed_particles = own->listed_count = count,
    own->sim->lists.mean_reach = own->sizes.sum / scree_max((double)count, 1);
    if (!count) {
        own->sim->lists.listed_pairs = own->staged->sim.lists.pairs.count = 0;
        mirror_send(own), find_bonded(own, 0);
        return;
    }
    const size_t bins = plan_grid(own, count);
    fit_counts(own, count, slices), mirror_send(own);
    fill_grid(own, count, bins);
    for (int k = 0; sorts && k < all->column_count; k++)
        sort_column(own, own->columns[k].data, count, all->columns[k].size);
    if (sorts) sort_column(own, own->host_solids.data, count, sizeof(const scree_solid *)), fill_grid(own, count, bins);

    device_launch(own, (job){.what = COUNT_PARTNERS}, count), device_launch(own, (job){.what = MEASURE_SLICE}, slices);
    fit_lists(own, count, slices), mirror_send(own);
    device_launch(own, (job){.what = LIST_PARTNERS}, count), device_launch(own, (job){.what = FILL_PAIRS}, count);
    device_launch(own, (job){.what = NOTE_PLACE}, count), find_bonded(own, count);
}
