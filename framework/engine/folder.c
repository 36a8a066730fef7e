#include "folder.h"

#include <scree/file.h>
#include <scree/output.h>

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MANIFEST[] = ".scree-files";

const char *folder_path(const folder *results, const char *name) {
    return arena_format(&results->scene->reader.memory, "%s/%s", results->path, name);
}

bool path_exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool same_file(const char *a, const char *b) {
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

/* NULL if there is none. */
static const char *find_latest(scene *loaded) {
    arena *memory = &loaded->reader.memory;
    const char *start = arena_format(memory, "runs/%s-", folder_stem(memory, loaded->path)), *latest = NULL;
    glob_t found = {0};
    glob("runs/*", 0, NULL, &found);
    long most = 0;
    for (size_t k = 0; k < found.gl_pathc; k++) {
        char *end;
        const long number = strncmp(found.gl_pathv[k], start, strlen(start)) == 0
                                ? strtol(found.gl_pathv[k] + strlen(start), &end, 10)
                                : 0;
        if (number > most && !*end) most = number, latest = arena_format(memory, "%s", found.gl_pathv[k]);
    }
    globfree(&found);
    return latest;
}

bool stays_inside(const char *name) { return name[0] && name[0] != '/' && !strstr(name, "..") && !strchr(name, '\n'); }

static file_names read_manifest(const folder *results, arena *memory) {
    file_names written = {0};
    FILE *file = fopen(folder_path(results, MANIFEST), "r");
    for (char line[1024]; file && fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = 0;
        if (stays_inside(line)) ARENA_APPEND(memory, written.items, written.count, arena_format(memory, "%s", line));
    }
    if (file) fclose(file);
    return written;
}

file_names folder_written(const folder *results) { return read_manifest(results, &results->scene->reader.memory); }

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

bool folder_check_names(const folder *results, scree_error *error) {
    const scene *loaded = results->scene;
    const file_names written = folder_written(results);
    const char *const own[] = {RESOLVED_FILE, CHECKPOINT_FILE, END_FILE, UNFINISHED_FILE,
                               loaded->stages->name ? STAGES_FOLDER : NULL};
    for (size_t k = 0; k < sizeof own / sizeof *own; k++)
        if (!folder_check_free(results, &written, own[k], error)) return false;
    for (size_t i = 0; i < loaded->output_count; i++)
        if (loaded->outputs[i].stage == WHOLE_RUN &&
            !folder_check_free(results, &written, ((const scree_output *)loaded->outputs[i].instance.plugin)->file,
                               error))
            return false;
    return true;
}

static bool may_clear(const folder *results, bool overwrite, scree_error *error) {
    const file_names written = folder_written(results);
    if (written.count && !overwrite)
        return scree_fail_at(error, results->path, 0,
                             "this folder holds results; give --resume or --overwrite, or another --out");
    for (size_t i = 0; i < written.count; i++)
        if (!check_not_read(results, written.items[i], error)) return false;
    return folder_check_names(results, error);
}

bool folder_reopen(folder *results, scree_error *error) {
    return (results->manifest = fopen(folder_path(results, MANIFEST), "ae")) ||
           scree_fail_at(error, results->path, 0, "cannot write in it: %s", strerror(errno));
}

/* The lock goes with the process, however that ends. A file system that has no locks must not stop the run. */
static bool lock(folder *results, scree_error *error) {
    if (!folder_reopen(results, error)) return false;
    results->has_no_lock = flock(fileno(results->manifest), LOCK_EX | LOCK_NB) != 0;
    return !results->has_no_lock || errno != EWOULDBLOCK ||
           scree_fail_at(error, results->path, 0, "another run is using this folder");
}

/* The caller may change its working folder before the run ends. */
static bool make_absolute(folder *results) {
    char whole[PATH_MAX];
    results->given_path = results->path;
    if (realpath(results->path, whole)) results->path = arena_format(&results->scene->reader.memory, "%s", whole);
    return true;
}

static bool take(folder *results, bool overwrite, scree_error *error) {
    /* Another run may have come and gone since the first look. */
    const bool is_ours = path_exists(folder_path(results, MANIFEST));
    if ((!is_ours && (!may_clear(results, overwrite, error) ||
                      !folder_make(&results->scene->reader.memory, results->path, error))) ||
        !lock(results, error) || !may_clear(results, overwrite, error))
        return false;
    const file_names written = folder_written(results);
    if (is_listed(&written, CHECKPOINT_FILE)) remove(folder_path(results, CHECKPOINT_FILE));
    remove_written(results, written);
    return ftruncate(fileno(results->manifest), 0) == 0 ||
           scree_fail_at(error, results->path, 0, "cannot write in it: %s", strerror(errno));
}

bool folder_open(folder *results, scene *loaded, const char *path, bool overwrite, scree_error *error) {
    *results = (folder){loaded, path};
    if ((path || make_next_free(results, error)) && take(results, overwrite, error)) return make_absolute(results);
    return folder_close(results), false;
}

bool folder_resume(folder *results, scene *loaded, const char *path, scree_error *error) {
    *results = (folder){loaded, path ? path : find_latest(loaded)};
    if (results->path && !path_exists(folder_path(results, MANIFEST)) &&
        path_exists(folder_path(results, CHECKPOINT_FILE)))
        return scree_fail_at(error, results->path, 0, "cannot resume without the hidden file %s; copy the folder whole",
                             MANIFEST);
    if (!results->path || !path_exists(folder_path(results, MANIFEST)))
        return folder_open(results, loaded, results->path, false, error);
    if (!lock(results, error)) return false;
    results->inherited = folder_written(results);
    return make_absolute(results);
}

bool folder_sync(folder *results, arena *memory, file_names *present, scree_error *error) {
    /* A file server's clock may be behind. */
    enum { CLOCK_DOUBT = 60 };
    const time_t began = time(NULL);
    const file_names written = read_manifest(results, memory);
    *present = (file_names){0};
    for (size_t k = 0; k < written.count; k++) {
        const char *name = written.items[k], *path = arena_format(memory, "%s/%s", results->path, name);
        struct stat status;
        if (lstat(path, &status) != 0 || strcmp(name, UNFINISHED_FILE) == 0) continue;
        if (status.st_mtime + CLOCK_DOUBT >= results->synced && !scree_sync_path(path, error)) return false;
        ARENA_APPEND(memory, present->items, present->count, name);
    }
    results->synced = began;
    return scree_sync_path(folder_path(results, MANIFEST), error);
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool folder_roll_back(folder *results, file_names present, bool keeps_scene, scree_error *error) {
    const file_names written = folder_written(results);
    if (present.count) qsort(present.items, present.count, sizeof *present.items, by_name);
    if (is_listed(&written, END_FILE)) remove(folder_path(results, END_FILE));
    for (size_t i = written.count; i-- > 0;) {
        const char *name = written.items[i], *path = folder_path(results, name);
        const bool is_scene =
            strcmp(name, RESOLVED_FILE) == 0 || strncmp(name, INPUTS_FOLDER "/", sizeof INPUTS_FOLDER) == 0;
        if ((is_scene && keeps_scene) || strcmp(name, CHECKPOINT_FILE) == 0 ||
            (present.count && bsearch(&name, present.items, present.count, sizeof name, by_name)))
            continue;
        if (remove(path) != 0 && errno != ENOENT && errno != ENOTEMPTY)
            return scree_fail_at(error, path, 0, "cannot remove it: %s", strerror(errno));
    }
    fputc('\n', results->manifest); /* a full disk may have cut its last line short */
    return true;
}

const char *folder_claim(folder *results, const char *name, scree_error *error) {
    const char *path = folder_path(results, name);
    struct stat status;
    if (!stays_inside(name)) (void)scree_fail(error, "'%s' is not a name within the results folder", name);
    else if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode) && !is_listed(&results->inherited, name))
        (void)scree_fail_at(error, path, 0, "this file exists already");
    else if (fprintf(results->manifest, "%s\n", name) < 0 || fflush(results->manifest) != 0)
        (void)scree_fail_at(error, folder_path(results, MANIFEST), 0, "cannot write it: %s", strerror(errno));
    else return path;
    return NULL;
}

void folder_close(folder *results) {
    if (results->manifest) fclose(results->manifest);
    results->manifest = NULL;
}

void folder_discard(folder *results) {
    folder_close(results);
    remove_written(results, folder_written(results));
    remove(folder_path(results, MANIFEST)), remove(results->path);
}
