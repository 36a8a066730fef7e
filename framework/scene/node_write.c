/* Turns the node tree into YAML text. */
#include "node.h"

#include <yaml.h>

/* Returns the new node's index, or 0. */
static int add_to_document(yaml_document_t *document, const node *source) {
    if (source->kind == NODE_SCALAR)
        return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)source->text, -1,
                                        source->quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
    bool flat = source->count == 0 || source->entries[0].value->kind == NODE_SCALAR;
    int index =
        source->kind == NODE_MAP
            ? yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE)
            : yaml_document_add_sequence(document, NULL, flat ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (size_t i = 0; index && i < source->count; i++) {
        node_entry entry = source->entries[i];
        int key = entry.key ? add_to_document(document, entry.key) : -1, value = add_to_document(document, entry.value);
        if (!key || !value ||
            !(entry.key ? yaml_document_append_mapping_pair(document, index, key, value)
                        : yaml_document_append_sequence_item(document, index, value)))
            return 0;
    }
    return index;
}

static bool emit(const node *root, FILE *file) {
    yaml_document_t document;
    if (!yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1)) return false;
    if (!add_to_document(&document, root)) {
        yaml_document_delete(&document);
        return false;
    }
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output_file(&emitter, file);
    yaml_emitter_set_unicode(&emitter, 1);
    bool ok = yaml_emitter_dump(&emitter, &document) && yaml_emitter_close(&emitter); /* dump frees the document */
    yaml_emitter_delete(&emitter);
    return ok;
}

const char *node_text(arena *memory, const node *root) {
    char *text = NULL;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    bool ok = file && emit(root, file);
    const char *kept = file && fclose(file) == 0 && ok ? arena_format(memory, "%s", text) : NULL;
    free(text);
    return kept;
}
