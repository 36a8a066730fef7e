#include "../device/calls.h"
#include "handover.h"
#include "simulation.h"

#include <scree/sheet.h>

#include <string.h>

static bool choose(simulation *sim, size_t row, size_t column, scree_error *error) {
    const scene *loaded = sim->scene;
    bool is_wall = column >= loaded->species_count;
    const scree_wall *wall = is_wall ? &sim->walls[column - loaded->species_count] : NULL;
    const scree_solid *first = sim->species[row].solid,
                      *second = wall ? wall->placed.solid : sim->species[column].solid;
    if (second->sheet) second = &scree_plane;
    scree_error why_not = {"no detector is installed"};
    int best = 0;
    /* A named detector must serve every pair of particles. A wall that it cannot serve gets the best of the rest. */
    const bool may_pass = wall || loaded->shares_detection;
    for (size_t d = 0; d < loaded->detector_count && !(loaded->names_detector && d == 1 && (best > 0 || !may_pass));
         d++) {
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
        sim->detectors.has_ball_path = sim->world.ball_detector && !solver_of(sim)->has_no_tiles;
    }
    return true;
}

bool contacts_choose_detectors(simulation *sim, scree_error *error) {
    size_t rows = sim->scene->species_count, columns = sim->detectors.columns = rows + sim->host.wall_count;
    sim->lifts_anchors = !solver_of(sim)->is_rigid, sim->detectors.serves_only_balls = sim->world.all_balls;
    sim->detectors.choice = arena_alloc(&sim->scene->reader.memory, rows * columns, sizeof(uint8_t));
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            if (!choose(sim, row, column, error)) return false;
    return true;
}

void contacts_forget(scree_manifold *manifold) {
    SCREE_EITHER(free(manifold->anchors), (void)0); /* a device takes back what is unused when its pool is full */
    *manifold =
        (scree_manifold){.detector = manifold->detector, .is_wall = manifold->is_wall, .touching = manifold->touching};
}

#ifndef SCREE_DEVICE
bool contacts_make_room(simulation *sim, scree_manifold *manifold, size_t bytes) {
    (void)sim;
    scree_anchor *grown = realloc(manifold->anchors, bytes);
    if (grown) manifold->anchors = grown, manifold->capacity = (uint16_t)bytes;
    return grown != NULL;
}
#endif

static bool store_answer(simulation *sim, scree_manifold *manifold, scree_query *query) {
    const size_t history_count = (size_t)sim->lists.history_count;
    double history[SCREE_MAX_POINTS * SCREE_MAX_HISTORY];
    if (query->anchor_count >= 0) {
        hand_over(manifold, query, history_count, history, sim->lifts_anchors);
    } else if ((query->anchor_count = manifold->point_count) > 0) {
        memcpy(query->anchors, manifold->anchors, manifold->point_count * sizeof(scree_anchor));
        memcpy(history, scree_point_history(manifold), manifold->point_count * history_count * sizeof *history);
    }
    if (query->new_state_count < 0 && (query->new_state_count = query->state_count) > 0)
        memcpy(query->new_state, query->state, (size_t)query->state_count * sizeof(double));

    size_t points = (size_t)query->anchor_count, state = (size_t)query->new_state_count;
    size_t bytes = points * sizeof(scree_anchor) + (points * history_count + state) * sizeof(double);
    if (bytes > manifold->capacity && !contacts_make_room(sim, manifold, bytes)) return false;
    manifold->point_count = (uint8_t)points, manifold->state_count = (uint16_t)state;
    if (bytes == 0) return true;
    memcpy(manifold->anchors, query->anchors, points * sizeof(scree_anchor));
    memcpy(scree_point_history(manifold), history, points * history_count * sizeof(double));
    memcpy(scree_point_history(manifold) + points * history_count, query->new_state, state * sizeof(double));
    return true;
}

void contacts_ask(scree_detect *detect, const void *self, scree_query *query) {
    if (query->second.solid->sheet) scree_detect_on_sheet(detect, self, query);
    else detect(self, query);
}

static void ask(const simulation *sim, size_t number, scree_query *query) {
    const instance *detector = &sim->scene->detectors[number];
    SCREE_EITHER(contacts_ask(((const scree_detector *)detector->plugin)->detect, detector->self, query),
                 call_detector(number, detector->self, query));
}

void contacts_meet(const scree_host *host, int species, size_t other, bool is_wall, scree_query *query) {
    const simulation *sim = simulation_of(host);

    size_t column = is_wall ? host->species_count + other : other;
    query->tolerance = 0, query->state = NULL, query->state_count = 0;
    query->needs_anchors = true, query->slack = 0, query->anchor_count = query->new_state_count = -1;
    ask(sim, sim->detectors.choice[(size_t)species * sim->detectors.columns + column], query);
}

bool contacts_answer(simulation *sim, scree_manifold *manifold, scree_query *query) {
    size_t history_count = (size_t)sim->lists.history_count;
    query->state = manifold->state_count ? scree_point_history(manifold) + manifold->point_count * history_count : NULL;
    query->state_count = manifold->state_count;
    query->needs_anchors = false, query->slack = 0, query->anchor_count = query->new_state_count = -1;
    ask(sim, manifold->detector, query);
    return (query->anchor_count < 0 && query->new_state_count < 0) || store_answer(sim, manifold, query);
}

void contacts_detect(const scree_world *world, scree_manifold *manifold, scree_query *query) {
    simulation *sim = simulation_of(world->host);
    if (contacts_answer(sim, manifold, query)) return;
    contacts_forget(manifold);
    sim->out_of_memory = true;
}
