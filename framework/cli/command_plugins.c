#include "../scene/suggest.h"
#include "commands.h"

#include <string.h>

static const char *const TYPE_NAMES[] = {[SCREE_NUMBER] = "number",
                                         [SCREE_INTEGER] = "whole number",
                                         [SCREE_VECTOR] = "[x, y, z]",
                                         [SCREE_SIZE] = "[x, y, z] or one number",
                                         [SCREE_VECTORS] = "list of [x, y, z]",
                                         [SCREE_SOLID] = "a shape",
                                         [SCREE_QUATERNION] = "[w, x, y, z]",
                                         [SCREE_CHOICE] = "one of",
                                         [SCREE_CHOICES] = "a list from",
                                         [SCREE_TEXT] = "text",
                                         [SCREE_PATH] = "file",
                                         [SCREE_SPECIES] = "a species' name",
                                         [SCREE_RECORD] = "map",
                                         [SCREE_LIST] = "list of maps",
                                         [SCREE_DEFERRED] = "name"};

static void show_params(const scree_param *params, int indent);

static void show_param(const scree_param *param, int indent) {
    printf("%*s%-*s %s (%s", indent, "", 18 - indent, param->name, param->help ? param->help : "",
           TYPE_NAMES[param->type]);
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        printf("%s %s", choice == param->choices ? "" : ",", *choice);
    if (param->unit) printf(" in %s", param->unit);
    if (param->range == SCREE_BETWEEN) printf(", %g to %g", param->min, param->max);
    else if (param->range != SCREE_ANY) fputs(param->range == SCREE_POSITIVE ? ", above 0" : ", 0 or more", stdout);
    if (param->fallback && param->fallback[0]) printf("; default %s)\n", param->fallback);
    else puts(param->fallback ? "; optional)" : "; required)");
    show_params(param->fields, indent + 2);
}

static void show_params(const scree_param *params, int indent) {
    for (const scree_param *param = params; param && param->name; param++) show_param(param, indent);
}

static void show_plugin(const registry_entry *entry) {
    const scree_plugin *plugin = entry->plugin;
    printf("%s %s %s: %s\nfrom %s\n", kind_name(plugin->kind), plugin->name, plugin->version, plugin->help,
           entry->file);
    show_params(plugin->params, 2);
    const scree_output *output = plugin->kind == SCREE_OUTPUT ? (const scree_output *)plugin : NULL;
    if (!output || output->record) show_params(scene_shared_params(plugin->kind), 2);
    if (output && output->record)
        printf("without 'every', it records %s\n",
               output->by_default_at_end ? "the end alone" : "at each hundredth of the run");
    if (plugin->kind != SCREE_LAW) return;
    puts("material properties:");
    for (const scree_property *property = ((const scree_law *)plugin)->properties; property && property->param.name;
         property++)
        show_param(&property->param, 2);
}

static void list_all(const registry *plugins) {
    for (scree_kind kind = 0; kind < SCREE_KIND_COUNT; kind++) {
        printf("%s\n", kind_name(kind));
        for (size_t i = 0; i < plugins->count; i++)
            if (plugins->entries[i].plugin->kind == kind)
                printf("  %-16s %s\n", plugins->entries[i].plugin->name, plugins->entries[i].plugin->help);
    }
    for (size_t i = 0; i < plugins->problem_count; i++) fprintf(stderr, "not loaded: %s\n", plugins->problems[i]);
}

int command_plugins(const registry *plugins, const options *given, scree_error *error) {
    if (!given->subject) return list_all(plugins), EXIT_DONE;
    suggestion hint = {.typed = given->subject};
    int shown = 0;
    for (size_t i = 0; i < plugins->count; i++) {
        suggest_consider(&hint, plugins->entries[i].plugin->name);
        if (strcmp(plugins->entries[i].plugin->name, given->subject) != 0) continue;
        if (shown++) putchar('\n');
        show_plugin(&plugins->entries[i]);
    }
    if (!shown) scree_describe(error, "no plugin is named '%s'; %s", given->subject, suggest_text(&hint));
    return shown ? EXIT_DONE : EXIT_BAD_INPUT;
}
