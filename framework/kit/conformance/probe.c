#include "probe.h"

#include <string.h>

static const double PROBE_FORCE = 0.5; /* at PROBE_DEPTH, where the stiffness is open */
static const double REST_LENGTH = 4 * PROBE_RADIUS;

void probe_open_rig(const probe *held, contact_rig *rig, bool is_swapped) {
    contact_open(rig, &held->laws, held->coefficients[is_swapped], PROBE_RADIUS, PROBE_MASS);
    rig->preload = held->law->parts & SCREE_NORMAL_PART ? 0 : PROBE_FORCE / PROBE_DEPTH;
    rig->side = is_swapped ? -1 : 1;
}

static void hold(probe *held, const scree_law *law) {
    held->law = law;
    held->laws = (scree_laws){1, law->coefficient_count, law->history_count, {{law}}};
}

static void copy_coefficients(probe *held) {
    const scree_laws *all = &held->materials->laws;
    for (int k = 0; k < 2; k++)
        memcpy(held->coefficients[k], scree_coefficients(all, k, !k) + all->stack[all->count - 1].first_coefficient,
               (size_t)held->law->coefficient_count * sizeof(double));
    if (held->law->reach) held->laws.reach = held->law->reach(held->coefficients[0], PROBE_RADIUS);
}

void probe_set_stiffness(probe *held, double value) {
    materials_set_stiffness(held->materials, value);
    copy_coefficients(held);
}

static bool try_law(scene *loaded, probe_check *check, scree_error *error) {
    materials table;
    if (!materials_read(&table, loaded, error)) return false;
    probe held = {.materials = &table};
    hold(&held, table.laws.stack[table.laws.count - 1].law);
    copy_coefficients(&held);
    if (table.stiffness_name) {
        contact_rig rig;
        probe_set_stiffness(&held, 1);
        probe_open_rig(&held, &rig, false);
        contact_move(&rig, (contact_pose){PROBE_DEPTH}, 0);
        probe_set_stiffness(&held, rig.preload == 0 && rig.force.z > 0 ? PROBE_FORCE / rig.force.z
                                                                       : PROBE_FORCE / PROBE_DEPTH);
    }
    return check(&held, error);
}

/* A law's functions take no instance. Each check has a process of its own, so this is not shared. */
static struct {
    const scree_bond *plugin;
    const void *self;
    double sense; /* 1 if an overlap stands for a shortening, and -1 for a stretch */
} dressed;

/* The coefficients hold what the host would know of it. */
enum { IS_BROKEN, SHEAR, TURN = SHEAR + 3, BOND_COEFFICIENTS = TURN + 3 };

bool probe_has_broken(const contact_rig *rig) { return rig->batch.coefficients[IS_BROKEN][0] != 0; }

static scree_vec mirrored(scree_vec v, scree_vec axis) {
    return vec_step(v, (dressed.sense - 1) * vec_dot(v, axis), axis);
}

static void apply_bond(scree_contact_block *block, scree_column *coefficients, scree_column *history) {
    scree_link_block links = {.count = block->count, .step = block->step};
    for (size_t i = 0; i < block->count; i++) {
        const scree_vec axis = scree_column_vec(block->normal, i);
        const scree_vec shear = vec_step(scree_column_vec(coefficients + SHEAR, i), block->step,
                                         vec_across(scree_column_vec(block->velocity, i), axis));
        const scree_vec turn =
            vec_step(scree_column_vec(coefficients + TURN, i), block->step, scree_column_vec(block->spin, i));
        scree_set_column_vec(coefficients + SHEAR, i, shear), scree_set_column_vec(coefficients + TURN, i, turn);
        scree_set_column_vec(links.shift, i, vec_step(shear, -dressed.sense * block->overlap[i], axis));
        scree_set_column_vec(links.turn, i, turn);
        scree_set_column_vec(links.axis, i, axis), scree_set_column_vec(links.rest_axis, i, axis);
        scree_set_column_vec(links.velocity, i, mirrored(scree_column_vec(block->velocity, i), axis));
        scree_set_column_vec(links.spin, i, scree_column_vec(block->spin, i));
        links.length[i] = REST_LENGTH - dressed.sense * block->overlap[i], links.rest_length[i] = REST_LENGTH;
        links.radius[i] = REST_LENGTH / 2, links.mass[i] = block->mass[i];
    }
    dressed.plugin->apply(dressed.self, &links, history);
    block->overran |= links.overran;
    for (size_t i = 0; i < block->count; i++) {
        if ((coefficients[IS_BROKEN][i] += links.breaks[i]) != 0) continue;
        const scree_vec force = mirrored(scree_column_vec(links.force, i), scree_column_vec(block->normal, i));
        scree_set_column_vec(block->force, i, vec_add(scree_column_vec(block->force, i), force));
        scree_set_column_vec(block->torque, i,
                             vec_add(scree_column_vec(block->torque, i), scree_column_vec(links.torque, i)));
        block->energy[i] += links.energy[i];
    }
}

static scree_law_bounds bound_bond(const double *coefficients, double radius, double overlap) {
    (void)coefficients, (void)radius, (void)overlap;
    scree_bond_bounds most = dressed.plugin->bounds(dressed.self, REST_LENGTH, REST_LENGTH / 2, PROBE_MASS);
    return (scree_law_bounds){
        most.axial_stiffness, most.shear_stiffness,
        most.damping /
            (2 * sqrt(PROBE_MASS * scree_max(scree_max(most.axial_stiffness, most.shear_stiffness), SCREE_TINY))),
        0, most.turning_stiffness};
}

static bool try_bond(const instance *made, probe_check *check, scree_error *error) {
    dressed.plugin = (const scree_bond *)made->plugin, dressed.self = made->self;
    const scree_law law = {*made->plugin,
                           SCREE_NORMAL_PART | SCREE_TANGENTIAL_PART,
                           .coefficient_count = BOND_COEFFICIENTS,
                           .history_count = dressed.plugin->history_count,
                           .bounds = bound_bond,
                           .apply = apply_bond};
    probe held = {0};
    hold(&held, &law);
    dressed.sense = 1;
    if (!check(&held, error)) return false;
    dressed.sense = -1;
    return check(&held, error) || scree_fail(error, "when stretched, %s", error->message);
}

bool probe_try(const subject *tested, probe_check *check, scree_error *error) {
    arena memory = {0};
    session_setup setup;
    scene loaded = {0};
    bool ok = trial_describe(tested, NULL, &memory, &setup, error) &&
              scene_load(&loaded, setup.plugins, setup.scene, setup.changes, error) &&
              (tested->plugin->kind == SCREE_LAW ? try_law(&loaded, check, error)
                                                 : try_bond(&loaded.bonds[0].instance, check, error));
    scene_release(&loaded);
    arena_release(&memory);
    return ok;
}
