#include "layout.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): a member cannot stand in them */
#define POSE(name, type, path) \
    NAMED_MEMBER(name "position", type, path.position), NAMED_MEMBER(name "orientation", type, path.orientation)

/* NOLINTEND(bugprone-macro-parentheses) */

const member BOUNDARY_FACTS[] = {POSE("home_", boundary_facts, home),
                                 POSE("", boundary_facts, pose),
                                 MEMBER(boundary_facts, wall_count),
                                 MEMBER(boundary_facts, fixed_count),
                                 {0}};
const member SPECIES_FACTS[] = {
    MEMBER(species_facts, volume), MEMBER(species_facts, reach), MEMBER(species_facts, count), {0}};

static const member POSES[] = {POSE("", equipment, pose), {0}};
static const member MOTION[] = {POSE("start_", equipment, start_pose),
                                MEMBER(equipment, start_time),
                                MEMBER(equipment, velocity),
                                MEMBER(equipment, spin),
                                MEMBER(equipment, speed),
                                MEMBER(equipment, travel),
                                MEMBER(equipment, free_shift),
                                MEMBER(equipment, free_speed),
                                {0}};
static const member SCALARS[] = {NAMED_MEMBER("time", simulation, host.time),
                                 MEMBER(simulation, steps),
                                 MEMBER(simulation, stage),
                                 MEMBER(simulation, stage_start),
                                 MEMBER(simulation, chosen_step),
                                 MEMBER(simulation, free_made),
                                 MEMBER(simulation, escaped),
                                 {"peak_overlap", offsetof(simulation, peak_overlap), sizeof(double), REAL},
                                 MEMBER(simulation, floor),
                                 MEMBER(simulation, max_reach),
                                 NAMED_MEMBER("lookahead", simulation, lists.lookahead),

                                 NAMED_MEMBER("energy_ledger", simulation, energy),
                                 {0}};
static const member DEPARTURE[] = {MEMBER(scree_departure, id),
                                   MEMBER(scree_departure, species),
                                   MEMBER(scree_departure, boundary),
                                   MEMBER(scree_departure, mass),
                                   MEMBER(scree_departure, entered),
                                   MEMBER(scree_departure, left),
                                   {0}};
static const member ENTRY[] = {{"entry_times", 0, sizeof(double), REAL}, {0}};

texts boundary_names(vault *file, const scene *loaded) {
    texts names = {0};
    for (size_t b = 0; b < loaded->boundary_count; b++)
        ARENA_APPEND(&file->memory, names.items, names.count,
                     arena_format(&file->memory, "%s: %s", loaded->boundaries[b].name,
                                  loaded->boundaries[b].instance.plugin->name));
    return names;
}

/* For a new scene to know its own among them. */
static void describe_scene(vault *file, const simulation *sim) {
    const scene *loaded = sim->scene;
    const scree_particles *p = &sim->store.particles;
    boundary_facts *boundaries = arena_alloc(&file->memory, loaded->boundary_count, sizeof *boundaries);
    species_facts *species = arena_alloc(&file->memory, loaded->species_count, sizeof *species);
    texts names = {arena_alloc(&file->memory, loaded->species_count, sizeof(char *)), loaded->species_count};
    for (size_t b = 0; b < loaded->boundary_count; b++) {
        const equipment *own = &sim->equipment[b];
        boundaries[b] = (boundary_facts){{NULL, own->described->translate, own->described->orientation},
                                         own->pose,
                                         own->wall_count,
                                         own->fixed_count};
    }
    for (size_t s = 0; s < loaded->species_count; s++)
        names.items[s] = sim->species[s].name,
        species[s] = (species_facts){sim->species[s].solid->facts.volume, sim->species[s].solid->facts.reach};
    for (size_t i = 0; i < p->count; i++) species[p->species[i]].count += p->id[i] >= 0;
    vault_texts(file, "boundaries/name", boundary_names(file, loaded)), vault_texts(file, "species/name", names);
    vault_records(file, "boundaries", BOUNDARY_FACTS, boundaries, loaded->boundary_count, sizeof *boundaries);
    vault_records(file, "species", SPECIES_FACTS, species, loaded->species_count, sizeof *species);
    vault_texts(file, "scene/bond_groups", joints_group_names(file, loaded));
    vault_text(file, "scene/solver", loaded->solver.plugin->name);
    const char *name;
    double stiffness = materials_stiffness(&sim->materials, &name);
    vault_text(file, "scene/stiffness_name", name), vault_array(file, "scene/stiffness", REAL, &stiffness, 1, 1);
}

