#include "contact_rig.h"

#include <stdlib.h>

void contact_open(contact_rig *rig, const scree_laws *laws, const double *coefficients, double radius, double mass) {
    *rig = (contact_rig){.laws = laws, .radius = radius, .mass = mass, .turn = quat(1, 0, 0, 0), .side = 1};
    for (int k = 0; k < laws->coefficient_count; k++) rig->batch.coefficients[k][0] = coefficients[k];
}

contact_pose pose_between(contact_pose from, contact_pose to, double share) {
    const double rest = 1 - share;
    return (contact_pose){rest * from.overlap + share * to.overlap, rest * from.shear + share * to.shear,
                          rest * from.roll + share * to.roll, rest * from.twist + share * to.twist};
}

static scree_vec shift(contact_pose from, contact_pose to) {
    return vec(to.shear - from.shear, 0, from.overlap - to.overlap);
}
static scree_vec rotation(contact_pose from, contact_pose to) {
    return vec(0, to.roll - from.roll, to.twist - from.twist);
}

static void put(const contact_rig *rig, scree_column *columns, scree_vec local) {
    scree_set_column_vec(columns, 0, vec_scale(quat_rotate(rig->turn, local), rig->side));
}

static scree_vec get(const contact_rig *rig, scree_column *columns) {
    return vec_scale(quat_unrotate(rig->turn, scree_column_vec(columns, 0)), rig->side);
}

/* The first body has each quantity's default, and the second a tenth more. */
static void stage_quantities(contact_rig *rig) {
    for (int k = 0; k < rig->laws->count; k++) {
        const scree_quantity *own = rig->laws->stack[k].law->quantity;
        if (!own) continue;
        const int number = rig->laws->stack[k].quantity;
        const double usual = strtod(own->param.fallback, NULL);
        rig->batch.carried[number][rig->side < 0][0] = usual;
        rig->batch.carried[number][rig->side > 0][0] = usual + scree_max(fabs(usual), 1) / 10;
        for (int body = 0; body < 2; body++) rig->batch.contacts.carried[body][0] = rig->batch.carried[number][body][0];
        rig->batch.flux[number][0] = rig->batch.contacts.flux[0] = 0;
    }
}

void contact_stage(contact_rig *rig, contact_pose to, double step) {
    scree_contact_block *block = &rig->batch.contacts;
    const double per_time = step > 0 ? 1 / step : 0;
    stage_quantities(rig);
    put(rig, block->normal, vec(0, 0, 1));
    put(rig, block->velocity, vec_scale(shift(rig->pose, to), per_time));
    put(rig, block->spin, vec_scale(rotation(rig->pose, to), per_time));
    put(rig, block->force, vec(0, 0, rig->preload * scree_max(to.overlap, 0)));
    put(rig, block->torque, vec(0, 0, 0));
    block->overlap[0] = to.overlap, block->radius[0] = rig->radius, block->mass[0] = rig->mass;
    block->footprint[0] = rig->footprint, block->energy[0] = block->load[0] = block->secant[0] = 0, block->count = 1,
    block->step = step;
}

void contact_resolve(contact_rig *rig, contact_pose to) {
    scree_batch *batch = &rig->batch;
    const bool acts = to.overlap > -rig->laws->reach;
    for (int k = 0; acts && k < rig->laws->count; k++) scree_apply_law(batch, rig->laws, k);
    for (int h = 0; !acts && h < rig->laws->history_count; h++) batch->history[h][0] = 0;
    const scree_vec force = get(rig, batch->contacts.force), torque = get(rig, batch->contacts.torque);
    rig->work -= vec_dot(vec_middle(force, rig->force), shift(rig->pose, to)) +
                 vec_dot(vec_middle(torque, rig->torque), rotation(rig->pose, to));
    rig->pose = to, rig->force = force, rig->torque = torque, rig->energy = batch->contacts.energy[0];
    rig->flux = batch->contacts.flux[0];
}

void contact_move(contact_rig *rig, contact_pose to, double step) {
    contact_stage(rig, to, step);
    contact_resolve(rig, to);
}
