/* Reads `time` or `stages`, and the `during` that names them. */
#include "../loader/descriptor.h"
#include "scene.h"

#include <strings.h>

static const char *const ENDINGS[] = {"duration", "steps", "revolutions", "until"};
enum { ENDING_COUNT = sizeof ENDINGS / sizeof *ENDINGS };

static bool read_stage(scene *loaded, node *item, bool is_named, scree_error *error) {
    for (int k = 0; k < ENDING_COUNT * ENDING_COUNT; k++)
        if (k / ENDING_COUNT < k % ENDING_COUNT &&
            !bind_exclusive(item, ENDINGS[k / ENDING_COUNT], ENDINGS[k % ENDING_COUNT], error))
            return false;
    const char *what = is_named ? "a stage" : "'time'";
    scene_time stage = {.place = item};
    if (!bind_map(&loaded->reader, item, what, &(binding){scene_stage_params() + !is_named, &stage}, 1, error))
        return false;
    if (isnan(stage.duration) && isnan(stage.revolutions) && stage.steps < 0 && stage.until < 0)
        return node_fail(error, item, "%s needs one of duration, steps, revolutions and `until: settled`%s", what,
                         stage.broken_bonds > 0 ? ", in case the bonds never break" : "");
    if (is_named && !is_plain_name(stage.name))
        return node_fail(error, item,
                         "a stage's name also names a folder, so it must be a letter and then letters, digits and _");
    for (size_t k = 0; k < loaded->stage_count; k++)
        if (strcasecmp(loaded->stages[k].name, stage.name) == 0)
            return node_fail(error, item, "two stages are named '%s'", stage.name);
    if (is_named) node_put(&loaded->reader.memory, loaded->stage_names, stage.name, item);
    ARENA_APPEND(&loaded->reader.memory, loaded->stages, loaded->stage_count, stage);
    return true;
}

bool scene_read_stages(scene *loaded, scree_error *error) {
    node *time = node_get(loaded->root, "time"), *list = node_get(loaded->root, "stages");
    loaded->stage_names = node_new(&loaded->reader.memory, NODE_MAP, NULL, loaded->root);
    if (time) return read_stage(loaded, time, false, error);
    if (!list) return node_fail(error, loaded->root, "the scene needs 'time', such as {until: settled}, or 'stages'");
    if (list->kind != NODE_LIST || list->count == 0 || list->count > MAX_STAGES)
        return node_fail(error, list, "'stages' must be a list of 1 to %d, each like {name: fill, until: settled}",
                         MAX_STAGES);
    for (size_t k = 0; k < list->count; k++)
        if (!read_stage(loaded, list->entries[k].value, true, error)) return false;
    return true;
}

bool scene_read_during(const scene *loaded, const node *during, stage_set *stages, scree_error *error) {
    *stages = during ? 0 : ~(stage_set)0;
    if (!during) return true;
    if (!loaded->stage_names->count)
        return node_fail(error, during, "'during' names a stage, but the scene has no 'stages'");
    const bool is_list = during->kind == NODE_LIST;
    for (size_t k = 0; k < (is_list ? during->count : 1); k++) {
        int stage;
        if (!bind_name(loaded->stage_names, is_list ? during->entries[k].value : during, "stage", &stage, error))
            return false;
        *stages |= (stage_set)1 << stage;
    }
    return *stages || node_fail(error, during, "'during' needs at least one stage");
}
