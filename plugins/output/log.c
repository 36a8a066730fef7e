#include <scree/file.h>
#include <scree/output.h>
#include <scree/table.h>

typedef struct time_log {
    FILE *file;
    const char *path;
} time_log;

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    time_log *log = self;
    *log = (time_log){scree_create_file(path, error), path};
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

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    const time_log *log = self;
    fprintf(log->file, "%.17g,%zu,%.17g,%.17g,%.17g,%.17g,%.17g", now->host->time, now->free_count, now->kinetic_energy,
            now->rotational_energy, now->potential_energy, now->elastic_energy, now->max_overlap);
    for (size_t k = 0; k < now->solver_figure_count; k++) fprintf(log->file, ",%.17g", now->solver_figures[k].value);
    for (size_t b = 0; b < now->boundary_count; b++)
        fprintf(log->file, ",%.17g,%.17g,%.17g", now->boundaries[b].force.x, now->boundaries[b].force.y,
                now->boundaries[b].force.z);
    fputc('\n', log->file);
    return scree_flush_file(log->file, log->path, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)results, (void)now;
    return scree_close_file(((time_log *)self)->file, path, error);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "log", SCREE_VERSION,
                                     "log.csv: energies, count, overlap and boundary forces over time", NULL,
                                     sizeof(time_log)},
                                    "log.csv",
                                    start,
                                    record,
                                    finish};

SCREE_EXPORT(&OUTPUT.plugin);
