#include "film.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 200, BYTES_PER_BODY = 32 };
_Static_assert(sizeof(pose) == 32, "the page reads poses of this size");

static bool add_body(film *reel, body added) {
    if (reel->body_count == reel->body_room) {
        body *grown = realloc(reel->bodies, (reel->body_room = 2 * reel->body_room + 16) * sizeof *grown);
        if (!grown) return false;
        reel->bodies = grown;
    }
    reel->bodies[reel->body_count++] = added;
    return true;
}

bool film_open(film *reel, const scree_host *host, scree_error *error) {
    bool ok = (reel->frames = calloc(MOST_FRAMES + 2, sizeof *reel->frames)) &&
              (reel->walls = calloc(host->wall_count + 1, sizeof *reel->walls));
    for (size_t s = 0; ok && s < host->species_count; s++) ok = add_body(reel, (body){host->species[s].solid, (int)s});
    reel->host = host, reel->stride = 1;
    return ok || scree_fail(error, "out of memory");
}

static bool find_body(film *reel, const scree_particles *p, size_t i, uint32_t *found) {
    *found = (uint32_t)p->species[i];
    if (p->solid[i] == reel->bodies[*found].solid) return true;
    const size_t key = (size_t)(p->id[i] < 0 ? -2 * p->id[i] - 1 : 2 * p->id[i]);
    if (key >= reel->id_room) {
        uint32_t *grown = realloc(reel->body_of_id, 2 * (key + 1) * sizeof *grown);
        if (!grown) return false;
        memset(grown + reel->id_room, 0, (2 * (key + 1) - reel->id_room) * sizeof *grown);
        reel->body_of_id = grown, reel->id_room = 2 * (key + 1);
    }
    if (!reel->body_of_id[key] && add_body(reel, (body){p->solid[i], p->species[i]}))
        reel->body_of_id[key] = (uint32_t)reel->body_count - 1;
    return (*found = reel->body_of_id[key]) != 0;
}

/* For each particle, the sum of the normal forces at its contacts. */
static double *sum_forces(scree_results *results, size_t count, scree_error *error) {
    scree_list touches;
    if (!results->touches(results, &touches, error)) return NULL;
    double *forces = results->allocate_bulk(count + 1, sizeof *forces);
    if (!forces) return scree_describe(error, "out of memory"), NULL;
    for (size_t k = 0; k < touches.count; k++) {
        const scree_touch *touch = (const scree_touch *)touches.items + k;
        const double force = fabs(vec_dot(touch->force, touch->normal));
        forces[touch->first] += force;
        if (!touch->is_wall) forces[touch->second] += force;
    }
    return forces;
}

static pose pose_of(const scree_particles *p, size_t i, double force) {
    pose made = {.speed = (float)vec_norm(scree_get(p->velocity, i)), .force = (float)force};
    for (int k = 0; k < 3; k++) made.position[k] = (float)p->position[k][i];
    for (int k = 0; k < 4; k++) made.orientation[k] = (int16_t)lround(INT16_MAX * p->orientation[k][i]);
    return made;
}

static double bytes_used(const film *reel) {
    size_t bytes = reel->body_count * BYTES_PER_BODY;
    for (size_t k = 0; k < reel->count; k++)
        bytes += reel->frames[k].count * sizeof(pose) + reel->frames[k].carried_count * sizeof(float) +
                 reel->frames[k].strut_count * sizeof(strut);
    return (double)bytes;
}

static void drop(const film_frame *frame) {
    free(frame->poses), free(frame->walls), free(frame->carried), free(frame->struts);
}

static bool add_carried(film_frame *made, const scree_snapshot *now, size_t one_in) {
    if (!(made->carried = malloc((made->count * (size_t)now->host->quantity_count + 1) * sizeof(float)))) return false;
    for (size_t k = 0; k < made->count; k++)
        for (int q = 0; q < now->host->quantity_count; q++)
            made->carried[made->carried_count++] = (float)now->host->particles->carried[q][now->order[k * one_in]];
    return true;
}

/* As many as fit in `room` bytes. One that crosses a periodic face would be drawn through the whole cell, so it is not.
 */
static bool add_struts(film_frame *made, const scree_snapshot *now, scree_list joints, double room) {
    const scree_particles *p = now->host->particles;
    made->bonds = joints.count;
    if (!joints.count || made->count < p->count || room < sizeof(strut)) return true;
    const size_t one_in = (size_t)((double)(joints.count * sizeof(strut)) / room) + 1;
    uint32_t *place = malloc((p->count + 1) * sizeof *place);
    const bool ok = place && (made->struts = malloc((joints.count / one_in + 1) * sizeof(strut)));
    for (uint32_t k = 0; ok && k < p->count; k++) place[now->order[k]] = k;
    for (size_t k = 0; ok && k < joints.count; k += one_in) {
        const scree_joint *own = (const scree_joint *)joints.items + k;
        if (!own->wraps)
            made->struts[made->strut_count++] =
                (strut){{place[own->first], place[own->second]}, (float)own->load.tension, (float)own->strain};
    }
    free(place);
    return ok;
}

