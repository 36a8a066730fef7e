/* Finds the device form of a plugin's callback, or refuses the plugin by name. */
#include "../defaults.h"
#include "state.h"

void device_refuse(device *own, const scree_plugin *plugin, const char *reason) {
    if (own->has_failed) return;
    DEVICE_FAIL(own, "the %s '%s' cannot run on %s: %s", scree_kind_name(plugin->kind), plugin->name, own->found.name,
                reason);
    if (plugin->kind == SCREE_DETECTOR && strcmp(plugin->name, DEVICE_DETECTOR) != 0)
        scree_describe(&own->error,
                       "%s. The detector '" DEVICE_DETECTOR "' can: --set contact.detector=" DEVICE_DETECTOR,
                       own->error.message);
    const instance *use = bind_find_use(&own->sim->scene->reader, plugin);
    if (use && use->place) (void)node_fail(&own->error, use->place, "%s", own->error.message);
}

static const scree_form *find_record(const registry *plugins, scree_any_function *function,
                                     const scree_module_table **table) {
    for (size_t k = 0; k < plugins->count; k++) {
        *table = plugins->entries[k].table;
        for (const scree_form *record = (*table)->revision >= 2 ? (*table)->forms : NULL;
             record && record < (*table)->forms_end; record++)
            if (record->function == function || record->function_in_code() == function) return record;
    }
    return NULL;
}

static int join_module(program *made, const scree_module_table *table, const scree_plugin *plugin) {
    arena *memory = &made->texts.memory;
    for (size_t k = 0; k < made->module_count; k++)
        if (made->modules[k].table == table) return made->modules[k].number;
    const int number = linker_add(&made->texts, table->text,
                                  arena_format(memory, "the %s '%s'", scree_kind_name(plugin->kind), plugin->name));
    ARENA_APPEND(memory, made->modules, made->module_count, (struct joined_module){table, number});
    return number;
}

/* The device's compiler fails on it if it lays the type out in another way. */
static void check_size(program *made, const declaration *text, size_t size) {
    arena *memory = &made->texts.memory;
    const char *type = "";
    for (size_t k = FORM_TYPE; k + 1 < text->text.count; k++)
        type = arena_format(memory, "%s %s", type, text->text.items[k].text);
    made->checks =
        arena_format(memory, "%s(void)sizeof(char[sizeof(%s) == %zu ? 1 : -1]);\n", made->checks, type, size);
}

/* Returns why not, or NULL. */
static const char *add_form(device *own, scree_any_function *function, const scree_plugin *plugin, const char *role) {
    program *made = &own->program;
    const scree_module_table *table;
    const scree_form *record = made->is_built ? NULL : find_record(own->sim->scene->reader.plugins, function, &table);
    if (!record) return arena_format(&made->texts.memory, "its `%s` has no device form", role);
    const declaration *text = NULL;
    if (table->text && linker_find_form(&made->texts, join_module(made, table, plugin), record, &text) > 1)
        return arena_format(&made->texts.memory,
                            "two of its files make a `%s` at line %ld of %s; give one another name", record->name,
                            record->line, record->file);
    if (!text) return "it was built without its text; build it from C, with scree_add_plugin";
    if (linker_holds_pointer(&made->texts, text) && !scree_find_ability(plugin, SCREE_CARRIES))
        return "its instance holds a pointer, and it lacks the ability SCREE_CARRIES";
    check_size(made, text, record->self_size);
    ARENA_APPEND(&made->texts.memory, made->forms, made->form_count,
                 (form){function, text->text.items[FORM_FUNCTION].text,
                        token_is(text->text, FORM_TYPE, "char") ? 0 : record->self_size});
    return NULL;
}

const form *program_find(device *own, scree_any_function *function, const scree_plugin *plugin, const char *role) {
    program *made = &own->program;
    for (size_t k = 0; k < made->form_count; k++)
        if (made->forms[k].function == function) return &made->forms[k];
    const char *reason = add_form(own, function, plugin, role);
    return reason ? (device_refuse(own, plugin, reason), NULL) : &made->forms[made->form_count - 1];
}

size_t program_number(device *own, names *list, const char *name) {
    for (size_t k = 0; k < list->count; k++)
        if (strcmp(list->items[k], name) == 0) return k + 1;
    ARENA_APPEND(&own->program.texts.memory, list->items, list->count, name);
    return list->count;
}
