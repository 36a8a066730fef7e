#include "origin.h"

#include "identity.h"
#include "layout.h"

/* A later release may work a volume out a little differently. */
static const double SAME_SIZE = 1e-3;

typedef struct boundaries {
    boundary_facts *items;
    size_t count;
    size_t *matches; /* for each of the scene's, the stored one that it continues, or `count` */
} boundaries;

static bool is_at_home(const scene_boundary *own, const boundary_facts *stored) {
    return vec_distance(own->translate, stored->home.position) <= 1e-12 * vec_norm(own->translate) &&
           quat_chord(own->orientation, stored->home.orientation) < 1e-7;
}

static boundaries match_boundaries(vault *file, const scene *loaded) {
    const texts stored = vault_texts(file, "boundaries/name", (texts){0}), own = boundary_names(file, loaded);
    boundaries all = {.count =
                          vault_require(file, stored.count <= MAX_BOUNDARIES, "boundaries/name") ? stored.count : 0};
    all.items = arena_alloc(&file->memory, all.count, sizeof *all.items),
    all.matches = arena_alloc(&file->memory, own.count, sizeof *all.matches);
    vault_records(file, "boundaries", BOUNDARY_FACTS, all.items, all.count, sizeof *all.items);
    for (size_t b = 0; b < own.count; b++) {
        const size_t k = texts_find(stored, own.items[b]);
        all.matches[b] = k < all.count && is_at_home(&loaded->boundaries[b], &all.items[k]) ? k : all.count;
    }
    return all;
}

bool origin_open(state **origin, simulation *sim, scree_error *error) {
    scene *loaded = sim->scene;
    if (!loaded->start_from) return true;
    state *kept = *origin = arena_alloc(&loaded->reader.memory, 1, sizeof *kept);
    vault *file = &kept->file;
    kept->sim = sim;
    if (!vault_open(file, loaded->origin_path, error)) return false;
    const boundaries all = match_boundaries(file, loaded);
    for (size_t b = 0; b < loaded->boundary_count; b++) {
        if (all.matches[b] == all.count) continue;
        const scree_placed *pose = &all.items[all.matches[b]].pose;
        if (vault_require(file, isfinite(vec_norm2(pose->position)) && fabs(quat_norm2(pose->orientation) - 1) < 1e-6,
                          "a boundary's pose"))
            loaded->boundaries[b].start = *pose;
        if (vec_distance(pose->position, loaded->boundaries[b].translate) > 0 ||
            quat_chord(pose->orientation, loaded->boundaries[b].orientation) > 1e-7)
            identity_check_boundary(kept, all.matches[b], &loaded->boundaries[b]);
    }
    return !file->has_failed;
}

static void translate_walls(state *kept) {
    vault *file = &kept->file;
    translation *into = &kept->into;
    const boundaries all = match_boundaries(file, kept->sim->scene);
    for (size_t k = 0; k < all.count; k++) {
        const boundary_facts *stored = &all.items[k];
        const equipment *own = NULL;
        for (size_t b = 0; b < kept->sim->scene->boundary_count; b++)
            if (all.matches[b] == k) own = &kept->sim->equipment[b];
        if (!vault_require(file,
                           stored->wall_count <= SCREE_MAX_BOUNDARY_WALLS + 1 &&
                               (size_t)stored->fixed_count <= MAX_PARTICLES,
                           "a boundary"))
            return;
        const bool is_same = own && own->wall_count == stored->wall_count && own->fixed_count == stored->fixed_count;
        for (size_t w = 0; w < stored->wall_count; w++)
            ARENA_APPEND(&file->memory, into->walls, into->wall_count, is_same ? (int64_t)(own->first_wall + w) : -1);
        ARENA_APPEND(&file->memory, into->fixed, into->fixed_runs,
                     (fixed_run){stored->fixed_count, is_same ? own->first_fixed : -1});
    }
}