static void keep_sources(state *kept) {
    vault *file = &kept->file;
    for (size_t k = 0; k < kept->sim->scene->source_count; k++) {
        feeder *own = &kept->sim->feeders[k];
        const char *group = arena_format(&file->memory, "sources/%zu", k);
        bool is_waiting = own->twin || own->held_count;
        vault_array(file, vault_name(file, group, "is_waiting"), FLAG, &is_waiting, 1, 1);
        vault_array(file, vault_name(file, group, "next_time"), REAL, &own->next_time, 1, 1);
        const scree_source *plugin = (const scree_source *)kept->sim->scene->sources[k].instance.plugin;
        vault_array(file, vault_name(file, group, "state"), BYTE, own->state, plugin->state_size, 1);
        vault_require(file, plugin->feed || own->next_time == INFINITY, group);
        if (!is_waiting) own->twin = NULL, own->held_count = 0;
    }
}

static void keep_rest(state *kept) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    vault_records(file, "boundaries", MOTION, sim->equipment, sim->scene->boundary_count, sizeof *sim->equipment);
    vault_list(file, "departures", DEPARTURE, &sim->departures, &sim->departure_count, sizeof *sim->departures);
    vault_list(file, "sources", ENTRY, &sim->entry_times, &sim->entry_count, sizeof *sim->entry_times);
    keep_sources(kept);
    archive_keep(kept, "solver/state", solver_of(sim)->keep, sim->scene->solver.self);
}

void state_save(state *kept, const uint32_t *order) {
    vault_records(&kept->file, "simulation", SCALARS, kept->sim, 1, 0);
    describe_scene(&kept->file, kept->sim);
    particles_save(kept, order), pairs_save(kept), joints_save(kept), keep_rest(kept);
}

static void translate_nothing(state *kept) {
    const simulation *sim = kept->sim;
    arena *memory = &kept->file.memory;
    translation *into = &kept->into;
    *into = (translation){true, .species_count = sim->host.species_count, sim->scene->bond_count, sim->host.wall_count};
    into->species = arena_alloc(memory, into->species_count, sizeof *into->species);
    into->bond_groups = arena_alloc(memory, into->bond_group_count, sizeof *into->bond_groups);
    into->walls = arena_alloc(memory, into->wall_count, sizeof *into->walls);
    ARENA_APPEND(memory, into->fixed, into->fixed_runs, (fixed_run){sim->fixed_made, 0});
    for (size_t k = 0; k < into->species_count; k++) into->species[k] = (int)k;
    for (size_t k = 0; k < into->bond_group_count; k++) into->bond_groups[k] = (int)k;
    for (size_t k = 0; k < into->wall_count; k++) into->walls[k] = (int64_t)k;
}

static bool has_sound_scalars(const simulation *sim) {
    return (size_t)sim->stage < sim->scene->stage_count && sim->steps >= 0 && sim->steps < INT64_MAX / 2 &&
           sim->free_made >= 0 && sim->free_made <= INT32_MAX && sim->chosen_step > 0 && sim->lists.lookahead >= 0 &&
           sim->max_reach > 0 && isfinite(sim->host.time + sim->stage_start + sim->lists.lookahead + sim->max_reach);
}

static bool has_sound_departures(const simulation *sim) {
    for (size_t k = 0; k < sim->departure_count; k++)
        if ((size_t)sim->departures[k].species >= sim->host.species_count ||
            (size_t)sim->departures[k].boundary >= sim->scene->boundary_count)
            return false;
    return !sim->has_outlets || sim->entry_count == (size_t)sim->free_made;
}

void state_resume(state *kept) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    translate_nothing(kept);
    vault_records(file, "simulation", SCALARS, sim, 1, 0);
    if (!vault_require(file, has_sound_scalars(sim), "the group 'simulation'")) sim->stage = 0;
    const energy_ledger energy = sim->energy; /* the particles are not new to it */
    if (file->has_failed || !vault_check(file, equipment_enter_stage(sim, sim->stage, file->error))) return;
    bodies_remove_all(sim);
    variants_load(kept), particles_load(kept), joints_load(kept), keep_rest(kept);
    vault_require(file, has_sound_departures(sim), "the group 'departures'");
    vault_records(file, "boundaries", POSES, sim->equipment, sim->scene->boundary_count, sizeof *sim->equipment);
    for (size_t b = 0; b < sim->scene->boundary_count; b++) equipment_place(sim, &sim->equipment[b]);
    sim->energy = energy;
    pairs_load(kept);
}

bool state_close(state *kept) {
    variants_release(kept);
    return vault_close(&kept->file);
}
