#include "queue.h"

#include <scree/points.h>

#include <string.h>

void queue_open(point_queue *queue, double step) {
    memset(queue->coefficients, 0, sizeof queue->coefficients);
    queue->laws.contacts.step = step;
    queue_clear(queue);
}

void queue_add(point_queue *queue, const scree_world *world, const scree_pair *pair, scree_manifold *manifold) {
    const scree_laws *laws = world->laws;
    const int32_t *material = world->host->particles->material;
    const uint32_t first = pair->first, second = manifold->is_wall ? first : pair->second;
    const double *coefficients = scree_coefficients(
        laws, material[first], manifold->is_wall ? world->host->walls[pair->second].material : material[second]);
    const double *history = scree_point_history(manifold);
    const scree_anchor *anchor = manifold->anchors;
    const size_t begin = queue->laws.contacts.count, end = begin + manifold->point_count;
    for (size_t lane = begin; lane < end; lane++, anchor++, history += world->pairs->history_count) {
        const uint32_t swap = (first ^ second) * !anchor->flatter;
        queue->sources[lane] = (lane_source){anchor, history, {first ^ swap, second ^ swap}};
        if (queue->coefficients[lane] == coefficients) continue;
        for (int c = 0; c < laws->coefficient_count; c++) queue->laws.coefficients[c][lane] = coefficients[c];
        queue->coefficients[lane] = coefficients;
    }
    if (laws->quantity_count) gather_pair_quantities(world, pair, manifold, &queue->laws, begin);
    queue->laws.contacts.count = end;
    queue->pairs[queue->pair_count++] = (queued_pair){pair, manifold};
}

/* Four lanes at a time, so that there is one store for every four loads. */
SCREE_KERNEL void gather_value(double *lanes, const void *const *items, size_t offset) {
    const char *a = items[0], *b = items[1], *c = items[2], *d = items[3];
    *(quad *)lanes = (quad){*(const double *)(a + offset), *(const double *)(b + offset), *(const double *)(c + offset),
                            *(const double *)(d + offset)};
}

SCREE_KERNEL void gather_vector(scree_column *to, const void *const *items, size_t offset, size_t i) {
    for (size_t k = 0; k < 3; k++) gather_value(to[k] + i, items, offset + k * sizeof(double));
}

SCREE_KERNEL void gather_columns(scree_column *to, double *const *from, int count, const size_t *at, size_t i) {
    for (int k = 0; k < count; k++)
        *(quad *)(to[k] + i) = (quad){from[k][at[0]], from[k][at[1]], from[k][at[2]], from[k][at[3]]};
}

SCREE_VECTORISED static void gather(point_queue *q, const scree_world *world) {
    const scree_particles p = *world->host->particles;
    const size_t count = q->laws.contacts.count, history_count = (size_t)world->laws->history_count;
    for (size_t pad = count; pad % 4; pad++) q->sources[pad] = q->sources[0];
    for (size_t i = 0; i < count; i += 4) {
        const lane_source *from = q->sources + i;
        const void *anchors[4], *histories[4], *on[2][4];
        for (size_t k = 0; k < 4; k++) {
            const scree_anchor *anchor = anchors[k] = from[k].anchor;
            on[0][k] = &anchor->on[!anchor->flatter], on[1][k] = &anchor->on[anchor->flatter];
            histories[k] = from[k].history, q->side[i + k] = 2 * anchor->flatter - 1;
        }
        for (int b = 0; b < 2; b++) {
            const size_t at[4] = {from[0].body[b], from[1].body[b], from[2].body[b], from[3].body[b]};
            gather_vector(q->on[b], on[b], 0, i);
            gather_columns(q->centre[b], p.position, 3, at, i);
            gather_columns(q->turn[b], p.orientation, 4, at, i);
            gather_columns(q->velocity[b], p.velocity, 3, at, i);
            gather_columns(q->spin[b], p.spin, 3, at, i);
        }
        gather_vector(q->normal, anchors, offsetof(scree_anchor, normal), i);
        gather_vector(q->roll[0], anchors, offsetof(scree_anchor, roll[0]), i);
        gather_vector(q->roll[1], anchors, offsetof(scree_anchor, roll[1]), i);
        gather_value(q->rounding + i, anchors, offsetof(scree_anchor, rounding));
        gather_value(q->weight + i, anchors, offsetof(scree_anchor, weight));
        gather_value(q->laws.contacts.mass + i, anchors, offsetof(scree_anchor, mass));
        gather_value(q->laws.contacts.radius + i, anchors, offsetof(scree_anchor, radius));
        for (size_t h = 0; h < history_count; h++) gather_value(q->laws.history[h] + i, histories, h * sizeof(double));
    }
}

