#include "choice.h"

#include <stdio.h>
#include <string.h>

bool device_find_next(const registry *plugins, found_device *found) {
    for (found_device next = {NULL, found->entry, found->backend ? found->number + 1 : 0}; next.entry < plugins->count;
         next.entry++, next.number = 0) {
        next.backend = (const scree_backend *)plugins->entries[next.entry].plugin;
        if (next.backend->plugin.kind != SCREE_BACKEND || !next.backend->describe(next.number, &next.facts)) continue;
        snprintf(next.name, sizeof next.name, "%s:%d", next.backend->plugin.name, next.number);
        *found = next;
        return true;
    }
    return false;
}

void device_explain_absence(const registry *plugins, scree_error *error) {
    scree_describe(error, "this Scree has no back end for devices; build it with OpenCL's headers installed");
    for (size_t k = 0; k < plugins->count; k++)
        if (plugins->entries[k].plugin->kind == SCREE_BACKEND) {
            scree_describe(error, "the back end '%s' finds no device; is the device's driver installed?",
                           plugins->entries[k].plugin->name);
            return;
        }
    registry_mention_problems(plugins, error);
}

static bool check_usable(const registry *plugins, const found_device *found, scree_error *error) {
    if (found->facts.lack)
        return scree_fail(error, "%s (%s) cannot be used, since it lacks %s", found->name, found->facts.name,
                          found->facts.lack);
    return registry_check_unique(&plugins->entries[found->entry], error);
}

bool device_choose(const registry *plugins, const char *choice, found_device *found, scree_error *error) {
    const bool wants_any = strcmp(choice, "gpu") == 0;
    if (!wants_any && !strchr(choice, ':'))
        return scree_fail(error, "--device takes cpu, gpu, or a name that `scree devices` lists, not '%s'", choice);
    found_device next = {0}, lacking = {0};
    scree_error others = {"cpu"};
    while (device_find_next(plugins, &next)) {
        if (wants_any ? next.facts.is_gpu && !next.facts.lack : strcmp(next.name, choice) == 0)
            return check_usable(plugins, (*found = next, found), error);
        if (wants_any && next.facts.is_gpu) lacking = next;
        scree_describe(&others, "%s, %s (%s)", others.message, next.name, next.facts.name);
    }
    if (lacking.backend) return check_usable(plugins, &lacking, error);
    if (next.backend) scree_describe(error, "--device can name %s", others.message);
    else device_explain_absence(plugins, error);
    return wants_any ? scree_fail(error, "no GPU was found: %s", error->message)
                     : scree_fail(error, "there is no device '%s': %s", choice, error->message);
}
