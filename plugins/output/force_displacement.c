/* What a testing machine would record of each boundary. */
#include "series.h"

#include <scree/table.h>

enum { TIME, DISPLACEMENT, FORCE, WORK, COLUMNS };

typedef struct gauge {
    series columns[COLUMNS];
    scree_boundary_load last;
    scree_vec origin;    /* its shift at the first record */
    scree_vec direction; /* of its first shift; zero until then */
    double work;
} gauge;

typedef struct machine {
    gauge *gauges;
    size_t count;
    FILE *file;
} machine;

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    machine *test = self;
    if (!(test->gauges = calloc(now->boundary_count + 1, sizeof *test->gauges)))
        return scree_fail(error, "out of memory");
    test->count = now->boundary_count;
    if ((test->file = results->stream(results, path, error)))
        fputs("time,boundary,displacement,force,work,force_x,force_y,force_z\n", test->file);
    return test->file != NULL;
}

/* By the trapezium rule. Each torque is taken about the boundary's own origin, as its turn is. */
static double work_between(const scree_boundary_load *from, const scree_boundary_load *to) {
    const scree_quat turn = quat_mul(to->turn, quat_inverse(from->turn));
    const scree_vec axis = vec(turn.x, turn.y, turn.z),
                    rotation = vec_scale(vec_unit(axis), 2 * atan(vec_norm(axis) / turn.w));
    const scree_vec torque = vec_middle(vec_sub(from->torque, vec_cross(from->origin, from->force)),
                                        vec_sub(to->torque, vec_cross(to->origin, to->force)));
    return -vec_dot(vec_middle(from->force, to->force), vec_sub(to->shift, from->shift)) - vec_dot(torque, rotation);
}

static bool read_gauge(machine *test, gauge *own, const scree_boundary_load *load, double time, scree_error *error) {
    if (own->columns[TIME].count) own->work += work_between(&own->last, load);
    else own->origin = load->shift;
    own->last = *load, own->last.name = NULL; /* a checkpoint keeps no pointer */
    const scree_vec shift = vec_sub(load->shift, own->origin);
    if (vec_norm2(own->direction) == 0) own->direction = vec_unit(shift);
    const double values[COLUMNS] = {
        time, vec_dot(shift, own->direction),
        vec_norm2(own->direction) > 0 ? 0 - vec_dot(load->force, own->direction) : vec_norm(load->force), own->work};
    fprintf(test->file, "%.10g,", time), scree_write_text_field(test->file, load->name);
    fprintf(test->file, ",%.10g,%.10g,%.10g,%.10g,%.10g,%.10g\n", values[DISPLACEMENT], values[FORCE], own->work,
            load->force.x, load->force.y, load->force.z);
    return series_add_row(own->columns, values, COLUMNS, error);
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    machine *test = self;
    for (size_t b = 0; b < test->count; b++)
        if (!read_gauge(test, &test->gauges[b], &now->boundaries[b], now->host->time, error)) return false;
    return true;
}

static void describe(const gauge *own, const char *name, scree_results *results) {
    const size_t count = own->columns[WORK].count;
    const double *force = own->columns[FORCE].values, *displacement = own->columns[DISPLACEMENT].values;
    const bool has_shifted = vec_norm2(own->direction) > 0;
    size_t peak = 0;
    for (size_t k = 1; k < count; k++) peak = fabs(force[k]) > fabs(force[peak]) ? k : peak;
    if (!count || (force[peak] == 0 && !own->last.moves)) return;
    char section[256], title[256];
    snprintf(section, sizeof section, "force_displacement.%.200s", name),
        snprintf(title, sizeof title, "Force of %.200s", name);
    results->report(results, (scree_figure){section, "peak_force", force[peak], "N", !own->last.moves});
    if (has_shifted)
        results->report(results, (scree_figure){section, "displacement_at_peak", displacement[peak], "m", true});
    if (own->last.moves) results->report(results, (scree_figure){section, "work", own->work, "J", true});
    if (own->last.moves)
        results->publish(
            results,
            &(scree_plot){"force_displacement", title, has_shifted ? "displacement" : "time", has_shifted ? "m" : "s",
                          "force", "N", 1,
                          &(scree_curve){name, count, has_shifted ? displacement : own->columns[TIME].values, force}});
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path, (void)error;
    machine *test = self;
    for (size_t b = 0; b < test->count; b++) describe(&test->gauges[b], now->boundaries[b].name, results);
    return true;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    machine *test = self;
    for (gauge *own = test->gauges; own < test->gauges + test->count; own++) {
        series_keep(own->columns, COLUMNS, archive);
        SCREE_KEEP(archive, own->last), SCREE_KEEP(archive, own->origin);
        SCREE_KEEP(archive, own->direction), SCREE_KEEP(archive, own->work);
    }
    return true;
}

static void release(void *self) {
    machine *test = self;
    for (size_t k = 0; k < test->count * COLUMNS; k++) free(test->gauges[k / COLUMNS].columns[k % COLUMNS].values);
    free(test->gauges);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "force_displacement", SCREE_VERSION,
                                     "force_displacement.csv: each boundary's force against its travel, and its work",
                                     NULL, sizeof(machine), .release = release},
                                    "force_displacement.csv",
                                    start,
                                    record,
                                    finish,
                                    .records = 1000,
                                    .needs_the_run = true,
                                    .keep = keep,
                                    .records_only_sums = true};

SCREE_EXPORT(&OUTPUT.plugin);
