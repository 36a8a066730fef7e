#include "simulation.h"

#include <scree/points.h>

#include <string.h>

static bool choose(simulation *sim, size_t row, size_t column, scree_error *error) {
    const scene *loaded = sim->scene;
    bool is_wall = column >= loaded->species_count;
    const scree_wall *wall = is_wall ? &sim->walls[column - loaded->species_count] : NULL;
    const scree_solid *first = sim->species[row].solid,
                      *second = wall ? wall->placed.solid : sim->species[column].solid;
    scree_error why_not = {"no detector is installed"};
    int best = 0;
    for (size_t d = 0; d < loaded->detector_count; d++) {
        int rank = ((const scree_detector *)loaded->detectors[d].plugin)->rank(first, second, &why_not);
        if (rank > best) best = rank, sim->detectors.choice[row * sim->detectors.columns + column] = (uint8_t)d;
    }
    if (best == 0)
        return node_fail(error, loaded->contact.detector, "the detector cannot serve '%s' against '%s': %s",
                         sim->species[row].name,
                         wall ? loaded->boundaries[wall->boundary].name : sim->species[column].name, why_not.message);
    if (first->is_ball && second->is_ball) {
        const instance *chosen = &loaded->detectors[sim->detectors.choice[row * sim->detectors.columns + column]];
        sim->world.ball_detector = scree_find_ability(chosen->plugin, SCREE_BALL_PAIRS);
        sim->detectors.has_ball_path = sim->world.ball_detector != NULL;
    }
    return true;
}

bool contacts_choose_detectors(simulation *sim, scree_error *error) {
    size_t rows = sim->scene->species_count, columns = sim->detectors.columns = rows + sim->host.wall_count;
    sim->detectors.choice = arena_alloc(&sim->scene->reader.memory, rows * columns, sizeof(uint8_t));
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            if (!choose(sim, row, column, error)) return false;
    return true;
}

void contacts_forget(scree_manifold *manifold) {
    free(manifold->anchors);
    *manifold =
        (scree_manifold){.detector = manifold->detector, .is_wall = manifold->is_wall, .touching = manifold->touching};
}

/* The nearest old point that faces the same way. One that does not touch has no history, so it counts as further off.
 */
static int find_parent(const scree_point *point, const scree_point *old, int old_count, double size) {
    int parent = -1;
    double nearest = INFINITY;
    for (int k = 0; k < old_count; k++) {
        double distance = vec_distance(point->position, old[k].position) + (old[k].gap < 0 ? 0 : 0.1 * size);
        if (vec_dot(point->normal, old[k].normal) > 0.7 && distance < nearest) nearest = distance, parent = k;
    }
    return parent;
}

static void inherit(const scree_manifold *manifold, const scree_query *query, size_t history_count, double *history) {
    memset(history, 0, (size_t)query->anchor_count * history_count * sizeof *history);
    if (manifold->point_count == 0 || query->anchor_count == 0) return;
    scree_frame first = frame_of(query->first.orientation), second = frame_of(query->second.orientation);
    scree_vec offset = vec_sub(query->second.position, query->first.position);
    scree_point old[SCREE_MAX_POINTS];
    for (int k = 0; k < manifold->point_count; k++)
        old[k] = scree_place_anchor(&manifold->anchors[k], &first, &second, offset);
    for (int k = 0; k < query->anchor_count; k++, history += history_count) {
        scree_point point = scree_place_anchor(&query->anchors[k], &first, &second, offset);
        int parent = find_parent(&point, old, manifold->point_count,
                                 scree_finest_feature(query->first.solid, query->second.solid));
        if (parent >= 0)
            memcpy(history, scree_point_history(manifold) + (size_t)parent * history_count,
                   history_count * sizeof *history);
    }
}

static bool store_answer(scree_manifold *manifold, scree_query *query, size_t history_count) {
    double history[SCREE_MAX_POINTS * SCREE_MAX_HISTORY];
    if (query->anchor_count >= 0) {
        inherit(manifold, query, history_count, history);
    } else if ((query->anchor_count = manifold->point_count) > 0) {
        memcpy(query->anchors, manifold->anchors, manifold->point_count * sizeof(scree_anchor));
        memcpy(history, scree_point_history(manifold), manifold->point_count * history_count * sizeof *history);
    }
    if (query->new_state_count < 0 && (query->new_state_count = query->state_count) > 0)
        memcpy(query->new_state, query->state, (size_t)query->state_count * sizeof(double));

    size_t points = (size_t)query->anchor_count, state = (size_t)query->new_state_count;
    size_t bytes = points * sizeof(scree_anchor) + (points * history_count + state) * sizeof(double);
    if (bytes > manifold->capacity) {
        scree_anchor *grown = realloc(manifold->anchors, bytes);
        if (!grown) return false;
        manifold->anchors = grown, manifold->capacity = (uint16_t)bytes;
    }
    manifold->point_count = (uint8_t)points, manifold->state_count = (uint16_t)state;
    if (bytes == 0) return true;
    memcpy(manifold->anchors, query->anchors, points * sizeof(scree_anchor));
    memcpy(scree_point_history(manifold), history, points * history_count * sizeof(double));
    memcpy(scree_point_history(manifold) + points * history_count, query->new_state, state * sizeof(double));
    return true;
}

void contacts_detect(const scree_world *world, scree_manifold *manifold, scree_query *query) {
    simulation *sim = simulation_of(world->host);
    const instance *detector = &sim->scene->detectors[manifold->detector];
    size_t history_count = (size_t)world->laws->history_count;
    query->state = manifold->state_count ? scree_point_history(manifold) + manifold->point_count * history_count : NULL;
    query->state_count = manifold->state_count;
    query->slack = 0, query->anchor_count = query->new_state_count = -1;
    ((const scree_detector *)detector->plugin)->detect(detector->self, query);
    if ((query->anchor_count < 0 && query->new_state_count < 0) || store_answer(manifold, query, history_count)) return;
    contacts_forget(manifold);
    sim->out_of_memory = true;
}
