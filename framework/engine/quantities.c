/* Advances what the particles carry by the fluxes that the laws give. */
#include "parallel.h"
#include "simulation.h"

enum { QUANTITY_GRAIN = 2048 };
static const double MOST_CONTACTS = 12;

typedef struct advancing {
    const simulation *sim;
    double step;
} advancing;

bool quantities_prepare(simulation *sim, scree_error *error) {
    scene *loaded = sim->scene;
    arena *memory = &loaded->reader.memory;
    double(*held)[SCREE_MAX_QUANTITIES] = arena_alloc(memory, loaded->boundary_count, sizeof *held);
    sim->capacities = arena_alloc(memory, loaded->materials->count + 1, sizeof *sim->capacities);
    sim->host.held = (const double(*)[SCREE_MAX_QUANTITIES])held, sim->host.quantity_count = loaded->quantity_count;
    for (int q = 0; q < loaded->quantity_count; q++) {
        const scree_quantity *own = sim->host.quantities[q] = loaded->quantities[q];
        for (size_t b = 0; b < loaded->boundary_count; b++) held[b][q] = loaded->boundaries[b].held[q];
        for (int m = 0; m < (int)loaded->materials->count; m++) {
            sim->capacities[m][q] = materials_value(&sim->materials, m, own->capacity);
            const node *name = loaded->materials->entries[m].key;
            if (sim->materials.of_species[m] && !(sim->capacities[m][q] > 0))
                return node_fail(error, name, "the material '%s' needs '%s', above 0", name->text, own->capacity);
        }
    }
    return !loaded->quantity_count || solver_of(sim)->takes_fluxes ||
           node_fail(error, loaded->contact.law, "the solver '%s' cannot honour a law that carries '%s'",
                     loaded->solver.plugin->name, loaded->quantities[0]->param.name);
}

void quantities_start(const simulation *sim, size_t i, const scree_new_particle *particle) {
    const scree_particles *p = &sim->store.particles;
    for (int q = 0; q < sim->host.quantity_count; q++)
        p->carried[q][i] = p->boundary[i] >= 0          ? sim->host.held[p->boundary[i]][q]
                           : particle->carries >> q & 1 ? particle->carried[q]
                                                        : sim->scene->species[particle->species].carried[q];
}

static double response_rate(const simulation *sim, int species, const scree_solid *solid) {
    const scree_laws *laws = &sim->materials.laws;
    const scree_species *own = &sim->species[species];
    double rate = 0;
    for (int other = 0; !own->is_agglomerate && other < laws->material_count; other++) {
        double sum = 0;
        for (int k = 0; k < laws->count && (sim->materials.used[other] || other + 1 == laws->material_count); k++)
            if (laws->stack[k].law->quantity)
                sum += laws->stack[k]
                           .law
                           ->bounds(scree_coefficients(laws, own->material, other) + laws->stack[k].first_coefficient,
                                    solid->equal_radius, 0)
                           .conductance /
                       sim->capacities[own->material][laws->stack[k].quantity];
        rate = scree_max(rate, MOST_CONTACTS * sum / (own->density * solid->facts.volume));
    }
    return rate;
}

double quantities_step(const simulation *sim) {
    const scree_particles *p = &sim->store.particles;
    double rate = 0;
    if (!sim->host.quantity_count) return INFINITY;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0) rate = scree_max(rate, response_rate(sim, p->species[i], p->solid[i]));
    for (const scree_forecast *next = sim->forecasts; next < sim->forecasts + sim->host.forecast_count; next++)
        if (next->count)
            rate = scree_max(rate, response_rate(sim, next->species,
                                                 next->solid ? next->solid : sim->species[next->species].smallest));
    return 1 / rate;
}

void quantities_advance_range(const simulation *sim, size_t begin, size_t end, double step) {
    const scree_particles *p = &sim->store.particles;
    for (int q = 0; q < sim->host.quantity_count; q++)
        for (size_t i = begin; i < end; i++)
            if (p->id[i] >= 0)
                p->carried[q][i] += step * p->flux[q][i] * p->inverse_mass[i] / sim->capacities[p->material[i]][q];
}

static void advance(void *context, size_t begin, size_t end) {
    const advancing *now = context;
    quantities_advance_range(now->sim, begin, end, now->step);
}

void quantities_advance(const simulation *sim, double step) {
    if (sim->host.quantity_count)
        parallel_run(sim->store.particles.count, QUANTITY_GRAIN, advance, &(advancing){sim, step});
}
