/* Lists the contacts for outputs, by running the laws again over no time. */
#include "queue.h"

#include <string.h>

typedef struct listing {
    const scree_world *world;
    scree_take_touch *take;
    void *context;
    point_queue queue;
} listing;

static void list_pair(listing *list, const scree_pair *pair, scree_manifold *manifold) {
    point_queue *queue = &list->queue;
    scree_contact_block *contacts = &queue->laws.contacts;
    queue_clear(queue);
    queue_add(queue, list->world, pair, manifold);
    queue_resolve(queue, list->world);
    scree_vec centre = scree_get(list->world->host->particles->position, pair->first);
    for (uint8_t k = 0; k < manifold->point_count; k++) {
        const scree_anchor *anchor = &manifold->anchors[k];
        if (queue->gap[k] < 0 || vec_norm2(scree_column_vec(contacts->force, k)) > 0)
            list->take(list->context, &(scree_touch){pair->first,
                                                     pair->second,
                                                     manifold->is_wall,
                                                     k,
                                                     anchor->patch,
                                                     {anchor->feature[0], anchor->feature[1]},
                                                     vec_add(centre, scree_column_vec(queue->arm[0], k)),
                                                     scree_column_vec(contacts->normal, k),
                                                     -queue->gap[k],
                                                     scree_column_vec(contacts->force, k)});
    }
}

/* Two balls are given the one anchor that stands for their contact. */
static void list_balls(listing *list, const scree_pair *pair, const double *history) {
    const scree_host *host = list->world->host;
    const scree_particles *p = host->particles;
    scree_vec apart = vec_scale(scree_pair_offset(host, pair, false), -1);
    scree_vec normal =
        quat_unrotate(scree_orientation(p, pair->second), vec_norm2(apart) > 0 ? vec_unit(apart) : vec(0, 0, 1));
    struct {
        scree_anchor anchor;
        double history[SCREE_MAX_HISTORY];
    } kept = {{{{0}, vec_scale(normal, p->reach[pair->second])},
               normal,
               p->reach[pair->first],
               1,
               .flatter = 1,
               .feature = {SCREE_SURFACE, SCREE_SURFACE}}};
    memcpy(kept.history, history, (size_t)list->world->laws->history_count * sizeof *history);
    scree_manifold manifold = {.anchors = &kept.anchor, .point_count = 1};
    set_masses(host, pair, &manifold);
    list_pair(list, pair, &manifold);
}

static void list_tile(listing *list, const scree_tile *tile) {
    size_t own = tile->end - tile->begin;
    for (size_t k = 0; k < tile->pair_count; k++) {
        uint32_t first = tile->pairs[k][0], second = tile->pairs[k][1];
        /* A pair that joins two tiles is listed by its first particle's. */
        if (!tile->touching[k] || first >= own) continue;
        scree_pair pair = {(uint32_t)tile->begin + first, (uint32_t)scree_tile_particle(tile, second)};
        list_balls(list, &pair, tile->history + k * list->world->pairs->history_stride);
    }
}

void soft_list_pair(const scree_world *world, const scree_pair *pair, scree_manifold *manifold, bool is_balls,
                    scree_take_touch *take, void *context) {
    listing list = {world, take, context};
    queue_open(&list.queue, 0);
    if (is_balls) list_balls(&list, pair, scree_point_history(manifold));
    else list_pair(&list, pair, manifold);
}

void soft_list_touches(const void *self, const scree_world *world, scree_take_touch *take, void *context) {
    (void)self;
    const scree_pairs *lists = world->pairs;
    listing list = {world, take, context};
    queue_open(&list.queue, 0);
    for (size_t t = 0; t < lists->tile_count; t++) list_tile(&list, &lists->tiles[t]);
    for (size_t k = 0; k < lists->count; k++)
        if (lists->manifolds[k].touching) list_pair(&list, &lists->pairs[k], &lists->manifolds[k]);
}
