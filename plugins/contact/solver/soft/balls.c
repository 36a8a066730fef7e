/* Pairs of balls: each stage runs over a whole block, so that the arithmetic is vector code. */
#include "soft.h"

#include <string.h>

typedef struct ball_batch {
    batch laws;
    scree_ball_block balls;
    scree_column spin[2][3], inverse_mass;
    uint32_t pair[SCREE_BLOCK];
    const double *coefficients[SCREE_BLOCK]; /* those that each lane holds, so that one material is copied once */
} ball_batch;

static void part(const scree_world *world, size_t index) {
    const scree_pairs *pairs = world->pairs;
    size_t history_count = (size_t)world->laws->history_count;
    pairs->ball_touching[index] = false;
    pairs->slots[pairs->balls[index].slot[0]] = pairs->slots[pairs->balls[index].slot[1]] = (scree_slot){0};
    memset(pairs->ball_history + index * history_count, 0, history_count * sizeof(double));
}

/* Fills the block with pairs that overlap, and returns the first pair not yet looked at. */
static size_t select_pairs(const scree_world *world, ball_batch *block, size_t index, size_t end) {
    const scree_particles *p = world->host->particles;
    const double *x = p->position[0], *y = p->position[1], *z = p->position[2], *reach = p->reach;
    const scree_pair *pairs = world->pairs->balls;
    const bool *touched = world->pairs->ball_touching;
    const scree_cell cell = world->host->cell;
    const bool periodic = vec_norm2(cell.length) > 0;
    size_t count = 0;
    for (; index < end && count < SCREE_BLOCK; index++) {
        uint32_t a = pairs[index].first, b = pairs[index].second;
        scree_vec offset = vec(x[a] - x[b], y[a] - y[b], z[a] - z[b]);
        if (periodic) offset = scree_nearest_image(&cell, offset);
        double first = reach[a], second = reach[b];
        bool touches = vec_norm2(offset) < (first + second) * (first + second);
        scree_set_column_vec(block->balls.offset, count, offset);
        block->balls.radius[0][count] = first, block->balls.radius[1][count] = second;
        block->pair[count] = (uint32_t)index;
        count += touches;
        if (touched[index] > touches) part(world, index);
    }
    block->balls.count = block->laws.contacts.count = count;
    return index;
}

static void gather(const scree_world *world, ball_batch *block) {
    const scree_particles p = *world->host->particles;
    const scree_laws laws = *world->laws;
    const scree_pairs pairs = *world->pairs;
    for (size_t i = 0, count = block->balls.count; i < count; i++) {
        size_t index = block->pair[i];
        uint32_t a = pairs.balls[index].first, b = pairs.balls[index].second;
        scree_set_column_vec(block->laws.contacts.velocity, i, vec_sub(scree_get(p.velocity, a), scree_get(p.velocity, b)));
        scree_set_column_vec(block->spin[0], i, scree_get(p.spin, a));
        scree_set_column_vec(block->spin[1], i, scree_get(p.spin, b));
        block->inverse_mass[i] = p.inverse_mass[a] + p.inverse_mass[b];
        const double *history = pairs.ball_history + index * (size_t)laws.history_count;
        for (int h = 0; h < laws.history_count; h++) block->laws.history[h][i] = history[h];
        const double *coefficients = scree_coefficients(&laws, p.material[a], p.material[b]);
        if (coefficients == block->coefficients[i]) continue;
        block->coefficients[i] = coefficients;
        for (int k = 0; k < laws.coefficient_count; k++) block->laws.coefficients[k][i] = coefficients[k];
    }
}

SCREE_VECTORISED static void describe(ball_batch *block) {
    scree_ball_block *balls = &block->balls;
    scree_contact_block *contacts = &block->laws.contacts;
    const size_t count = balls->count;
    SCREE_INDEPENDENT for (size_t i = 0; i < count; i++) {
        scree_vec normal = scree_column_vec(balls->offset, i);
        scree_vec first = scree_column_vec(block->spin[0], i), second = scree_column_vec(block->spin[1], i);
        scree_vec rolling = vec_step(vec_scale(first, balls->arm[0][i]), balls->arm[1][i], second);
        scree_set_column_vec(contacts->velocity, i, vec_add(scree_column_vec(contacts->velocity, i), vec_cross(normal, rolling)));
        scree_set_column_vec(contacts->normal, i, normal);
        scree_set_column_vec(contacts->spin, i, vec_sub(first, second));
        block->laws.twist[i] = vec_dot(vec_middle(first, second), normal);
        contacts->overlap[i] = scree_max(-balls->gap[i], 0);
        contacts->radius[i] = balls->radius[0][i] * balls->radius[1][i] / (balls->radius[0][i] + balls->radius[1][i]);
        contacts->mass[i] = 1 / block->inverse_mass[i];
    }
}

SCREE_VECTORISED static void scatter(const scree_world *world, ball_batch *block) {
    const scree_pairs pairs = *world->pairs;
    scree_contact_block *contacts = &block->laws.contacts;
    const int history_count = world->laws->history_count;
    for (size_t i = 0, count = contacts->count; i < count; i++) {
        size_t index = block->pair[i];
        scree_vec force = scree_column_vec(contacts->force, i), torque = scree_column_vec(contacts->torque, i);
        scree_vec lever = vec_cross(force, scree_column_vec(contacts->normal, i));
        double energy = contacts->energy[i] / 2, overlap = contacts->overlap[i];
        pairs.slots[pairs.balls[index].slot[0]] = (scree_slot){force, vec_step(torque, block->balls.arm[0][i], lever), energy, overlap};
        pairs.slots[pairs.balls[index].slot[1]] =
            (scree_slot){vec_scale(force, -1), vec_sub(vec_scale(lever, block->balls.arm[1][i]), torque), energy, overlap};
        double *history = pairs.ball_history + index * (size_t)history_count;
        for (int h = 0; h < history_count; h++) history[h] = block->laws.history[h][i];
        pairs.ball_touching[index] = true;
    }
}

void collide_balls(void *context, size_t begin, size_t end) {
    const interaction *now = context;
    ball_batch block;
    memset(block.coefficients, 0, sizeof block.coefficients);
    block.laws.contacts.step = now->step;
    while (begin < end) {
        begin = select_pairs(now->world, &block, begin, end);
        now->world->ball_detector->detect(&block.balls);
        gather(now->world, &block);
        describe(&block);
        batch_apply(&block.laws, now->world->laws);
        scatter(now->world, &block);
    }
}
