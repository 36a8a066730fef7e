/* Pairs of balls on their way through the detector and the laws. */
#ifndef BALL_BATCH_H
#define BALL_BATCH_H

#include "soft.h"

/* Pairs are tested this many at a time into a mask. A store whose place depends on a test would hold up the next loads.
 */
enum { RUN = 16 };

typedef struct ball_batch {
    scree_batch laws;
    _Alignas(64) scree_ball_block balls;
    _Alignas(64) scree_column second[3], spin[2][3], material[2], inverse_mass, reaction[3];
    uint32_t pair[SCREE_BLOCK + RUN]; /* those past the block wait for the next */
    size_t waiting;
} ball_batch;

/* From what the detector found, and the difference of the centres' velocities. */
SCREE_KERNEL void describe_balls(ball_batch *block, double reach) {
    scree_ball_block *balls = &block->balls;
    scree_contact_block *contacts = &block->laws.contacts;
    const size_t count = SCREE_LANES(balls->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        scree_vec normal = scree_column_vec(balls->offset, i);
        scree_vec first = scree_column_vec(block->spin[0], i), second = scree_column_vec(block->spin[1], i);
        scree_vec rolling = vec_step(vec_scale(first, balls->arm[0][i]), balls->arm[1][i], second);
        scree_set_column_vec(contacts->velocity, i,
                             vec_add(scree_column_vec(contacts->velocity, i), vec_cross(normal, rolling)));
        scree_set_column_vec(contacts->normal, i, normal);
        scree_set_column_vec(contacts->spin, i, vec_sub(first, second));
        block->laws.twist[i] = vec_dot(vec_middle(first, second), normal);
        contacts->overlap[i] = scree_max(-balls->gap[i], -reach);
        contacts->radius[i] = balls->radius[0][i] * balls->radius[1][i] / (balls->radius[0][i] + balls->radius[1][i]);
        contacts->mass[i] = 1 / block->inverse_mass[i], contacts->footprint[i] = 0;
    }
}

/* Takes each torque about its ball's centre, and leaves the energy of one ball. */
SCREE_KERNEL void find_torques(ball_batch *block) {
    scree_contact_block *contacts = &block->laws.contacts;
    const size_t count = SCREE_LANES(contacts->count);
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        scree_vec lever = vec_cross(scree_column_vec(contacts->force, i), scree_column_vec(contacts->normal, i));
        scree_vec torque = scree_column_vec(contacts->torque, i);
        scree_set_column_vec(contacts->torque, i, vec_step(torque, block->balls.arm[0][i], lever));
        scree_set_column_vec(block->reaction, i, vec_sub(vec_scale(lever, block->balls.arm[1][i]), torque));
        contacts->energy[i] /= 2;
    }
}

#endif
