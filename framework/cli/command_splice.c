/* `trim` and `merge`: copies frames of trajectories into a new one. */
#include "commands.h"

#include <scree/file.h>
#include <scree/random.h>

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct frame_note {
    scree_clip clip;
    size_t argument;
    uint64_t digest;
} frame_note;

typedef struct splicing {
    arena memory;
    const scree_output *format;
    const scree_splice_table *splice;
    const scree_replay_table *replay;
    frame_note *frames, next;
    size_t count;
} splicing;

static bool find_format(splicing *work, const registry *plugins, scree_error *error) {
    for (size_t k = 0; k < plugins->count; k++) {
        const scree_plugin *plugin = plugins->entries[k].plugin;
        work->format = (const scree_output *)plugin;
        work->splice = scree_find_ability(plugin, SCREE_SPLICE),
        work->replay = scree_find_ability(plugin, SCREE_REPLAY);
        if (plugin->kind == SCREE_OUTPUT && work->format->file && work->splice && work->replay) return true;
    }
    return scree_fail(error, "no plugin here can copy frames");
}

static bool note_frame(void *context, const scree_stored_frame *frame, scree_error *error) {
    (void)error;
    splicing *work = context;
    work->next.clip.time = frame->time, work->next.digest = frame->count;
    for (size_t k = 0; k < 3 * frame->count; k++) {
        uint64_t bits;
        memcpy(&bits, &frame->position[k], sizeof bits);
        work->next.digest = scree_random_stream(work->next.digest, bits).counter;
    }
    ARENA_APPEND(&work->memory, work->frames, work->count, work->next);
    work->next.clip.index++;
    return true;
}

static bool list_file(splicing *work, const char *path, scree_error *error) {
    work->next.clip = (scree_clip){path};
    return work->replay->replay(path, note_frame, work, error);
}

static int is_numbered(const struct dirent *entry) { return entry->d_name[0] >= '0' && entry->d_name[0] <= '9'; }

/* A file, a run's folder, or the frames that a run left when it was killed. */
static bool list_frames(splicing *work, const char *path, scree_error *error) {
    const char *whole = arena_format(&work->memory, "%s/%s", path, work->format->file),
               *parts = arena_format(&work->memory, "%s/%s", path, work->splice->parts);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) return list_file(work, path, error);
    if (path_exists(whole)) return list_file(work, whole, error);
    const char *within = path_exists(parts) ? parts : path;
    struct dirent **entries = NULL;
    const int count = scandir(within, &entries, is_numbered, alphasort);
    bool ok = count > 0 || scree_fail_at(error, path, 0, "this folder has no %s, and no frames", work->format->file);
    for (int k = 0; k < count; free(entries[k++]))
        ok = ok && list_file(work, arena_format(&work->memory, "%s/%s", within, entries[k]->d_name), error);
    free(entries);
    return ok;
}

/* A run that starts from another's end has the same frame there, which is kept once. */
static void put_after(splicing *work, size_t first) {
    const double shift = work->frames[first - 1].clip.time - work->frames[first].clip.time;
    const bool repeats = work->frames[first].digest == work->frames[first - 1].digest;
    const double pause = repeats     ? 0
                         : first > 1 ? work->frames[first - 1].clip.time - work->frames[first - 2].clip.time
                         : first + 1 < work->count ? work->frames[first + 1].clip.time - work->frames[first].clip.time
                                                   : 1;
    for (size_t k = first; k < work->count; k++) work->frames[k].clip.time += shift + pause;
    if (repeats) work->frames[first].clip.time = work->frames[first - 1].clip.time;
}

static int by_time(const void *left, const void *right) {
    const frame_note *a = left, *b = right;
    return a->clip.time != b->clip.time ? (a->clip.time > b->clip.time) - (a->clip.time < b->clip.time)
                                        : (a->argument > b->argument) - (a->argument < b->argument);
}

typedef struct span {
    double first, last;
} span;

static span span_of(const splicing *work, size_t argument) {
    span all = {INFINITY, -INFINITY};
    for (const frame_note *own = work->frames; own < work->frames + work->count; own++)
        if (own->argument == argument) all = (span){scree_min(all.first, own->clip.time), own->clip.time};
    return all;
}

/* Where their times overlap, two parts of one run have the same frames, or one has some of the other's. Two runs may
 * well begin with the same. */
