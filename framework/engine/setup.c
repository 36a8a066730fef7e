#include "../checkpoint/origin.h"
#include "../installation.h"
#include "parallel.h"
#include "simulation.h"

#include <scree/output.h>

static const double FIRST_SKIN = 0.2;
static const double MOST_STEPS = 1e12; /* a month, for a single particle */

static void set_stiffness(const scree_world *world, double value) {
    materials_set_stiffness(&simulation_of(world->host)->materials, value);
}

static int add_state(const scree_world *world, int count) {
    store *all = &simulation_of(world->host)->store;
    return store_add_state(all, count) ? all->state_count - count : -1;
}

static void set_lookahead(const scree_world *world, double length) {
    simulation *sim = simulation_of(world->host);
    sim->lists.lookahead = length, sim->lists_stale = true;
}

static double mixed_property(const scree_world *world, const char *name, int first_material, int second_material) {
    return materials_mixed(&simulation_of(world->host)->materials, name, first_material, second_material);
}

static void *scratch(const scree_world *world, size_t bytes) {
    void *memory = parallel_scratch(bytes);
    if (!memory) simulation_of(world->host)->out_of_memory = true;
    return memory;
}

static void *workspace(const scree_world *world, int number, size_t bytes) {
    simulation *sim = simulation_of(world->host);
    void *memory = buffer_fit(&sim->workspaces[number], bytes, 1);
    if (!memory) sim->out_of_memory = true;
    return memory;
}

static double greatest_here(const scree_host *host, double value) { return (void)host, value; }

static int64_t total_here(const scree_host *host, int64_t value) { return (void)host, value; }

static bool check_laws(const simulation *sim, scree_error *error) {
    for (int k = 0; k < sim->materials.laws.count; k++)
        if (sim->materials.laws.stack[k].law->parts & SCREE_NORMAL_PART) return true;
    return node_fail(error, sim->scene->contact.law, "no law here gives a normal force");
}

static bool prepare_species(simulation *sim, scree_error *error) {
    scene *loaded = sim->scene;
    sim->host.species = sim->species = arena_alloc(&loaded->reader.memory, loaded->species_count, sizeof *sim->species);
    sim->host.species_count = loaded->species_count;
    sim->world.all_balls = true;
    for (int s = 0; s < (int)loaded->species_count; s++)
        if (!loaded->species[s].agglomerate_place && !bodies_make_species(sim, s, error)) return false;
    return agglomerates_prepare(sim, error);
}

static double narrowest_span(const simulation *sim) {
    scree_container container;
    scree_error ignored;
    scree_vec size = box_size(space_interior(sim));
    if (space_find_container(&sim->host, NULL, &container, &ignored))
        size = vec_with(vec_sub(container.box.max, container.box.min), container.axis, INFINITY);
    else if (isnan(size.x) || vec_norm2(sim->host.cell.length) > 0) return INFINITY;
    for (int axis = 0; axis < 3; axis++) /* a small periodic cell has a message of its own */
        if (vec_get(sim->host.cell.length, axis) > 0) size = vec_with(size, axis, INFINITY);
    return scree_min(size.x, scree_min(size.y, size.z));
}

/* The usual cause is a length in millimetres that was read as metres. */
static bool check_sizes(const simulation *sim, scree_error *error) {
    double span = narrowest_span(sim), factor;
    for (size_t i = 0; i < sim->scene->species_count; i++) {
        const instance *shape = &sim->scene->species[i].shape;
        double width = sim->species[i].largest->facts.width;
        if (width <= span) continue;
        scree_describe(error, "the species '%s' is %g m wide, but the container is only %g m across",
                       sim->species[i].name, width, span);
        if (scree_find_number(shape->plugin->params, "scale", &factor))
            return node_fail(error, shape->place, "%s; if it is drawn in millimetres, set `scale: 0.001`",
                             error->message);
        return node_fail(error, shape->place, "%s; a number with no unit is in metres", error->message);
    }
    return true;
}

/* Likewise. */
static bool check_obstacles(const simulation *sim, scree_error *error) {
    const scree_box interior = space_interior(sim);
    const double size = vec_norm(box_size(interior));
    for (size_t w = 0; w < sim->host.wall_count; w++) {
        const scree_wall *wall = &sim->walls[w];
        const double furthest = vec_distance(wall->placed.position, vec_middle(interior.min, interior.max)) +
                                wall->placed.solid->facts.reach;
        if (scree_is_obstacle(wall) && furthest > 10 * size)
            return node_fail(error, sim->scene->boundaries[wall->boundary].instance.place,
                             "this obstacle reaches %.3g m from a container that is %.3g m in size; a number with no "
                             "unit is in metres, and so is a mesh with no `units`",
                             furthest, size);
    }
    return true;
}

