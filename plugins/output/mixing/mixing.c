#include "mixing.h"

#include <scree/table.h>

enum { FEW_SAMPLES = 10 };
static const char *const SAMPLES[] = {"cells", "probes", NULL}, *const BASES[] = {"number", "volume", NULL};

static const scree_param PARAMS[] = {
    {SCREE_PARAM(mixing, species), SCREE_SPECIES_LIST, .fallback = SCREE_OPTIONAL,
     .help = "those that are traced among the rest; by default the first"},
    {SCREE_PARAM(mixing, samples), SCREE_CHOICE, .fallback = "cells", .choices = SAMPLES,
     .help = "cubes that fill space, or balls around some of the particles"},
    {SCREE_PARAM(mixing, by), SCREE_CHOICE, .fallback = "number", .choices = BASES,
     .help = "what a sample's share is of"},
    {SCREE_PARAM(mixing, per_sample), SCREE_INTEGER, NULL, SCREE_BETWEEN, 4, 1e6, .fallback = "75",
     .help = "about how many particles a full sample holds"},
    {SCREE_LENGTH(mixing, size), .fallback = SCREE_OPTIONAL, .help = "or a cell's side, or a probe's diameter"},
    {SCREE_PARAM(mixing, probes), SCREE_INTEGER, NULL, SCREE_BETWEEN, 2, 1e6, .fallback = "500",
     .help = "how many there are"},
    {0}};

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    const mixing *settings = self;
    return host->species_count > (settings->species.count ? settings->species.count : 1) ||
           scree_fail(error,
                      "it needs another species for the traced ones to mix with; two may be alike but for their names");
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    mixing *kept = self;
    double index, samples;
    return (lacey_index(kept, now, &index, &samples) || scree_fail(error, "out of memory")) &&
           series_add(&kept->time, now->host->time, error) && series_add(&kept->index, index, error) &&
           series_add(&kept->sample_count, samples, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)now;
    const mixing *kept = self;
    const size_t count = kept->index.count;
    const mixing_fit fit = fit_mixing(kept->time.values, kept->index.values, count);
    double *fitted = malloc((count + 1) * sizeof *fitted);
    if (!fitted) return scree_fail(error, "out of memory");
    for (size_t k = 0; k < count; k++)
        fitted[k] = kept->time.values[k] < fit.start
                        ? NAN
                        : fit.limit - fit.shortfall * exp(-fit.rate * (kept->time.values[k] - fit.start));
    results->report(results, (scree_figure){"mixing", "lacey_index", series_last(&kept->index)});
    results->report(results, (scree_figure){"mixing", "rate", fit.rate, "1/s"});
    results->report(results, (scree_figure){"mixing", "limit", fit.limit, NULL, true});
    results->report(results, (scree_figure){"mixing", "samples", series_last(&kept->sample_count), NULL, true});
    if (series_last(&kept->sample_count) < FEW_SAMPLES)
        results->warn(results, "the bed gives only %.0f samples, so the index scatters widely; lower 'per_sample'",
                      series_last(&kept->sample_count));
    const scree_curve curves[] = {{"Lacey index", count, kept->time.values, kept->index.values},
                                  {"fitted", count, kept->time.values, fitted, true}};
    results->publish(
        results, &(scree_plot){"mixing", "Mixing", "time", "s", "Lacey index", NULL, isnan(fit.rate) ? 1 : 2, curves});
    const bool ok = scree_write_columns(
        path, "time,lacey_index,fitted,samples", count, 4,
        (const double *[]){kept->time.values, kept->index.values, fitted, kept->sample_count.values}, error);
    free(fitted);
    return ok;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    mixing *kept = self;
    series_keep(&kept->time, 1, archive), series_keep(&kept->index, 1, archive);
    series_keep(&kept->sample_count, 1, archive);
    return true;
}

static void release(void *self) {
    mixing *kept = self;
    free(kept->time.values), free(kept->index.values), free(kept->sample_count.values);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "mixing", SCREE_VERSION,
                                     "mixing.csv: the Lacey index over time, and its fitted rate", PARAMS,
                                     sizeof(mixing), .release = release},
                                    "mixing.csv",
                                    .record = record,
                                    .close = finish,
                                    .prepare = prepare,
                                    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