/* Drops every second frame, but keeps the newest if it is the last. */
static void thin(film *reel, bool is_last) {
    size_t kept = 0;
    for (size_t k = 0; k < reel->count; k++) {
        if (is_last && k + 1 == reel->count ? true : k % 2 == 0 && !(is_last && reel->count == 2))
            reel->frames[kept++] = reel->frames[k];
        else drop(&reel->frames[k]);
    }
    reel->count = kept, reel->stride *= 2;
}

bool film_offer(film *reel, scree_results *results, const scree_snapshot *now, bool is_last, scree_error *error) {
    if (reel->offered++ % reel->stride && !is_last) return true;
    const scree_particles *p = now->host->particles;
    /* One frame, with the sizes of its particles, must fit by itself. */
    const double bytes =
        (double)(p->count * (sizeof(pose) + BYTES_PER_BODY + (size_t)now->host->quantity_count * sizeof(float)));
    const size_t one_in = (size_t)(bytes / reel->budget) + 1;
    film_frame *made = &reel->frames[reel->count++];
    *made = (film_frame){now->host->time, 0, p->count, malloc((p->count / one_in + 1) * sizeof(pose)),
                         calloc(now->host->wall_count + 1, sizeof(scree_placed))};
    for (size_t w = 0; made->walls && w < now->host->wall_count; w++) {
        const scree_wall *wall = &now->host->walls[w];
        if (!wall->is_absent) made->walls[w] = wall->placed;
        if (!wall->is_absent && !reel->walls[w].placed.solid) reel->walls[w] = *wall;
    }
    double *forces = sum_forces(results, p->count, error);
    bool ok = forces && ((made->poses && made->walls) || scree_fail(error, "out of memory"));
    for (size_t k = 0; ok && k < p->count; k += one_in) {
        pose *own = &made->poses[made->count++];
        *own = pose_of(p, now->order[k], forces[now->order[k]]);
        ok = find_body(reel, p, now->order[k], &own->body) || scree_fail(error, "out of memory");
    }
    results->free_bulk(forces);
    scree_list joints;
    ok = ok && results->joints(results, &joints, error) &&
         ((add_carried(made, now, one_in) && add_struts(made, now, joints, reel->budget - bytes)) ||
          scree_fail(error, "out of memory"));
    if (!ok) drop(&reel->frames[--reel->count]);
    while (reel->count > 1 && (reel->count > MOST_FRAMES || bytes_used(reel) > reel->budget)) thin(reel, is_last);
    return ok;
}

static void keep_pose(scree_placed *wall, scree_archive *archive) {
    archive->solid(archive, &wall->solid, -1);
    SCREE_KEEP(archive, wall->position), SCREE_KEEP(archive, wall->orientation);
}

static bool keep_frame(film_frame *frame, size_t wall_count, scree_archive *archive) {
    SCREE_KEEP(archive, frame->time), SCREE_KEEP(archive, frame->particles), SCREE_KEEP(archive, frame->bonds);
    SCREE_KEEP_ARRAY(archive, frame->poses, frame->count);
    SCREE_KEEP_ARRAY(archive, frame->carried, frame->carried_count);
    SCREE_KEEP_ARRAY(archive, frame->struts, frame->strut_count);
    if (!frame->walls && !(frame->walls = calloc(wall_count + 1, sizeof *frame->walls))) return false;
    for (size_t w = 0; w < wall_count; w++) keep_pose(&frame->walls[w], archive);
    return true;
}

bool film_keep(film *reel, scree_archive *archive, scree_error *error) {
    size_t count = reel->count;
    SCREE_KEEP(archive, count), SCREE_KEEP(archive, reel->offered), SCREE_KEEP(archive, reel->stride);
    if (count > MOST_FRAMES) return scree_fail(error, "it has too many frames");
    for (size_t k = 0; k < (reel->count = count); k++)
        if (!keep_frame(&reel->frames[k], reel->host->wall_count, archive)) return scree_fail(error, "out of memory");
    SCREE_KEEP_ARRAY(archive, reel->body_of_id, reel->id_room);
    SCREE_KEEP_ARRAY(archive, reel->bodies, reel->body_count), reel->body_room = reel->body_count;
    for (size_t k = 0; k < reel->body_count; k++)
        archive->solid(archive, &reel->bodies[k].solid, reel->bodies[k].species);
    for (size_t w = 0; w < reel->host->wall_count; w++) {
        scree_wall *wall = &reel->walls[w];
        if (archive->is_loading) *wall = reel->host->walls[w], wall->is_absent = false;
        keep_pose(&wall->placed, archive), SCREE_KEEP(archive, wall->extent);
    }
    return true;
}

void film_release(film *reel) {
    for (size_t k = 0; k < reel->count; k++) drop(&reel->frames[k]);
    free(reel->frames), free(reel->bodies), free(reel->body_of_id), free(reel->walls);
}
