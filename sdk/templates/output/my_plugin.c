#include <scree/output.h>

typedef struct tracker {
    FILE *file;
    double highest;
} tracker;

/* The store's order changes as the run goes, so sums go in the order of ids. */
static scree_vec centre_of_mass(const scree_snapshot *now) {
    const scree_particles *p = now->host->particles;
    scree_vec sum = {0};
    double mass = 0;
    for (size_t k = 0; k < now->free_count; k++) {
        size_t i = now->order[k];
        sum = vec_step(sum, p->mass[i], scree_get(p->position, i)), mass += p->mass[i];
    }
    return vec_scale(sum, 1 / mass);
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)now;
    tracker *own = self;
    *own = (tracker){results->stream(results, path, error), -INFINITY};
    if (own->file) fputs("time,x,y,z\n", own->file);
    return own->file != NULL;
}

/* Runs at the start, at the scene's `every`, and at the end. */
static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results, (void)error;
    tracker *own = self;
    scree_vec centre = centre_of_mass(now);
    if (now->free_count) fprintf(own->file, "%.17g,%.17g,%.17g,%.17g\n", now->host->time, centre.x, centre.y, centre.z);
    own->highest = fmax(own->highest, centre.z);
    return true;
}

/* A figure goes into summary.json, and into the table of a study. */
static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path, (void)error;
    results->report(results, (scree_figure){"my_plugin", "height", centre_of_mass(now).z, "m"});
    results->report(results, (scree_figure){"my_plugin", "highest", ((tracker *)self)->highest, "m"});
    return true;
}

/* Saves what has changed in a checkpoint, or loads it for a resume. The host sees to the file. */
static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    SCREE_KEEP(archive, ((tracker *)self)->highest);
    return true;
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "my_plugin", "0.1.0", "the path of the centre of mass", NULL, sizeof(tracker)},
    .file = "my_plugin.csv",
    .open = start,
    .record = record,
    .close = finish,
    .keep = keep};
SCREE_EXPORT(&OUTPUT.plugin);