static bool check_overlap(const splicing *work, char **names, size_t a, size_t b, scree_error *error) {
    const span spans[2] = {span_of(work, a), span_of(work, b)},
               both = {scree_max(spans[0].first, spans[1].first), scree_min(spans[0].last, spans[1].last)};
    const frame_note *latest[2] = {0};
    size_t counts[2] = {0}, shared = 0;
    bool is_telling = both.first >= both.last;
    for (const frame_note *own = work->frames; own < work->frames + work->count; own++) {
        if ((own->argument != a && own->argument != b) || own->clip.time < both.first || own->clip.time > both.last)
            continue;
        const frame_note *other = latest[own->argument == a];
        latest[own->argument == b] = own, counts[own->argument == b]++;
        if (other && other->clip.time == own->clip.time && other->digest == own->digest)
            shared++, is_telling |= own->clip.time > 0;
    }
    return (is_telling && (shared == counts[0] || shared == counts[1])) ||
           scree_fail(error,
                      "%s and %s cover the same time, and are not parts of one run; to play one after the other, give "
                      "--in-turn",
                      names[a], names[b]);
}

static bool gather(splicing *work, const options *given, scree_error *error) {
    size_t count = 0;
    for (; given->arguments[count]; count++) {
        const size_t first = work->count;
        work->next.argument = count;
        if (!list_frames(work, given->arguments[count], error)) return false;
        qsort(work->frames + first, work->count - first, sizeof *work->frames, by_time);
        if (given->in_turn && first) put_after(work, first);
    }
    if (!work->count) return scree_fail(error, "there are no frames");
    qsort(work->frames, work->count, sizeof *work->frames, by_time);
    for (size_t k = 0; k < count * count; k++)
        if (k / count < k % count && !check_overlap(work, given->arguments, k / count, k % count, error)) return false;
    return true;
}

static bool read_time(const char *option, const char *text, double *time, scree_error *error) {
    return !text || units_read(text, "s", time, error) || scree_fail(error, "--%s: %s", option, error->message);
}

/* A record falls on the step nearest to its time, so a frame that is a little off a time counts as at it. */
static bool choose(splicing *work, const options *given, scree_clip *clips, size_t *count, scree_error *error) {
    const double first = work->frames->clip.time, last = work->frames[work->count - 1].clip.time,
                 slack = 0.25 * (last - first) / (double)work->count;
    double from = -INFINITY, to = INFINITY, interval = 0, due = NAN;
    char *end = "";
    const long stride = given->every ? strtol(given->every, &end, 10) : 1;
    if (!read_time("from", given->from, &from, error) || !read_time("to", given->to, &to, error) ||
        (*end && !read_time("every", given->every, &interval, error)))
        return false;
    if (*end ? !(interval > 0) : stride < 1)
        return scree_fail(error, "--every must be a count of frames, or a time such as '10 ms', above 0");
    for (size_t k = 0, seen = 0; k < work->count; k++) {
        const double time = work->frames[k].clip.time;
        if (time < from - slack || time > to + slack || (k && time == work->frames[k - 1].clip.time)) continue;
        if (*end ? time + slack < due : seen++ % (size_t)stride != 0) continue;
        clips[(*count)++] = work->frames[k].clip;
        if (*end) due = clips->time + (floor((time + slack - clips->time) / interval) + 1) * interval;
    }
    return *count || scree_fail(error, "no frame lies in that time; they run from %g to %g s", first, last);
}

static int splice(splicing *work, const registry *plugins, const options *given, scree_error *error) {
    size_t count = 0;
    if (!given->out) return scree_describe(error, "give the new file as --out FILE"), EXIT_BAD_INPUT;
    if (path_exists(given->out))
        return scree_fail_at(error, given->out, 0, "this exists already; give another --out"), EXIT_BAD_INPUT;
    if (!find_format(work, plugins, error) || !gather(work, given, error)) return EXIT_BAD_INPUT;
    scree_clip *clips = arena_alloc(&work->memory, work->count, sizeof *clips);
    if (!choose(work, given, clips, &count, error)) return EXIT_BAD_INPUT;
    const char *aside = arena_format(&work->memory, "%s.%ld.unfinished", given->out, (long)getpid());
    if (!work->splice->splice(clips, count, aside, error) || !scree_put_in_place(aside, given->out, error))
        return remove(aside), strncmp(error->message, aside, strlen(aside)) == 0 ? EXIT_RUN_FAILED : EXIT_BAD_INPUT;
    if (!given->quiet)
        fprintf(stderr, "%s: %zu frames, from %g to %g s\n", given->out, count, clips->time, clips[count - 1].time);
    return EXIT_DONE;
}

int command_splice(registry *plugins, const options *given, scree_error *error) {
    splicing work = {0};
    const int status = splice(&work, plugins, given, error);
    arena_release(&work.memory);
    return status;
}
