/* Pairs of balls, a tile at a time. The tile's particles are packed into rows of four values that stay in the cache.
 * Four rows at a time are transposed into the columns that the detector and the laws read, and back. */
#include "ball_batch.h"

#include <string.h>

typedef struct packed {
    quad *place;     /* position and radius */
    quad (*move)[2]; /* velocity and inverse mass; spin and material */
    quad (*load)[2]; /* force and energy; torque and overlap */
    double *travel;  /* only if the tile has `due` */
    bool one_material;
} packed;

typedef double duo __attribute__((vector_size(2 * sizeof(double)), may_alias));

#define JOIN(low, high) __builtin_shufflevector(low, high, 0, 1, 2, 3)

/* It moves whole halves first: a shuffle across them is slow on many processors. */
SCREE_KERNEL void transpose(const quad *a, const quad *b, const quad *c, const quad *d, quad *w, quad *x, quad *y,
                            quad *z) {
    const duo *first = (const duo *)a, *second = (const duo *)b, *third = (const duo *)c, *fourth = (const duo *)d;
    const quad ac_low = JOIN(first[0], third[0]), bd_low = JOIN(second[0], fourth[0]),
               ac_high = JOIN(first[1], third[1]), bd_high = JOIN(second[1], fourth[1]);
    *w = __builtin_shufflevector(ac_low, bd_low, 0, 4, 2, 6), *x = __builtin_shufflevector(ac_low, bd_low, 1, 5, 3, 7);
    *y = __builtin_shufflevector(ac_high, bd_high, 0, 4, 2, 6),
    *z = __builtin_shufflevector(ac_high, bd_high, 1, 5, 3, 7);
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

/* Values i to i + 3 of a vector's columns, and four others, become four rows. */
SCREE_KERNEL void pack_rows(double *const *vector, size_t i, const quad *last, quad *rows, size_t stride) {
    const quad x = *(const scree_loose_quad *)(vector[0] + i), y = *(const scree_loose_quad *)(vector[1] + i),
               z = *(const scree_loose_quad *)(vector[2] + i);
    transpose(&x, &y, &z, last, rows, rows + stride, rows + 2 * stride, rows + 3 * stride);
}

SCREE_VECTORISED static void pack(const scree_particles *particles, const scree_tile *tile, packed *local) {
    const scree_particles p = *particles;
    const packed rows = *local;
    const size_t begin = tile->begin, own = tile->end - begin, count = own + tile->guest_count,
                 by_fours = own - own % 4;
    int mixed = 0;
    for (size_t k = 0, i = begin; k < by_fours; k += 4, i += 4) {
        const quad reach = *(const scree_loose_quad *)(p.reach + i),
                   lightness = *(const scree_loose_quad *)(p.inverse_mass + i),
                   material = {p.material[i], p.material[i + 1], p.material[i + 2], p.material[i + 3]};
        pack_rows(p.position, i, &reach, rows.place + k, 1);
        pack_rows(p.velocity, i, &lightness, rows.move[k], 2), pack_rows(p.spin, i, &material, rows.move[k] + 1, 2);
    }
    for (size_t i = begin; i < begin + by_fours; i++) mixed |= p.material[i] ^ p.material[begin];
    for (size_t k = by_fours; k < count; k++) {
        size_t i = scree_tile_particle(tile, k);
        rows.place[k] = (quad){p.position[0][i], p.position[1][i], p.position[2][i], p.reach[i]};
        rows.move[k][0] = (quad){p.velocity[0][i], p.velocity[1][i], p.velocity[2][i], p.inverse_mass[i]};
        rows.move[k][1] = (quad){p.spin[0][i], p.spin[1][i], p.spin[2][i], p.material[i]};
        mixed |= p.material[i] ^ p.material[begin];
    }
    memset(rows.load, 0, count * sizeof *rows.load);
    for (size_t k = 0; tile->due && k < count; k++) rows.travel[k] = p.travel[scree_tile_particle(tile, k)];
    local->one_material = !mixed;
}

SCREE_KERNEL void unpack_rows(const quad *rows, double *const *vector, double *last, size_t i) {
    quad x, y, z, w;
    transpose(rows, rows + 2, rows + 4, rows + 6, &x, &y, &z, &w);
    *(scree_loose_quad *)(vector[0] + i) = x, *(scree_loose_quad *)(vector[1] + i) = y,
                                      *(scree_loose_quad *)(vector[2] + i) = z, *(scree_loose_quad *)(last + i) = w;
}

SCREE_VECTORISED static void unpack(const scree_particles *particles, const scree_tile *tile, const packed *local) {
    const scree_particles p = *particles;
    const size_t end = tile->end;
    quad(*load)[2] = local->load;
    size_t i = tile->begin;
    for (; i + 4 <= end; i += 4, load += 4)
        unpack_rows(*load, p.force, p.elastic_energy, i), unpack_rows(*load + 1, p.torque, p.overlap, i);
    for (; i < end; i++, load++) {
        const quad force = (*load)[0], torque = (*load)[1];
        scree_set(p.force, i, vec(force[0], force[1], force[2])),
            scree_set(p.torque, i, vec(torque[0], torque[1], torque[2]));
        p.elastic_energy[i] = force[3], p.overlap[i] = torque[3];
    }
}

/* A bit for each of RUN pairs that is within the laws' reach. */
SCREE_KERNEL uint32_t test_run(const uint32_t (*pairs)[2], const quad *place, const scree_cell *cell, double reach) {
    scree_quad_mask near = {0};
    SCREE_UNROLLED
    for (int group = 0; group < RUN; group += 4) {
        quad rows[4], offset[3] = {0}, limit = {0};
        for (int k = 0; k < 4; k++)
            rows[k] = place[pairs[group + k][0]] - place[pairs[group + k][1]] * (quad){1, 1, 1, -1};
        transpose(rows, rows + 1, rows + 2, rows + 3, offset, offset + 1, offset + 2, &limit);
        if (cell)
            scree_fold_quad(offset, cell->length.x), scree_fold_quad(offset + 1, cell->length.y),
                scree_fold_quad(offset + 2, cell->length.z);
        limit += reach;
        near |=
            (scree_quad_mask)(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2] < limit * limit) &
            (scree_quad_mask){1, 2, 4, 8} << group;
    }
    return (uint32_t)(near[0] | near[1] | near[2] | near[3]);
}

