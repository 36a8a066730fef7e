/* What the laws make particles carry becomes a key of the species and the boundaries. */
#include "scene.h"

#include <string.h>

int scene_quantity_number(const scene *loaded, const char *name) {
    int number = 0;
    while (number < loaded->quantity_count && strcmp(loaded->quantities[number]->param.name, name) != 0) number++;
    return number;
}

bool scene_find_quantities(scene *loaded, scree_error *error) {
    for (const instance *law = loaded->laws; law < loaded->laws + loaded->law_count; law++) {
        const scree_quantity *own = scree_quantity_of(law->plugin);
        if (!own) continue;
        const int number = scene_quantity_number(loaded, own->param.name);
        if (number == SCREE_MAX_QUANTITIES)
            return node_fail(error, law->place, "the laws can carry at most %d quantities", SCREE_MAX_QUANTITIES);
        if (number == loaded->quantity_count) loaded->quantities[loaded->quantity_count++] = own;
        else if (strcmp(own->capacity, loaded->quantities[number]->capacity) != 0)
            return node_fail(error, law->place,
                             "'%s' holds '%s' by '%s', and an earlier law by '%s', so they cannot stack",
                             law->plugin->name, own->param.name, own->capacity, loaded->quantities[number]->capacity);
    }
    return true;
}

const scree_param *scene_with_quantities(scene *loaded, const scree_param *params, size_t offset, bool has_defaults) {
    arena *memory = &loaded->reader.memory;
    scree_param *all = NULL;
    size_t count = 0;
    for (const scree_param *param = params; param && param->name; param++) ARENA_APPEND(memory, all, count, *param);
    for (int q = 0; q < loaded->quantity_count; q++) {
        scree_param own = loaded->quantities[q]->param;
        own.offset = offset + (size_t)q * sizeof(double), own.fallback = has_defaults ? own.fallback : SCREE_OPTIONAL;
        ARENA_APPEND(memory, all, count, own);
    }
    ARENA_APPEND(memory, all, count, (scree_param){0});
    return all;
}
