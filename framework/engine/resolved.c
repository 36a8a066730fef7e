/* Stores the scene in its results folder, so that the run can be repeated from there. */
#include "folder.h"

#include <scree/file.h>

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/types.h>

#include <sha2.h>

_Static_assert(DIGEST_SIZE == SHA256_DIGEST_STRING_LENGTH, "a digest is in hexadecimal");

bool digest_file(const char *path, char digest[DIGEST_SIZE]) { return SHA256File(path, digest) != NULL; }

static bool copy_file(const char *from, const char *to, scree_error *error) {
    FILE *copy = scree_create_file(to, error);
    bool was_read = copy && scree_append_file(copy, from, error);
    return copy && scree_close_file(copy, to, error) && was_read;
}

static bool store_input(folder *results, size_t index, scree_error *error) {
    binder *reader = &results->scene->reader;
    input_file *input = &reader->inputs[index];
    if (input->digest[0]) return true;
    for (size_t earlier = 0; earlier < index; earlier++)
        if (same_file(reader->inputs[earlier].path, input->path)) {
            input->mention->text = reader->inputs[earlier].mention->text;
            memcpy(input->digest, reader->inputs[earlier].digest, DIGEST_SIZE);
            return true;
        }
    const char *base = basename(arena_format(&reader->memory, "%s", input->path)), *ending = strrchr(base, '.');
    const char *name = arena_format(&reader->memory, "%s/%s", INPUTS_FOLDER, base);
    for (int number = 2; !stays_inside(name) || path_exists(folder_path(results, name)); number++)
        name = arena_format(&reader->memory, "%s/input-%d%s", INPUTS_FOLDER, number,
                            ending && stays_inside(ending) ? ending : "");
    const char *path = folder_claim(results, name, error);
    input->mention->text = name;
    return path && copy_file(input->path, path, error) &&
           (digest_file(path, input->digest) || scree_fail_at(error, path, 0, "cannot read it: %s", strerror(errno)));
}

bool folder_store_scene(folder *results, const char *made_by, scree_error *error) {
    binder *reader = &results->scene->reader;
    if (reader->input_count && (!folder_claim(results, INPUTS_FOLDER, error) ||
                                !folder_make(&reader->memory, folder_path(results, INPUTS_FOLDER), error)))
        return false;
    for (size_t i = 0; i < reader->input_count; i++)
        if (!store_input(results, i, error)) return false;
    const char *path = folder_claim(results, RESOLVED_FILE, error),
               *aside = path ? folder_claim(results, UNFINISHED_FILE, error) : NULL;
    FILE *file = aside ? scree_create_file(aside, error) : NULL;
    if (!file) return false;
    results->scene_text = node_text(&reader->memory, results->scene->root);
    bool written = results->scene_text && fprintf(file, "# Made by %s\n%s", made_by, results->scene_text) > 0;
    return scree_close_file(file, path, error) && (written || scree_fail_at(error, path, 0, "cannot write it")) &&
           (rename(aside, path) == 0 || scree_fail_at(error, path, 0, "cannot write it: %s", strerror(errno)));
}
