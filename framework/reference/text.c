#include "reference.h"

#include <scree/output.h>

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
                                         [SCREE_SPECIES_LIST] = "one or more species' names",
                                         [SCREE_DEFERRED] = "by name"};

static void write_type(const scree_param *param, FILE *to) {
    fputs(TYPE_NAMES[param->type], to);
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        fprintf(to, "%s %s", choice == param->choices ? "" : ",", *choice);
    if (param->unit) fprintf(to, " in %s", param->unit);
    if (param->range == SCREE_BETWEEN) fprintf(to, ", %g to %g", param->min, param->max);
    else if (param->range != SCREE_ANY) fputs(param->range == SCREE_POSITIVE ? ", above 0" : ", 0 or more", to);
}

static const scree_property *properties_of(const scree_plugin *plugin) {
    const scree_property *first = plugin->kind == SCREE_LAW ? ((const scree_law *)plugin)->properties : NULL;
    return first && first->param.name ? first : NULL;
}

static void show_params(const scree_param *params, int indent, FILE *to);

static void show_param(const scree_param *param, int indent, FILE *to) {
    fprintf(to, "%*s%-*s %s (", indent, "", 18 - indent, param->name, param->help);
    write_type(param, to);
    if (param->fallback && param->fallback[0]) fprintf(to, "; default %s)\n", param->fallback);
    else fputs(param->fallback ? "; optional)\n" : "; required)\n", to);
    show_params(param->fields, indent + 2, to);
}

static void show_params(const scree_param *params, int indent, FILE *to) {
    for (const scree_param *param = params; param && param->name; param++) show_param(param, indent, to);
}

static const scree_output *as_output(const scree_plugin *plugin) {
    return plugin->kind == SCREE_OUTPUT ? (const scree_output *)plugin : NULL;
}

static const char *usual_interval(const scree_output *output) {
    return output->by_default_at_end ? "the end alone"
           : output->records > 0     ? "more often than at each hundredth of the run"
                                     : "at each hundredth of the run";
}

/* `every` comes first among an output's. */
const scree_param *reference_shared(const scree_plugin *plugin) {
    const scree_param *shared = scene_shared_params(plugin->kind);
    return as_output(plugin) && !as_output(plugin)->record ? shared + 1 : shared;
}

void reference_show(const registry_entry *entry, FILE *to) {
    const scree_plugin *plugin = entry->plugin;
    const scree_output *output = as_output(plugin);
    fprintf(to, "%s %s %s: %s\nfrom %s\n", scree_kind_name(plugin->kind), plugin->name, plugin->version, plugin->help,
            entry->file);
    show_params(plugin->params, 2, to);
    show_params(reference_shared(plugin), 2, to);
    if (output && output->record) fprintf(to, "without 'every', it records %s\n", usual_interval(output));
    if (properties_of(plugin)) fputs("material properties:\n", to);
    for (const scree_property *property = properties_of(plugin); property && property->param.name; property++)
        show_param(&property->param, 2, to);
    if (scree_quantity_of(plugin))
        fputs("a key of species and boundaries:\n", to), show_param(&scree_quantity_of(plugin)->param, 2, to);
}

void reference_list(const registry *plugins, FILE *to) {
    for (scree_kind kind = 0; kind < SCREE_KIND_COUNT; kind++) {
        fprintf(to, "%s\n", scree_kind_name(kind));
        for (size_t i = 0; i < plugins->count; i++)
            if (plugins->entries[i].plugin->kind == kind)
                fprintf(to, "  %-16s %s\n", plugins->entries[i].plugin->name, plugins->entries[i].plugin->help);
    }
}

static void write_escaped(const char *text, FILE *to) {
    for (; *text; text++) fprintf(to, "%s%c", strchr("\\|<*`[", *text) ? "\\" : "", *text == '\n' ? ' ' : *text);
}

static void write_rows(const scree_param *params, const char *within, FILE *to);

static void write_row(const scree_param *param, const char *within, FILE *to) {
    fprintf(to, "| `%s%s` | ", within, param->name), write_escaped(param->help, to);
    fputs(" | ", to), write_type(param, to);
    if (param->fallback && param->fallback[0]) fprintf(to, " | `%s`", param->fallback);
    else fputs(param->fallback ? " | optional" : " | required", to);
    if (param->example) fprintf(to, " | `%s` |\n", param->example);
    else fputs(" | |\n", to);
    char inner[512];
    snprintf(inner, sizeof inner, "%s%s%s.", within, param->name, param->type == SCREE_LIST ? ".N" : "");
    write_rows(param->fields, inner, to);
}

static void write_rows(const scree_param *params, const char *within, FILE *to) {
    for (const scree_param *param = params; param && param->name; param++) write_row(param, within, to);
}

static void write_heading(const char *first, FILE *to) {
    fprintf(to, "\n| %s | Meaning | Value | Default | Example |\n|---|---|---|---|---|\n", first);
}

static void write_plugin(const scree_plugin *plugin, FILE *to) {
    const scree_output *output = as_output(plugin);
    fprintf(to, "\n### `%s`\n\nVersion %s: ", plugin->name, plugin->version), write_escaped(plugin->help, to),
        fputs(".\n", to);
    if (output && output->record) fprintf(to, "It takes `every`, and without it records %s.\n", usual_interval(output));
    if (plugin->params && plugin->params->name) write_heading("Key", to), write_rows(plugin->params, "", to);
    if (properties_of(plugin)) write_heading("Material property", to);
    for (const scree_property *property = properties_of(plugin); property && property->param.name; property++)
        write_row(&property->param, "", to);
    if (scree_quantity_of(plugin))
        write_heading("Key of species and boundaries", to), write_row(&scree_quantity_of(plugin)->param, "", to);
}

void reference_markdown(const registry *plugins, const char *name, FILE *to) {
    fputs("# Plugin reference\n\n`scree plugins --markdown` writes this page from the plugins' declarations. A bare "
          "number is in the unit shown, and\n"
          "wherever a `diameter` is taken, `radius` may stand instead.\n",
          to);
    for (scree_kind kind = 0; kind < SCREE_KIND_COUNT; kind++) {
        bool has_heading = false;
        for (const registry_entry *entry = plugins->entries; entry < plugins->entries + plugins->count; entry++) {
            /* No scene names a back end. */
            if (entry->plugin->kind != kind || (name ? strcmp(entry->plugin->name, name) != 0 : kind == SCREE_BACKEND))
                continue;
            if (!has_heading) fprintf(to, "\n## Kind: %s\n", scree_kind_name(kind));
            if (!has_heading && scene_shared_params(kind))
                write_heading("Shared key", to), write_rows(scene_shared_params(kind), "", to);
            has_heading = true;
            write_plugin(entry->plugin, to);
        }
    }
}