bool outputs_prepare(simulation *sim, scree_error *error) {
    for (size_t i = 0; i < sim->scene->output_count; i++) {
        const instance *made = &sim->scene->outputs[i].instance;
        const scree_output *output = (const scree_output *)made->plugin;
        const int stage = sim->scene->outputs[i].stage;
        if (!equipment_enter_stage(sim, stage == WHOLE_RUN ? (int)sim->scene->stage_count - 1 : stage, error))
            return false;
        if (output->prepare && !output->prepare(made->self, &sim->host, error)) return instance_failed(made, error);
    }
    return equipment_enter_stage(sim, 0, error);
}

/* A pair is kept once, so it may touch through one image only. */
static bool check_cell(const simulation *sim, scree_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        double length = vec_get(sim->host.cell.length, axis);
        if (length > 0 && length <= 4 * sim->max_reach + 2 * sim->materials.laws.reach)
            return node_fail(error, sim->scene->boundary_list,
                             "the periodic cell is %g m along %c; it must be over twice the largest particle's "
                             "bounding diameter of %g m",
                             length, "xyz"[axis], 2 * sim -> max_reach);
    }
    return true;
}

static void choose_skin(simulation *sim) {
    const scree_particles *p = &sim->store.particles;
    double reach = 0, count = (double)p->count;
    for (size_t i = 0; i < p->count; i++) reach += p->reach[i];
    for (size_t i = 0; i < sim->host.forecast_count; i++) {
        const scree_forecast *forecast = &sim->forecasts[i];
        reach += (double)forecast->count * sim->species[forecast->species].solid->facts.reach;
        count += (double)forecast->count;
    }
    sim->lists.mean_reach = reach / count;
    sim->lists.skin = (isnan(sim->scene->contact.skin) ? FIRST_SKIN : sim->scene->contact.skin) * sim->lists.mean_reach;
}

/* The step from then on depends on where the particles will be. */
static bool bonds_later_by(const scene *loaded, const scene_time *stage) {
    for (size_t k = 0; k < loaded->bond_count; k++)
        for (long earlier = 1; earlier <= stage - loaded->stages; earlier++)
            if (loaded->bonds[k].stages >> earlier & 1) return true;
    return false;
}

static bool time_stage(simulation *sim, const scene_time *stage, const scree_plan *made, scree_error *error) {
    const double step = isnan(stage->step) ? made->step : stage->step;
    if (!(step > 0) || isinf(step)) return node_fail(error, stage->place, "no time step could be chosen; give 'step'");
    if (step > made->limit)
        return node_fail(error, isnan(stage->step) ? stage->place : node_get(stage->place, "step"),
                         "a step of %g s is above the stability limit of %.3g s; without 'step' it would be %.3g s",
                         step, made->limit, made->step);
    if (fmax(stage->duration / step, (double)stage->steps) > MOST_STEPS)
        return node_fail(error, stage->place, "this would never finish: it is over %g steps of %g s", MOST_STEPS, step);
    if (isnan(stage->step) && !bonds_later_by(sim->scene, stage))
        node_put_number(&sim->scene->reader.memory, stage->place, "step", step);
    return true;
}

/* R* is at most the larger particle's radius, which it is against a wall. */
static bool allow_for_reach(simulation *sim, scree_error *error) {
    const double reach = sim->materials.laws.reach = materials_reach(&sim->materials, sim->max_reach);
    if (reach > 0 && !solver_of(sim)->takes_reach)
        return node_fail(error, sim->scene->contact.law, "the solver '%s' cannot honour a law that acts across a gap",
                         sim->scene->solver.plugin->name);
    if (reach > 2 * sim->max_reach)
        return node_fail(
            error, sim->scene->contact.law,
            "a law here acts across %.3g m, which is more than any particle's diameter; a number with no unit is SI",
            reach);
    sim->lists.lookahead += reach;
    return true;
}

static const char *record_choices(arena *memory, const instance *solver) {
    const char *told = "";
    for (const scree_param *param = solver->plugin->params; param && param->name; param++) {
        const void *value = (const char *)solver->self + param->offset;
        if (node_get(solver->place, param->name)) continue;
        if (param->type == SCREE_NUMBER && !isnan(*(const double *)value))
            node_put_number(memory, solver->place, param->name, *(const double *)value);
        if (param->type != SCREE_CHOICE || *(const int *)value < 0) continue;
        node *choice = node_new(memory, NODE_SCALAR, param->choices[*(const int *)value], solver->place);
        choice->is_chosen = true, node_put(memory, solver->place, param->name, choice);
        told = arena_format(memory, "%s%s: %s (chosen)\n", told, param->name, choice->text);
    }
    return told;
}