/* A bit for each of RUN flags. The product brings the low bits of eight bytes together in its top byte. */
SCREE_KERNEL uint32_t flag_bits(const bool *flags) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && RUN == 16, "the flags are read as two words");
    uint64_t words[2];
    memcpy(words, flags, sizeof words);
    return (uint32_t)(words[0] * 0x0102040810204080U >> 56 | words[1] * 0x0102040810204080U >> 56 << 8);
}

/* Lists pairs within the laws' reach until a block is waiting, and returns the first pair not yet looked at. */
SCREE_VECTORISED static size_t select_pairs(const scree_world *world, const scree_tile *tile, const packed *local,
                                            ball_batch *block, size_t index) {
    const scree_tile own = *tile;
    const scree_cell cell = world->host->cell;
    const bool periodic = vec_norm2(cell.length) > 0;
    const size_t stride = world->pairs->history_stride;
    const double reach = world->laws->reach;
    size_t count = block->waiting;
    for (; index < own.pair_count && count < SCREE_BLOCK; index += RUN) {
        const size_t left = own.pair_count - index;
        uint32_t touching, touched;
        if (left >= RUN) {
            touching = periodic ? test_run(own.pairs + index, local->place, &cell, reach)
                                : test_run(own.pairs + index, local->place, NULL, reach);
            touched = flag_bits(own.touching + index);
        } else {
            uint32_t pairs[RUN][2] = {0};
            bool flags[RUN] = {0};
            memcpy(pairs, own.pairs + index, left * sizeof *pairs), memcpy(flags, own.touching + index, left);
            touching = test_run((const uint32_t(*)[2])pairs, local->place, &cell, reach) & ((1U << left) - 1),
            touched = flag_bits(flags);
        }
        /* The history comes from far out in memory, and `gather` skips through it too unevenly to be foreseen. */
        for (size_t at = 0; left >= SCREE_BLOCK + RUN && at < RUN * stride; at += 8)
            __builtin_prefetch(own.history + (index + SCREE_BLOCK) * stride + at, 1);
        for (uint32_t changed = touching ^ touched; changed; changed &= changed - 1) {
            const size_t k = index + (size_t)__builtin_ctz(changed);
            if (!(own.touching[k] = !own.touching[k])) memset(own.history + k * stride, 0, stride * sizeof(double));
        }
        for (; touching; touching &= touching - 1)
            block->pair[count++] = (uint32_t)index + (uint32_t)__builtin_ctz(touching);
    }
    block->waiting = count;
    return index;
}

/* The same, but it looks only at the pairs that have travelled far enough to touch. */
static size_t select_due_pairs(const scree_world *world, const scree_tile *tile, const packed *local, ball_batch *block,
                               size_t index) {

    const scree_tile own = *tile;
    const size_t stride = world->pairs->history_stride;
    size_t count = block->waiting;
    for (; index < own.pair_count && count < SCREE_BLOCK; index += RUN) {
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
    block->waiting = count;
    return index;
}

static void open_block(ball_batch *block) {
    const size_t count = block->waiting < SCREE_BLOCK ? block->waiting : SCREE_BLOCK;
    for (size_t pad = count; pad % 4; pad++) block->pair[pad] = block->pair[0];
    block->balls.count = block->laws.contacts.count = count, block->waiting -= count;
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

SCREE_VECTORISED static void describe(ball_batch *block, double reach) { describe_balls(block, reach); }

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
    find_torques(block);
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
    block.laws.contacts.step = now->step, block.waiting = 0;
    for (size_t lane = 0; local.one_material && lane < SCREE_BLOCK && lane < tile->pair_count; lane++)
        set_coefficients(world->laws, &block, lane, p->material[tile->begin], p->material[tile->begin]);
    for (size_t next = 0; next < tile->pair_count || block.waiting;) {
        next = (tile->due ? select_due_pairs : select_pairs)(world, tile, &local, &block, next);
        open_block(&block), gather(world, tile, &local, &block);
        for (size_t lane = 0; !local.one_material && lane < block.balls.count; lane++)
            set_coefficients(world->laws, &block, lane, block.material[0][lane], block.material[1][lane]);
        world->ball_detector->detect(&block.balls);
        describe(&block, world->laws->reach);
        gather_tile_quantities(world, tile, block.pair, &block.laws);
        scree_apply_laws(&block.laws, world->laws);
        add_tile_fluxes(world, tile, block.pair, &block.laws);
        scatter(world, tile, &local, &block);
        memcpy(block.pair, block.pair + SCREE_BLOCK, RUN * sizeof *block.pair);
    }
    unpack(p, tile, &local);
}