static void fold(point_queue *q, const scree_cell *cell) {
    for (int axis = 0; axis < 3; axis++) {
        const double length = vec_get(cell->length, axis);
        double *sharper = q->centre[0][axis], *flatter = q->centre[1][axis];
        for (size_t i = 0; length > 0 && i < q->laws.contacts.count; i++)
            flatter[i] = scree_fold(flatter[i] - sharper[i], length), sharper[i] = 0;
    }
}

static void set_walls(point_queue *q, const scree_host *host) {
    for (size_t k = 0, lane = 0; k < q->pair_count; lane += q->pairs[k++].manifold->point_count) {
        const scree_manifold *manifold = q->pairs[k].manifold;
        for (size_t n = 0, i = lane; manifold->is_wall && n < manifold->point_count; n++, i++) {
            const scree_wall *moving = &host->walls[q->pairs[k].pair->second];
            const scree_placed *wall = &moving->placed;
            const int b = manifold->anchors[n].flatter;
            scree_set_column_vec(q->centre[!b], i, scree_get(host->particles->position, q->pairs[k].pair->first));
            scree_set_column_vec(q->centre[b], i, wall->position);
            scree_set_column_quat(q->turn[b], i, wall->orientation);
            scree_set_column_vec(q->velocity[b], i, moving->velocity);
            scree_set_column_vec(q->spin[b], i, moving->spin);
        }
    }
}

/* Works as if the sharper body came first, and then gives each vector its true sign. */
SCREE_VECTORISED static void place(point_queue *q, bool takes_gaps) {
    scree_contact_block *contacts = &q->laws.contacts;
    const size_t count = SCREE_LANES(contacts->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const double side = q->side[i];
        const scree_vec to_flatter = vec_sub(scree_column_vec(q->centre[1], i), scree_column_vec(q->centre[0], i));
        const scree_vec offset = vec_scale(to_flatter, side);
        const scree_point point = scree_place_tip(
            (scree_tip){scree_column_vec(q->on[0], i), scree_column_vec(q->on[1], i),
                        vec_scale(scree_column_vec(q->normal, i), side), scree_column_vec(q->roll[0], i),
                        scree_column_vec(q->roll[1], i), q->rounding[i]},
            frame_of(scree_column_quat(q->turn[0], i)), frame_of(scree_column_quat(q->turn[1], i)), to_flatter);
        const scree_vec sharper = scree_column_vec(q->spin[0], i), flatter = scree_column_vec(q->spin[1], i);
        const scree_vec slip = vec_sub(
            vec_add(scree_column_vec(q->velocity[0], i), vec_cross(sharper, point.position)),
            vec_add(scree_column_vec(q->velocity[1], i), vec_cross(flatter, vec_sub(point.position, to_flatter))));
        const scree_vec arm = vec_step(point.position, (1 - side) / 2, offset), normal = vec_scale(point.normal, side);
        scree_set_column_vec(q->arm[0], i, arm);
        scree_set_column_vec(q->arm[1], i, vec_sub(arm, offset));
        scree_set_column_vec(contacts->normal, i, normal);
        scree_set_column_vec(contacts->velocity, i, vec_scale(slip, side));
        scree_set_column_vec(contacts->spin, i, vec_scale(vec_sub(sharper, flatter), side));
        q->laws.twist[i] = vec_dot(vec_middle(sharper, flatter), normal);
        /* A law with no reach is promised a positive overlap, so an open point gets a stand-in. */
        q->gap[i] = point.gap, contacts->overlap[i] = scree_max(fabs(point.gap), SCREE_TINY);
        contacts->footprint[i] =
            scree_min(sqrt(vec_norm2(scree_column_vec(q->roll[1], i)) * contacts->overlap[i]), contacts->radius[i]);
        contacts->overlap[i] = takes_gaps ? -point.gap : contacts->overlap[i];
    }
}

