#include "vault.h"

#include <errno.h>
#include <hdf5.h>
#include <stdlib.h>
#include <string.h>

static const size_t VALUE_SIZES[] = {
    [REAL] = 8, [INT64] = 8, [UINT64] = 8, [INT32] = 4, [UINT32] = 4, [UINT16] = 2, [BYTE] = 1, [FLAG] = 1};

static hid_t native(value_type type) {
    return (hid_t[]){H5T_NATIVE_DOUBLE, H5T_NATIVE_INT64,  H5T_NATIVE_UINT64, H5T_NATIVE_INT32,
                     H5T_NATIVE_UINT32, H5T_NATIVE_UINT16, H5T_NATIVE_UINT8,  H5T_NATIVE_UINT8}[type];
}

bool vault_check(vault *kept, bool ok) { return !(kept->has_failed |= !ok); }

bool vault_require(vault *kept, bool holds, const char *what) {
    return !kept->has_failed &&
           vault_check(
               kept, holds || scree_fail_at(kept->error, kept->path, 0, "it is damaged: %s is missing or wrong", what));
}

static bool require_written(vault *kept, bool ok) {
    return !kept->has_failed &&
           vault_check(kept, ok || scree_fail_at(kept->error, kept->path, 0, "cannot write it: %s", strerror(errno)));
}

static void *require_memory(vault *kept, void *memory) {
    vault_check(kept, memory || scree_fail_at(kept->error, kept->path, 0, "out of memory"));
    return memory;
}

void *vault_allocate(vault *kept, size_t count, size_t size) {
    return kept->has_failed ? NULL : require_memory(kept, calloc(count + 1, size + !size));
}

void *vault_bulk(vault *kept, size_t count, size_t size) {
    return kept->has_failed ? NULL : require_memory(kept, bulk_allocate(count, size));
}

static hid_t make_access(void) {
    H5dont_atexit(); /* its clean-up crashes on a file that a full disk kept it from closing */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_file_locking(access, false, true);
    return access;
}

bool vault_create(vault *kept, const char *path, scree_error *error) {
    const hid_t access = make_access(), creation = H5Pcreate(H5P_FILE_CREATE), one = H5Screate(H5S_SCALAR);
    H5Pset_userblock(creation, SEAL_BYTES);
    *kept = (vault){H5Fcreate(path, H5F_ACC_TRUNC, creation, access), path, .error = error};
    if (require_written(kept, kept->file >= 0)) {
        const hid_t format = H5Acreate2(kept->file, "scree_format", H5T_NATIVE_INT, one, H5P_DEFAULT, H5P_DEFAULT);
        require_written(kept, H5Awrite(format, H5T_NATIVE_INT, &(int){CHECKPOINT_FORMAT}) >= 0), H5Aclose(format);
    }
    H5Sclose(one), H5Pclose(creation), H5Pclose(access);
    return !kept->has_failed;
}

bool vault_open(vault *kept, const char *path, scree_error *error) {
    *kept = (vault){H5I_INVALID_HID, path, .is_loading = true, .error = error};
    if (!vault_check(kept, seal_check(path, &kept->bytes, error))) return false;
    const hid_t access = make_access();
    kept->file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return vault_require(kept, kept->file >= 0, "its heading");
}

bool vault_close(vault *kept) {
    const bool has_closed = kept->file >= 0 && H5Fclose(kept->file) >= 0;
    if (!kept->is_loading && require_written(kept, has_closed)) vault_check(kept, seal_write(kept->path, kept->error));
    arena_release(&kept->memory);
    return !kept->has_failed;
}

const char *vault_name(vault *kept, const char *group, const char *name) {
    return arena_format(&kept->memory, "%s/%s", group, name);
}

/* Its values must lie plainly in this file, which bounds what is allocated for them. Returns its rows and width. */
static hid_t open_array(vault *kept, const char *name, hsize_t size[2]) {
    size[0] = 0, size[1] = 1;
    if (kept->has_failed || H5Lexists(kept->file, name, H5P_DEFAULT) <= 0) return H5I_INVALID_HID;
    const hid_t array = H5Dopen2(kept->file, name, H5P_DEFAULT), space = H5Dget_space(array),
                storage = H5Dget_create_plist(array);
    const int rank = H5Sget_simple_extent_ndims(space);
    const bool is_plain = (rank == 1 || rank == 2) && H5Sget_simple_extent_dims(space, size, NULL) >= 0 && size[1] &&
                          size[0] <= kept->bytes / size[1] && H5Pget_layout(storage) == H5D_CONTIGUOUS &&
                          H5Pget_external_count(storage) == 0;
    H5Pclose(storage), H5Sclose(space);
    if (!vault_require(kept, is_plain, name)) size[0] = 0;
    return array;
}

