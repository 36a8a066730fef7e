#include <scree/random.h>
#include <scree/sampling.h>

enum { SIDE = SCREE_BLOCK_SIDE, JITTER_BITS = 21 };
_Static_assert(SIDE *SIDE *SIDE == SCREE_BLOCK, "a block's points must fill a batch, and a mask");

scree_lattice scree_lattice_in(scree_box box, double points) {
    const double side = cbrt(box_volume(box) * SCREE_BLOCK / points);
    scree_lattice lattice = {box.min};
    for (int axis = 0; axis < 3; axis++) {
        const double length = vec_get(box_size(box), axis), blocks = ceil(length / side);
        lattice.blocks[axis] = (long)blocks, lattice.spacing = vec_with(lattice.spacing, axis, length / blocks / SIDE);
    }
    return lattice;
}

void scree_lattice_block(const scree_lattice *lattice, size_t block, scree_samples *samples) {
    scree_random random = scree_random_stream(0, block);
    uint64_t bits[SCREE_BLOCK];
    for (int i = 0; i < SCREE_BLOCK; i++) bits[i] = scree_random_bits(&random);
    for (int axis = 0, stride = 1; axis < 3; block /= (size_t)lattice->blocks[axis++], stride *= SIDE) {
        const double spacing = vec_get(lattice->spacing, axis);
        samples->first[axis] = SIDE * ((long)block % lattice->blocks[axis]);
        const double start = vec_get(lattice->origin, axis) + spacing * (double)samples->first[axis];
        for (int i = 0; i < SCREE_BLOCK; i++) {
            const int cell = i / stride % SIDE,
                      draw = (int)(bits[i] >> (JITTER_BITS * axis) & ((1U << JITTER_BITS) - 1));
            samples->at[axis][i] =
                start + spacing * (cell + (lattice->is_centred ? 0.5 : (draw + 0.5) / (1 << JITTER_BITS)));
        }
        samples->centre = vec_with(axis ? samples->centre : vec(0, 0, 0), axis, start + spacing * SIDE / 2);
    }
    samples->radius = vec_norm(lattice->spacing) * SIDE / 2;
}

SCREE_VECTORISED static void bring_to_body(const scree_placed *body, const scree_samples *samples,
                                           scree_seen_samples *seen) {
    const scree_frame frame = frame_of(body->orientation);
    const scree_vec position = body->position, centre = body->solid->facts.centre;
    SCREE_INDEPENDENT
    for (int i = 0; i < SCREE_BLOCK; i++) {
        scree_vec own = vec_add(frame_unrotate(frame, vec_sub(scree_sample(samples, i), position)), centre);
        seen->at[0][i] = own.x, seen->at[1][i] = own.y, seen->at[2][i] = own.z;
    }
}

bool scree_see_samples(const scree_placed *body, const scree_samples *samples, double range, scree_seen_samples *seen) {
    if (range < INFINITY && scree_placed_distance(body, samples->centre) > samples->radius + range) return false;
    bring_to_body(body, samples, seen);
    body->solid->distances(body->solid->self, SCREE_BLOCK, seen->at[0], seen->at[1], seen->at[2], seen->distance);
    return true;
}

typedef struct marking {
    const scree_samples *samples;
    double depth;
    uint64_t mask;
} marking;

static void mark(void *context, size_t body, const scree_placed *image) {
    (void)body;
    marking *found = context;
    scree_seen_samples seen;
    if (!scree_see_samples(image, found->samples, 0, &seen)) return;
    for (int i = 0; i < SCREE_BLOCK; i++) found->mask |= (uint64_t)(seen.distance[i] < -found->depth) << i;
}

uint64_t scree_samples_within(const scree_bins *bins, const scree_samples *samples, double depth) {
    marking found = {samples, depth};
    scree_bins_visit(bins, samples->centre, samples->radius, mark, &found);
    return found.mask;
}

uint64_t scree_samples_in_walls(const scree_host *host, const scree_samples *samples, bool obstacles) {
    marking found = {samples};
    for (size_t w = 0; w < host->wall_count; w++)
        if (scree_is_obstacle(&host->walls[w]) == obstacles && !host->walls[w].placed.solid->sheet)
            mark(&found, w, &host->walls[w].placed);
    return found.mask;
}
