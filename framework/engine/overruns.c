/* A law or a bond that keeps more values than it declares would lose them, and give a wrong result with no sign of it.
 * So each is called once before the run, with a mark in every value that is not its own. */
#include "simulation.h"

#include <scree/batch.h>

static const double MARK = 0.123456789;

static void mark(scree_column *history, int declared) {
    for (int h = 0; h < SCREE_MAX_HISTORY; h++) history[h][0] = h < declared ? 0 : MARK;
}

static bool check_marks(const instance *made, scree_column *history, int declared, bool overran, scree_error *error) {
    for (int h = declared; h < SCREE_MAX_HISTORY; h++) overran |= history[h][0] != MARK;
    return !overran || node_fail(error, made->place,
                                 "the plugin '%s' is faulty: it keeps more history than the %d values that it declares",
                                 made->plugin->name, declared);
}

static bool check_finite(const instance *made, scree_column *force, scree_error *error) {
    return isfinite(vec_norm2(scree_column_vec(force, 0))) ||
           node_fail(
               error, made->place,
               "the plugin '%s' is faulty: its force is not finite, as when it reads more values than it declares",
               made->plugin->name);
}

static bool check_law(const simulation *sim, int number, double size, scree_error *error) {
    const scree_laws *laws = &sim->materials.laws;
    const scree_law *law = laws->stack[number].law;
    const double *coefficients = scree_coefficients(laws, sim->species[0].material, sim->species[0].material) +
                                 laws->stack[number].first_coefficient;
    scree_batch batch = {.contacts = {.normal = {{0}, {0}, {1}},
                                      .overlap = {size / 100},
                                      .velocity = {{size}, {size}, {size}},
                                      .spin = {{1}, {1}, {1}},
                                      .radius = {size},
                                      .mass = {1},
                                      .count = 1,
                                      .step = 1e-3}};
    for (int k = 0; k < law->coefficient_count; k++) batch.coefficients[k][0] = coefficients[k];
    mark(batch.history, law->history_count);
    law->apply(&batch.contacts, batch.coefficients, batch.history);
    /* A solver of impulses leaves an open stiffness open, and with it the coefficients unset. */
    const bool is_mixed = !sim->materials.stiffness_name || sim->materials.chosen_stiffness > 0;
    return (!is_mixed || check_finite(&sim->scene->laws[number], batch.contacts.force, error)) &&
           check_marks(&sim->scene->laws[number], batch.history, law->history_count, batch.contacts.overran, error);
}

static bool check_bond(const instance *made, double size, scree_error *error) {
    const scree_bond *plugin = (const scree_bond *)made->plugin;
    scree_link_block links = {.axis = {{0}, {0}, {1}},
                              .rest_axis = {{0}, {0}, {1}},
                              .length = {1.001 * size},
                              .shift = {{0}, {0}, {0.001 * size}},
                              .rest_length = {size},
                              .velocity = {{size}, {size}, {size}},
                              .spin = {{1}, {1}, {1}},
                              .radius = {size / 2},
                              .mass = {1},
                              .count = 1,
                              .step = 1e-3};
    scree_column history[SCREE_MAX_HISTORY];
    mark(history, plugin->history_count);
    plugin->apply(made->self, &links, history);
    return check_finite(made, links.force, error) &&
           check_marks(made, history, plugin->history_count, links.overran, error);
}

bool overruns_check(const simulation *sim, scree_error *error) {
    const double size = sim->species[0].solid->facts.width;
    if (sim->materials.has_overrun)
        return node_fail(error, sim->scene->contact.law,
                         "a law here is faulty: it mixes more coefficients than it declares");
    for (int k = 0; k < sim->materials.laws.count; k++)
        if (!check_law(sim, k, size, error)) return false;
    for (size_t k = 0; k < sim->scene->bond_count; k++)
        if (!check_bond(&sim->scene->bonds[k].instance, size, error)) return false;
    return true;
}
