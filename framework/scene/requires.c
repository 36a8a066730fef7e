#include "requires.h"

#include "suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { EARLIER = 1, SAME = 2, LATER = 4 };

/* The last is a version with nothing before it. */
static const struct relation {
    const char *sign;
    unsigned allows;
} RELATIONS[] = {{">=", SAME | LATER}, {"<=", EARLIER | SAME}, {"==", SAME}, {"!=", EARLIER | LATER},
                 {">", LATER},         {"<", EARLIER},         {"=", SAME},  {"", SAME | LATER}};

/* Takes the next number of a version, or 0 once they have run out. */
static unsigned long next_number(const char **text) {
    if (!isdigit((unsigned char)**text)) return 0;
    char *end;
    unsigned long number = strtoul(*text, &end, 10);
    *text = end + (end[0] == '.' && isdigit((unsigned char)end[1]));
    return number;
}

/* Reads the whole of `wanted`. */
static unsigned compare(const char *installed, const char **wanted) {
    unsigned order = SAME;
    while (isdigit((unsigned char)*installed) || isdigit((unsigned char)**wanted)) {
        unsigned long a = next_number(&installed), b = next_number(wanted);
        if (order == SAME && a != b) order = a < b ? EARLIER : LATER;
    }
    return order;
}

static bool check_version(node_entry entry, const char *installed, const char *from, scree_error *error) {
    const char *text = entry.value->kind == NODE_SCALAR ? entry.value->text : "";
    bool is_met = true;
    do {
        text += strspn(text, " ");
        const struct relation *relation = RELATIONS;
        while (strncmp(text, relation->sign, strlen(relation->sign)) != 0) relation++;
        /* Without a sign, what follows a comma is more likely the rest of a version typed as 1,2. */
        if (!relation->sign[0] && text != entry.value->text) break;
        text += strlen(relation->sign), text += strspn(text, " ");
        if (!isdigit((unsigned char)*text)) break;
        is_met &= (compare(installed, &text) & relation->allows) != 0;
        text += strspn(text, " ");
        if (!*text)
            return is_met ||
                   node_fail(error, entry.value, "the scene requires %s %s%s, but %s has %s", entry.key->text,
                             entry.value->text, isdigit((unsigned char)entry.value->text[0]) ? " or later" : "", from,
                             installed);
    } while (*text++ == ',');
    return node_fail(error, entry.key,
                     "give '%s' a version such as 1.2, for that or later, or a range such as \">=1.2, <2\"",
                     entry.key->text);
}

/* `name` or `kind/name`. */
static bool is_named(const scree_plugin *plugin, const char *key) {
    const char *kind = scree_kind_name(plugin->kind);
    size_t length = strlen(kind);
    return strcmp(plugin->name, strncmp(key, kind, length) == 0 && key[length] == '/' ? key + length + 1 : key) == 0;
}

static bool check_entry(node_entry entry, const registry *plugins, scree_error *error) {
    if (strcmp(entry.key->text, "scree") == 0) return check_version(entry, SCREE_VERSION, "this installation", error);
    suggestion hint = {.typed = entry.key->text};
    const registry_entry *found = NULL;
    for (const registry_entry *one = plugins->entries; one < plugins->entries + plugins->count; one++) {
        suggest_consider(&hint, one->plugin->name);
        if (!is_named(one->plugin, entry.key->text)) continue;
        if (found)
            return node_fail(error, entry.key, "'%s' is ambiguous; write %s/%s or %s/%s", entry.key->text,
                             scree_kind_name(found->plugin->kind), entry.key->text, scree_kind_name(one->plugin->kind),
                             entry.key->text);
        found = one;
    }
    if (found)
        return (registry_check_unique(found, error) || node_fail(error, entry.key, "%s", error->message)) &&
               check_version(entry, found->plugin->version, found->file, error);
    scree_describe(error, "the scene requires the plugin '%s', which is not installed; %s", entry.key->text,
                   suggest_is_close(&hint) ? suggest_text(&hint)
                                           : "give its folder with --plugin-dir or SCREE_PLUGIN_PATH");
    registry_mention_problems(plugins, error);
    return node_fail(error, entry.key, "%s", error->message);
}

bool requires_check(const node *wanted, const registry *plugins, scree_error *error) {
    if (!wanted || node_is_null(wanted)) return true;
    if (wanted->kind != NODE_MAP)
        return node_fail(error, wanted, "'requires' must be a map of names to versions, such as {scree: 0.1}");
    for (size_t i = 0; i < wanted->count; i++)
        if (!check_entry(wanted->entries[i], plugins, error)) return false;
    return true;
}
