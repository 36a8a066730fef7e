#include "study.h"

#include "../scene/bind.h"

#include <ctype.h>
#include <string.h>

enum { MAX_CASES = 100000, LONGEST_NAME = 100 };

typedef struct study_keys {
    const char *scene;
    node *seeds, *variants, *sweep;
} study_keys;

static const scree_param KEYS[] = {
    {SCREE_PARAM(study_keys, scene), SCREE_PATH, .help = "the scene file that the variants change"},
    {SCREE_PARAM(study_keys, seeds), SCREE_DEFERRED, .fallback = SCREE_OPTIONAL},
    {SCREE_PARAM(study_keys, variants), SCREE_DEFERRED, .fallback = "{}"},
    {SCREE_PARAM(study_keys, sweep), SCREE_DEFERRED, .fallback = "{}"},
    {0}};

static bool read_integer(binder *reader, node *value, scree_param param, long *integer, scree_error *error) {
    node *map = node_new(&reader->memory, NODE_MAP, NULL, value);
    node_put(&reader->memory, map, param.name, value);
    return bind_map(reader, map, "the study", &(binding){(scree_param[]){param, {0}}, integer}, 1, error);
}

/* Makes `seeds` a list. With none, its one item is null, which leaves the scene's own. */
static bool list_seeds(binder *reader, study_keys *given, node *root, scree_error *error) {
    arena *memory = &reader->memory;
    long number = 0;
    if (given->seeds && given->seeds->kind == NODE_LIST) {
        long *seen = arena_alloc(memory, given->seeds->count, sizeof *seen);
        for (size_t k = 0; k < given->seeds->count; k++) {
            node *seed = given->seeds->entries[k].value;
            if (!read_integer(reader, seed, (scree_param){"seeds", 0, SCREE_INTEGER}, &seen[k], error)) return false;
            for (size_t earlier = 0; earlier < k; earlier++)
                if (seen[earlier] == seen[k]) return node_fail(error, seed, "the seed %ld is listed twice", seen[k]);
        }
        return given->seeds->count ||
               node_fail(error, given->seeds, "'seeds' must be a count, or a list with some in it");
    }
    if (given->seeds &&
        !read_integer(reader, given->seeds,
                      (scree_param){"seeds", 0, sizeof(long), SCREE_INTEGER, NULL, SCREE_BETWEEN, 1, MAX_CASES},
                      &number, error))
        return false;
    node *list = node_new(memory, NODE_LIST, NULL, given->seeds ? given->seeds : root);
    for (long seed = number > 0; seed <= number; seed++)
        node_append(memory, list, node_new(memory, NODE_SCALAR, seed ? arena_format(memory, "%ld", seed) : "", list));
    given->seeds = list;
    return true;
}

static bool check(const study_keys *given, scree_error *error) {
    if (given->variants->kind != NODE_MAP)
        return node_fail(error, given->variants,
                         "'variants' must be a map of names, as in `stiff: {contact.overlap: 0.1%%}`");
    if (given->sweep->kind != NODE_MAP)
        return node_fail(error, given->sweep,
                         "'sweep' must be a map of keys to lists, as in `sources.0.rate: [100, 200]`");
    double cases = scree_max((double)given->variants->count, 1) * (double)given->seeds->count;
    for (size_t k = 0; k < given->sweep->count; k++) {
        node_entry swept = given->sweep->entries[k];
        if (swept.value->kind != NODE_LIST || swept.value->count == 0)
            return node_fail(error, swept.value, "give '%s' a list of values to sweep", swept.key->text);
        if (strcmp(swept.key->text, "seed") == 0) return node_fail(error, swept.key, "to vary the seed, give 'seeds'");
        cases *= (double)swept.value->count;
    }
    for (size_t v = 0; v < given->variants->count; v++) {
        node_entry variant = given->variants->entries[v];
        if (variant.value->kind != NODE_MAP && !node_is_null(variant.value))
            return node_fail(error, variant.value, "the variant '%s' must be a map of the scene's keys to their values",
                             variant.key->text);
        for (size_t k = 0; k < variant.value->count; k++) {
            const node *key = variant.value->entries[k].key;
            if (node_get(given->sweep, key->text) ||
                (strcmp(key->text, "seed") == 0 && !node_is_null(given->seeds->entries->value)))
                return node_fail(error, key, "the variant '%s' sets '%s', which the study also varies",
                                 variant.key->text, key->text);
        }
    }
    return cases <= MAX_CASES ||
           node_fail(error, given->sweep, "this makes %.0f cases, and the most is %d", cases, MAX_CASES);
}

static bool is_same(const node *a, const node *b) {
    if (!a || !b) return a == b;
    bool same = a->kind == b->kind && a->count == b->count && (a->kind != NODE_SCALAR || strcmp(a->text, b->text) == 0);
    for (size_t k = 0; same && k < a->count; k++)
        same = is_same(a->entries[k].key, b->entries[k].key) && is_same(a->entries[k].value, b->entries[k].value);
    return same;
}

