/* The host's side of a device. */
#ifndef DEVICE_STATE_H
#define DEVICE_STATE_H

#include "../text/linker.h"
#include "choice.h"
#include "frame.h"

/* A function that the program has. */
typedef struct form {
    scree_any_function *function;
    const char *name;
    size_t self_size;
} form;

typedef struct names {
    const char **items;
    size_t count;
} names;

typedef struct program {
    linker texts;
    struct joined_module {
        const scree_module_table *table;
        int number;
    } * modules;
    form *forms;
    size_t module_count, form_count;
    names distances, faces; /* a solid has its place among these, counted from 1, for each pointer */
    size_t node_room, part_room;
    bool probes_faces, has_sheets;
    const char *checks; /* of the instances' sizes */
    bool is_built;
} program;

/* What never changes is packed into slabs. */
typedef struct cargo {
    scree_carrier carrier;
    device *owner;
    struct carried {
        const void *original;
        size_t bytes;
        void *address;
    } * table;
    size_t room, count;
    char *slab, *slab_address;
    size_t used, sent;
} cargo;

typedef struct ball_room {
    buffer counts, first, entries, history;
} ball_room;

/* The data of each buffer here, and in the frame, is on the device. */
struct device {
    simulation *sim;
    found_device found;
    void *self; /* the back end's */
    const char *label;
    size_t used;
    bool has_failed;
    scree_error error;
    program program;
    cargo cargo;

    /* The frame, the solver's instance, the walls and the equipment go in one piece. */
    frame *staged;
    buffer frame_room;
    size_t frame_bytes, solver_at, walls_at, equipment_at;
    const scree_device_steps_table *steps;

    buffer columns[MAX_COLUMNS], host_solids; /* the last has each particle's solid as the host knows it */
    ball_room balls, old_balls;
    buffer partners, marks, due, pool, sums, spare;
    buffer bond_items, bond_results, bond_history;
    grid_census sizes; /* with no skin, and no box */
    size_t listed_count, slot_count;

    unsigned fetched; /* the parts of which the host's copy is true */
    bool has_begun, is_edited;
};

static inline size_t slices_of(size_t count) { return (count + SCREE_SLICE - 1) / SCREE_SLICE; }

/* memory.c */
#define DEVICE_FAIL(own, ...) ((void)((own)->has_failed = (own)->has_failed || !scree_fail(&(own)->error, __VA_ARGS__)))
/* As buffer_fit. */
void *device_fit(device *own, buffer *room, size_t count, size_t size);
void device_discard(device *own, buffer *room);
void device_write(device *own, void *address, const void *data, size_t bytes);
void device_read(device *own, void *data, const void *address, size_t bytes);
/* Fits, and writes. */
void *device_put(device *own, buffer *room, const void *data, size_t count, size_t size);
void device_launch(device *own, job work, size_t count);

/* forms.c */
/* NULL after a failure. `role` names the callback in messages. */
const form *program_find(device *own, scree_any_function *function, const scree_plugin *plugin, const char *role);
#define FIND_FORM(own, plugin, holder, callback) \
    program_find(own, (scree_any_function *)(holder)->callback, plugin, #callback)
/* The number of a function for solids. */
size_t program_number(device *own, names *list, const char *name);
/* Says which plugin it is, and where the scene has it. */
void device_refuse(device *own, const scree_plugin *plugin, const char *reason);

/* program.c. Build it once every solid that it must know has been carried. */
void program_open(device *own);
void program_build(device *own);

/* cargo.c */
void cargo_open(device *own);
/* Whatever its original. */
void *cargo_add(device *own, const void *contents, size_t bytes);
/* Fills `copy` with an instance as the device is to have it. */
void cargo_copy_instance(device *own, const scree_plugin *plugin, void *copy, const void *self, size_t size);
void *cargo_instance(device *own, const scree_plugin *plugin, const void *self, size_t size);
/* Sends what has been added since. */
void cargo_flush(device *own);
void cargo_release(cargo *all);
/* The address of something that was carried, or NULL. */
void *cargo_find(const cargo *all, const void *original, size_t bytes);

/* solids.c */
const scree_solid *device_solid(device *own, const scree_solid *solid);

/* mirror.c */
void mirror_open(device *own);
/* Brings the frame up to date with the host's simulation, and sends it. */
void mirror_send(device *own);
/* Takes it back with what the kernels have noted in it. Call it before the next send. */
void mirror_fetch(device *own);

/* particles.c and contacts.c */
void send_particles(device *own);
void fetch_particles(device *own);
void send_contacts(device *own);
void fetch_pairs(device *own, bool with_points);

/* lists.c */
void device_list(device *own, bool sorts);

#endif
