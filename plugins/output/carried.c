/* Follows what the laws make the particles carry. */
#include "series.h"

#include <scree/table.h>

typedef struct carried {
    FILE *file;
    series time;
    series *columns; /* for each quantity: each species' mean, and then each boundary's flux */
    size_t width, count;
} carried;

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    return (void)self,
           host->quantity_count || scree_fail(error, "no law in the scene makes the particles carry anything");
}

static bool is_shown(const scree_host *host, int q, size_t column) {
    return column < host->species_count ? !host->species[column].is_agglomerate
                                        : !isnan(host->held[column - host->species_count][q]);
}

static const char *name_of(const scree_snapshot *now, size_t column) {
    const size_t species = now->host->species_count;
    return column < species ? now->host->species[column].name : now->boundaries[column - species].name;
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    carried *kept = self;
    const scree_host *host = now->host;
    kept->width = host->species_count + now->boundary_count;
    if (!(kept->columns = calloc(kept->width * SCREE_MAX_QUANTITIES, sizeof *kept->columns)))
        return scree_fail(error, "out of memory");
    kept->count = kept->width * (size_t)host->quantity_count;
    if (!(kept->file = results->stream(results, path, error))) return false;
    fputs("time", kept->file);
    for (size_t k = 0; k < kept->count; k++) {
        char heading[512];
        snprintf(heading, sizeof heading, "%.200s.%s%s", name_of(now, k % kept->width),
                 host->quantities[k / kept->width]->param.name, k % kept->width < host->species_count ? "" : "_flux");
        if (is_shown(host, (int)(k / kept->width), k % kept->width))
            fputc(',', kept->file), scree_write_text_field(kept->file, heading);
    }
    fputc('\n', kept->file);
    return true;
}

typedef struct spread {
    double mean, least, greatest;
} spread;

/* The mean is by mass. The species -1 is all of them. */
static spread spread_of(const scree_snapshot *now, int q, int species) {
    const scree_particles *p = now->host->particles;
    spread sum = {0, NAN, NAN};
    double mass = 0;
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++) {
        const double value = p->carried[q][*i];
        if (species >= 0 && p->species[*i] != species) continue;
        sum = (spread){sum.mean + p->mass[*i] * value, fmin(sum.least, value), fmax(sum.greatest, value)},
        mass += p->mass[*i];
    }
    return sum.mean /= mass, sum;
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    carried *kept = self;
    const size_t species = now->host->species_count;
    fprintf(kept->file, "%.17g", now->host->time);
    for (size_t k = 0; k < kept->count; k++) {
        const size_t column = k % kept->width;
        const int q = (int)(k / kept->width);
        const double value =
            column < species ? spread_of(now, q, (int)column).mean : now->boundaries[column - species].flux[q];
        if (is_shown(now->host, q, column)) fprintf(kept->file, isnan(value) ? "," : ",%.17g", value);
        if (!series_add(&kept->columns[k], value, error)) return false;
    }
    fputc('\n', kept->file);
    return series_add(&kept->time, now->host->time, error);
}

static void describe(const carried *kept, scree_results *results, const scree_snapshot *now, int q,
                     scree_curve *curves) {
    const scree_quantity *own = now->host->quantities[q];
    char section[128], title[128];
    snprintf(section, sizeof section, "carried.%s", own->param.name);
    const spread all = spread_of(now, q, -1);
    results->report(results, (scree_figure){section, "mean", all.mean, own->param.unit});
    results->report(results, (scree_figure){section, "least", all.least, own->param.unit, true});
    results->report(results, (scree_figure){section, "greatest", all.greatest, own->param.unit, true});
    size_t count = 0, means = 0;
    snprintf(section, sizeof section, "carried.%s.flux", own->param.name);
    for (size_t column = 0; column < kept->width; column++) {
        const series *values = &kept->columns[(size_t)q * kept->width + column];
        if (!is_shown(now->host, q, column)) continue;
        curves[count++] = (scree_curve){name_of(now, column), kept->time.count, kept->time.values, values->values};
        if (column < now->host->species_count) means++;
        else
            results->report(results,
                            (scree_figure){section, name_of(now, column), series_last(values), own->flux_unit});
    }
    snprintf(title, sizeof title, "Mean %s", own->param.name);
    results->publish(results,
                     &(scree_plot){"carried", title, "time", "s", own->param.name, own->param.unit, means, curves});
    snprintf(title, sizeof title, "Flux from boundaries at a fixed %s", own->param.name);
    if (count > means)
        results->publish(results, &(scree_plot){"carried", title, "time", "s", "flux", own->flux_unit, count - means,
                                                curves + means});
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path;
    const carried *kept = self;
    scree_curve *curves = calloc(kept->width, sizeof *curves);
    for (int q = 0; curves && q < now->host->quantity_count; q++) describe(kept, results, now, q, curves);
    const bool ok = curves || scree_fail(error, "out of memory");
    free(curves);
    return ok;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    carried *kept = self;
    series_keep(&kept->time, 1, archive), series_keep(kept->columns, kept->count, archive);
    return true;
}

static void release(void *self) {
    carried *kept = self;
    for (size_t k = 0; k < kept->count; k++) free(kept->columns[k].values);
    free(kept->columns), free(kept->time.values);
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "carried", SCREE_VERSION,
     "carried.csv: each species' mean temperature, or whatever else the laws carry, and each boundary's flux", NULL,
     sizeof(carried), .release = release},
    "carried.csv",
    start,
    record,
    finish,
    .prepare = prepare,
    .needs_the_run = true,
    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