/* A change to every case must not undo what tells them apart. */
static bool check_last_changes(const study_keys *given, const node *last_changes, scree_error *error) {
    for (size_t k = 0; k < last_changes->count; k++) {
        const node *key = last_changes->entries[k].key;
        bool is_varied = node_get(given->sweep, key->text) ||
                         (strcmp(key->text, "seed") == 0 && !node_is_null(given->seeds->entries->value));
        const node *first = given->variants->count ? node_get(given->variants->entries->value, key->text) : NULL;
        for (size_t v = 1; v < given->variants->count; v++)
            is_varied |= !is_same(first, node_get(given->variants->entries[v].value, key->text));
        if (is_varied)
            return node_fail(error, key, "the study varies '%s', so it cannot be set for every case", key->text);
    }
    return true;
}

static void append_all(arena *memory, node *changes, const node *more) {
    for (size_t k = 0; k < more->count; k++) ARENA_APPEND(memory, changes->entries, changes->count, more->entries[k]);
}

/* As it would be typed on one line. */
static const char *text_of(arena *memory, const node *value) {
    if (value->kind == NODE_SCALAR) return value->text;
    const char *text = "";
    for (size_t k = 0; k < value->count; k++) {
        const node *key = value->entries[k].key;
        text = arena_format(memory, "%s%s%s%s%s", text, k ? ", " : "", key ? key->text : "", key ? ": " : "",
                            text_of(memory, value->entries[k].value));
    }
    return arena_format(memory, value->kind == NODE_MAP ? "{%s}" : "[%s]", text);
}

/* `index` counts through the sweep, with its last key changing fastest. */
static study_point make_point(arena *memory, const node *sweep, node_entry variant, size_t index) {
    study_point made = {variant.key->text, arena_alloc(memory, sweep->count, sizeof(char *)),
                        node_new(memory, NODE_MAP, NULL, sweep)};
    append_all(memory, made.changes, variant.value);
    append_all(memory, made.changes, sweep);
    for (size_t k = sweep->count; k-- > 0; index /= sweep->entries[k].value->count) {
        const node *values = sweep->entries[k].value;
        node *value = made.changes->entries[variant.value->count + k].value =
            values->entries[index % values->count].value;
        made.swept[k] = text_of(memory, value);
    }
    return made;
}

/* From what the case is, and not from its number, so that adding a variant leaves the others' results where they are.
 */
static const char *name_folder(study *loaded, const study_point *point, const node *seed) {
    arena *memory = &loaded->memory;
    char *name = arena_format(memory, "%s", point->variant);
    for (size_t k = 0; k < loaded->sweep->count; k++) name = arena_format(memory, "%s-%s", name, point->swept[k]);
    int length = (int)strnlen(name, LONGEST_NAME);
    while ((name[length] & 0xc0) == 0x80) length--; /* not in the middle of a letter */
    name = arena_format(memory, "%.*s%s%.20s", length, name, seed->text[0] ? "-seed" : "", seed->text);
    for (unsigned char *letter = (unsigned char *)name; *letter; letter++) {
        bool joins = (char *)letter > name && (*letter == '-' || (*letter == '.' && isdigit(letter[1])));
        if (*letter < 0x80 && !isalnum(*letter) && !joins) *letter = '_';
    }
    for (size_t k = 0; k < loaded->case_count; k++)
        if (strcmp(loaded->cases[k].folder, name) == 0)
            return arena_format(memory, "%s+%zu", name, loaded->case_count + 1);
    return name[0] ? name : "_";
}

static void list_cases(study *loaded, const study_keys *given, const node *last_changes) {
    arena *memory = &loaded->memory;
    if (given->variants->count == 0)
        node_put(memory, given->variants, "scene", node_new(memory, NODE_MAP, NULL, given->variants));
    size_t each = 1;
    for (size_t k = 0; k < loaded->sweep->count; k++) each *= loaded->sweep->entries[k].value->count;
    loaded->points = arena_alloc(memory, loaded->point_count = each * given->variants->count, sizeof *loaded->points);
    for (size_t p = 0; p < loaded->point_count; p++) {
        const study_point *point = &loaded->points[p];
        loaded->points[p] = make_point(memory, loaded->sweep, given->variants->entries[p / each], p % each);
        for (size_t s = 0; s < given->seeds->count; s++) {
            node *seed = given->seeds->entries[s].value, *changes = node_new(memory, NODE_MAP, NULL, seed);
            append_all(memory, changes, point->changes);
            if (!node_is_null(seed)) node_put(memory, changes, "seed", seed);
            append_all(memory, changes, last_changes);
            study_case made = {point, changes, name_folder(loaded, point, seed)};
            ARENA_APPEND(memory, loaded->cases, loaded->case_count, made);
        }
    }
}

bool study_load(study *loaded, const char *path, const node *last_changes, scree_error *error) {
    binder reader = {0};
    study_keys given = {0};
    node *root = node_read_file(&reader.memory, path, error);
    bool ok =
        root &&
        (!node_get(root, "species") ||
         node_fail(error, root,
                   "this is a scene; a study names one with 'scene', and gives 'variants', 'sweep' or 'seeds'")) &&
        bind_map(&reader, root, "the study", &(binding){KEYS, &given}, 1, error) &&
        list_seeds(&reader, &given, root, error) && check(&given, error) &&
        check_last_changes(&given, last_changes, error);
    *loaded = (study){reader.memory, given.scene, given.sweep};
    reader.memory = (arena){0};
    bind_release(&reader);
    if (ok) list_cases(loaded, &given, last_changes);
    return ok;
}
