#include "series.h"

#include <scree/file.h>
#include <scree/table.h>

enum { MOST_CLASSES = 40 };

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)self, (void)path, (void)results;
    bool has_outlet = false;
    for (size_t b = 0; b < now->boundary_count; b++) has_outlet |= now->boundaries[b].is_outlet;
    if (now->is_stored)
        return scree_fail(error, "residence: only a run can write it, since the particles that left are not stored");
    if (!has_outlet) results->warn(results, "the scene has no outlet, so no particle can leave");
    return true;
}

/* With `during`, those that left in an earlier stage do not count. */
static bool counts(const scree_snapshot *now, const scree_departure *own) { return own->left > now->clock_start; }

static void report_times(scree_results *results, const char *section, series *times, bool is_detail) {
    double mean = 0, squares = 0;
    const double count = (double)times->count;
    for (size_t k = 0; k < times->count; k++) mean += times->values[k] / count;
    for (size_t k = 0; k < times->count; k++) squares += (times->values[k] - mean) * (times->values[k] - mean);
    if (times->count) qsort(times->values, times->count, sizeof(double), series_ascending);
    results->report(results, (scree_figure){section, "count", count, NULL, true});
    results->report(results, (scree_figure){section, "mean", times->count ? mean : NAN, "s", is_detail});
    results->report(results, (scree_figure){section, "deviation", times->count > 1 ? sqrt(squares / (count - 1)) : NAN,
                                            "s", is_detail});
    results->report(
        results, (scree_figure){
                     section, "median",
                     times->count ? (times->values[(times->count - 1) / 2] + times->values[times->count / 2]) / 2 : NAN,
                     "s", true});
}

static void plot_times(scree_results *results, const series *sorted) {
    const size_t classes = (size_t)scree_clamp(sqrt((double)sorted->count), 1, MOST_CLASSES);
    const double width = series_last(sorted) / (double)classes;
    double middle[MOST_CLASSES], density[MOST_CLASSES] = {0};
    if (!(width > 0)) return;
    for (size_t k = 0; k < classes; k++) middle[k] = ((double)k + 0.5) * width;
    for (size_t k = 0; k < sorted->count; k++)
        density[(size_t)scree_min(sorted->values[k] / width, (double)classes - 1)] +=
            1 / (width * (double)sorted->count);
    results->publish(results, &(scree_plot){"residence", "Residence time", "time", "s", "E(t)", "1/s", 1,
                                            &(scree_curve){"all", classes, middle, density, .is_histogram = true}});
}

/* Of one species, or of all if that is -1. */
static bool describe(scree_results *results, const scree_snapshot *now, int species, scree_error *error) {
    series times = {0};
    bool ok = true;
    for (size_t k = 0; ok && k < now->departure_count; k++) {
        const scree_departure *own = &now->departures[k];
        if (counts(now, own) && (species < 0 || own->species == species))
            ok = series_add(&times, own->left - own->entered, error);
    }
    char section[512] = "residence";
    if (species >= 0) snprintf(section, sizeof section, "residence.species.%.200s", now->host->species[species].name);
    report_times(results, section, &times, species >= 0);
    if (species < 0) plot_times(results, &times);
    if (species < 0 && times.count && now->free_count > times.count / 20)
        results->warn(
            results,
            "%zu particles are still inside, and the times are of the %zu that left, which are the quicker ones",
            now->free_count, times.count);
    free(times.values);
    return ok;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)self;
    for (int species = -1; species < (now->host->species_count > 1 ? (int)now->host->species_count : 0); species++)
        if (!describe(results, now, species, error)) return false;
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fputs("id,species,outlet,mass,entered,left,residence_time\n", file);
    for (size_t k = 0; k < now->departure_count; k++) {
        const scree_departure *own = &now->departures[k];
        if (!counts(now, own)) continue;
        fprintf(file, "%ld,", (long)own->id), scree_write_text_field(file, now->host->species[own->species].name);
        fputc(',', file), scree_write_text_field(file, now->boundaries[own->boundary].name);
        fprintf(file, ",%.17g,%.17g,%.17g,%.17g\n", own->mass, own->entered - now->clock_start,
                own->left - now->clock_start, own->left - own->entered);
    }
    return scree_close_file(file, path, error);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "residence", SCREE_VERSION,
                                     "residence.csv: how long each particle that an outlet took had been in the scene"},
                                    "residence.csv",
                                    start,
                                    .close = finish,
                                    .keep = scree_keep_nothing};

SCREE_EXPORT(&OUTPUT.plugin);
