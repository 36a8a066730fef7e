/* A YAML document as a tree that remembers where each part was written. */
#ifndef NODE_H
#define NODE_H

#include "../arena.h"

#include <scree/error.h>

#include <stdio.h>

typedef enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node node;
typedef struct node_entry {
    node *key; /* NULL in a list */
    node *value;
} node_entry;

struct node {
    node_kind kind;
    const char *text;
    bool quoted;
    bool is_change; /* it was made by --set or a study, and not written in the scene */
    bool is_chosen; /* it was worked out from the rest of the scene */
    node_entry *entries;
    size_t count;
    const char *file; /* or the option that set it */
    long line;        /* 0 for an option */
};

node *node_read_file(arena *memory, const char *path, scree_error *error);
/* Every part of the result counts as written at `place`. */
node *node_read_text(arena *memory, const char *text, const node *place, scree_error *error);
/* As YAML; NULL if memory ran out. */
const char *node_text(arena *memory, const node *root);

node *node_new(arena *memory, node_kind kind, const char *text, const node *place);
node *node_copy(arena *memory, const node *source);
node *node_get(const node *map, const char *key);
void node_put(arena *memory, node *map, const char *key, node *value);
void node_put_number(arena *memory, node *map, const char *key, double value);
void node_append(arena *memory, node *list, node *value);
void node_remove(node *map, const char *key);
bool node_is_null(const node *value);
/* Turns the short form of a plugin, `name`, into `{type: name}`. */
void node_expand_type(arena *memory, node *value);
/* Changes are a map whose keys are paths such as `a.b`, and may repeat. This adds one given as `a.b=value`. */
bool node_add_setting(arena *memory, node *changes, const char *setting, scree_error *error);
/* Makes them in order. The value null removes the key. Their values become part of `root`. */
bool node_apply_changes(arena *memory, node *root, const node *changes, scree_error *error);

#define node_fail(error, place, ...) scree_fail_at(error, (place)->file, (place)->line, __VA_ARGS__)

#endif
