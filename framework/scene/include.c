/* A scene's own entries come first in each list, and its own keys count over included ones. */
#include "../installation.h"
#include "scene.h"
#include "suggest.h"

#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILES = 256 };
static const struct section {
    const char *key;
    node_kind kind;
} SECTIONS[] = {{"materials", NODE_MAP}, {"species", NODE_MAP}, {"pairs", NODE_LIST}, {"boundaries", NODE_LIST}, {0}};

static bool resolve(scene *loaded, node *root, scree_error *error);

/* A name with no ending and no folder is one of the installed library's. */
static const char *path_of(arena *memory, const node *name) {
    if (!strpbrk(name->text, "./"))
        return installation_path(memory, arena_format(memory, DATA_FOLDER "/library/%s.yaml", name->text));
    if (name->text[0] == '/' || name->line == 0) return name->text;
    return arena_format(memory, "%s/%s", dirname(arena_format(memory, "%s", name->file)), name->text);
}

static bool is_same_pair(const node *a, const node *b) {
    a = node_get(a, "materials"), b = node_get(b, "materials");
    bool matches[2] = {true, true};
    for (size_t k = 0; a && b && a->count == 2 && b->count == 2 && k < 4; k++) {
        const char *ours = a->entries[k % 2].value->text, *theirs = b->entries[(k + k / 2) % 2].value->text;
        matches[k / 2] &= ours && theirs && strcmp(ours, theirs) == 0;
    }
    return a && b && a->count == 2 && b->count == 2 && (matches[0] || matches[1]);
}

static bool is_same(const node *a, const node *b) {
    bool same = a->kind == b->kind && a->count == b->count && (a->kind != NODE_SCALAR || strcmp(a->text, b->text) == 0);
    for (size_t k = 0; same && k < a->count; k++) {
        const node *other = a->kind == NODE_MAP ? node_get(b, a->entries[k].key->text) : b->entries[k].value;
        same = other && is_same(a->entries[k].value, other);
    }
    return same;
}

/* A key that is given as null takes the included one away. */
static void fill_in(arena *memory, node *own, const node *included) {
    for (size_t k = 0; own->kind == NODE_MAP && included->kind == NODE_MAP && k < included->count; k++) {
        const node_entry entry = included->entries[k];
        const node *given = node_get(own, entry.key->text);
        if (!given) ARENA_APPEND(memory, own->entries, own->count, entry);
        else if (node_is_null(given)) node_remove(own, entry.key->text);
    }
}

static bool merge(arena *memory, node *own, const node *included, bool may_repeat, scree_error *error) {
    for (size_t k = 0, before = own->count; k < included->count; k++) {
        const node_entry entry = included->entries[k];
        node *given = entry.key ? node_get(own, entry.key->text) : NULL;
        for (size_t n = 0; !entry.key && n < before; n++)
            if (is_same_pair(own->entries[n].value, entry.value)) given = own->entries[n].value;
        if (given && !may_repeat && !is_same(given, entry.value))
            return node_fail(error, entry.value, "%s also gives '%s'; two included files must not give it differently",
                             given->file, entry.key ? entry.key->text : "this pair");
        if (given) fill_in(memory, given, entry.value);
        else ARENA_APPEND(memory, own->entries, own->count, entry);
    }
    return true;
}

static bool merge_sections(arena *memory, node *own, const node *included, bool may_repeat, scree_error *error) {
    for (const node_entry *entry = included->entries; included->count && entry < included->entries + included->count;
         entry++) {
        const struct section *section = SECTIONS;
        suggestion hint = {.typed = entry->key->text};
        for (; section->key && strcmp(section->key, entry->key->text) != 0; section++)
            suggest_consider(&hint, section->key);
        if (!section->key)
            return node_fail(error, entry->key, "an included file cannot hold '%s'; %s", entry->key->text,
                             suggest_text(&hint));
        if (node_is_null(entry->value)) continue;
        node *into = node_get(own, section->key);
        if (!into || node_is_null(into))
            node_put(memory, own, section->key, into = node_new(memory, section->kind, NULL, entry->value));
        if (into->kind != section->kind || entry->value->kind != section->kind)
            return node_fail(error, into->kind != section->kind ? into : entry->value, "'%s' must be a %s",
                             section->key, section->kind == NODE_MAP ? "map of names" : "list");
        if (!merge(memory, into, entry->value, may_repeat, error)) return false;
    }
    return true;
}

/* A file that is named twice, as by two others, counts once. */
static bool include_one(scene *loaded, node *gathered, const node *name, scree_error *error) {
    arena *memory = &loaded->reader.memory;
    if (name->kind != NODE_SCALAR || node_is_null(name))
        return node_fail(error, name, "'include' takes a file's path, or a list of them");
    const char *path = path_of(memory, name);
    struct stat own, earlier;
    if (stat(path, &own) != 0)
        return node_fail(error, name,
                         strpbrk(name->text, "./")
                             ? "cannot find %s"
                             : "the library has no %s; for a file of your own, give its ending too",
                         path);
    for (size_t k = 0; k < loaded->included_count; k++)
        if (stat(loaded->included[k], &earlier) == 0 && earlier.st_dev == own.st_dev && earlier.st_ino == own.st_ino)
            return true;
    if (loaded->included_count == MAX_FILES)
        return node_fail(error, name, "a scene can include at most %d files", MAX_FILES);
    ARENA_APPEND(memory, loaded->included, loaded->included_count, path);
    node *root = node_read_file(memory, path, error);
    if (root && root->kind != NODE_MAP)
        return node_fail(error, root, "an included file is a map with materials, species, pairs or boundaries");
    return root && resolve(loaded, root, error) && merge_sections(memory, gathered, root, false, error);
}

static bool resolve(scene *loaded, node *root, scree_error *error) {
    const node *names = node_get(root, "include");
    node *gathered = node_new(&loaded->reader.memory, NODE_MAP, NULL, root);
    node_remove(root, "include");
    if (!names || node_is_null(names)) return true;
    for (size_t k = 0; k < (names->kind == NODE_LIST ? names->count : 1); k++)
        if (!include_one(loaded, gathered, names->kind == NODE_LIST ? names->entries[k].value : names, error))
            return false;
    return merge_sections(&loaded->reader.memory, root, gathered, true, error);
}

bool scene_include(scene *loaded, scree_error *error) { return resolve(loaded, loaded->root, error); }
