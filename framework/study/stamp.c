#include "stamp.h"

#include <errno.h>
#include <string.h>
#include <sys/types.h>

#include <sha2.h>

_Static_assert(STAMP_SIZE == SHA256_DIGEST_STRING_LENGTH, "a stamp is a digest in hexadecimal");

static void add_text(SHA2_CTX *digest, const char *text) {
    SHA256Update(digest, (const uint8_t *)text, strlen(text) + 1);
}

static void add_node(SHA2_CTX *digest, const node *value) {
    add_text(digest, value->kind == NODE_SCALAR ? value->text : value->kind == NODE_MAP ? "{" : "[");
    for (size_t k = 0; k < value->count; k++) {
        if (value->entries[k].key) add_node(digest, value->entries[k].key);
        add_node(digest, value->entries[k].value);
    }
    add_text(digest, "");
}

static bool add_file(SHA2_CTX *digest, const char *path, scree_error *error) {
    char own[STAMP_SIZE];
    if (!SHA256File(path, own)) return scree_fail_at(error, path, 0, "cannot read it: %s", strerror(errno));
    add_text(digest, own);
    return true;
}

bool stamp_scene(const scene *loaded, char stamp[STAMP_SIZE], scree_error *error) {
    const binder *reader = &loaded->reader;
    SHA2_CTX digest;
    SHA256Init(&digest);
    add_node(&digest, loaded->root);
    bool ok = add_file(&digest, "/proc/self/exe", error);
    for (size_t k = 0; ok && k < reader->input_count; k++) ok = add_file(&digest, reader->inputs[k].path, error);
    for (size_t k = 0; ok && k < reader->plugins->count; k++)
        ok = !bind_find_use(reader, reader->plugins->entries[k].plugin) ||
             add_file(&digest, reader->plugins->entries[k].file, error);
    SHA256End(&digest, stamp);
    return ok;
}
