/* The parts of a simulation's state in a vault. The manual's page on checkpoints lists the arrays. */
#ifndef STATE_H
#define STATE_H

#include "../engine/run.h"
#include "vault.h"

/* The fixed particles of one stored boundary, and where they begin among the present ones. */
typedef struct fixed_run {
    int64_t count, first;
} fixed_run;

/* How what is stored goes into the present scene; -1 leaves something out. In a resumed run all stays as it is. */
typedef struct translation {
    bool is_resumed;
    int *species, *bond_groups;
    int *history; /* for each value here, the stored one */
    int64_t *walls;
    fixed_run *fixed;
    size_t species_count, bond_group_count, wall_count, fixed_runs;
} translation;

typedef struct state {
    vault file;
    simulation *sim;
    translation into;
    /* The solids that are not their species' own. */
    struct variant {
        const scree_solid *solid;
        int32_t species;
    } * variants;
    size_t variant_count;
    void *variant_tree;
} state;

/* Call this after the vault's last use. It returns whether all went well. */
bool state_close(state *kept);

/* The id that a stored particle has here, or NO_ID. */
#define NO_ID INT64_MIN
static inline int64_t translate_id(const translation *into, int64_t id) {
    for (size_t k = 0; id < 0 && k < into->fixed_runs; k++) {
        const fixed_run own = into->fixed[k];
        if (id >= -own.count) return own.first < 0 ? NO_ID : id - own.first;
        id += own.count;
    }
    return id >= 0 ? id : NO_ID;
}

/* state.c. Saves all but the run's own progress; `order` is a snapshot's. */
void state_save(state *kept, const uint32_t *order);
void state_resume(state *kept);

/* variants.c. Save them after all that may number one, and load them before. A species' own solid has the number -1. */
int32_t variants_number(state *kept, const scree_solid *solid, int species);
const scree_solid *variants_solid(state *kept, int32_t number, int species);
void variants_save(state *kept);
void variants_load(state *kept);
void variants_release(state *kept);

/* particles.c */
void particles_save(state *kept, const uint32_t *order);
void particles_load(state *kept);

/* pairs.c. Loading builds the lists. */

void pairs_save(state *kept);
void pairs_load(state *kept);

/* joints.c */
texts joints_group_names(vault *file, const scene *loaded);
void joints_save(state *kept);
void joints_load(state *kept);

/* archive.c. `keep` may be NULL. */
void archive_keep(state *kept, const char *name, scree_keep *keep, void *self);

/* progress.c: the run's own. Its outputs must have been initialised. */
void progress_save(state *kept, run *going);
void progress_load(state *kept, run *going);

/* writers.c: the outputs. Loading opens those that were open, and changes none of their files. */
void writers_save(state *kept, outputs *all);
void writers_load(state *kept, outputs *all);

#endif
