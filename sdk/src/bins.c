#include <scree/points.h>
#include <scree/sampling.h>

#include <stdlib.h>

typedef struct binned {
    scree_placed placed;
    double reach;
    size_t body;
} binned;

struct scree_bins {
    scree_cell cell;
    scree_vec origin;
    double side, most_reach;
    long size[3];
    size_t *first; /* of each bin's items, and then their count */
    binned *items;
};

/* What lies outside the box is in the bins at its faces. */
static long coordinate(const scree_bins *bins, scree_vec point, int axis) {
    return (long)scree_clamp(vec_get(vec_sub(point, bins->origin), axis) / bins->side, 0, (double)bins->size[axis] - 1);
}

static size_t bin_at(const scree_bins *bins, long x, long y, long z) {
    return (size_t)(x + bins->size[0] * (y + bins->size[1] * z));
}

static size_t bin_of(const scree_bins *bins, scree_vec point) {
    return bin_at(bins, coordinate(bins, point, 0), coordinate(bins, point, 1), coordinate(bins, point, 2));
}

static long period_of(const scree_cell *cell, scree_vec point, int axis) {
    double length = vec_get(cell->length, axis);
    return length > 0 ? (long)floor(vec_get(vec_sub(point, cell->min), axis) / length) : 0;
}

static scree_vec periods(const scree_cell *cell, long x, long y, long z) {
    return vec_times(cell->length, vec((double)x, (double)y, (double)z));
}

static scree_vec wrapped(const scree_cell *cell, scree_vec point) {
    return vec_sub(point,
                   periods(cell, period_of(cell, point, 0), period_of(cell, point, 1), period_of(cell, point, 2)));
}

scree_bins *scree_bins_build(const scree_placed *bodies, size_t count, scree_cell cell, scree_box box) {
    scree_bins *bins = calloc(1, sizeof *bins);
    if (!bins) return NULL;
    *bins = (scree_bins){cell, box.min, cbrt(box_volume(box) / (double)(count + 1))};
    for (size_t k = 0; k < count; k++) bins->most_reach = scree_max(bins->most_reach, bodies[k].solid->facts.reach);
    bins->side = scree_max(bins->side, scree_max(bins->most_reach / 2, SCREE_TINY));
    for (int axis = 0; axis < 3; axis++)
        bins->size[axis] = (long)scree_clamp(vec_get(box_size(box), axis) / bins->side, 1, 1024);
    const size_t bin_count = (size_t)(bins->size[0] * bins->size[1] * bins->size[2]);
    bins->first = calloc(bin_count + 2, sizeof *bins->first), bins->items = malloc((count + 1) * sizeof *bins->items);
    if (!bins->first || !bins->items) return scree_bins_release(bins), NULL;
    for (size_t k = 0; k < count; k++) bins->first[bin_of(bins, wrapped(&cell, bodies[k].position)) + 2]++;
    for (size_t b = 0; b < bin_count; b++) bins->first[b + 2] += bins->first[b + 1];
    for (size_t k = 0; k < count; k++) {
        binned item = {bodies[k], bodies[k].solid->facts.reach, k};
        item.placed.position = wrapped(&cell, item.placed.position);
        bins->items[bins->first[bin_of(bins, item.placed.position) + 1]++] = item;
    }
    return bins;
}

scree_bins *scree_bins_of_particles(const scree_snapshot *now, scree_box box) {
    const scree_particles *p = now->host->particles;
    scree_placed *bodies = malloc((p->count + 1) * sizeof *bodies);
    if (!bodies) return NULL;
    for (size_t k = 0; k < p->count; k++) bodies[k] = scree_particle_pose(p, now->order[k]);
    scree_bins *bins = scree_bins_build(bodies, p->count, now->host->cell, box);
    free(bodies);
    return bins;
}

void scree_bins_release(scree_bins *bins) {
    if (bins) free(bins->first), free(bins->items);
    free(bins);
}

static void visit_image(const scree_bins *bins, scree_vec point, double range, scree_vec shift, scree_visit_body *visit,
                        void *context) {
    const scree_box near = box_around(point, range + bins->most_reach);
    const long left = coordinate(bins, near.min, 0), right = coordinate(bins, near.max, 0);
    for (long z = coordinate(bins, near.min, 2), top = coordinate(bins, near.max, 2); z <= top; z++)
        for (long y = coordinate(bins, near.min, 1), back = coordinate(bins, near.max, 1); y <= back; y++)
            for (size_t k = bins->first[bin_at(bins, left, y, z)]; k < bins->first[bin_at(bins, right, y, z) + 1];
                 k++) {
                const binned *item = &bins->items[k];
                if (vec_norm2(vec_sub(item->placed.position, point)) > (range + item->reach) * (range + item->reach))
                    continue;
                visit(context, item->body,
                      &(scree_placed){item->placed.solid, vec_add(item->placed.position, shift),
                                      item->placed.orientation});
            }
}

void scree_bins_visit(const scree_bins *bins, scree_vec point, double range, scree_visit_body *visit, void *context) {
    const scree_cell *cell = &bins->cell;
    const scree_box near = box_around(point, range + bins->most_reach);
    for (long z = period_of(cell, near.min, 2); z <= period_of(cell, near.max, 2); z++)
        for (long y = period_of(cell, near.min, 1); y <= period_of(cell, near.max, 1); y++)
            for (long x = period_of(cell, near.min, 0); x <= period_of(cell, near.max, 0); x++)
                visit_image(bins, vec_sub(point, periods(cell, x, y, z)), range, periods(cell, x, y, z), visit,
                            context);
}

typedef struct search {
    const scree_snapshot *now;
    size_t own;
    scree_placed placed;
    double gap;
    scree_take_meeting *take;
    void *context;
} search;

static void meet(const search *from, size_t other, bool is_wall, const scree_placed *image) {
    const scree_snapshot *now = from->now;
    scree_query query;
    query.first = from->placed, query.second = *image, query.margin = from->gap;
    const int32_t *species = now->host->particles->species;
    now->host->meet(now->host, species[now->order[from->own]], is_wall ? other : (size_t)species[now->order[other]],
                    is_wall, &query);
    const scree_frame first = frame_of(query.first.orientation), second = frame_of(query.second.orientation);
    scree_meeting found;
    found.other = other, found.is_wall = is_wall, found.count = 0;
    for (int k = 0; k < query.anchor_count; k++) {
        scree_point point =
            scree_place_anchor(&query.anchors[k], &first, &second, vec_sub(image->position, from->placed.position));
        if (!(point.gap <= from->gap)) continue;
        found.points[found.count].position = vec_add(point.position, from->placed.position);
        found.points[found.count].normal = point.normal, found.points[found.count++].gap = point.gap;
    }
    if (found.count) from->take(from->context, &found);
}

static void meet_body(void *context, size_t body, const scree_placed *image) {
    if (body != ((const search *)context)->own) meet(context, body, false, image);
}

void scree_list_meetings(const scree_snapshot *now, const scree_bins *bins, size_t k, double gap,
                         scree_take_meeting *take, void *context) {
    search from = {now, k, scree_particle_pose(now->host->particles, now->order[k]), gap, take, context};
    const double range = from.placed.solid->facts.reach + gap;
    scree_bins_visit(bins, from.placed.position, range, meet_body, &from);
    for (size_t w = 0; w < now->host->wall_count; w++) {
        const scree_placed *wall = &now->host->walls[w].placed;
        if (scree_placed_distance(wall, from.placed.position) <= range) meet(&from, w, true, wall);
    }
}
