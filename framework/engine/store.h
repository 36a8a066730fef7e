/* The particle store: grows, reorders and thins all the columns together. */
#ifndef STORE_H
#define STORE_H

#include <scree/particles.h>

#define NOT_LISTED UINT32_MAX
enum { MAX_PARTICLES = 200000000, MAX_COLUMNS = 96 };

typedef struct store {
    scree_particles particles;
    size_t capacity;
    /* As of the last build of the lists. */
    uint32_t *listed_index;
    double *listed_position[3];
    double *added_force[3], *added_torque[3]; /* by a driving program; NULL until it adds any */

    struct column {
        void *pointer; /* the address of the array's pointer */
        size_t size;
        char *memory;
    } columns[MAX_COLUMNS];
    int column_count, state_count;
    bool is_bulk; /* see bulk.h */
    char *scratch;
} store;

/* The store must not be moved afterwards. */
void store_init(store *all, int state_count, int quantity_count);
/* An empty one with the same columns, in the same order. */
void store_init_like(store *all, const store *model);
/* It can be filled again. Until then its pointers only tell which columns it has. */
void store_release(store *all);
size_t store_bytes_per_particle(const store *all);
/* Makes the columns of the applied loads, and perhaps of the added ones, if they are not there yet. */
bool store_add_loads(store *all, bool with_added, scree_error *error);
/* More values for each particle, after those that it has. */
bool store_add_state(store *all, int count);
bool store_reserve(store *all, size_t count);
/* A particle's values in all the columns, end to end. */
size_t store_row_bytes(const store *all);
void store_read_row(const store *all, size_t i, char *row);
void store_write_row(const store *all, size_t i, const char *row);
/* Adds a particle of zeros. */
bool store_append(store *all, scree_error *error);
/* Keeps the `count` particles that `order` lists, in that order. */
void store_select(store *all, const uint32_t *order, size_t count);
/* Puts the particles in the order of Morton's curve through cells of the given size. */
bool store_sort(store *all, double cell_size);

#endif
