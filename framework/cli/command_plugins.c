#include "../reference/reference.h"
#include "../scene/suggest.h"
#include "commands.h"

#include <scree/file.h>

#include <string.h>

static bool check_known(const registry *plugins, const char *name, scree_error *error) {
    suggestion hint = {.typed = name};
    for (size_t i = 0; i < plugins->count; i++) {
        if (strcmp(plugins->entries[i].plugin->name, name) == 0) return true;
        suggest_consider(&hint, plugins->entries[i].plugin->name);
    }
    scree_describe(error, "no plugin is named '%s'; %s", name, suggest_text(&hint));
    registry_mention_problems(plugins, error);
    return false;
}

static void show_named(const registry *plugins, const char *name) {
    for (size_t i = 0, shown = 0; i < plugins->count; i++) {
        if (strcmp(plugins->entries[i].plugin->name, name) != 0) continue;
        if (shown++) putchar('\n');
        reference_show(&plugins->entries[i], stdout);
    }
}

static void list_problems(const registry *plugins, const char *name) {
    for (size_t i = 0; !name && i < plugins->problem_count; i++)
        fprintf(stderr, "not loaded: %s\n", plugins->problems[i]);
    for (const registry_entry *entry = plugins->entries; entry < plugins->entries + plugins->count; entry++) {
        scree_error clash;
        if ((!name || strcmp(entry->plugin->name, name) == 0) && !registry_check_unique(entry, &clash))
            fprintf(stderr, "not usable: %s\n", clash.message);
    }
}

int command_plugins(registry *plugins, const options *given, scree_error *error) {
    if (given->schema && (given->subject || given->markdown))
        return scree_describe(error, "--schema is of a whole scene, and takes no name or --markdown"), EXIT_BAD_INPUT;
    if (given->subject && !check_known(plugins, given->subject, error)) return EXIT_BAD_INPUT;
    if (given->schema) reference_schema(plugins, stdout);
    else if (given->markdown) reference_markdown(plugins, given->subject, stdout);
    else if (given->subject) show_named(plugins, given->subject);
    else reference_list(plugins, stdout);
    if (!scree_flush_file(stdout, "standard output", error)) return EXIT_RUN_FAILED;
    list_problems(plugins, given->subject);
    return EXIT_DONE;
}
