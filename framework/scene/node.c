#include "node.h"

#include <stdlib.h>
#include <string.h>

node *node_new(arena *memory, node_kind kind, const char *text, const node *place) {
    node *made = arena_alloc(memory, 1, sizeof *made);
    *made = (node){.kind = kind, .text = text, .is_change = place->is_change, .file = place->file, .line = place->line};
    return made;
}

node *node_copy(arena *memory, const node *source) {
    node *copy = node_new(memory, source->kind, source->text, source);
    copy->quoted = source->quoted;
    for (size_t i = 0; i < source->count; i++)
        ARENA_APPEND(memory, copy->entries, copy->count,
                     (node_entry){source->entries[i].key, node_copy(memory, source->entries[i].value)});
    return copy;
}

static node_entry *find(const node *map, const char *key) {
    for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++)
        if (strcmp(map->entries[i].key->text, key) == 0) return &map->entries[i];
    return NULL;
}

node *node_get(const node *map, const char *key) {
    node_entry *entry = find(map, key);
    return entry ? entry->value : NULL;
}

void node_put(arena *memory, node *map, const char *key, node *value) {
    node_entry *entry = find(map, key);
    if (entry) entry->value = value;
    else ARENA_APPEND(memory, map->entries, map->count, (node_entry){node_new(memory, NODE_SCALAR, key, value), value});
}

void node_put_number(arena *memory, node *map, const char *key, double value) {
    node *made = node_new(memory, NODE_SCALAR, arena_format(memory, "%.17g", value), map);
    made->is_chosen = true;
    node_put(memory, map, key, made);
}

void node_append(arena *memory, node *list, node *value) {
    ARENA_APPEND(memory, list->entries, list->count, (node_entry){NULL, value});
}

void node_remove(node *map, const char *key) {
    node_entry *entry = find(map, key);
    if (entry) memmove(entry, entry + 1, (size_t)(map->entries + --map->count - entry) * sizeof *entry);
}

bool node_is_null(const node *value) {
    return value->kind == NODE_SCALAR && !value->quoted &&
           (!value->text[0] || strcmp(value->text, "~") == 0 || strcmp(value->text, "null") == 0);
}

void node_expand_type(arena *memory, node *value) {
    if (value->kind != NODE_SCALAR) return;
    node *type = node_new(memory, NODE_SCALAR, value->text, value);
    bool named = !node_is_null(value);
    value->kind = NODE_MAP;
    if (named) node_put(memory, value, "type", type);
}

static node **list_item(node *list, const char *index, const node *place, scree_error *error) {
    char *end;
    unsigned long number = strtoul(index, &end, 10);
    if (end != index && !*end && number < list->count) return &list->entries[number].value;
    (void)node_fail(error, place, "'%s' is not an item of this list, which has %zu, counted from 0", index,
                    list->count);
    return NULL;
}

static bool set_path(arena *memory, node *parent, char *path, node *value, scree_error *error) {
    char *rest = strchr(path, '.');
    if (rest) *rest++ = 0;
    if (parent->kind == NODE_LIST) {
        node **item = list_item(parent, path, value, error);
        if (item && !rest) *item = value;
        return item && (!rest || set_path(memory, *item, rest, value, error));
    }
    node_expand_type(memory, parent);
    if (rest) {
        if (!node_get(parent, path)) node_put(memory, parent, path, node_new(memory, NODE_MAP, NULL, value));
        return set_path(memory, node_get(parent, path), rest, value, error);
    }
    if (node_is_null(value)) node_remove(parent, path);
    else node_put(memory, parent, path, value);
    return true;
}

bool node_add_setting(arena *memory, node *changes, const char *setting, scree_error *error) {
    node place = {.file = arena_format(memory, "--set %s", setting)};
    char *path = arena_format(memory, "%s", setting), *equals = strchr(path, '=');
    if (!equals || equals == path || !equals[1]) return node_fail(error, &place, "write it as KEY=VALUE");
    *equals = 0;
    node *value = node_read_text(memory, equals + 1, &place, error);
    if (value)
        ARENA_APPEND(memory, changes->entries, changes->count,
                     (node_entry){node_new(memory, NODE_SCALAR, path, value), value});
    return value != NULL;
}

bool node_apply_changes(arena *memory, node *root, const node *changes, scree_error *error) {
    for (const node_entry *change = changes->entries; changes->count && change < changes->entries + changes->count;
         change++) {
        change->value->is_change = true;
        if (!set_path(memory, root, arena_format(memory, "%s", change->key->text), change->value, error)) return false;
    }
    return true;
}
