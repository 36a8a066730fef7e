/* HDF5 has no journal, so a kill can ruin a file that is open. Each frame therefore goes to a closed file of its own,
 * which ParaView can open, and they are joined at the end. */
#include "../series.h"
#include "scribe.h"

#include <scree/file.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PARTS "trajectory.frames"

enum { COPY_GRAIN = 4096 };

typedef struct trajectory {
    const char *joined, *folder, *unfinished;
    series times; /* of the frames */
    scribe writer;
    frame_memory memory;
} trajectory;

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)now;
    trajectory *output = self;
    output->joined = path, output->memory = (frame_memory){results->allocate_bulk, results->free_bulk};
    return (output->folder = results->claim_folder(results, PARTS, error)) &&
           (output->unfinished = results->claim(results, PARTS "/unfinished", error));
}

typedef struct copying {
    frame *to;
    const scree_snapshot *now;
} copying;

static void copy_particles(void *context, size_t begin, size_t end) {
    const frame *to = ((copying *)context)->to;
    const scree_snapshot *now = ((copying *)context)->now;
    const scree_particles *p = now->host->particles;
    double *const *columns[ARRAY_COUNT] = {
        [POSITION] = p->position, [RADIUS] = &p->reach, [ORIENTATION] = p->orientation,
        [VELOCITY] = p->velocity, [SPIN] = p->spin,     [FORCE] = p->force};
    for (int q = 0; q < to->holds.quantity_count; q++) columns[CARRIED + q] = &p->carried[q];
    for (size_t k = begin; k < end; k++) {
        size_t i = now->order[k];
        to->arrays[ID][k] = (double)p->id[i], to->arrays[SPECIES][k] = p->species[i];
        for (int a = 0; a < ARRAY_COUNT; a++)
            for (size_t c = 0, width = frame_width(a); columns[a] && c < width; c++)
                to->arrays[a][k * width + c] = columns[a][c][i];
    }
}

static bool copy_bonds(frame *to, const scree_snapshot *now, const scree_joint *joints) {
    const scree_particles *p = now->host->particles;
    if (!to->line_count) return true;
    uint32_t *point = to->memory.allocate(p->count + 1, sizeof *point);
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
    to->memory.release(point);
    return true;
}

static layout layout_of(const scree_host *host) {
    layout holds = {host->quantity_count, .has_bonds = host->has_bonds};
    for (int q = 0; q < host->quantity_count; q++)
        snprintf(holds.quantities[q], sizeof *holds.quantities, "%s", host->quantities[q]->param.name);
    return holds;
}

static const char *frame_path(const char *folder, size_t index, char *path, size_t room) {
    snprintf(path, room, "%s/%06zu.vtkhdf", folder, index);
    return path;
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    trajectory *output = self;
    char name[64];
    const char *path = results->claim(results, frame_path(PARTS, output->times.count, name, sizeof name), error);
    scree_list joints;
    scribe *writer = &output->writer;
    if (!path || !scribe_wait(writer, error) || !results->joints(results, &joints, error)) return false;
    if (!frame_allocate(&writer->held, output->memory, layout_of(now->host), now->host->particles->count,
                        joints.count) ||
        !copy_bonds(&writer->held, now, joints.items))
        return frame_release(&writer->held), scree_fail(error, "out of memory");
    now->host->parallel(writer->held.count, COPY_GRAIN, copy_particles, &(copying){&writer->held, now});
    writer->held.time = now->host->time, writer->made_by = now->host->made_by, writer->unfinished = output->unfinished,
    writer->path = path;
    scribe_start(writer);
    return series_add(&output->times, now->host->time, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)results, (void)now;
    trajectory *output = self;
    if (!scribe_wait(&output->writer, error)) return false;
    const size_t count = output->times.count, room = strlen(output->folder) + 32;
    scree_clip *clips = malloc((count + 1) * (sizeof *clips + room));
    if (!clips) return scree_fail(error, "out of memory");
    for (size_t k = 0; k < count; k++)
        clips[k] = (scree_clip){frame_path(output->folder, k, (char *)(clips + count) + k * room, room), 0, NAN};
    const bool ok = !count || (splice_packed(clips, count, output->memory, output->unfinished, error) &&
                               scree_put_in_place(output->unfinished, path, error));
    if (!ok) scree_describe(error, "%s; the frames are kept in %s", error->message, output->folder);
    for (size_t k = 0; ok && k < count; k++) remove(clips[k].path);
    remove(output->unfinished), remove(output->folder);
    free(clips);
    return ok;
}

/* A run that ended after its checkpoint has joined its frames, so they are taken out again. */
static bool unpack(const trajectory *output, bool only_checks, scree_error *error) {
    stored_frames joined = {H5I_INVALID_HID};
    bool ok = true;
    for (size_t k = 0; ok && k < output->times.count; k++) {
        char part[PATH_MAX];
        if (access(frame_path(output->folder, k, part, sizeof part), F_OK) == 0) continue;
        frame one = {0};
        ok = (joined.path || vtkhdf_open(&joined, output->joined, error)) &&
             ((k < joined.count && vtkhdf_read(&joined, k, output->memory, &one, error) &&
               one.time == output->times.values[k]) ||
              scree_fail_at(error, output->joined, 0, "it lacks the frame at %g s", output->times.values[k]));
        if (!ok)
            scree_describe(
                error,
                "%s; a resume needs the run's own trajectory, so put that back, or begin a new scene with 'start_from'",
                error->message);
        ok = ok && (only_checks || (write_loose(&one, joined.made_by, output->unfinished, error) &&
                                    scree_put_in_place(output->unfinished, part, error)));
        frame_release(&one);
    }
    vtkhdf_close(&joined);
    if (!ok) remove(output->unfinished), remove(output->folder);
    return ok;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    series_keep(&((trajectory *)self)->times, 1, archive);
    return archive->is_loading ? unpack(self, true, error) && unpack(self, false, error)
                               : scribe_wait(&((trajectory *)self)->writer, error);
}

static void release(void *self) {
    scribe_wait(&((trajectory *)self)->writer, &(scree_error){0});
    free(((trajectory *)self)->times.values);
}

static bool replay(const char *path, scree_take_frame *take, void *context, scree_error *error) {
    stored_frames stored;
    bool ok = vtkhdf_open(&stored, path, error);
    for (size_t index = 0; ok && index < stored.count; index++) {
        frame one;
        double *const *a = one.arrays;
        ok = vtkhdf_read(&stored, index, ON_HEAP, &one, error) &&
             take(context,
                  &(scree_stored_frame){one.time, one.count, a[ID], a[SPECIES], a[POSITION], a[ORIENTATION],
                                        a[VELOCITY], a[SPIN]},
                  error);
        frame_release(&one);
    }
    vtkhdf_close(&stored);
    return ok;
}

static bool splice(const scree_clip *clips, size_t count, const char *path, scree_error *error) {
    return splice_packed(clips, count, ON_HEAP, path, error);
}

static const scree_splice_table SPLICE = {splice, PARTS};
static const scree_replay_table REPLAY = {replay};
static const scree_ability ABILITIES[] = {{SCREE_REPLAY, &REPLAY}, {SCREE_SPLICE, &SPLICE}, {0}};
static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "trajectory", SCREE_VERSION,
                                     "trajectory.vtkhdf: frames that ParaView opens", NULL, sizeof(trajectory),
                                     ABILITIES, release},
                                    "trajectory.vtkhdf",
                                    start,
                                    record,
                                    finish,
                                    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
