#include <scree/vacancy.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_BINS_PER_AXIS = 128 };
static const double TOUCHING = 1 - 1e-9; /* lets the spheres of a lattice touch, in spite of rounding */

/* The image of a point that is nearest to the box. */
static scree_vec beside_box(const scree_vacancy *space, scree_vec point) {
    scree_vec middle = vec_middle(space->box.min, space->box.max);
    return vec_add(middle, scree_nearest_image(&space->host->cell, vec_sub(point, middle)));
}

static int coordinate(const scree_vacancy *space, scree_vec point, int axis) {
    double share = vec_get(vec_sub(point, space->box.min), axis) /
                   scree_max(vec_get(vec_sub(space->box.max, space->box.min), axis), SCREE_TINY);
    return (int)scree_clamp(share * space->size[axis], 0, space->size[axis] - 1);
}

/* The bins wrap round, for a box that spans a periodic cell. */
static int bin(const scree_vacancy *space, scree_vec point, int x, int y, int z) {
    const int *n = space->size;
    return (coordinate(space, point, 0) + x + n[0]) % n[0] +
           n[0] * ((coordinate(space, point, 1) + y + n[1]) % n[1] +
                   n[1] * ((coordinate(space, point, 2) + z + n[2]) % n[2]));
}

bool scree_vacancy_occupy(scree_vacancy *space, size_t particle) {
    if (space->count == space->capacity) {
        struct scree_occupant *grown =
            realloc(space->occupants, (size_t)(space->capacity = 2 * space->capacity + 64) * sizeof *grown);
        if (!grown) return false;
        space->occupants = grown;
    }
    int *first =
        &space->first[bin(space, beside_box(space, scree_get(space->host->particles->position, particle)), 0, 0, 0)];
    space->occupants[space->count] = (struct scree_occupant){particle, *first};
    *first = space->count++;
    return true;
}

bool scree_vacancy_open(scree_vacancy *space, const scree_host *host, scree_box box, double reach) {
    const scree_particles *p = host->particles;
    *space = (scree_vacancy){host, box};
    double range = 2 * reach;
    for (size_t i = 0; i < p->count; i++) range = scree_max(range, reach + p->reach[i]);
    size_t bins = 1;
    for (int axis = 0; axis < 3; axis++) {
        space->size[axis] = (int)scree_clamp(vec_get(vec_sub(box.max, box.min), axis) / range, 1, MAX_BINS_PER_AXIS);
        bins *= (size_t)space->size[axis];
    }
    if (!(space->first = malloc(bins * sizeof *space->first))) return false;
    memset(space->first, 0xff, bins * sizeof *space->first);
    for (size_t i = 0; i < p->count; i++) {
        scree_vec point = beside_box(space, scree_get(p->position, i));
        if (vec_distance(point, vec_min(vec_max(point, box.min), box.max)) < range && !scree_vacancy_occupy(space, i))
            return false;
    }
    return true;
}

void scree_vacancy_close(scree_vacancy *space) {
    free(space->first);
    free(space->occupants);
}

/* An obstacle or a sheet may be thin enough to pass between two nodes, or through a bore. */
static bool clears_obstacle(const scree_placed *obstacle, const scree_placed *placed) {
    const scree_solid *solid = placed->solid;
    double distance = scree_placed_distance(obstacle, placed->position);
    if (distance > TOUCHING * solid->facts.reach) return true;
    for (size_t i = 0; i < solid->nodes.count; i++)
        if (scree_placed_distance(obstacle, scree_to_world(placed, solid->nodes.points[i])) < solid->nodes.cover)
            return false;
    return distance > solid->facts.width / 2;
}

/* A long pellet fits a tube that its bounding sphere does not, so near a wall its surface is tested. */
static bool clears_walls(const scree_host *host, const scree_placed *placed) {
    const scree_solid *solid = placed->solid;
    if (host->wall_distance(host, placed->position) > TOUCHING * solid->facts.reach) return true;
    for (size_t w = 0; w < host->wall_count; w++)
        if ((scree_is_obstacle(&host->walls[w]) || host->walls[w].placed.solid->sheet) &&
            !clears_obstacle(&host->walls[w].placed, placed))
            return false;
    for (size_t i = 0; i < solid->nodes.count; i++)
        if (host->wall_distance(host, scree_to_world(placed, solid->nodes.points[i])) < solid->nodes.cover / 4)
            return false;
    return solid->nodes.count > 0;
}

static bool clears_particles(const scree_vacancy *space, const scree_placed *placed) {
    const scree_particles *p = space->host->particles;
    for (int around = 0; around < 27; around++)
        for (int k = space->first[bin(space, placed->position, around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1)];
             k >= 0; k = space->occupants[k].next) {
            size_t i = space->occupants[k].particle;
            double reach = placed->solid->facts.reach + p->reach[i];
            if (vec_norm2(
                    scree_nearest_image(&space->host->cell, vec_sub(scree_get(p->position, i), placed->position))) <
                TOUCHING * TOUCHING * reach * reach)
                return false;
        }
    return true;
}

bool scree_vacancy_fits(const scree_vacancy *space, const scree_placed *placed) {
    return !space->host->total(space->host, !clears_particles(space, placed)) && clears_walls(space->host, placed);
}