SCREE_VECTORISED static void weigh(point_queue *q, const scree_laws *laws) {
    const double reach = laws->reach;
    scree_contact_block *contacts = &q->laws.contacts;
    const size_t count = SCREE_LANES(contacts->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        const double weight = q->gap[i] < reach ? q->weight[i] : 0;
        scree_vec force = vec_scale(scree_column_vec(contacts->force, i), weight);
        scree_vec torque = vec_scale(scree_column_vec(contacts->torque, i), weight);
        scree_set_column_vec(contacts->force, i, force);
        scree_set_column_vec(q->torque[0], i, vec_add(vec_cross(scree_column_vec(q->arm[0], i), force), torque));
        scree_set_column_vec(q->torque[1], i, vec_sub(vec_cross(force, scree_column_vec(q->arm[1], i)), torque));
        contacts->energy[i] *= weight;
    }
    for (int n = 0; n < laws->quantity_count; n++)
        for (size_t i = 0; i < count; i++) q->laws.flux[n][i] *= q->gap[i] < reach ? q->weight[i] : 0;
    for (int h = 0; h < laws->history_count; h++)
        for (size_t i = 0; i < count; i++) q->laws.history[h][i] *= q->gap[i] < reach ? 1 : 0;
}

void queue_resolve(point_queue *queue, const scree_world *world) {
    gather(queue, world);
    fold(queue, &world->host->cell);
    set_walls(queue, world->host);
    place(queue, world->laws->reach > 0);
    scree_apply_laws(&queue->laws, world->laws);
    weigh(queue, world->laws);
}

/* `end` is 0 for the pair's first body. Returns its centre. */
SCREE_KERNEL scree_vec take_body(point_queue *q, int b, const scree_host *host, const scree_pair *pair,
                                 const scree_manifold *manifold, int end) {
    const scree_particles *p = host->particles;
    const size_t i = end ? pair->second : pair->first;
    const scree_wall *wall = end && manifold->is_wall ? &host->walls[i] : NULL;
    scree_set_column_quat(q->turn[b], 0, wall ? wall->placed.orientation : scree_orientation(p, i));
    scree_set_column_vec(q->velocity[b], 0, wall ? wall->velocity : scree_get(p->velocity, i));
    scree_set_column_vec(q->spin[b], 0, wall ? wall->spin : scree_get(p->spin, i));
    return wall ? wall->placed.position : scree_get(p->position, i);
}

SCREE_DEVICE_INLINE void queue_resolve_point(point_queue *q, const scree_world *world, const scree_laws *laws,
                                             const scree_pair *pair, const scree_manifold *manifold, size_t point) {
    const scree_host *host = world->host;
    const scree_anchor *anchor = &manifold->anchors[point];
    const scree_vec sharper = take_body(q, 0, host, pair, manifold, !anchor->flatter),
                    to_flatter = vec_sub(take_body(q, 1, host, pair, manifold, anchor->flatter), sharper);
    scree_set_column_vec(q->centre[0], 0, vec(0, 0, 0));
    scree_set_column_vec(q->centre[1], 0,
                         manifold->is_wall ? to_flatter : scree_nearest_image(&host->cell, to_flatter));
    scree_set_column_vec(q->on[0], 0, anchor->on[!anchor->flatter]),
        scree_set_column_vec(q->on[1], 0, anchor->on[anchor->flatter]);
    scree_set_column_vec(q->roll[0], 0, anchor->roll[0]), scree_set_column_vec(q->roll[1], 0, anchor->roll[1]);
    scree_set_column_vec(q->normal, 0, anchor->normal);
    q->side[0] = 2 * anchor->flatter - 1, q->rounding[0] = anchor->rounding, q->weight[0] = anchor->weight;
    q->laws.contacts.count = 1, q->laws.contacts.mass[0] = anchor->mass, q->laws.contacts.radius[0] = anchor->radius;

    const double *coefficients = laws->coefficients + (size_t)(scree_pair_materials(world, pair, manifold->is_wall) *
                                                               laws->coefficient_count),
                 *history = scree_point_history(manifold) + point * (size_t)world->pairs->history_count;
    for (int c = 0; c < laws->coefficient_count; c++) q->laws.coefficients[c][0] = coefficients[c];
    for (int h = 0; h < laws->history_count; h++) q->laws.history[h][0] = history[h];
    for (int n = 0; n < laws->quantity_count; n++)
        q->laws.carried[n][0][0] = host->particles->carried[n][pair->first],
        q->laws.carried[n][1][0] = carried_by_second(host, pair, manifold->is_wall, n);
    place(q, laws->reach > 0);
    scree_apply_laws(&q->laws, laws);
    weigh(q, laws);
}
