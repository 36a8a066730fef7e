/* The bonds, by the ids of their particles. */
#include "state.h"

typedef struct ends {
    int64_t first, second;
} ends;

static const member ENDS[] = {MEMBER(ends, first), MEMBER(ends, second), {0}};
static const member BOND[] = {MEMBER(bond, group),     MEMBER(bond, is_intact), MEMBER(bond, rest_length),
                              MEMBER(bond, rest_axis), MEMBER(bond, relative),  {0}};
static const member RESULT[] = {MEMBER(bond_result, first_torque),  MEMBER(bond_result, force),
                                MEMBER(bond_result, second_torque), MEMBER(bond_result, energy),
                                MEMBER(bond_result, lost),          {0}};
static const member BREAKAGE[] = {MEMBER(scree_breakage, time),
                                  MEMBER(scree_breakage, first),
                                  MEMBER(scree_breakage, second),
                                  MEMBER(scree_breakage, position),
                                  MEMBER(scree_breakage, load),
                                  MEMBER(scree_breakage, energy),
                                  {0}};

texts joints_group_names(vault *file, const scene *loaded) {
    texts names = {0};
    for (size_t k = 0; k < loaded->bond_count; k++) {
        const scene_bond *own = &loaded->bonds[k];
        const char *list = own->owner < 0 ? "bonds"
                                          : arena_format(&file->memory, "species.%s.agglomerate.bonds",
                                                         loaded->species[own->owner].name);
        ARENA_APPEND(
            &file->memory, names.items, names.count,
            arena_format(&file->memory, "%s.%d, of the type %s", list, own->entry, own->instance.plugin->name));
    }
    return names;
}

static const member SUMS[] = {MEMBER(bonds, stride), MEMBER(bonds, released), {0}};

static void keep(vault *file, bonds *all, ends *ids) {
    vault_records(file, "bonds", ENDS, ids, all->count, sizeof *ids);
    vault_records(file, "bonds", BOND, all->items, all->count, sizeof *all->items);
    vault_records(file, "bonds", RESULT, all->results, all->count, sizeof *all->results);
    vault_array(file, "bonds/history", REAL, all->history, all->count, all->stride);
    vault_list(file, "breakages", BREAKAGE, &all->breakages, &all->breakage_count, sizeof *all->breakages);
}

void joints_save(state *kept) {
    vault *file = &kept->file;
    bonds *all = &kept->sim->bonds;
    ends *ids = all->count ? vault_bulk(file, all->count, sizeof *ids) : NULL;
    if (!ids) return;
    for (size_t k = 0; k < all->count; k++)
        ids[k] = (ends){all->items[k].keys[0] - kept->sim->fixed_made, all->items[k].keys[1] - kept->sim->fixed_made};
    vault_records(file, "bonds", SUMS, all, 1, 0);
    keep(file, all, ids);
    bulk_free(ids);
}

static void add(state *kept, const bonds *stored, size_t k, ends ids) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    bonds *all = &sim->bonds;
    bond made = stored->items[k];
    if (!vault_require(
            file, made.group < kept->into.bond_group_count && ids.first < ids.second && ids.second < sim->free_made,
            "a bond"))
        return;
    ids = (ends){translate_id(&kept->into, ids.first), translate_id(&kept->into, ids.second)};
    if (!kept->into.is_resumed && (!made.is_intact || ids.first == NO_ID || ids.second < 0)) return;
    const int group = kept->into.bond_groups[made.group];
    if (group < 0) {
        vault_check(file, node_fail(file->error, sim->scene->start_from,
                                    "that run has bonds from %s, which this scene must list too",
                                    vault_texts(file, "scene/bond_groups", (texts){0}).items[made.group]));
        return;
    }
    if (!vault_require(file, ids.first != NO_ID && ids.second != NO_ID, "a bond")) return;
    made.group = (uint32_t)group, made.keys[0] = (uint32_t)(ids.first + sim->fixed_made),
    made.keys[1] = (uint32_t)(ids.second + sim->fixed_made);
    if (!vault_check(file, bonds_append(all, made) || scree_fail(file->error, "out of memory"))) return;
    if (kept->into.is_resumed) all->results[all->count - 1] = stored->results[k];
    for (size_t h = 0; h < all->stride && h < stored->stride; h++)
        all->history[(all->count - 1) * all->stride + h] = stored->history[k * stored->stride + h];
}

void joints_load(state *kept) {
    vault *file = &kept->file;
    bonds *all = &kept->sim->bonds, stored = {.count = vault_rows(file, "bonds/first")};
    if (!stored.count) return;
    vault_records(file, "bonds", SUMS, &stored, 1, 0);
    vault_require(file, stored.stride <= SCREE_MAX_HISTORY, "bonds/stride");
    ends *ids = vault_bulk(file, stored.count, sizeof *ids);
    stored.items = vault_bulk(file, stored.count, sizeof *stored.items);
    stored.results = vault_bulk(file, stored.count, sizeof *stored.results);
    if ((stored.history = vault_bulk(file, stored.count, stored.stride * sizeof(double)))) keep(file, &stored, ids);
    for (size_t k = 0; ids && stored.history && !file->has_failed && k < stored.count; k++)
        add(kept, &stored, k, ids[k]);
    if (kept->into.is_resumed) {
        all->released = stored.released, all->breakage_count = stored.breakage_count;
        all->breakages = stored.breakages, stored.breakages = NULL;
    }
    bulk_free(ids), bonds_release(&stored);
}
