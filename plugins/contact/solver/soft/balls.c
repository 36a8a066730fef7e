/* Pairs of balls, a tile at a time. The tile's particles are packed into rows of four values that stay in the cache.
 * Four rows at a time are transposed into the columns that the detector and the laws read, and back. */
#include "soft.h"

#include <string.h>

/* Pairs are tested this many at a time into a mask. A store whose place depends on a test would hold up the next loads.
 */
enum { RUN = 16 };

typedef struct packed {
    quad *place;     /* position and radius */
    quad (*move)[2]; /* velocity and inverse mass; spin and material */
    quad (*load)[2]; /* force and energy; torque and overlap */
    double *travel;  /* only if the tile has `due` */
    bool one_material;
} packed;

typedef struct ball_batch {
    scree_batch laws;
    _Alignas(64) scree_ball_block balls;
    _Alignas(64) scree_column second[3], spin[2][3], material[2], inverse_mass, reaction[3];
    uint32_t pair[SCREE_BLOCK + 4];
} ball_batch;

SCREE_KERNEL void transpose(const quad *a, const quad *b, const quad *c, const quad *d, quad *w, quad *x, quad *y,
                            quad *z) {
    quad ab_even = __builtin_shufflevector(*a, *b, 0, 4, 2, 6), ab_odd = __builtin_shufflevector(*a, *b, 1, 5, 3, 7);
    quad cd_even = __builtin_shufflevector(*c, *d, 0, 4, 2, 6), cd_odd = __builtin_shufflevector(*c, *d, 1, 5, 3, 7);
    *w = __builtin_shufflevector(ab_even, cd_even, 0, 1, 4, 5),
    *x = __builtin_shufflevector(ab_odd, cd_odd, 0, 1, 4, 5);
    *y = __builtin_shufflevector(ab_even, cd_even, 2, 3, 6, 7),
    *z = __builtin_shufflevector(ab_odd, cd_odd, 2, 3, 6, 7);
}

/* Four rows become lanes i to i + 3 of a vector's columns and of one more. */
SCREE_KERNEL void to_columns(const quad *rows, scree_column *vector, double *last, size_t i) {
    transpose(rows, rows + 1, rows + 2, rows + 3, (quad *)(vector[0] + i), (quad *)(vector[1] + i),
              (quad *)(vector[2] + i), (quad *)(last + i));
}

SCREE_KERNEL void to_rows(scree_column *vector, const double *last, size_t i, quad *rows) {
    transpose((quad *)(vector[0] + i), (quad *)(vector[1] + i), (quad *)(vector[2] + i), (const quad *)(last + i), rows,
              rows + 1, rows + 2, rows + 3);
}

SCREE_VECTORISED static void pack(const scree_particles *particles, const scree_tile *tile, packed *local) {
    const scree_particles p = *particles;
    const packed rows = *local;
    size_t own = tile->end - tile->begin;
    int mixed = 0;
    for (size_t k = 0; k < own + tile->guest_count; k++) {
        size_t i = k < own ? tile->begin + k : tile->guests[k - own];
        rows.place[k] = (quad){p.position[0][i], p.position[1][i], p.position[2][i], p.reach[i]};
        rows.move[k][0] = (quad){p.velocity[0][i], p.velocity[1][i], p.velocity[2][i], p.inverse_mass[i]};
        rows.move[k][1] = (quad){p.spin[0][i], p.spin[1][i], p.spin[2][i], p.material[i]};
        rows.load[k][0] = rows.load[k][1] = (quad){0};
        mixed |= p.material[i] ^ p.material[tile->begin];
    }
    for (size_t k = 0; tile->due && k < own + tile->guest_count; k++)
        rows.travel[k] = p.travel[k < own ? tile->begin + k : tile->guests[k - own]];
    local->one_material = !mixed;
}

static void unpack(const scree_particles *particles, const scree_tile *tile, const packed *local) {
    const scree_particles p = *particles;
    for (size_t i = tile->begin; i < tile->end; i++) {
        const double *load = (const double *)local->load[i - tile->begin];
        scree_set(p.force, i, vec(load[0], load[1], load[2]));
        scree_set(p.torque, i, vec(load[4], load[5], load[6]));
        p.elastic_energy[i] = load[3], p.overlap[i] = load[7];
    }
}

SCREE_KERNEL void close_block(ball_batch *block, size_t count) {
    for (size_t pad = count; pad % 4; pad++) block->pair[pad] = block->pair[0];
    block->balls.count = block->laws.contacts.count = count;
}

