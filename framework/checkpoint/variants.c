/* A particle's own size is stored as the numbers in which its shape differs from its species', and is made anew. */
#include "state.h"

#include <search.h>

typedef struct numbered {
    const scree_solid *solid;
    int32_t number;
} numbered;

static int by_solid(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const numbered *)left)->solid, b = (uintptr_t)((const numbered *)right)->solid;
    return (a > b) - (a < b);
}

int32_t variants_number(state *kept, const scree_solid *solid, int species) {
    if (solid == kept->sim->species[species].solid || kept->file.has_failed) return -1;
    numbered key = {solid, (int32_t)kept->variant_count}, **found = tfind(&key, &kept->variant_tree, by_solid);
    if (found) return (*found)->number;
    vault_check(&kept->file, (tsearch(memcpy(arena_alloc(&kept->file.memory, 1, sizeof key), &key, sizeof key),
                                      &kept->variant_tree, by_solid) &&
                              ARRAY_APPEND(kept->variants, kept->variant_count, (struct variant){solid, species})) ||
                                 scree_fail(kept->file.error, "out of memory"));
    return key.number;
}

const scree_solid *variants_solid(state *kept, int32_t number, int species) {
    const bool is_known =
        species >= 0 && (size_t)species < kept->sim->host.species_count &&
        (number == -1 || ((size_t)number < kept->variant_count && kept->variants[number].species == species));
    if (!vault_require(&kept->file, is_known, "a particle's shape")) return NULL;
    return number < 0 ? kept->sim->species[species].solid : kept->variants[number].solid;
}

static const scree_param *number_named(const scree_solid *solid, const char *name) {
    double factor;
    const scree_param *param = scree_find_number(solid->plugin->params, name, &factor);
    return param && factor == 1 ? param : NULL;
}

/* NaN where it is the species' own. */
static double difference(const state *kept, const struct variant *own, const char *name) {
    const scree_param *param = number_named(own->solid, name);
    return param && sizes_differs(own->solid, kept->sim->species[own->species].solid, param)
               ? scree_solid_number(own->solid, param)
               : NAN;
}

static const member VARIANT[] = {MEMBER(struct variant, species), {0}};

void variants_save(state *kept) {
    vault *file = &kept->file;
    texts names = {0};
    for (const struct variant *own = kept->variants; kept->variant_count && own < kept->variants + kept->variant_count;
         own++)
        for (const scree_param *param = own->solid->plugin->params; param && param->name; param++)
            if (texts_find(names, param->name) == names.count && !isnan(difference(kept, own, param->name)))
                ARENA_APPEND(&file->memory, names.items, names.count, param->name);
    double *values = vault_allocate(file, kept->variant_count, names.count * sizeof *values);
    for (size_t k = 0; values && k < kept->variant_count * names.count; k++)
        values[k] = difference(kept, &kept->variants[k / names.count], names.items[k % names.count]);
    vault_records(file, "shapes", VARIANT, kept->variants, kept->variant_count, sizeof *kept->variants);
    vault_texts(file, "shapes/keys", names);
    vault_array(file, "shapes/values", REAL, values, kept->variant_count, names.count);
    free(values);
}

static void make(state *kept, struct variant *own, texts names, const double *row) {
    vault *file = &kept->file;
    if (!vault_require(file, (size_t)own->species < kept->into.species_count, "shapes/species")) return;
    if ((own->species = kept->into.species[own->species]) < 0) return;
    const scree_param *params[MOST_KEYS];
    double values[MOST_KEYS];
    size_t count = 0;
    for (size_t k = 0; k < names.count; k++) {
        if (isnan(row[k])) continue;
        params[count] = number_named(kept->sim->species[own->species].solid, names.items[k]), values[count] = row[k];
        if (!params[count] || !isfinite(row[k]) || !bind_check_range(params[count], row[k], &(scree_error){0})) {
            vault_require(file, false, "shapes/values");
            return;
        }
        count++;
    }
    own->solid = sizes_vary(&kept->sim->scene->reader, &kept->sim->scene->species[own->species].shape, count, params,
                            values, file->error);
    if (!vault_check(file, own->solid != NULL)) scree_locate(file->error, file->path, 0);
}

void variants_load(state *kept) {
    vault *file = &kept->file;
    vault_list(file, "shapes", VARIANT, &kept->variants, &kept->variant_count, sizeof *kept->variants);
    const texts names = vault_texts(file, "shapes/keys", (texts){0});
    vault_require(file, names.count <= MOST_KEYS, "shapes/keys");
    double *values = vault_allocate(file, kept->variant_count, names.count * sizeof *values);
    vault_array(file, "shapes/values", REAL, values, kept->variant_count, names.count);
    for (size_t k = 0; values && !file->has_failed && k < kept->variant_count; k++)
        make(kept, &kept->variants[k], names, values + k * names.count);
    free(values);
}

void variants_release(state *kept) {
    while (kept->variant_tree) tdelete(*(numbered **)kept->variant_tree, &kept->variant_tree, by_solid);
    free(kept->variants);
}
