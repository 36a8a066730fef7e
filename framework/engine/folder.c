#include "folder.h"

#include <scree/file.h>
#include <scree/output.h>

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MANIFEST[] = ".scree-files", INPUTS[] = "inputs";

const char *folder_path(const folder *results, const char *name) {
    return arena_format(&results->scene->reader.memory, "%s/%s", results->path, name);
}

bool path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool folder_make(arena *memory, const char *path, scree_error *error) {
    char *partial = arena_format(memory, "%s/", path);
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        if (mkdir(partial, 0777) != 0 && errno != EEXIST)
            return scree_fail_at(error, partial, 0, "cannot make this folder: %s", strerror(errno));
        *slash = '/';
    }
    return true;
}

const char *folder_stem(arena *memory, const char *path) {
    char *name = basename(arena_format(memory, "%s", path)), *dot = strrchr(name, '.');
    if (dot && dot != name) *dot = 0;
    return name;
}

static bool make_next_free(folder *results, scree_error *error) {
    arena *memory = &results->scene->reader.memory;
    const char *name = folder_stem(memory, results->scene->path);
    if (!folder_make(memory, "runs", error)) return false;
    for (int number = 1;; number++) {
        results->path = arena_format(memory, "runs/%s-%d", name, number);
        if (mkdir(results->path, 0777) == 0) return true;
        if (errno != EEXIST)
            return scree_fail_at(error, results->path, 0, "cannot make this folder: %s", strerror(errno));
    }
}

static bool stays_inside(const char *name) {
    return name[0] && name[0] != '/' && !strstr(name, "..") && !strchr(name, '\n');
}

file_names folder_written(const folder *results) {
    arena *memory = &results->scene->reader.memory;
    file_names written = {0};
    FILE *file = fopen(folder_path(results, MANIFEST), "r");
    for (char line[1024]; file && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = 0;
        if (stays_inside(line)) ARENA_APPEND(memory, written.items, written.count, arena_format(memory, "%s", line));
    }
    if (file) fclose(file);
    return written;
}

static bool is_listed(const file_names *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], name) == 0) return true;
    return false;
}

bool folder_check_free(const folder *results, const file_names *written, const char *name, scree_error *error) {
    return !name || is_listed(written, name) || !path_exists(folder_path(results, name)) ||
           scree_fail_at(error, folder_path(results, name), 0,
                         "Scree did not write this, and will not replace it; move it, or choose another folder");
}

static bool check_not_read(const folder *results, const char *name, scree_error *error) {
    const binder *reader = &results->scene->reader;
    const char *path = folder_path(results, name);
    bool is_read = same_file(path, results->scene->path);
    for (size_t i = 0; i < reader->input_count; i++) is_read |= same_file(path, reader->inputs[i].path);
    for (size_t i = 0; i < results->scene->included_count; i++) is_read |= same_file(path, results->scene->included[i]);
    return !is_read ||
           scree_fail_at(error, path, 0,
                         "the scene reads this file, so --overwrite will not remove it; choose another --out");
}

/* Backwards, so that a folder is empty when its turn comes. One that is not holds a user's file, and stays. */
static void remove_written(const folder *results, file_names written) {
    for (size_t i = written.count; i-- > 0;) remove(folder_path(results, written.items[i]));
}

static bool clear(const folder *results, bool overwrite, scree_error *error) {
    const scene *loaded = results->scene;
    file_names written = folder_written(results);
    if (written.count && !overwrite)
        return scree_fail_at(error, results->path, 0, "this folder holds results; give --overwrite, or another --out");
    if (!folder_check_free(results, &written, RESOLVED_FILE, error) ||
        (loaded->stages->name && !folder_check_free(results, &written, STAGES_FOLDER, error)))
        return false;
    for (size_t i = 0; i < loaded->output_count; i++)
        if (loaded->outputs[i].stage == WHOLE_RUN &&
            !folder_check_free(results, &written, ((const scree_output *)loaded->outputs[i].instance.plugin)->file,
                               error))
            return false;
    for (size_t i = 0; i < written.count; i++)
        if (!check_not_read(results, written.items[i], error)) return false;
    remove_written(results, written);
    return true;
}

bool folder_open(folder *results, scene *loaded, const char *path, bool overwrite, scree_error *error) {
    *results = (folder){loaded, path, NULL};
    if (path ? !clear(results, overwrite, error) || !folder_make(&loaded->reader.memory, path, error)
             : !make_next_free(results, error))
        return false;
    results->manifest = scree_create_file(folder_path(results, MANIFEST), error);
    return results->manifest != NULL;
}

bool folder_reopen(folder *results, scree_error *error) {
    return (results->manifest = fopen(folder_path(results, MANIFEST), "a")) ||
           scree_fail_at(error, results->path, 0, "cannot write in it: %s", strerror(errno));
}

const char *folder_claim(folder *results, const char *name, scree_error *error) {
    const char *path = folder_path(results, name);
    struct stat status;
    if (!stays_inside(name)) (void)scree_fail(error, "'%s' is not a name within the results folder", name);
    else if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode))
        (void)scree_fail_at(error, path, 0, "this file exists already");
    else if (fprintf(results->manifest, "%s\n", name) < 0 || fflush(results->manifest) != 0)
        (void)scree_fail_at(error, folder_path(results, MANIFEST), 0, "cannot write it: %s", strerror(errno));
    else return path;
    return NULL;
}

static bool copy_file(const char *from, const char *to, scree_error *error) {
    FILE *copy = scree_create_file(to, error);
    bool was_read = copy && scree_append_file(copy, from, error);
    return copy && scree_close_file(copy, to, error) && was_read;
}

static bool store_input(folder *results, size_t index, scree_error *error) {
    binder *reader = &results->scene->reader;
    input_file *input = &reader->inputs[index];
    for (size_t earlier = 0; earlier < index; earlier++)
        if (same_file(reader->inputs[earlier].path, input->path)) {
            input->mention->text = reader->inputs[earlier].mention->text;
            return true;
        }
    const char *base = basename(arena_format(&reader->memory, "%s", input->path)), *ending = strrchr(base, '.');
    const char *name = arena_format(&reader->memory, "%s/%s", INPUTS, base);
    for (int number = 2; !stays_inside(name) || path_exists(folder_path(results, name)); number++)
        name = arena_format(&reader->memory, "%s/input-%d%s", INPUTS, number,
                            ending && stays_inside(ending) ? ending : "");
    const char *path = folder_claim(results, name, error);
    input->mention->text = name;
    return path && copy_file(input->path, path, error);
}

bool folder_store_scene(folder *results, const char *made_by, scree_error *error) {
    binder *reader = &results->scene->reader;
    if (reader->input_count &&
        (!folder_claim(results, INPUTS, error) || !folder_make(&reader->memory, folder_path(results, INPUTS), error)))
        return false;
    for (size_t i = 0; i < reader->input_count; i++)
        if (!store_input(results, i, error)) return false;
    const char *path = folder_claim(results, RESOLVED_FILE, error);
    FILE *file = path ? scree_create_file(path, error) : NULL;
    if (!file) return false;
    results->scene_text = node_text(&reader->memory, results->scene->root);
    bool written = results->scene_text && fprintf(file, "# Made by %s\n%s", made_by, results->scene_text) > 0;
    return scree_close_file(file, path, error) && (written || scree_fail_at(error, path, 0, "cannot write it"));
}

void folder_close(folder *results) {
    if (results->manifest) fclose(results->manifest);
}

void folder_discard(folder *results) {
    folder_close(results);
    remove_written(results, folder_written(results));
    remove(folder_path(results, MANIFEST)), remove(results->path);
}
