/* The input is a list of edits to a real checkpoint. Damage must be refused. Edits that are sealed again, and so reach
 * the reader, must give an error or a run that can step. */
#include "checkpoint/vault.h"
#include "fuzz.h"

#include <hdf5.h>
#include <sys/stat.h>

static const char CHECKPOINT[] = "run/" CHECKPOINT_FILE;

typedef struct sample {
    const char *scene;
    file_names files;
    bytes *contents; /* with no data for a folder */
    texts arrays;
    scree_state state;
} sample;

static arena memory;

static herr_t note_array(hid_t file, const char *name, const H5L_info_t *link, void *context) {
    (void)link;
    texts *arrays = context;
    const hid_t array = H5Dopen2(file, name, H5P_DEFAULT);
    if (array >= 0)
        ARENA_APPEND(&memory, arrays->items, arrays->count, arena_format(&memory, "%s", name)), H5Dclose(array);
    return 0;
}

static void keep_file(sample *made, const char *name) {
    const char *path = arena_format(&memory, "run/%s", name);
    struct stat status;
    size_t count = made->files.count;
    if (stat(path, &status) != 0) return;
    ARENA_APPEND(&memory, made->contents, count, S_ISDIR(status.st_mode) ? (bytes){0} : fuzz_read(path));
    ARENA_APPEND(&memory, made->files.items, made->files.count, path);
}

static void make_sample(sample *made) {
    scree_error error = {0};
    scree_simulation *session = fuzz_open(made->scene, (const char *[]){NULL}, &error);
    if (!session) abort();
    fuzz_require(scree_keep_results(session, "run", true, &error) && scree_step_to(session, 0.045, &error) &&
                     scree_checkpoint(session, &error),
                 error.message);
    made->state = session->state;
    const file_names written = folder_written(&session->results);
    for (size_t k = 0; k < written.count; k++) keep_file(made, written.items[k]);
    keep_file(made, ".scree-files");
    const hid_t file = H5Fopen(CHECKPOINT, H5F_ACC_RDONLY, H5P_DEFAULT);
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note_array, &made->arrays), H5Fclose(file);
    scree_close(session);
}

static void restore(const sample *own) {
    scene none = {0};
    folder spent = {&none, "run"};
    folder_discard(&spent), scene_release(&none), mkdir("run", 0777);
    for (size_t k = 0; k < own->files.count; k++)
        if (own->contents[k].data) fuzz_write(own->files.items[k], own->contents[k].data, own->contents[k].size);
        else mkdir(own->files.items[k], 0777);
}

typedef struct edit {
    uint8_t array, kind, place[2], value[4];
} edit;

static double value_of(const edit *change, double old) {
    const double special[] = {0,    -1,    1,     2,   25,       255,     65535,   1e-300, 2147483647, 4294967296,
                              9e18, -9e18, 1e300, NAN, INFINITY, old + 1, old - 1, -old,   1e3 * old};
    float any;
    memcpy(&any, change->value, sizeof any);
    return change->value[0] < 200 ? special[change->value[0] % (sizeof special / sizeof *special)] : any;
}

static void edit_array(hid_t file, const char *name, const edit *change) {
    enum { MOST_MORE = 8 };
    const hid_t array = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(array), type = H5Dget_type(array);
    hsize_t size[2] = {0, 1};
    const int rank = H5Sget_simple_extent_dims(space, size, NULL);
    const size_t place = change->place[0] + 256U * change->place[1], kind = change->kind % 8;
    double *values = calloc((size[0] + MOST_MORE) * (size[1] + MOST_MORE), sizeof *values);
    if (values && size[0] * size[1] > 0 &&
        H5Dread(array, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0) {
        H5Ldelete(file, name, H5P_DEFAULT);
        if (kind < 5) values[place % (size[0] * size[1])] = value_of(change, values[place % (size[0] * size[1])]);
        else if (kind < 7) size[kind - 5] = place % (size[kind - 5] + MOST_MORE);
        const hid_t shape = H5Screate_simple(kind == 6 ? 2 : rank, size, NULL);
        const hid_t made =
            kind < 7 ? H5Dcreate2(file, name, type, shape, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT) : H5I_INVALID_HID;
        H5Dwrite(made, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values), H5Dclose(made), H5Sclose(shape);
    }
    free(values), H5Tclose(type), H5Sclose(space), H5Dclose(array);
}

static void edit_bytes(const edit *change) {
    bytes all = fuzz_read(CHECKPOINT);
    const size_t place = (change->place[0] + 256U * change->place[1] + 65536U * change->array) % all.size;
    all.data[place] ^= change->value[0] | 1;
    fuzz_write(CHECKPOINT, all.data, change->kind % 8 ? all.size : place);
    free(all.data);
}

/* Returns whether they touch what only a plugin can judge. It trusts that, once the seal and its version are right. */
static bool edit_arrays(const sample *own, const edit *changes, size_t count) {
    bool is_private = false;
    const hid_t file = H5Fopen(CHECKPOINT, H5F_ACC_RDWR, H5P_DEFAULT);
    for (size_t k = 0; k < count; k++) {
        const char *name = own->arrays.items[changes[k].array % own->arrays.count];
        edit_array(file, name, &changes[k]), is_private |= strstr(name, "state") != NULL;
    }
    H5Fclose(file);
    return is_private;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_EDITS = 4, STEPS = 3, IS_NEW_SCENE = 2, EDITS_BYTES = 12, LEAVES_SEAL = 16, FINISHES_FROM = 192 };
    static sample samples[] = {{SEEDS "/everything.yaml"}, {SEEDS "/hybrid.yaml"}};
    if (size <= sizeof(edit)) return 0;
    sample *own = &samples[data[0] % 2];
    const edit *changes = (const edit *)(data + 1);
    const size_t count = (size - 1) / sizeof(edit) < MOST_EDITS ? (size - 1) / sizeof(edit) : MOST_EDITS;
    const bool is_new = data[0] & IS_NEW_SCENE, is_raw = (data[0] & EDITS_BYTES) == EDITS_BYTES,
               is_damaged = is_raw && data[0] & LEAVES_SEAL;
    if (!own->arrays.count) fuzz_plugins(), restore(own), make_sample(own);
    restore(own);
    const bool is_private = is_raw ? (edit_bytes(changes), true) : edit_arrays(own, changes, count);
    scree_error error = {0};
    if (!is_damaged) seal_write(CHECKPOINT, &(scree_error){0});

    scree_simulation *session = fuzz_open(
        own->scene, (const char *[]){is_new ? "start_from=run/" CHECKPOINT_FILE : NULL, "sources=[]", NULL}, &error);
    const bool was_read = session && (is_new || scree_resume(session, "run", &error));
    fuzz_require(was_read ? !is_damaged : error.message[0], "damage is refused, with a message");
    /* A hybrid step has as many substeps as these two ask for, which can be sound and still take minutes. */
    const bool is_slow = was_read && (session->sim.materials.chosen_stiffness > 100 * own->state.stiffness ||
                                      session->sim.step > 10 * own->state.step);
    if (was_read && !is_slow && (is_new || !is_private)) scree_step(session, STEPS, &error);
    if (session && (is_private || data[0] < FINISHES_FROM)) session->is_finished = true; /* the outputs are slow */
    scree_close(session);
    return 0;
}
