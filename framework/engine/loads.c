/* The applied loads: what fields, bonds and a driving program put on the particles, beside gravity and contacts. */
#include "../device/calls.h"
#include "parallel.h"
#include "simulation.h"

#include <scree/field.h>

enum { LOAD_GRAIN = 512 };
/* A drag is found from a velocity that lags, so a speed that it cuts by a factor of e is off by half of this. */
static const double RESPONSE_A_STEP = 0.015;

static const char *solver_name(const simulation *sim) { return sim->scene->solver.plugin->name; }

static void widen(scree_load_bounds *most, const instance *field, const scree_species *species,
                  const scree_solid *solid) {
    scree_load_bounds one = ((const scree_field *)field->plugin)
                                ->bounds(field->self, species->density * solid->facts.volume, solid->equal_radius);
    *most = (scree_load_bounds){scree_max(most->acceleration, one.acceleration), scree_max(most->speed, one.speed),
                                scree_max(most->rate, one.rate)};
}

static bool prepare_field(simulation *sim, const instance *field, scree_error *error) {
    const scree_field *plugin = (const scree_field *)field->plugin;
    const scree_particles *p = &sim->store.particles;
    if (!solver_of(sim)->takes_loads)
        return scree_fail(error, "the solver '%s' cannot honour a field", solver_name(sim));
    if (plugin->prepare && !plugin->prepare(field->self, &sim->host, error)) return false;
    scree_load_bounds most = {0}, *sum = &sim->host.applied;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0) widen(&most, field, &sim->species[p->species[i]], p->solid[i]);
    for (const scree_forecast *next = sim->forecasts; next < sim->forecasts + sim->host.forecast_count; next++)
        for (int end = 0; next->count && end < 2; end++)
            widen(&most, field, &sim->species[next->species],
                  end ? sim->species[next->species].largest : sim->species[next->species].smallest);
    sum->acceleration += most.acceleration, sum->speed += most.speed, sum->rate += most.rate;
    return isfinite(most.acceleration + most.speed + most.rate) || scree_fail(error, "its bounds are not finite");
}

bool loads_prepare(simulation *sim, scree_error *error) {
    const scene *loaded = sim->scene;
    sim->host.applied = loaded->added_loads;
    for (size_t k = 0; k < loaded->field_count; k++)
        if (!prepare_field(sim, &loaded->fields[k], error)) return instance_failed(&loaded->fields[k], error);
    if (!motion_prepare(sim, error)) return false;
    for (size_t k = 0; k < sim->host.forecast_count; k++)
        sim->forecasts[k].speed = hypot(sim->forecasts[k].speed, sim->host.applied.speed);
    if (loaded->bond_count && !solver_of(sim)->takes_bonds)
        return node_fail(error, loaded->bond_list, "the solver '%s' cannot honour bonds", solver_name(sim));
    if (!bonds_find_particles(sim)) return scree_fail(error, "out of memory");
    if (!bonds_begin_stage(sim, error)) return false;
    if (loaded->bond_count && sim->materials.stiffness_name)
        return node_fail(error, loaded->materials,
                         "give '%s' for the contacts too: it cannot be chosen, since bonds load them far beyond the "
                         "particles' weight",
                         sim->materials.stiffness_name);
    return loaded->field_count + loaded->bond_count == 0 || store_add_loads(&sim->store, false, error);
}

void loads_shorten_step(const simulation *sim, scree_plan *plan) {
    step_bound least = {INFINITY, INFINITY};
    bonds_bound_step(&sim->bonds, &sim->store.particles, sim->scene, &least);
    for (const agglomerate *whole = sim->agglomerates; whole < sim->agglomerates + sim->host.species_count; whole++)
        bonds_bound_step(&whole->joined, &whole->members.particles, sim->scene, &least);
    /* Bonds and contacts stiffen one particle together, so their squared frequencies add. */
    if (isfinite(least.step)) plan->step = 1 / hypot(1 / plan->step, 1 / least.step);
    plan->step = scree_min(plan->step, RESPONSE_A_STEP / sim->host.applied.rate);
    plan->limit = scree_min(scree_min(plan->limit, least.limit), 2 / sim->host.applied.rate);
}

bool loads_begin_stage(simulation *sim, scree_error *error) {
    const size_t before = sim->bonds.count;
    if (sim->stage == 0) return true;
    if (!bonds_begin_stage(sim, error)) return false;
    if (sim->bonds.count == before) return true;
    scree_plan plan = {.step = sim->unbonded_step, .limit = INFINITY};
    loads_shorten_step(sim, &plan);
    sim->chosen_step = plan.step;
    for (const scene_time *stage = stage_of(sim); stage < sim->scene->stages + sim->scene->stage_count; stage++)
        if (stage->step > plan.limit)
            return node_fail(
                error, stage->place,
                "a step of %g s is above the bonds' stability limit of %.3g s; without 'step' it would be %.3g s",
                stage->step, plan.limit, plan.step);
    return true;
}

void loads_sum(const simulation *sim, size_t begin, size_t end) {
    const store *all = &sim->store;
    const scree_particles *p = &all->particles;
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = begin; i < end; i++) {
            p->applied_force[axis][i] = all->added_force[0] ? all->added_force[axis][i] : 0;
            p->applied_torque[axis][i] = all->added_force[0] ? all->added_torque[axis][i] : 0;
        }
    for (size_t k = 0; k < sim->scene->field_count; k++) {
        const instance *field = &sim->scene->fields[k];
        SCREE_EITHER(((const scree_field *)field->plugin)->apply(field->self, &sim->host, begin, end),
                     call_field(k, field->self, &sim->host, begin, end));
    }
    if (sim->bonds.count) bonds_add_loads(sim, begin, end);
}

static void sum_loads(void *sim, size_t begin, size_t end) { loads_sum(sim, begin, end); }

void loads_apply(simulation *sim, double step) {
    if (!bonds_resolve(sim, step)) sim->out_of_memory = true;
    parallel_run(sim->store.particles.count, LOAD_GRAIN, sum_loads, sim);
}

bool loads_allow_adding(simulation *sim, scree_error *error) {
    if (!solver_of(sim)->takes_loads)
        return scree_fail(error, "the solver '%s' cannot honour added forces", solver_name(sim));
    device_note_edit(sim->device);
    return store_add_loads(&sim->store, true, error);
}

/* The next step begins with the forces that the last one ended with, so those get the change too. */
void loads_add(simulation *sim, size_t i, scree_vec force, scree_vec torque) {
    store *all = &sim->store;
    const scree_particles *p = &all->particles;
    sim->energy.total = INFINITY;
    device_note_edit(sim->device);
    scree_set(all->added_force, i, vec_add(scree_get(all->added_force, i), force));
    scree_set(all->added_torque, i, vec_add(scree_get(all->added_torque, i), torque));
    scree_set(p->force, i, vec_add(scree_get(p->force, i), force));
    scree_set(p->torque, i, vec_add(scree_get(p->torque, i), torque));
}

void loads_clear_added(simulation *sim) {
    const store *all = &sim->store;
    /* The next step reports a failure. */
    if (!all->added_force[0] || !simulation_fetch(sim, PARTICLES, &(scree_error){0})) return;
    for (size_t i = 0; i < all->particles.count; i++)
        loads_add(sim, i, vec_scale(scree_get(all->added_force, i), -1),
                  vec_scale(scree_get(all->added_torque, i), -1));
}