static bool plan(simulation *sim, scree_error *error) {
    scene *loaded = sim->scene;
    scree_plan made = {loaded->contact.overlap, loaded->shared_stiffness, sim->floor, NAN, 0, INFINITY};
    for (size_t k = 0; k < loaded->stage_count; k++) made.given_step = fmax(made.given_step, loaded->stages[k].step);
    if (!solver_of(sim)->plan(loaded->solver.self, &sim->world, &made, error)) {
        scree_locate(error, loaded->materials->file, loaded->materials->line);
        return false;
    }
    sim->solver_choices = record_choices(&loaded->reader.memory, &loaded->solver);
    sim->unbonded_step = made.step = scree_min(made.step, quantities_step(sim));
    loads_shorten_step(sim, &made);
    for (size_t k = 0; k < loaded->stage_count; k++)
        if (!time_stage(sim, &loaded->stages[k], &made, error)) return false;
    sim->chosen_step = made.step, sim->lists.lookahead = made.lookahead;
    sim->world.next_step = sim->step = isnan(loaded->stages->step) ? made.step : loaded->stages->step;
    return allow_for_reach(sim, error);
}

static bool populate(simulation *sim, state *origin, scree_error *error) {
    scene *loaded = sim->scene;
    if (!materials_read(&sim->materials, loaded, error) || !check_laws(sim, error) || !quantities_prepare(sim, error) ||
        !prepare_species(sim, error) || !equipment_build(sim, error) || !contacts_choose_detectors(sim, error) ||
        !equipment_enter_stage(sim, 0, error) || !check_sizes(sim, error) || !check_obstacles(sim, error) ||
        !origin_add_particles(origin) || !sources_prepare(sim, error) || !guards_check_size(sim, error) ||
        !loads_prepare(sim, error) || !credits_list(sim, error) || !outputs_prepare(sim, error))
        return false;
    sim->lists.history_count = sim->materials.laws.history_count + solver_of(sim)->history_count;
    if (sim->lists.history_count > SCREE_MAX_HISTORY)
        return node_fail(error, loaded->solver.place, "the laws and the solver keep over %d values a point",
                         SCREE_MAX_HISTORY);
    choose_skin(sim);
    if (!plan(sim, error) || !check_cell(sim, error) || !overruns_check(sim, error)) return false;
    sim->attraction = guards_attraction(sim);
    return team_is_follower(sim->team) || (guards_check_overlaps(sim, error) && origin_add_contacts(origin));
}

bool simulation_prepare(simulation *sim, scene *loaded, scree_error *error) {
    const scree_integrator *integrator = (const scree_integrator *)loaded->integrator.plugin;
    *sim = (simulation){
        .scene = loaded, .building = -1, .least_thickness = INFINITY, .up = vec_unit(vec_scale(loaded->gravity, -1))};
    sim->host = (scree_host){sizeof(scree_host),
                             loaded->gravity,
                             (uint64_t)loaded->seed,
                             .particles = &sim->store.particles,
                             .foresee = sources_foresee,
                             .add_particle = bodies_add,
                             .vary = bodies_vary,
                             .wall_distance = space_wall_distance,
                             .find_container = space_find_container,
                             .parallel = parallel_run,
                             .data_folder = installation_path(&loaded->reader.memory, DATA_FOLDER),
                             .meet = contacts_meet,
                             .greatest = greatest_here,
                             .total = total_here};
    sim->world = (scree_world){sizeof(scree_world),
                               &sim->host,
                               &sim->lists.pairs,
                               &sim->materials.laws,
                               integrator,
                               .scratch = scratch,
                               .workspace = workspace,
                               .detect = contacts_detect,
                               .forget = contacts_forget,
                               .mixed_property = mixed_property,
                               .set_lookahead = set_lookahead,
                               .set_stiffness = set_stiffness,
                               .add_state = add_state};
    const int state_count = integrator->state_count + solver_of(sim)->state_count;
    if (state_count > SCREE_MAX_PARTICLE_STATE)
        return node_fail(error, loaded->integrator.place,
                         "the integrator and the solver declare over %d values a particle", SCREE_MAX_PARTICLE_STATE);
    store_init(&sim->store, state_count, loaded->quantity_count);
    sim->host.has_bonds = loaded->bond_count > 0;
    for (size_t k = 0; k < loaded->bond_count; k++) {
        const size_t history = (size_t)((const scree_bond *)loaded->bonds[k].instance.plugin)->history_count;
        sim->bonds.stride = history > sim->bonds.stride ? history : sim->bonds.stride;
    }
    state *origin = NULL;
    const bool ok = team_open(sim, error) && origin_open(&origin, sim, error) && populate(sim, origin, error);
    origin_close(origin);
    return ok;
}

void simulation_release(simulation *sim) {
    device_close(sim->device), team_close(sim->team);
    bonds_release(&sim->bonds), agglomerates_release(sim);
    for (size_t k = 0; sim->feeders && k < sim->scene->source_count; k++) free(sim->feeders[k].held);
    free(sim->fixed), free(sim->entry_times), free(sim->departures);
    for (int k = 0; k < SCREE_WORKSPACES; k++) free(sim->workspaces[k].data);
    lists_release(&sim->lists);
    store_release(&sim->store);
    parallel_release_scratch();
}
