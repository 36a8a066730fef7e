/* HDF5 has no journal, so a kill can ruin a file that is open. Each frame therefore goes to a closed file of its own,
 * which ParaView can open, and they are joined at the end. */
#include "vtkhdf.h"

#include <scree/output.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_ROWS = 8192 };

typedef struct trajectory {
    const char *folder, *unfinished;
    long frames;
} trajectory;

static bool cannot_write(const char *path, scree_error *error) {
    return scree_fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)path, (void)now;
    trajectory *output = self;
    H5dont_atexit(); /* after a failed write, HDF5's own clean-up crashes on the file that it could not close */
    if (!(output->folder = results->claim_folder(results, "trajectory.frames", error))) return false;
    return (output->unfinished = results->claim(results, "trajectory.frames/unfinished", error)) != NULL;
}

static void copy_particles(frame *to, const scree_snapshot *now) {
    const scree_particles *p = now->host->particles;
    double *const *columns[ARRAY_COUNT] = {
        [POSITION] = p->position, [RADIUS] = &p->reach, [ORIENTATION] = p->orientation,
        [VELOCITY] = p->velocity, [SPIN] = p->spin,     [FORCE] = p->force};
    for (int q = 0; q < to->holds.quantity_count; q++) columns[CARRIED + q] = &p->carried[q];
    to->time = now->host->time;
    for (size_t k = 0; k < to->count; k++) {
        size_t i = now->order[k];
        to->arrays[ID][k] = (double)p->id[i], to->arrays[SPECIES][k] = p->species[i];
        for (int a = 0; a < ARRAY_COUNT; a++)
            for (size_t c = 0, width = frame_width(a); columns[a] && c < width; c++)
                to->arrays[a][k * width + c] = columns[a][c][i];
    }
}

static bool copy_bonds(frame *to, const scree_snapshot *now, const scree_joint *joints) {
    const scree_particles *p = now->host->particles;
    uint32_t *point = malloc((p->count + 1) * sizeof *point);
    if (!point) return false;
    for (uint32_t k = 0; k < p->count; k++) point[now->order[k]] = k;
    for (size_t k = 0, cell = to->count; k < to->line_count; k++, cell++) {
        const scree_joint *own = &joints[k];
        to->ends[2 * k] = point[own->first], to->ends[2 * k + 1] = point[own->second];
        to->line_arrays[BOND_TENSION][cell] = own->load.tension,
        to->line_arrays[BOND_FORCE][cell] = vec_norm(own->force);
        to->line_arrays[BOND_STRAIN][cell] = own->strain;
        to->line_arrays[BOND_WRAPS][cell] = own->wraps;
    }
    free(point);
    return true;
}

static layout layout_of(const scree_host *host) {
    return (layout){host->quantity_count, host->quantities, host->has_bonds};
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    trajectory *output = self;
    char name[64];
    snprintf(name, sizeof name, "trajectory.frames/%06ld.vtkhdf", output->frames);
    const char *path = results->claim(results, name, error);
    scree_list joints;
    if (!path || !results->joints(results, &joints, error)) return false;
    frame current;
    size_t count = now->host->particles->count;
    hid_t file =
        frame_allocate(&current, layout_of(now->host), count, joints.count) && copy_bonds(&current, now, joints.items)
            ? vtkhdf_create(output->unfinished, current.holds, count < CHUNK_ROWS ? count + 1 : CHUNK_ROWS, false,
                            now->host->made_by)
            : H5I_INVALID_HID;
    if (file >= 0) copy_particles(&current, now);
    bool ok = file >= 0 && vtkhdf_append(file, &current);
    ok = file >= 0 && H5Fclose(file) >= 0 && ok && rename(output->unfinished, path) == 0;
    frame_release(&current);
    output->frames += ok;
    return ok || cannot_write(path, error);
}

static const char *frame_path(const trajectory *output, long index, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%06ld.vtkhdf", output->folder, index);
    return path;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)results;
    const trajectory *output = self;
    char part[PATH_MAX];
    /* A chunk that a frame leaves part full is packed again by the next, so it should not be much larger than one. */
    size_t count = now->host->particles->count;
    hid_t file = vtkhdf_create(output->unfinished, layout_of(now->host), count < CHUNK_ROWS ? count + 256 : CHUNK_ROWS,
                               true, now->host->made_by);
    bool ok = file >= 0;
    for (long index = 0; ok && index < output->frames; index++) {
        frame stored;
        ok =
            vtkhdf_read(frame_path(output, index, part), layout_of(now->host), &stored) && vtkhdf_append(file, &stored);
        frame_release(&stored);
    }
    if (file < 0 || H5Fclose(file) < 0 || !ok || rename(output->unfinished, path) != 0)
        return scree_fail_at(error, path, 0, "cannot write it: %s; the frames are kept in %s", strerror(errno),
                             output->folder);
    for (long index = 0; index < output->frames; index++) remove(frame_path(output, index, part));
    remove(output->folder);
    return true;
}

static bool replay(const char *path, scree_take_frame *take, void *context, scree_error *error) {
    hid_t file = vtkhdf_open(path);
    const size_t count = file >= 0 ? vtkhdf_count(file) : 0;
    bool ok = count || scree_fail_at(error, path, 0, "cannot read any frame from it");
    for (size_t index = 0; ok && index < count; index++) {
        frame stored;
        ok = vtkhdf_read_frame(file, index, &stored) ||
             scree_fail_at(error, path, 0, "cannot read its frame %zu", index);
        double *const *a = stored.arrays;
        ok = ok && take(context,
                        &(scree_stored_frame){stored.time, stored.count, a[ID], a[SPECIES], a[POSITION], a[ORIENTATION],
                                              a[VELOCITY], a[SPIN]},
                        error);
        frame_release(&stored);
    }
    if (file >= 0) H5Fclose(file);
    return ok;
}

static const scree_replay_table REPLAY = {replay};
static const scree_ability ABILITIES[] = {{SCREE_REPLAY, &REPLAY}, {0}};
static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "trajectory", SCREE_VERSION,
                                     "trajectory.vtkhdf: frames that ParaView opens", NULL, sizeof(trajectory),
                                     ABILITIES},
                                    "trajectory.vtkhdf",
                                    start,
                                    record,
                                    finish};

SCREE_EXPORT(&OUTPUT.plugin);
