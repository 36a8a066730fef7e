/* Serves a plugin's `keep`. All that it names is one array of bytes. */
#include "state.h"

typedef struct archive {
    scree_archive services; /* first, so that a service finds the rest from it */
    state *kept;
    const char *name;
    FILE *bytes;
    size_t left; /* to be loaded */
} archive;

static void keep_bytes(scree_archive *services, void *data, size_t size) {
    archive *own = (archive *)services;
    if (!size) return;
    if (!services->is_loading) fwrite(data, size, 1, own->bytes);
    else if (vault_require(&own->kept->file, size <= own->left && fread(data, size, 1, own->bytes) == 1, own->name))
        own->left -= size;
    else memset(data, 0, size);
}

static void keep_array(scree_archive *services, void *items, size_t *count, size_t size) {
    archive *own = (archive *)services;
    void *array;
    memcpy(&array, items, sizeof array);
    SCREE_KEEP(services, *count);
    if (services->is_loading) {
        free(array);
        const bool fits = vault_require(&own->kept->file, *count <= own->left / size, own->name);
        if (!(array = fits && *count ? vault_allocate(&own->kept->file, 2 * *count, size) : NULL)) *count = 0;
        memcpy(items, &array, sizeof array);
    }
    if (array) keep_bytes(services, array, *count * size);
}

enum { NO_SOLID = -2 };

static int32_t number_solid(state *kept, const scree_solid *solid, int species) {
    for (size_t w = 0; species < 0 && w < kept->sim->host.wall_count; w++)
        if (kept->sim->wall_solids[w] == solid) return (int32_t)w;
    return solid && species >= 0 ? variants_number(kept, solid, species) : NO_SOLID;
}

static void keep_solid(scree_archive *services, const scree_solid **solid, int species) {
    archive *own = (archive *)services;
    const simulation *sim = own->kept->sim;
    int32_t number = services->is_loading ? 0 : number_solid(own->kept, *solid, species);
    SCREE_KEEP(services, number);
    if (!services->is_loading) return;
    *solid = number == NO_SOLID ? NULL
             : species >= 0     ? variants_solid(own->kept, number, species)
             : vault_require(&own->kept->file, (size_t)number < sim->host.wall_count, own->name)
                 ? sim->wall_solids[number]
                 : NULL;
}

void archive_keep(state *kept, const char *name, scree_keep *keep, void *self) {
    vault *file = &kept->file;
    if (!keep || file->has_failed) return;
    size_t size = file->is_loading ? vault_rows(file, name) : 0;
    char *data = file->is_loading ? vault_allocate(file, size, 1) : NULL;
    vault_array(file, name, BYTE, data, size, 1);
    archive own = {{sizeof own.services, file->is_loading, keep_bytes, keep_array, keep_solid}, kept, name, NULL, size};
    if (!file->has_failed) own.bytes = file->is_loading ? fmemopen(data, size + 1, "r") : open_memstream(&data, &size);
    scree_error failure = {"out of memory"};
    bool ok = own.bytes && keep(self, &own.services, &failure) && !ferror(own.bytes);
    if (own.bytes) ok &= fclose(own.bytes) == 0;
    if (!ok && !file->has_failed) *file->error = failure, scree_locate(file->error, file->path, 0);
    if (vault_check(file, ok) && file->is_loading) vault_require(file, !own.left, name);
    else if (!file->is_loading) vault_array(file, name, BYTE, data, size, 1);
    free(data);
}
