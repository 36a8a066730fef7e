#include "store.h"

#include "bulk.h"

#include "parallel.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, PAGE = 4096, COPY_GRAIN = 8192 };

static void add_columns(store *all, void *pointers, int count, size_t size) {
    for (int k = 0; k < count; k++)
        all->columns[all->column_count++] = (struct column){(void **)pointers + k, size, NULL};
}

void store_init(store *all, int state_count, int quantity_count) {
    *all = (store){.state_count = state_count};
    scree_particles *p = &all->particles;
    add_columns(all, &p->id, 1, sizeof *p->id);
    add_columns(all, &p->solid, 1, sizeof(void *));
    void *narrow[] = {&p->species, &p->material, &p->boundary, &all->listed_index};
    for (size_t k = 0; k < sizeof narrow / sizeof *narrow; k++) add_columns(all, narrow[k], 1, sizeof(int32_t));
    double **vectors[] = {p->position, p->velocity, p->spin, p->momentum, p->force, p->torque, all->listed_position};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) add_columns(all, vectors[k], 3, sizeof(double));
    double **scalars[] = {&p->mass,   &p->inverse_mass, &p->reach,         &p->equal_radius,
                          &p->travel, &p->overlap,      &p->elastic_energy};
    for (size_t k = 0; k < sizeof scalars / sizeof *scalars; k++) add_columns(all, scalars[k], 1, sizeof(double));
    add_columns(all, p->orientation, 4, sizeof(double));
    add_columns(all, p->inverse_inertia, 6, sizeof(double));
    add_columns(all, p->state, state_count, sizeof(double));
    add_columns(all, p->carried, quantity_count, sizeof(double)),
        add_columns(all, p->flux, quantity_count, sizeof(double));
}

void store_init_like(store *all, const store *model) {
    *all = (store){.column_count = model->column_count, .state_count = model->state_count};
    for (int k = 0; k < all->column_count; k++)
        all->columns[k] = (struct column){(char *)all + ((const char *)model->columns[k].pointer - (const char *)model),
                                          model->columns[k].size};
}

void store_release(store *all) {
    for (int k = 0; k < all->column_count; k++) bulk_free(all->columns[k].memory), all->columns[k].memory = NULL;
    bulk_free(all->scratch), all->scratch = NULL, all->particles.count = all->capacity = 0;
}

size_t store_row_bytes(const store *all) {
    size_t bytes = 0;
    for (int k = 0; k < all->column_count; k++) bytes += all->columns[k].size;
    return bytes;
}

size_t store_bytes_per_particle(const store *all) { return store_row_bytes(all) + sizeof(double); }

/* Each column starts one cache line further into its page than the last, or all would compete for the same sets. */
static char *column_data(const store *all, int k) { return all->columns[k].memory + (size_t)k * CACHE_LINE; }

/* With a constant size, each copy is one move. */
static void copy_value(char *to, const char *from, size_t size) {
    if (size == 8) memcpy(to, from, 8);
    else memcpy(to, from, 4);
}

void store_read_row(const store *all, size_t i, char *row) {
    for (int k = 0; k < all->column_count; row += all->columns[k++].size)
        copy_value(row, column_data(all, k) + i * all->columns[k].size, all->columns[k].size);
}

void store_write_row(const store *all, size_t i, const char *row) {
    for (int k = 0; k < all->column_count; row += all->columns[k++].size)
        copy_value(column_data(all, k) + i * all->columns[k].size, row, all->columns[k].size);
}

static char *allocate(const store *all, size_t bytes) {
    return all->is_bulk && bulk_is_filed(bytes) ? bulk_allocate(bytes, 1) : aligned_alloc(PAGE, bytes);
}

static bool size_column(store *all, int k, size_t capacity) {
    struct column *column = &all->columns[k];
    char *memory = allocate(all, capacity * column->size + 2 * (size_t)PAGE), *old = column->memory;
    if (!memory) return false;
    char *data = memory + (size_t)k * CACHE_LINE;
    if (old) memcpy(data, column_data(all, k), all->particles.count * column->size);
    else memset(data, 0, all->particles.count * column->size);
    bulk_free(old);
    column->memory = memory;
    memcpy(column->pointer, &data, sizeof data);
    return true;
}

bool store_add_state(store *all, int count) {
    const int first = all->column_count;
    if (all->state_count + count > SCREE_MAX_PARTICLE_STATE) return false;
    add_columns(all, all->particles.state + all->state_count, count, sizeof(double)), all->state_count += count;
    for (int k = first; k < all->column_count; k++)
        if (!size_column(all, k, all->capacity)) return false;
    return true;
}

