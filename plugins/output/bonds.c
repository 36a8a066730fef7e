#include "pieces.h"
#include "series.h"

#include <scree/file.h>

enum { TIME, BROKEN, STORED, LOST, RELEASED, KINETIC, COLUMNS };

typedef struct bond_log {
    FILE *log, *events;
    size_t first_event, next_event;
    series columns[COLUMNS];
} bond_log;

static FILE *open_table(scree_results *results, const char *name, const char *heading, scree_error *error) {
    const char *path = results->claim(results, name, error);
    FILE *file = path ? results->stream(results, path, error) : NULL;
    if (file) fputs(heading, file);
    return file;
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)path;
    bond_log *kept = self;
    kept->first_event = kept->next_event = now->bonds.breakage_count;
    kept->log =
        open_table(results, "bond_log.csv", "time,intact,broken,stored_energy,lost_energy,released_energy\n", error);
    return kept->log &&
           (kept->events = open_table(results, "breakages.csv",
                                      "time,first,second,x,y,z,tension,shear,bending,torsion,energy\n", error));
}

static void write_place_and_load(FILE *file, scree_vec at, scree_bond_load load) {
    fprintf(file, ",%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g", at.x, at.y, at.z, load.tension, load.shear,
            load.bending, load.torsion);
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    bond_log *kept = self;
    const scree_bond_totals *sum = &now->bonds;
    for (; kept->next_event < sum->breakage_count; kept->next_event++) {
        const scree_breakage *event = &sum->breakages[kept->next_event];
        fprintf(kept->events, "%.17g,%ld,%ld", event->time - now->clock_start, (long)event->first, (long)event->second);
        write_place_and_load(kept->events, event->position, event->load),
            fprintf(kept->events, ",%.10g\n", event->energy);
    }
    fprintf(kept->log, "%.17g,%zu,%zu,%.17g,%.17g,%.17g\n", now->host->time, sum->intact, sum->breakage_count,
            sum->stored, sum->lost, sum->released);
    const double values[COLUMNS] = {now->host->time, (double)sum->breakage_count, sum->stored, sum->lost,
                                    sum->released,   now->kinetic_energy};
    return series_add_row(kept->columns, values, COLUMNS, error);
}

static void describe(const bond_log *kept, scree_results *results, const scree_snapshot *now) {
    const scree_bond_totals *sum = &now->bonds;
    const scree_figure figures[] = {
        {"bonds", "first_break",
         sum->breakage_count > kept->first_event ? sum->breakages[kept->first_event].time - now->clock_start : NAN,
         "s"},
        {"bonds", "intact", (double)sum->intact, NULL, true},
        {"bonds", "stored_energy", sum->stored, "J", true},
        {"bonds", "lost_energy", sum->lost, "J", true},
        {"bonds", "released_energy", sum->released, "J", true}};
    for (size_t k = 0; k < sizeof figures / sizeof *figures; k++) results->report(results, figures[k]);
    static const char *const NAMES[COLUMNS] = {
        NULL, "broken", "stored", "lost to damping and flow", "released by breaking", "kinetic"};
    scree_curve curves[COLUMNS];
    for (int c = 0; c < COLUMNS; c++)
        curves[c] =
            (scree_curve){NAMES[c], kept->columns[KINETIC].count, kept->columns[TIME].values, kept->columns[c].values};
    results->publish(results, &(scree_plot){"bonds", "Broken bonds", "time", "s", "count", NULL, 1, curves + BROKEN});
    results->publish(results, &(scree_plot){"bonds", "Energy of the bonds", "time", "s", "energy", "J",
                                            COLUMNS - STORED, curves + STORED});
}

static bool write_joints(const char *path, scree_results *results, const scree_host *host, scree_error *error) {
    const scree_particles *p = host->particles;
    scree_list joints;
    FILE *file = results->joints(results, &joints, error) ? scree_create_file(path, error) : NULL;
    if (!file) return false;
    fputs("first,second,x,y,z,tension,shear,bending,torsion,strain,rest_length\n", file);
    for (size_t k = 0; k < joints.count; k++) {
        const scree_joint *own = (const scree_joint *)joints.items + k;

        fprintf(file, "%ld,%ld", (long)p->id[own->first], (long)p->id[own->second]);
        write_place_and_load(file, vec_step(scree_get(p->position, own->first), -0.5, own->apart), own->load);
        fprintf(file, ",%.10g,%.10g\n", own->strain, own->rest_length);
    }
    return scree_close_file(file, path, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    describe(self, results, now);
    return write_joints(path, results, now->host, error);
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    bond_log *kept = self;
    SCREE_KEEP(archive, kept->first_event), SCREE_KEEP(archive, kept->next_event);
    series_keep(kept->columns, COLUMNS, archive);
    return true;
}

static void release(void *self) {
    bond_log *kept = self;
    for (int c = 0; c < COLUMNS; c++) free(kept->columns[c].values);
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "bonds", SCREE_VERSION,
     "bonds.csv, breakages.csv and bond_log.csv: each bond's load at the end, each break, and the energies", NULL,
     sizeof(bond_log), .release = release},
    "bonds.csv",
    start,
    record,
    finish,
    .prepare = needs_bonds,
    .needs_the_run = true,
    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
