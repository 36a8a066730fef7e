/* The free particles in the order of their ids, and then the fixed ones. What follows from a solid is not stored. */
#include "state.h"

typedef struct label {
    int64_t id;
    int32_t species, shape;
} label;
static const member LABEL[] = {MEMBER(label, id), MEMBER(label, species), MEMBER(label, shape), {0}};

static const char *carried_name(vault *file, const scree_host *host, int q) {
    return vault_name(file, "particles/carried", host->quantities[q]->param.name);
}

static void keep_columns(state *kept, const uint32_t *order) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    scree_particles *p = &sim->store.particles;
    const size_t quantities = (size_t)sim->host.quantity_count, applied = p->applied_force[0] ? 3 : 0,
                 added = sim->store.added_force[0] ? 3 : 0;
    const struct {
        const char *name;
        double **columns;
        size_t width;
    } groups[] = {{"position", p->position, 3},
                  {"orientation", p->orientation, 4},
                  {"velocity", p->velocity, 3},
                  {"spin", p->spin, 3},
                  {"momentum", p->momentum, 3},
                  {"force", p->force, 3},
                  {"torque", p->torque, 3},
                  {"travel", &p->travel, 1},
                  {"overlap", &p->overlap, 1},
                  {"elastic_energy", &p->elastic_energy, 1},
                  {"state", p->state, (size_t)sim->store.state_count},
                  {"flux", p->flux, quantities},
                  {"applied_force", p->applied_force, applied},
                  {"applied_torque", p->applied_torque, applied},
                  {"added_force", sim->store.added_force, added},
                  {"added_torque", sim->store.added_torque, added}};
    for (size_t g = 0; g < sizeof groups / sizeof *groups; g++)
        if (groups[g].width)
            vault_columns(file, vault_name(file, "particles", groups[g].name), groups[g].columns, groups[g].width,
                          order, p->count);
    for (int q = 0; q < sim->host.quantity_count; q++)
        vault_columns(file, carried_name(file, &sim->host, q), &p->carried[q], 1, order, p->count);
}

void particles_save(state *kept, const uint32_t *order) {
    const scree_particles *p = &kept->sim->store.particles;
    label *labels = vault_bulk(&kept->file, p->count, sizeof *labels);
    if (!labels) return;
    for (size_t k = 0; k < p->count; k++) {
        const size_t i = order[k];
        labels[k] =
            (label){p->id[i], p->species[i], p->id[i] < 0 ? -1 : variants_number(kept, p->solid[i], p->species[i])};
    }
    vault_records(&kept->file, "particles", LABEL, labels, p->count, sizeof *labels);
    bulk_free(labels);
    keep_columns(kept, order);
}

typedef struct motion_row {
    scree_vec position, velocity, spin;
    scree_quat orientation;
    double overlap;
} motion_row;
static const member MOTION[] = {MEMBER(motion_row, position),    MEMBER(motion_row, velocity), MEMBER(motion_row, spin),
                                MEMBER(motion_row, orientation), MEMBER(motion_row, overlap),  {0}};

static bool is_sound(const motion_row *row) {
    return isfinite(vec_norm2(row->position) + vec_norm2(row->velocity) + vec_norm2(row->spin) + row->overlap) &&
           fabs(quat_norm2(row->orientation) - 1) < 1e-6;
}

static void add(state *kept, const label *own, const motion_row *row) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    if (own->id < 0) {
        if (kept->into.is_resumed && vault_require(file, own->id >= -sim->fixed_made, "particles/id"))
            vault_check(file, bodies_fix(sim, -own->id - 1, sim->fixed[-own->id - 1].pose, file->error));
        return;
    }
    if (!vault_require(file, (size_t)own->species < kept->into.species_count && own->id < sim->free_made,
                       "a particle's id or species"))
        return;
    const int species = kept->into.species[own->species];
    const scree_solid *solid = variants_solid(kept, own->shape, species);
    const scree_new_particle made = {species, solid, row->position, row->velocity, row->spin, row->orientation};
    if (solid && vault_check(file, bodies_restore(sim, own->id, &made, file->error)))
        sim->store.particles.overlap[sim->store.particles.count - 1] = row->overlap;
}

static bool follows(int64_t earlier, int64_t id) { return id >= 0 ? earlier >= 0 && id > earlier : id < earlier; }

/* Into a new scene, which has a quantity that was not stored at its species' value. */
static void take_quantities(state *kept, size_t first, size_t rows) {
    const scree_host *host = &kept->sim->host;
    for (int q = 0; q < host->quantity_count; q++) {
        const char *name = carried_name(&kept->file, host, q);
        double *values = vault_rows(&kept->file, name) ? vault_bulk(&kept->file, rows, sizeof *values) : NULL;
        vault_array(&kept->file, name, REAL, values, rows, 1);
        for (size_t i = first; values && i < host->particles->count; i++)
            host->particles->carried[q][i] = values[i - first];
        bulk_free(values);
    }
}

void particles_load(state *kept) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    const size_t first = sim->store.particles.count;
    const size_t count = vault_rows(file, "particles/id");
    label *labels = vault_bulk(file, count, sizeof *labels);
    if (labels) vault_records(file, "particles", LABEL, labels, count, sizeof *labels);
    motion_row *rows = vault_bulk(file, count, sizeof *rows);
    if (rows) vault_records(file, "particles", MOTION, rows, count, sizeof *rows);
    for (size_t k = 0; labels && rows && k < count; k++)
        if (vault_require(file, is_sound(&rows[k]) && (!k || follows(labels[k - 1].id, labels[k].id)),
                          "a particle's id or motion"))
            add(kept, &labels[k], &rows[k]);
    bulk_free(labels), bulk_free(rows);
    if (!kept->into.is_resumed) take_quantities(kept, first, count);
    else if (!file->has_failed &&
             (!vault_rows(file, "particles/added_force") || vault_check(file, loads_allow_adding(sim, file->error))))
        keep_columns(kept, NULL);
}
