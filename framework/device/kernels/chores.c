/* The tasks that most steps do without. They share a kernel, since each kernel takes a while to compile. */
#include "kernels.h"

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

static void gather(const job *work, size_t i) {
    if (work->number == sizeof(uint64_t)) ((uint64_t *)work->to)[i] = ((const uint64_t *)work->from)[work->order[i]];
    else ((uint32_t *)work->to)[i] = ((const uint32_t *)work->from)[work->order[i]];
}

static void sum_chunk(const job *work, size_t chunk) {
    uint32_t sum = 0;
    for (size_t k = chunk * SCAN_CHUNK; k < lesser((chunk + 1) * SCAN_CHUNK, work->number); k++)
        sum += ((const uint32_t *)work->from)[k];
    ((uint32_t *)work->to)[chunk] = sum;
}

static void spread_chunk(const job *work, size_t chunk) {
    uint32_t *values = work->to, sum = chunk ? ((const uint32_t *)work->from)[chunk - 1] : 0;
    for (size_t k = chunk * SCAN_CHUNK; k < lesser((chunk + 1) * SCAN_CHUNK, work->number); k++)
        values[k] = sum += values[k];
}

static void measure_box(frame *shared, size_t i) {
    for (int axis = 0; axis < 3; axis++) {
        const double position = shared->sim.store.particles.position[axis][i];
        raise_to(&shared->extremes[axis], ordered_bits(-position)),
            raise_to(&shared->extremes[3 + axis], ordered_bits(position));
    }
}

static void note_key(const simulation *sim, size_t i) {
    const size_t key = (size_t)(sim->store.particles.id[i] + sim->fixed_made);
    if (key < sim->bonds.key_count) ((uint32_t *)sim->bonds.place_room.data)[key] = (uint32_t)i;
}

static void move_points(frame *shared, scree_manifold *manifold) {
    if (!manifold->anchors) return;
    uint64_t *words = (uint64_t *)(shared->pool + scree_atomic_add_wide(&shared->pool_used, manifold->capacity));
    for (size_t k = 0; k < manifold->capacity / sizeof *words; k++) words[k] = ((const uint64_t *)manifold->anchors)[k];
    manifold->anchors = (scree_anchor *)words;
}

static energy_census count_energy(const simulation *sim, size_t piece, size_t of_particles) {
    const size_t begin = (piece < of_particles ? piece : piece - of_particles) * DEVICE_AUDIT_GRAIN,
                 end = begin + DEVICE_AUDIT_GRAIN;
    return piece < of_particles ? guards_count_particles(sim, begin, lesser(end, sim->store.particles.count))
                                : guards_count_bonds(sim, begin, lesser(end, sim->bonds.count));
}

static void count_force(frame *shared, size_t boundary, size_t item) {
    force_tally own = shared->tally;
    motion_count_forces(&shared->sim, &shared->sim.equipment[boundary], &own, item, item + 1);
    raise_number(&shared->greatest, own.greatest);
    if (own.sum) scree_atomic_add_wide(&shared->sum, (uint64_t)own.sum);
}

void run_chore(const void *given, size_t i) {
    const job work = job_at(given);
    frame *shared = work.shared;
    simulation *sim = &shared->sim;
    const scree_particles *p = &sim->store.particles;
    check_sizes();
    (void)sizeof(char[sizeof(frame) == frame_bytes ? 1 : -1]);
    switch (work.what) {
    case FILL: ((uint32_t *)work.to)[i] = (uint32_t)work.number; break;
    case GATHER: gather(&work, i); break;
    case COPY: ((uint32_t *)work.to)[i] = ((const uint32_t *)work.from)[i]; break;
    case SUM_CHUNK: sum_chunk(&work, i); break;
    case SPREAD_CHUNK: spread_chunk(&work, i); break;
    case MEASURE_BOX: measure_box(shared, i); break;
    case COUNT_ITEM: grid_count_items(&sim->lists.cells, p, i, i + 1); break;
    case PLACE_ITEM: grid_place_items(&sim->lists.cells, p, i, i + 1); break;
    case COUNT_PARTNERS: count_partners(shared, i); break;
    case MEASURE_SLICE: shared->balls.first[i + 1] = slice_size(&shared->balls, i, p->count); break;
    case LIST_PARTNERS: list_partners(shared, i); break;
    case FILL_PAIRS: lists_fill_pairs(&sim->lists, &sim->store, &sim->host, &sim->detectors, i, i + 1); break;
    case NOTE_PLACE: lists_note_places(&sim->store, i, i + 1); break;
    case NOTE_KEY: note_key(sim, i); break;
    case FIND_ENDS: bonds_find_ends(&sim->bonds, i); break;
    case MEASURE_POOL: scree_atomic_add_wide(&shared->sum, sim->lists.pairs.manifolds[i].capacity); break;
    case MOVE_POINTS: move_points(shared, &sim->lists.pairs.manifolds[i]); break;
    case BREAK_BOND: ((scree_breakage *)work.to)[i] = bonds_break(sim, sim->bonds.breaking[i]); break;
    case COUNT_ENERGY: ((energy_census *)work.to)[i] = count_energy(sim, i, work.number); break;
    case COUNT_FORCE: count_force(shared, work.number, i); break;
    case MEASURE_RADIUS:
        raise_number(&shared->greatest,
                     distance_from_line(scree_get(p->position, i), shared->centre, shared->axis) + p->reach[i]);
        break;
    default: break;
    }
}
