#include <scree/output.h>
#include <scree/table.h>

enum { TIME, PARTICLES, KINETIC_ENERGY, PLOTTED_COLUMNS, MOST_PLOTTED = 512 };

typedef struct time_log {
    FILE *file;
    /* For the plots: one record in `stride`, and then the latest. */
    double plotted[PLOTTED_COLUMNS][MOST_PLOTTED + 1];
    size_t records, kept, stride;
} time_log;

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    time_log *log = self;
    log->file = results->stream(results, path, error), log->stride = 1;
    if (!log->file) return false;
    fputs("time,particles,kinetic_energy,rotational_energy,potential_energy,elastic_energy,max_overlap", log->file);
    for (size_t k = 0; k < now->solver_figure_count; k++) fprintf(log->file, ",%s", now->solver_figures[k].name);
    for (size_t b = 0; b < now->boundary_count; b++)
        for (int axis = 0; axis < 3; axis++) {
            char heading[512];
            snprintf(heading, sizeof heading, "%.500s.force_%c", now->boundaries[b].name, "xyz"[axis]);
            fputc(',', log->file);
            scree_write_text_field(log->file, heading);
        }
    fputc('\n', log->file);
    return true;
}

static void keep_for_plots(time_log *log, const scree_snapshot *now) {
    const bool is_kept = log->records++ % log->stride == 0;
    if (is_kept && log->kept == MOST_PLOTTED) {
        log->kept /= 2, log->stride *= 2;
        for (int c = 0; c < PLOTTED_COLUMNS; c++)
            for (size_t k = 0; k < log->kept; k++) log->plotted[c][k] = log->plotted[c][2 * k];
    }
    log->plotted[TIME][log->kept] = now->host->time, log->plotted[PARTICLES][log->kept] = (double)now->free_count;
    log->plotted[KINETIC_ENERGY][log->kept] = now->kinetic_energy;
    log->kept += is_kept;
}

static void publish(const time_log *log, scree_results *results, int column, const char *title, const char *name,
                    const char *unit) {
    const scree_curve curve = {name, log->kept + ((log->records - 1) % log->stride != 0), log->plotted[TIME],
                               log->plotted[column]};
    results->publish(results, &(scree_plot){"log", title, "time", "s", name, unit, 1, &curve});
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results, (void)error;
    time_log *log = self;
    keep_for_plots(log, now);
    fprintf(log->file, "%.17g,%zu,%.17g,%.17g,%.17g,%.17g,%.17g", now->host->time, now->free_count, now->kinetic_energy,
            now->rotational_energy, now->potential_energy, now->elastic_energy, now->max_overlap);
    for (size_t k = 0; k < now->solver_figure_count; k++) fprintf(log->file, ",%.17g", now->solver_figures[k].value);
    for (size_t b = 0; b < now->boundary_count; b++)
        fprintf(log->file, ",%.17g,%.17g,%.17g", now->boundaries[b].force.x, now->boundaries[b].force.y,
                now->boundaries[b].force.z);
    fputc('\n', log->file);
    return true;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path, (void)now, (void)error;
    publish(self, results, KINETIC_ENERGY, "Kinetic energy", "kinetic energy", "J");
    publish(self, results, PARTICLES, "Particles", "count", NULL);
    return true;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    time_log *log = self;
    SCREE_KEEP(archive, log->plotted), SCREE_KEEP(archive, log->records);
    SCREE_KEEP(archive, log->kept), SCREE_KEEP(archive, log->stride);
    return true;
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "log", SCREE_VERSION,
                                     "log.csv: energies, count, overlap and boundary forces over time", NULL,
                                     sizeof(time_log)},
                                    "log.csv",
                                    start,
                                    record,
                                    finish,
                                    .keep = keep,
                                    .records_only_sums = true};

SCREE_EXPORT(&OUTPUT.plugin);
