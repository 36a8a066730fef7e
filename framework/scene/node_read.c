/* Turns YAML text into the node tree. It goes event by event, so that a limit is met before the memory is spent. */
#include "node.h"

#include <errno.h>
#include <search.h>
#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 32, MAX_VALUES = 4000000, MAX_KEYS = 2000, MAX_BYTES = 64000000 };

/* With its aliases expanded. */
typedef struct extent {
    size_t values, bytes;
} extent;

typedef struct anchor {
    const char *name;
    const node *value;
    extent size;
    int depth;
} anchor;

typedef struct reading {
    arena *memory;
    node place;
    FILE *file; /* NULL for a text, whose lines are not counted */
    scree_error *error;
    size_t bytes_read;
    yaml_parser_t parser;
    yaml_event_t event;
    void *anchors;
    extent so_far;
    int deepest;
} reading;

static int read_bytes(void *context, unsigned char *bytes, size_t room, size_t *count) {
    reading *from = context;
    *count = fread(bytes, 1, room, from->file);
    return !ferror(from->file) && (from->bytes_read += *count) <= MAX_BYTES;
}

static bool next_event(reading *from) {
    const yaml_parser_t *parser = &from->parser;
    yaml_event_delete(&from->event);
    const bool ok = yaml_parser_parse(&from->parser, &from->event);
    if (from->file) from->place.line = (long)(ok ? from->event.start_mark : parser->problem_mark).line + 1;
    if (ok) return true;
    if (from->file && ferror(from->file))
        return scree_fail_at(from->error, from->place.file, 0, "cannot read it: %s", strerror(errno));
    if (from->bytes_read > MAX_BYTES)
        return scree_fail_at(from->error, from->place.file, 0,
                             "a YAML file can have at most %d MB; put particles in a table, for the `file` source",
                             MAX_BYTES / 1000000);
    if (parser->error == YAML_READER_ERROR)
        return node_fail(from->error, &from->place, "%s at byte %zu; save the file as UTF-8", parser->problem,
                         parser->problem_offset);
    return node_fail(from->error, &from->place, "not valid YAML: %s%s%s",
                     parser->problem ? parser->problem : "out of memory", parser->context ? " " : "",
                     parser->context ? parser->context : "");
}

static bool make_room(reading *from, extent size, int depth) {
    from->so_far.values += size.values, from->so_far.bytes += size.bytes;
    if (depth > from->deepest) from->deepest = depth;
    if (depth > MAX_DEPTH) return node_fail(from->error, &from->place, "the YAML is nested over %d deep", MAX_DEPTH);
    return (from->so_far.values <= MAX_VALUES && from->so_far.bytes <= MAX_BYTES) ||
           node_fail(from->error, &from->place, "with any aliases expanded, the YAML has over %d values or %d MB",
                     MAX_VALUES, MAX_BYTES / 1000000);
}

static int by_name(const void *left, const void *right) {
    return strcmp(((const anchor *)left)->name, ((const anchor *)right)->name);
}

/* It is copied, because defaults are later written into each use. */
static node *expand_alias(reading *from, int depth) {
    const char *name = (const char *)from->event.data.alias.anchor;
    anchor **found = tfind(&(anchor){name}, &from->anchors, by_name);
    if (!found)
        return (void)node_fail(from->error, &from->place, "the alias *%s has no anchor &%s before it", name, name),
               NULL;
    return make_room(from, (*found)->size, depth + (*found)->depth) ? node_copy(from->memory, (*found)->value) : NULL;
}

static bool add_entry(reading *from, node *map, node_entry entry) {
    if (map->count == MAX_KEYS) return node_fail(from->error, entry.key, "a map can have at most %d keys", MAX_KEYS);
    ARENA_APPEND(from->memory, map->entries, map->count, entry);
    return true;
}

/* A merge key gives a map, or a list of maps, whose keys count where the map has none of its own. */
static bool merge(reading *from, node *map, const node *source) {
    if (source->kind == NODE_SCALAR) return node_fail(from->error, source, "'<<' takes a map or a list of maps");
    for (size_t i = 0; i < source->count; i++) {
        const node_entry entry = source->entries[i];
        if (entry.key ? !node_get(map, entry.key->text) && !add_entry(from, map, entry)
                      : !merge(from, map, entry.value))
            return false;
    }
    return true;
}

static node *read_value(reading *from, int depth);

