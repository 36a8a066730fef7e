#include "snapshot.h"

#include <string.h>

static void order_by_id(const simulation *sim, uint32_t *by_id, uint32_t *order) {
    const scree_particles *p = &sim->store.particles;
    size_t made = (size_t)(sim->free_made + sim->fixed_made), count = 0;
    memset(by_id, 0xff, made * sizeof *by_id);
    for (uint32_t i = 0; i < p->count; i++) by_id[p->id[i] >= 0 ? p->id[i] : sim->free_made - p->id[i] - 1] = i;
    for (size_t k = 0; k < made; k++)
        if (by_id[k] != UINT32_MAX) order[count++] = by_id[k];
}

typedef struct fetched_loads {
    const simulation *sim;
    const uint32_t *by_id;
    term_sums *sums;
} fetched_loads;

/* The lead of a team has no lists. */
static void add_fetched_load(void *context, const kept_pair *pair) {
    const fetched_loads *job = context;
    if (pair->key.second < WALLS) return;
    const load_terms load = terms_of_wall(job->sim, job->by_id[pair->key.first], (size_t)(pair->key.second - WALLS),
                                          pair->manifold->slots, pair->manifold->flux);
    terms_add_load(job->sums, &load);
}

static bool sum_particles(snapshot *now, const simulation *sim, term_sums *sums, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    if (!simulation_fetch(sim, PARTICLES | PAIR_LOADS, error)) return false;
    uint32_t *by_id = buffer_fit_bulk(&now->by_id, (size_t)(sim->free_made + sim->fixed_made), sizeof *by_id);
    uint32_t *order = buffer_fit_bulk(&now->order, p->count, sizeof *order);
    if (!by_id || !order) return scree_fail(error, "out of memory");
    order_by_id(sim, by_id, order), now->view.order = order;
    if (sim->team) team_list_pairs(sim->team, add_fetched_load, &(fetched_loads){sim, by_id, sums});
    for (size_t k = 0; k < p->count; k++) {
        const energy_terms own = terms_of_energy(sim, order[k]);
        terms_add_energy(sums, &own), terms_list_loads(sim, order[k], terms_add_load, sums);
    }
    return true;
}

static void add_solver_figures(snapshot *now, const simulation *sim) {
    const scree_solver *solver = solver_of(sim);
    double values[SCREE_MAX_SOLVER_FIGURES];
    size_t count = 0;
    if (solver->figures) solver->measure(sim->scene->solver.self, values);
    for (; solver->figures && count < SCREE_MAX_SOLVER_FIGURES && solver->figures[count]; count++)
        now->solver_figures[count] = (scree_figure){solver->plugin.name, solver->figures[count], values[count]};
    now->view.solver_figures = now->solver_figures, now->view.solver_figure_count = count;
}

static scree_boundary_load describe_boundary(const equipment *own) {
    const scene_boundary *described = own->described;
    return (scree_boundary_load){described->name,
                                 .turn = quat_mul(own->pose.orientation, quat_inverse(described->orientation)),
                                 .shift = vec_sub(own->pose.position, described->translate),
                                 .moves = described->motion_count > 0,
                                 .is_outlet = own->layout.outlet != NULL,
                                 .origin = own->pose.position};
}

static bool take(snapshot *now, const simulation *sim, bool needs_particles, scree_error *error) {
    const size_t boundaries = sim->scene->boundary_count;
    scree_snapshot *view = &now->view;
    term_sums sums = {view, buffer_fit(&now->loads, boundaries, sizeof *sums.loads)};
    if (!sums.loads) return scree_fail(error, "out of memory");
    *view = (scree_snapshot){&sim->host,
                             .steps = sim->steps,
                             .step = sim->step,
                             .free_count = simulation_count(sim) - sim->fixed_count,
                             .escaped = sim->escaped,
                             .boundaries = sums.loads,
                             .boundary_count = boundaries,
                             .departures = sim->departures,
                             .departure_count = sim->departure_count};
    add_solver_figures(now, sim);
    for (size_t b = 0; b < boundaries; b++) sums.loads[b] = describe_boundary(&sim->equipment[b]);
    if (!(needs_particles ? sum_particles(now, sim, &sums, error) : team_sum_terms(sim->team, &sums, error)))
        return false;
    view->peak_overlap = scree_max(sim->peak_overlap, view->max_overlap);
    view->bonds = bonds_total(&sim->bonds), view->elastic_energy += view->bonds.stored;
    return true;
}

bool snapshot_take(snapshot *now, const simulation *sim, scree_error *error) { return take(now, sim, true, error); }

/* The bonds' sums go by pairs of ids, for which they must be linked. */
bool snapshot_take_sums(snapshot *now, const simulation *sim, scree_error *error) {
    return take(now, sim, !team_is_ahead(sim->team) || sim->host.has_bonds, error);
}

void snapshot_forget_loads(snapshot *now) {
    scree_boundary_load *loads = now->loads.data;
    for (size_t b = 0; b < now->view.boundary_count; b++) loads[b].force = loads[b].torque = vec(NAN, NAN, NAN);
    for (size_t k = 0; k < now->view.solver_figure_count; k++) now->solver_figures[k].value = NAN;
    for (size_t k = 0; k < now->view.boundary_count * SCREE_MAX_QUANTITIES; k++)
        loads[k / SCREE_MAX_QUANTITIES].flux[k % SCREE_MAX_QUANTITIES] = NAN;
    now->view.elastic_energy = NAN;
}

typedef struct touch_sink {
    const int64_t *id;
    size_t count;
    struct ranked_touch {
        int64_t first, second;
        scree_touch touch;
    } * items; /* NULL while they are only counted */
} touch_sink;

static void take_touch(void *context, const scree_touch *touch) {
    touch_sink *sink = context;
    if (sink->items)
        sink->items[sink->count] = (struct ranked_touch){
            sink->id[touch->first], touch->is_wall ? INT64_MAX / 2 + touch->second : sink->id[touch->second], *touch};
    sink->count++;
}

static int by_ids(const void *left, const void *right) {
    const struct ranked_touch *a = left, *b = right;
    int64_t order = a->first != b->first     ? a->first - b->first
                    : a->second != b->second ? a->second - b->second
                                             : a->touch.point - b->touch.point;
    return (order > 0) - (order < 0);
}

bool snapshot_touches(snapshot *now, const simulation *sim, scree_list *touches, scree_error *error) {
    const instance *solver = &sim->scene->solver;
    if (sim->team) return team_list_touches(sim->team, &now->touches, touches, error);
    if (!simulation_fetch(sim, WHOLE_STATE, error)) return false;
    touch_sink sink = {sim->store.particles.id};
    solver_of(sim)->list_touches(solver->self, &sim->world, take_touch, &sink);
    scree_touch *sorted = buffer_fit_bulk(&now->touches, sink.count, sizeof *sorted);
    if (!sorted || !(sink.items = malloc((sink.count + 1) * sizeof *sink.items)))
        return scree_fail(error, "out of memory");
    sink.count = 0;
    solver_of(sim)->list_touches(solver->self, &sim->world, take_touch, &sink);
    qsort(sink.items, sink.count, sizeof *sink.items, by_ids);
    for (size_t k = 0; k < sink.count; k++) sorted[k] = sink.items[k].touch;
    free(sink.items);
    *touches = (scree_list){sorted, sink.count};
    return true;
}

void snapshot_release(snapshot *now) {
    buffer_release_bulk(&now->touches), buffer_release_bulk(&now->joints);
    buffer_release_bulk(&now->by_id), buffer_release_bulk(&now->order), free(now->loads.data);
}