/* Fills the block with pairs within the laws' reach, and returns the first pair not yet looked at. */
SCREE_VECTORISED static size_t select_pairs(const scree_world *world, const scree_tile *tile, const packed *local,
                                            ball_batch *block, size_t index) {
    const scree_tile own = *tile;
    const scree_cell cell = world->host->cell;
    const bool periodic = vec_norm2(cell.length) > 0;
    const size_t stride = world->pairs->history_stride;
    const quad *place = local->place;
    const double reach = world->laws->reach;
    size_t count = 0;
    for (; index < own.pair_count && count <= SCREE_BLOCK - RUN; index += RUN) {
        uint32_t touching = 0, parted = 0;
        for (size_t n = 0, k = index; n < RUN && k < own.pair_count; n++, k++) {
            const double *a = (const double *)&place[own.pairs[k][0]], *b = (const double *)&place[own.pairs[k][1]];
            scree_vec offset = vec(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
            if (periodic) offset = scree_nearest_image(&cell, offset);
            bool touches = vec_norm2(offset) < (a[3] + b[3] + reach) * (a[3] + b[3] + reach);
            /* The history comes from far out in memory, and `gather` skips through it too unevenly for the processor to
             * foresee. */
            __builtin_prefetch(own.history + (k + SCREE_BLOCK < own.pair_count ? k + SCREE_BLOCK : k) * stride, 1);
            touching |= (uint32_t)touches << n, parted |= (uint32_t)(own.touching[k] > touches) << n;
            own.touching[k] = touches;
        }
        for (; parted; parted &= parted - 1)
            memset(own.history + (index + (size_t)__builtin_ctz(parted)) * stride, 0, stride * sizeof(double));
        for (; touching; touching &= touching - 1)
            block->pair[count++] = (uint32_t)index + (uint32_t)__builtin_ctz(touching);
    }
    close_block(block, count);
    return index;
}

/* The same, but it looks only at the pairs that have travelled far enough to touch. */
static size_t select_due_pairs(const scree_world *world, const scree_tile *tile, const packed *local, ball_batch *block,
                               size_t index) {

    const scree_tile own = *tile;
    const size_t stride = world->pairs->history_stride;
    size_t count = 0;
    for (; index < own.pair_count && count <= SCREE_BLOCK - RUN; index += RUN) {
        uint32_t awake = 0;
        for (size_t n = 0; n < RUN && index + n < own.pair_count; n++)
            awake |= (uint32_t)(local->travel[own.pairs[index + n][0]] + local->travel[own.pairs[index + n][1]] >=
                                own.due[index + n])
                     << n;
        for (; awake; awake &= awake - 1) {
            const uint32_t k = (uint32_t)index + (uint32_t)__builtin_ctz(awake), *ends = own.pairs[k];
            const double *a = (const double *)&local->place[ends[0]], *b = (const double *)&local->place[ends[1]];
            double gap = vec_norm(scree_nearest_image(&world->host->cell, vec(a[0] - b[0], a[1] - b[1], a[2] - b[2]))) -
                         (a[3] + b[3] + world->laws->reach);
            own.due[k] = local->travel[ends[0]] + local->travel[ends[1]] + gap;
            if (own.touching[k] && gap >= 0) memset(own.history + k * stride, 0, stride * sizeof(double));
            if ((own.touching[k] = gap < 0)) block->pair[count++] = k;
        }
    }
    close_block(block, count);
    return index;
}

SCREE_VECTORISED static void gather(const scree_world *world, const scree_tile *tile, const packed *local,
                                    ball_batch *block) {
    const packed rows = *local;
    const scree_tile own = *tile;
    const size_t count = block->balls.count, stride = world->pairs->history_stride;
    for (size_t i = 0; i < count; i += 4) {
        quad first[4], second[4], velocity[4], first_spin[4], second_spin[4];
        for (size_t k = 0; k < 4; k++) {
            uint32_t a = own.pairs[block->pair[i + k]][0], b = own.pairs[block->pair[i + k]][1];
            first[k] = rows.place[a], second[k] = rows.place[b];
            velocity[k] = rows.move[a][0] - rows.move[b][0] * (quad){1, 1, 1, -1};
            first_spin[k] = rows.move[a][1], second_spin[k] = rows.move[b][1];
        }
        to_columns(first, block->balls.offset, block->balls.radius[0], i);
        to_columns(second, block->second, block->balls.radius[1], i);
        to_columns(velocity, block->laws.contacts.velocity, block->inverse_mass, i);
        to_columns(first_spin, block->spin[0], block->material[0], i);
        to_columns(second_spin, block->spin[1], block->material[1], i);
        for (size_t h = 0; h < stride; h += 4) {
            quad history[4];
            for (size_t k = 0; k < 4; k++) history[k] = *(const quad *)(own.history + block->pair[i + k] * stride + h);
            to_columns(history, block->laws.history + h, block->laws.history[h + 3], i);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        const double length = vec_get(world->host->cell.length, axis);
        double *offset = block->balls.offset[axis];
        for (size_t i = 0; i < count; i++) offset[i] -= block->second[axis][i];
        for (size_t i = 0; length > 0 && i < count; i++) offset[i] = scree_fold(offset[i], length);
    }
}

static void set_coefficients(const scree_laws *laws, ball_batch *block, size_t lane, double first_material,
                             double second_material) {
    const double *coefficients = scree_coefficients(laws, (int)first_material, (int)second_material);
    for (int k = 0; k < laws->coefficient_count; k++) block->laws.coefficients[k][lane] = coefficients[k];
}

SCREE_VECTORISED static void describe(ball_batch *block, double reach) {
    scree_ball_block *balls = &block->balls;
    scree_contact_block *contacts = &block->laws.contacts;
    const size_t count = balls->count;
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

SCREE_KERNEL void add_load(quad *load, const quad *force, const quad *torque) {
    load[0] += *force;
    quad sum = load[1] + *torque, deeper;
    for (int k = 0; k < 4; k++) deeper[k] = scree_max(load[1][k], (*torque)[k]);
    load[1] = __builtin_shufflevector(sum, deeper, 0, 1, 2, 7);
}

SCREE_VECTORISED static void scatter(const scree_world *world, const scree_tile *tile, const packed *local,
                                     ball_batch *block) {
    scree_contact_block *contacts = &block->laws.contacts;
    const size_t count = contacts->count, stride = world->pairs->history_stride;
    const packed rows = *local;
    const scree_tile own = *tile;
    SCREE_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
        scree_vec lever = vec_cross(scree_column_vec(contacts->force, i), scree_column_vec(contacts->normal, i));
        scree_vec torque = scree_column_vec(contacts->torque, i);
        scree_set_column_vec(contacts->torque, i, vec_step(torque, block->balls.arm[0][i], lever));
        scree_set_column_vec(block->reaction, i, vec_sub(vec_scale(lever, block->balls.arm[1][i]), torque));
        contacts->energy[i] /= 2;
    }
    for (size_t i = 0; i < count; i += 4) {
        const size_t lanes = count - i < 4 ? count - i : 4;
        quad force[4], torque[4], reaction[4], history[4];
        to_rows(contacts->force, contacts->energy, i, force);
        to_rows(contacts->torque, contacts->overlap, i, torque);
        to_rows(block->reaction, contacts->overlap, i, reaction);
        for (size_t k = 0; k < lanes; k++) {
            const uint32_t *pair = own.pairs[block->pair[i + k]];
            quad opposite = force[k] * (quad){-1, -1, -1, 1};
            add_load(rows.load[pair[0]], &force[k], &torque[k]);
            add_load(rows.load[pair[1]], &opposite, &reaction[k]);
        }
        for (size_t h = 0; h < stride; h += 4) {
            to_rows(block->laws.history + h, block->laws.history[h + 3], i, history);
            for (size_t k = 0; k < lanes; k++) *(quad *)(own.history + block->pair[i + k] * stride + h) = history[k];
        }
    }
}

void collide_balls(const interaction *now, const scree_tile *tile) {
    const scree_world *world = now->world;
    const scree_particles *p = world->host->particles;
    size_t count = tile->end - tile->begin + tile->guest_count;
    quad *rows = world->scratch(world, count * (5 * sizeof(quad) + sizeof(double)));
    if (!rows) return;
    packed local = {rows + 4 * count, (quad(*)[2])rows, (quad(*)[2])(rows + 2 * count), (double *)(rows + 5 * count)};
    pack(p, tile, &local);
    clear_tile_fluxes(world, tile);

    ball_batch block;
    block.laws.contacts.step = now->step;
    for (size_t lane = 0; local.one_material && lane < SCREE_BLOCK && lane < tile->pair_count; lane++)
        set_coefficients(world->laws, &block, lane, p->material[tile->begin], p->material[tile->begin]);
    for (size_t next = 0; next < tile->pair_count;) {
        next = (tile->due ? select_due_pairs : select_pairs)(world, tile, &local, &block, next);
        gather(world, tile, &local, &block);
        for (size_t lane = 0; !local.one_material && lane < block.balls.count; lane++)
            set_coefficients(world->laws, &block, lane, block.material[0][lane], block.material[1][lane]);
        world->ball_detector->detect(&block.balls);
        describe(&block, world->laws->reach);
        gather_tile_quantities(world, tile, block.pair, &block.laws);
        scree_apply_laws(&block.laws, world->laws);
        add_tile_fluxes(world, tile, block.pair, &block.laws);
        scatter(world, tile, &local, &block);
    }
    unpack(p, tile, &local);
}