/* Either all six are made, or none. */
static bool add_load_columns(store *all, double **force, double **torque) {
    const int first = all->column_count;
    if (force[0]) return true;
    add_columns(all, force, 3, sizeof(double)), add_columns(all, torque, 3, sizeof(double));
    bool ok = true;
    for (int k = first; ok && k < all->column_count; k++) ok = size_column(all, k, all->capacity);
    while (!ok && all->column_count > first)
        bulk_free(all->columns[--all->column_count].memory), force[0] = torque[0] = NULL;
    return ok;
}

bool store_add_loads(store *all, bool with_added, scree_error *error) {
    return (add_load_columns(all, all->particles.applied_force, all->particles.applied_torque) &&
            (!with_added || add_load_columns(all, all->added_force, all->added_torque))) ||
           scree_fail(error, "out of memory");
}

bool store_reserve(store *all, size_t count) {
    const size_t capacity = (count / PAGE + (count % PAGE || !count)) * PAGE;
    if (capacity <= all->capacity) return true;
    for (int k = 0; k < all->column_count; k++)
        if (!size_column(all, k, capacity)) return false;
    char *scratch = allocate(all, capacity * sizeof(double));
    if (scratch) bulk_free(all->scratch), all->scratch = scratch, all->capacity = capacity;
    return scratch != NULL;
}

bool store_append(store *all, scree_error *error) {
    size_t index = all->particles.count;
    if (index == MAX_PARTICLES) return scree_fail(error, "a scene can have at most %d particles", MAX_PARTICLES);
    if (index == all->capacity && !store_reserve(all, 2 * index))
        return scree_fail(error, "out of memory at %zu particles", index);
    for (int k = 0; k < all->column_count; k++)
        memset(column_data(all, k) + index * all->columns[k].size, 0, all->columns[k].size);
    all->listed_index[index] = NOT_LISTED;
    all->particles.count++;
    return true;
}

typedef struct selecting {
    char *column, *scratch;
    const uint32_t *order;
    size_t size;
} selecting;

static void gather(void *context, size_t begin, size_t end) {
    const selecting job = *(const selecting *)context;
    for (size_t i = begin; job.size == 8 && i < end; i++)
        memcpy(job.scratch + i * 8, job.column + (size_t)job.order[i] * 8, 8);
    for (size_t i = begin; job.size == 4 && i < end; i++)
        memcpy(job.scratch + i * 4, job.column + (size_t)job.order[i] * 4, 4);
}

static void put_back(void *context, size_t begin, size_t end) {
    const selecting *job = context;
    memcpy(job->column + begin * job->size, job->scratch + begin * job->size, (end - begin) * job->size);
}

void store_select(store *all, const uint32_t *order, size_t count) {
    for (int k = 0; count && k < all->column_count; k++) {
        selecting job = {column_data(all, k), all->scratch, order, all->columns[k].size};
        parallel_run(count, COPY_GRAIN, gather, &job), parallel_run(count, COPY_GRAIN, put_back, &job);
    }
    all->particles.count = count;
}

/* Puts two zero bits after each of the low 21. */
static uint64_t spread_bits(uint64_t bits) {
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

typedef struct ordering {
    const scree_particles *particles;
    double per_length;
    keyed *keys;
    uint32_t *order;
} ordering;

/* The curve repeats, so that a particle far away costs the rest nothing. */
static void make_keys(void *context, size_t begin, size_t end) {
    const ordering *job = context;
    for (size_t i = begin; i < end; i++) {
        job->keys[i] = (keyed){0, (uint32_t)i};
        for (int axis = 0; axis < 3; axis++) {
            const int64_t cell =
                (int64_t)floor(scree_clamp(job->particles->position[axis][i] * job->per_length, -1e15, 1e15));
            job->keys[i].key |= spread_bits((uint64_t)(cell + 0x100000) & 0x1fffff) << axis;
        }
    }
}

static void take_order(void *context, size_t begin, size_t end) {
    const ordering *job = context;
    for (size_t i = begin; i < end; i++) job->order[i] = job->keys[i].index;
}

bool store_sort(store *all, double cell_size) {
    const size_t count = all->particles.count;
    keyed *keys = (keyed *)allocate(all, (2 * count * sizeof *keys / PAGE + 1) * PAGE);
    ordering job = {&all->particles, 1 / cell_size, keys};
    if (keys) parallel_run(count, COPY_GRAIN, make_keys, &job), job.keys = parallel_sort(keys, keys + count, count);
    if (job.keys) {
        job.order = (uint32_t *)(job.keys == keys ? keys + count : keys);
        parallel_run(count, COPY_GRAIN, take_order, &job);
        store_select(all, job.order, count);
    }
    const bool ok = job.keys != NULL;
    bulk_free(keys);
    return ok;
}