static bool read_map(reading *from, node *map, int depth) {
    for (map->kind = NODE_MAP; next_event(from);) {
        if (from->event.type == YAML_MAPPING_END_EVENT) {
            const node *merged = node_get(map, "<<");
            node_remove(map, "<<");
            return !merged || merge(from, map, merged);
        }
        node *key = read_value(from, depth), *value = key && next_event(from) ? read_value(from, depth) : NULL;
        if (!value) return false;
        if (key->kind != NODE_SCALAR) return node_fail(from->error, key, "a key must be a plain name");
        const node *earlier = node_get(map, key->text);
        if (earlier)
            return node_fail(from->error, key, "'%s' is repeated; it is first given on line %ld", key->text,
                             earlier->line);
        if (!add_entry(from, map, (node_entry){key, value})) return false;
    }
    return false;
}

static bool read_list(reading *from, node *list, int depth) {
    for (list->kind = NODE_LIST; next_event(from);) {
        if (from->event.type == YAML_SEQUENCE_END_EVENT) return true;
        node *item = read_value(from, depth);
        if (!item) return false;
        node_append(from->memory, list, item);
    }
    return false;
}

static bool read_scalar(reading *from, node *made, int depth) {
    const size_t length = from->event.data.scalar.length;
    made->text = arena_format(from->memory, "%s", (const char *)from->event.data.scalar.value);
    made->quoted = from->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    return (strlen(made->text) == length || node_fail(from->error, made, "a text cannot hold the character \\0")) &&
           make_room(from, (extent){0, length}, depth);
}

/* That which the present event begins. */
static node *read_value(reading *from, int depth) {
    const yaml_event_t *event = &from->event;
    if (event->type == YAML_ALIAS_EVENT) return expand_alias(from, depth);
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
                              : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
                                                                         : event->data.mapping_start.anchor;
    anchor *named = name ? arena_alloc(from->memory, 1, sizeof *named) : NULL;
    if (named) named->name = arena_format(from->memory, "%s", (const char *)name);
    const extent before = from->so_far;
    const int deepest = from->deepest;
    node *made = node_new(from->memory, NODE_SCALAR, NULL, &from->place);
    from->deepest = depth;
    if (!make_room(from, (extent){1}, depth) || !(event->type == YAML_SCALAR_EVENT           ? read_scalar
                                                  : event->type == YAML_SEQUENCE_START_EVENT ? read_list
                                                                                             : read_map)(
                                                    from, made, depth + (event->type != YAML_SCALAR_EVENT)))
        return NULL;
    if (named) {
        *named = (anchor){named->name,
                          made,
                          {from->so_far.values - before.values, from->so_far.bytes - before.bytes},
                          from->deepest - depth};
        anchor **entry = tsearch(named, &from->anchors, by_name);
        if (entry) *entry = named;
    }
    if (deepest > from->deepest) from->deepest = deepest;
    return made;
}

static node *read_documents(reading *from) {
    node *root = NULL;
    const node start = from->place;
    while (next_event(from)) {
        if (from->event.type == YAML_STREAM_END_EVENT)
            return root ? root : node_new(from->memory, NODE_SCALAR, "", &start);
        if (from->event.type != YAML_DOCUMENT_START_EVENT) continue;
        node *next = next_event(from) ? read_value(from, 0) : NULL;
        if (!next) return NULL;
        if (root && !node_is_null(next))
            return (void)node_fail(from->error, next, "a second YAML document starts here; a scene is one document"),
                   NULL;
        if (!root) root = next;
    }
    return NULL;
}

static node *parse(reading from, const char *text) {
    yaml_parser_initialize(&from.parser);
    if (text) yaml_parser_set_input_string(&from.parser, (const unsigned char *)text, strlen(text));
    else yaml_parser_set_input(&from.parser, read_bytes, &from);
    node *root = read_documents(&from);
    while (from.anchors) tdelete(*(anchor **)from.anchors, &from.anchors, by_name);
    yaml_event_delete(&from.event), yaml_parser_delete(&from.parser);
    return root;
}

node *node_read_file(arena *memory, const char *path, scree_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) return (void)scree_fail_at(error, path, 0, "cannot read it: %s", strerror(errno)), NULL;
    node *root = parse((reading){memory, {.file = path, .line = 1}, file, error}, NULL);
    fclose(file);
    return root;
}

node *node_read_text(arena *memory, const char *text, const node *place, scree_error *error) {
    return parse((reading){memory, *place, NULL, error}, text);
}
