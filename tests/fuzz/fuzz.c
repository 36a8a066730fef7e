#include "fuzz.h"

#include <ftw.h>
#include <limits.h>
#include <unistd.h>

static char scratch[PATH_MAX];

void fuzz_require(bool holds, const char *what) {
    if (!holds) fprintf(stderr, "this does not hold: %s\n", what), abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return (void)status, (void)type, (void)walk, remove(path);
}

static void clean_up(void) { nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

const registry *fuzz_plugins(void) {
    static registry plugins;
    if (scratch[0]) return &plugins;
    scree_error error = {0};
    snprintf(scratch, sizeof scratch, "%s/scree-fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    fuzz_require(mkdtemp(scratch) && chdir(scratch) == 0 && atexit(clean_up) == 0, "there is a scratch folder");
    fuzz_require(registry_load(&plugins, NULL, &error), error.message);
    return &plugins;
}

scree_simulation *fuzz_open(const char *scene_path, const char *const *settings, scree_error *error) {
    static arena memory; /* the scene's tree points into it */
    node changes = {NODE_MAP};
    arena_release(&memory);
    for (; *settings; settings++) fuzz_require(node_add_setting(&memory, &changes, *settings, error), error->message);
    return session_open(&(session_setup){fuzz_plugins(), scene_path, &changes}, error);
}

bytes fuzz_read(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) abort();
    bytes all = {.size = (size_t)ftell(file)};
    rewind(file);
    fuzz_require((all.data = malloc(all.size + 1)) && fread(all.data, 1, all.size, file) == all.size, path);
    fclose(file);
    return all;
}

void fuzz_write(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, path);
}
