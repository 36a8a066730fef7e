/* Pairs of balls as a device takes them: each ball works out all of its own, so that no two threads add to one sum. */
#include "ball_batch.h"

SCREE_KERNEL void gather(ball_batch *block, const scree_particles *p, const scree_laws *laws, size_t first,
                         size_t second) {
    block->balls.count = block->laws.contacts.count = 1;
    block->balls.radius[0][0] = p->reach[first], block->balls.radius[1][0] = p->reach[second];
    block->inverse_mass[0] = p->inverse_mass[first] + p->inverse_mass[second];
    scree_set_column_vec(block->laws.contacts.velocity, 0,
                         vec_sub(scree_get(p->velocity, first), scree_get(p->velocity, second)));
    scree_set_column_vec(block->spin[0], 0, scree_get(p->spin, first)),
        scree_set_column_vec(block->spin[1], 0, scree_get(p->spin, second));
    const double *coefficients = scree_coefficients(laws, p->material[first], p->material[second]);
    for (int c = 0; c < laws->coefficient_count; c++) block->laws.coefficients[c][0] = coefficients[c];
    for (int q = 0; q < laws->quantity_count; q++)
        block->laws.carried[q][0][0] = p->carried[q][first], block->laws.carried[q][1][0] = p->carried[q][second];
}

void soft_collide_ball(const void *self, const scree_world *world, const scree_partners *near, size_t i, double step) {
    (void)self;
    const scree_particles p = *world->host->particles;
    const scree_partners list = *near;
    const scree_cell cell = world->host->cell;
    const scree_laws laws = scree_laws_of(world);
    const scree_vec position = scree_get(p.position, i);
    const double radius = p.reach[i];
    scree_slot sum = {0};
    double flux[SCREE_MAX_QUANTITIES] = {0};
    for (size_t at = scree_partner_entry(&list, i, 0), left = list.counts[i]; left > 0; left--, at += SCREE_SLICE) {
        const uint32_t entry = list.entries[at], other = entry & SCREE_PARTNER_INDEX;
        const bool is_second = entry & SCREE_PARTNER_IS_FIRST, touched = entry & SCREE_PARTNER_TOUCHES;
        const scree_vec there = scree_get(p.position, other),
                        offset =
                            scree_nearest_image(&cell, is_second ? vec_sub(there, position) : vec_sub(position, there));
        const double limit = radius + p.reach[other] + laws.reach, sign = is_second ? -1 : 1;
        const bool touches = vec_norm2(offset) < limit * limit;
        if (touches != touched) list.entries[at] = entry ^ SCREE_PARTNER_TOUCHES;
        if (!touches) continue;

        ball_batch block;
        scree_contact_block *contacts = &block.laws.contacts;
        gather(&block, &p, &laws, is_second ? other : i, is_second ? i : other);
        scree_set_column_vec(block.balls.offset, 0, offset), contacts->step = step;
        for (int h = 0; h < laws.history_count; h++)
            block.laws.history[h][0] = touched ? list.history[(size_t)h * list.entry_count + at] : 0;
        scree_detect_balls(world, &block.balls);
        describe_balls(&block, laws.reach);
        scree_apply_laws(&block.laws, &laws);
        find_torques(&block);
        for (int h = 0; h < laws.history_count; h++)
            list.history[(size_t)h * list.entry_count + at] = block.laws.history[h][0];
        sum.force = vec_step(sum.force, sign, scree_column_vec(contacts->force, 0));
        sum.torque = vec_add(sum.torque,
                             is_second ? scree_column_vec(block.reaction, 0) : scree_column_vec(contacts->torque, 0));
        sum.energy += contacts->energy[0], sum.overlap = scree_max(sum.overlap, contacts->overlap[0]);
        for (int q = 0; q < laws.quantity_count; q++) flux[q] += sign * block.laws.flux[q][0];
    }
    scree_set(p.force, i, sum.force), scree_set(p.torque, i, sum.torque);
    p.elastic_energy[i] = sum.energy, p.overlap[i] = sum.overlap;
    for (int q = 0; q < laws.quantity_count; q++) p.flux[q][i] = flux[q];
}
