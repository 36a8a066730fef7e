#include "simulation.h"

#include <string.h>

static bool choose(simulation *sim, size_t row, size_t column, scree_error *error) {
    const scene *loaded = sim->scene;
    bool is_wall = column >= loaded->species_count;
    const scree_wall *wall = is_wall ? &sim->walls[column - loaded->species_count] : NULL;
    const scree_solid *first = sim->species[row].solid, *second = wall ? wall->placed.solid : sim->species[column].solid;
    scree_error why_not = {"no detector is installed"};
    int best = 0;
    for (size_t d = 0; d < loaded->detector_count; d++) {
        int rank = ((const scree_detector *)loaded->detectors[d].plugin)->rank(first, second, &why_not);
        if (rank > best) best = rank, sim->detectors.choice[row * sim->detectors.columns + column] = (uint8_t)d;
    }
    if (best == 0)
        return node_fail(error, loaded->contact.detector, "the detector cannot serve '%s' against '%s': %s", sim->species[row].name,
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
    free(manifold->data);
    *manifold = (scree_manifold){.detector = manifold->detector, .is_wall = manifold->is_wall, .touching = manifold->touching};
}

static bool keeps_layout(const scree_manifold *manifold, const scree_query *query) {
    if (query->new_state_count >= 0 || query->point_count != manifold->point_count) return false;
    for (int k = 0; k < query->point_count; k++)
        if (query->points[k].parent != k) return false;
    return true;
}

static bool store_answer(scree_manifold *manifold, const scree_query *query, size_t history_count) {
    double kept[SCREE_MAX_POINTS * SCREE_MAX_HISTORY + SCREE_MAX_PAIR_STATE], *end = kept;
    for (int k = 0; k < query->point_count; k++) {
        int parent = query->points[k].parent;
        for (size_t h = 0; h < history_count; h++)
            *end++ = parent >= 0 && parent < manifold->point_count ? manifold->data[(size_t)parent * history_count + h] : 0;
    }
    bool rewritten = query->new_state_count >= 0;
    size_t state_count = (size_t)(rewritten ? query->new_state_count : query->state_count), total = (size_t)(end - kept) + state_count;
    if (state_count) memcpy(end, rewritten ? query->new_state : query->state, state_count * sizeof *end);
    if (total > manifold->capacity) {
        double *grown = realloc(manifold->data, total * sizeof *grown);
        if (!grown) return false;
        manifold->data = grown, manifold->capacity = (uint16_t)total;
    }
    if (total) memcpy(manifold->data, kept, total * sizeof *kept);
    manifold->point_count = (uint16_t)query->point_count, manifold->state_count = (uint16_t)state_count;
    return true;
}

void contacts_detect(const scree_world *world, scree_manifold *manifold, scree_query *query) {
    simulation *sim = simulation_of(world->host);
    const instance *detector = &sim->scene->detectors[manifold->detector];
    size_t history_count = (size_t)world->laws->history_count;
    query->state = manifold->data ? manifold->data + manifold->point_count * history_count : NULL;
    query->state_count = manifold->data ? manifold->state_count : 0;
    query->previous_points = manifold->point_count;
    query->point_count = 0, query->slack = 0, query->new_state_count = -1;
    ((const scree_detector *)detector->plugin)->detect(detector->self, query);
    manifold->slack = query->slack;
    if (!keeps_layout(manifold, query) && !store_answer(manifold, query, history_count)) query->point_count = 0, sim->out_of_memory = true;
}