static void translate_species(state *kept) {
    vault *file = &kept->file;
    const simulation *sim = kept->sim;
    const texts names = vault_texts(file, "species/name", (texts){0});
    if (!vault_require(file, names.count <= MAX_SPECIES, "species/name")) return;
    species_facts *stored = arena_alloc(&file->memory, names.count, sizeof *stored);
    vault_records(file, "species", SPECIES_FACTS, stored, names.count, sizeof *stored);
    for (size_t k = 0; k < names.count && !file->has_failed; k++) {
        int s = (int)sim->host.species_count - 1;
        while (s >= 0 && strcmp(sim->species[s].name, names.items[k]) != 0) s--;
        ARENA_APPEND(&file->memory, kept->into.species, kept->into.species_count, stored[k].count ? s : -1);
        if (!stored[k].count) continue;
        const scree_shape_facts *own = s < 0 || sim->species[s].is_agglomerate ? NULL : &sim->species[s].solid->facts;
        if (!own)
            vault_check(file, node_fail(file->error, sim->scene->start_from,
                                        "that run has particles of the species '%s', which this scene must have too",
                                        names.items[k]));
        else if (!(fabs(own->volume / stored[k].volume - 1) < SAME_SIZE &&
                   fabs(own->reach / stored[k].reach - 1) < SAME_SIZE))
            vault_check(
                file,
                node_fail(file->error, sim->scene->species[s].shape.place,
                          "the species '%s' has another shape or size than in the run that this scene starts from",
                          names.items[k]));
    }
}

/* An entry that the other run had does not join the particles again, or it would mend what has broken. */
static void translate_bonds(state *kept) {
    vault *file = &kept->file;
    scene *loaded = kept->sim->scene;
    const texts stored = vault_texts(file, "scene/bond_groups", (texts){0}), own = joints_group_names(file, loaded);
    for (size_t k = 0; k < stored.count; k++) {
        const size_t group = texts_find(own, stored.items[k]);
        ARENA_APPEND(&file->memory, kept->into.bond_groups, kept->into.bond_group_count,
                     group < own.count ? (int)group : -1);
        if (group < own.count && !loaded->bonds[group].during) loaded->bonds[group].stages = 0;
    }
}

/* Its overlaps hold its load only at the stiffness that it had. */
static void inherit_stiffness(state *kept) {
    const char *open = kept->sim->materials.stiffness_name;
    vault *file = &kept->file;
    if (!open || strcmp(open, vault_text(file, "scene/stiffness_name", NULL)) != 0) return;
    double *stiffness = &kept->sim->scene->shared_stiffness;
    vault_array(file, "scene/stiffness", REAL, stiffness, 1, 1);
    if (vault_require(file, !(*stiffness < 0) && !isinf(*stiffness), "scene/stiffness"))
        vault_check(file,
                    !isnan(*stiffness) ||
                        node_fail(file->error, kept->sim->scene->materials,
                                  "give each material its '%s', as the run that this scene starts from did", open));
}

bool origin_add_particles(state *origin) {
    if (!origin) return true;
    vault *file = &origin->file;
    simulation *sim = origin->sim;
    vault_array(file, "simulation/free_made", INT64, &sim->free_made, 1, 1);
    if (!vault_require(file, sim->free_made >= 0 && sim->free_made <= INT32_MAX, "simulation/free_made")) return false;
    translate_walls(origin), translate_species(origin), translate_bonds(origin), inherit_stiffness(origin);
    variants_load(origin), particles_load(origin), joints_load(origin);
    if (sim->has_outlets && (sim->entry_times = vault_allocate(file, 2 * (size_t)sim->free_made, sizeof(double))))
        sim->entry_count = (size_t)sim->free_made;
    return !file->has_failed;
}

/* One solver's history means nothing to another. */
bool origin_add_contacts(state *origin) {
    if (!origin) return true;
    simulation_wrap(origin->sim, 0, origin->sim->store.particles.count);
    if (strcmp(vault_text(&origin->file, "scene/solver", NULL), origin->sim->scene->solver.plugin->name) == 0)
        pairs_load(origin);
    return !origin->file.has_failed;
}

void origin_close(state *origin) {
    if (origin) state_close(origin);
}