size_t vault_rows(vault *kept, const char *name) {
    hsize_t size[2];
    const hid_t array = open_array(kept, name, size);
    if (array >= 0) H5Dclose(array);
    return size[0];
}

static void load(vault *kept, const char *name, value_type type, void *values, size_t rows, size_t width) {
    hsize_t size[2];
    const hid_t array = open_array(kept, name, size);
    if (!vault_require(kept,
                       size[0] == rows && size[1] == width &&
                           H5Dread(array, native(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0,
                       name))
        memset(values, 0, rows * width * VALUE_SIZES[type]);
    for (size_t k = 0; type == FLAG && k < rows * width; k++) ((uint8_t *)values)[k] = ((uint8_t *)values)[k] != 0;
    if (array >= 0) H5Dclose(array);
}

static void save(vault *kept, const char *name, value_type type, const void *values, size_t rows, size_t width) {
    const hid_t space = H5Screate_simple(width > 1 ? 2 : 1, (hsize_t[]){rows, width}, NULL),
                links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t array = H5Dcreate2(kept->file, name, native(type), space, links, H5P_DEFAULT, H5P_DEFAULT);
    require_written(kept, array >= 0 && H5Dwrite(array, native(type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    require_written(kept, H5Dclose(array) >= 0);
    H5Pclose(links), H5Sclose(space);
}

void vault_array(vault *kept, const char *name, value_type type, void *values, size_t rows, size_t width) {
    if (!rows || !width || !values) return;
    if (kept->is_loading) load(kept, name, type, values, rows, width);
    else if (!kept->has_failed) save(kept, name, type, values, rows, width);
}

void vault_records(vault *kept, const char *group, const member *members, void *items, size_t count, size_t stride) {
    for (const member *own = members; count && own->name; own++) {
        char *packed = vault_bulk(kept, count, own->size), *first = (char *)items + own->offset;
        if (!packed) return;
        for (size_t k = 0; !kept->is_loading && k < count; k++)
            memcpy(packed + k * own->size, first + k * stride, own->size);
        vault_array(kept, vault_name(kept, group, own->name), own->type, packed, count,
                    own->size / VALUE_SIZES[own->type]);
        for (size_t k = 0; kept->is_loading && k < count; k++)
            memcpy(first + k * stride, packed + k * own->size, own->size);
        bulk_free(packed);
    }
}

void vault_list(vault *kept, const char *group, const member *members, void *items, size_t *count, size_t stride) {
    void *array;
    memcpy(&array, items, sizeof array);
    if (kept->is_loading) {
        *count = vault_rows(kept, vault_name(kept, group, members->name));
        free(array);
        if (!(array = vault_allocate(kept, 2 * *count, stride))) *count = 0;
        memcpy(items, &array, sizeof array);
    }
    vault_records(kept, group, members, array, *count, stride);
}

void vault_columns(vault *kept, const char *name, double *const *columns, size_t width, const uint32_t *order,
                   size_t rows) {
    double *packed = vault_bulk(kept, rows, width * sizeof *packed);
    for (size_t k = 0; packed && !kept->is_loading && k < rows; k++)
        for (size_t c = 0; c < width; c++) packed[k * width + c] = columns[c][order ? order[k] : k];
    vault_array(kept, name, REAL, packed, rows, width);
    for (size_t k = 0; packed && kept->is_loading && k < rows; k++)
        for (size_t c = 0; c < width; c++) columns[c][order ? order[k] : k] = packed[k * width + c];
    bulk_free(packed);
}

/* Each ends with a zero byte. */
texts vault_texts(vault *kept, const char *name, texts given) {
    size_t bytes = kept->is_loading ? vault_rows(kept, name) : 0;
    for (size_t k = 0; !kept->is_loading && k < given.count; k++) bytes += strlen(given.items[k]) + 1;
    char *joined = arena_alloc(&kept->memory, bytes + 1, 1), *end = joined;
    for (size_t k = 0; !kept->is_loading && k < given.count; k++) end = stpcpy(end, given.items[k]) + 1;
    vault_array(kept, name, BYTE, joined, bytes, 1);
    if (!kept->is_loading) return given;
    texts found = {0};
    for (; !kept->has_failed && end < joined + bytes; end += strlen(end) + 1)
        ARENA_APPEND(&kept->memory, found.items, found.count, end);
    return found;
}

const char *vault_text(vault *kept, const char *name, const char *given) {
    const texts one = vault_texts(kept, name, (texts){&given, 1});
    return one.count ? one.items[0] : "";
}

size_t texts_find(texts all, const char *wanted) {
    size_t k = 0;
    while (k < all.count && strcmp(all.items[k], wanted) != 0) k++;
    return k;
}
