/* Reads `bonds`, of the scene and of its agglomerates. */
#include "scene.h"

#include <scree/bond.h>

static bool read_choice_of_pairs(const scene *loaded, scene_bond *group, scree_error *error) {
    const node *names = group->species_names;
    if (names && (names->kind != NODE_LIST || names->count != 2))
        return node_fail(error, names, "'species' must name two, as [a, b] or [a, a]");
    for (size_t k = 0; names && k < 2; k++)
        if (!bind_name(loaded->species_map, names->entries[k].value, "species", &group->species[k], error))
            return false;
    if (group->pairs && (names || !isnan(fmax(group->gap, group->min_gap))))
        return node_fail(error, group->pairs, "with 'pairs', give none of species, gap and min_gap");
    if (group->min_gap > (isnan(group->gap) ? 0 : group->gap))
        return node_fail(error, group->instance.place, "give a 'gap' that is no less than 'min_gap'");
    return true;
}

static bool read_list(scene *loaded, const node *list, int owner, scree_error *error) {
    if (list->kind != NODE_LIST) return node_fail(error, list, "'bonds' must be a list, with `- ` before each item");
    if (list->count > MAX_ITEMS) return node_fail(error, list, "'bonds' can have at most %d entries", MAX_ITEMS);
    const scree_param *shared = owner < 0 ? scene_shared_params(SCREE_BOND) : scene_member_bond_params();
    for (size_t k = 0; k < list->count; k++) {
        scene_bond group = {.owner = owner, .entry = (int)k};
        if (!bind_plugin(&loaded->reader, list->entries[k].value, SCREE_BOND, (binding){shared, &group},
                         &group.instance, error) ||
            !read_choice_of_pairs(loaded, &group, error) ||
            !scene_read_during(loaded, group.during, &group.stages, error))
            return false;
        const scree_bond *plugin = (const scree_bond *)group.instance.plugin;
        if (plugin->prepare && !plugin->prepare(group.instance.self, error))
            return instance_failed(&group.instance, error);
        if (!group.during) group.stages = owner < 0;
        ARENA_APPEND(&loaded->reader.memory, loaded->bonds, loaded->bond_count, group);
    }
    return true;
}

static bool read_agglomerate(scene *loaded, int number, scree_error *error) {
    scene_species *whole = &loaded->species[number];
    scene_agglomerate *own = &whole->agglomerate;
    if (!bind_map(&loaded->reader, whole->agglomerate_place, "'agglomerate'",
                  &(binding){scene_agglomerate_params(), own}, 1, error))
        return false;
    if (!own->spheres.count)
        return node_fail(error, whole->agglomerate_place, "an agglomerate needs at least one sphere");
    whole->material = loaded->species[((const scene_member *)own->spheres.items)->species].material;
    return read_list(loaded, own->bond_list, number, error);
}

bool scene_read_bonds(scene *loaded, scree_error *error) {
    if (!read_list(loaded, loaded->bond_list, -1, error)) return false;
    for (int s = 0; s < (int)loaded->species_count; s++)
        if (loaded->species[s].agglomerate_place && !read_agglomerate(loaded, s, error)) return false;
    for (const scene_time *stage = loaded->stages; stage < loaded->stages + loaded->stage_count; stage++)
        if (stage->broken_bonds > 0 && !loaded->bond_count)
            return node_fail(error, stage->place, "'broken_bonds' is given, but the scene has no bonds");
    return true;
}
