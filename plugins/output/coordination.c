/* A pair that touches in several points counts once. */
#include "series.h"

#include <scree/table.h>

typedef struct coordination {
    FILE *file;
    size_t species_count;
    series time, *means; /* of all, and then of each species */
    double *counts;      /* the particles of each species; then for each, its partners of each, and its walls */
    double unlike_share;
} coordination;

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    coordination *kept = self;
    const size_t n = now->host->species_count;
    kept->means = calloc(n + 1, sizeof *kept->means), kept->counts = calloc(n * (n + 2), sizeof *kept->counts);
    if (!kept->means || !kept->counts) return scree_fail(error, "out of memory");
    kept->species_count = n;
    if (!(kept->file = results->stream(results, path, error))) return false;
    fputs("time,species,partner,contacts\n", kept->file);
    return true;
}

/* Fixed particles count as walls. */
static void count_pairs(const coordination *kept, const scree_snapshot *now, scree_list touches) {
    const scree_particles *p = now->host->particles;
    const size_t n = kept->species_count;
    for (size_t k = 0; k < n * (n + 2); k++) kept->counts[k] = 0;
    for (size_t k = 0; k < now->free_count; k++) kept->counts[p->species[now->order[k]]]++;
    const scree_touch *last = NULL;
    for (size_t k = 0; k < touches.count; k++) {
        const scree_touch *own = (const scree_touch *)touches.items + k;
        if (own->depth < 0 ||
            (last && own->first == last->first && own->second == last->second && own->is_wall == last->is_wall))
            continue;
        last = own;
        const size_t kinds[2] = {p->id[own->first] < 0 ? n : (size_t)p->species[own->first],
                                 own->is_wall ? n : (size_t)p->species[own->second]};
        for (int side = 0; side < 2; side++)
            if (kinds[side] < n) kept->counts[n + kinds[side] * (n + 1) + kinds[!side]]++;
    }
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    coordination *kept = self;
    const size_t n = kept->species_count;
    scree_list touches;
    if (!results->touches(results, &touches, error)) return false;
    count_pairs(kept, now, touches);
    double all = 0, unlike = 0;
    for (size_t s = 0; s < n; s++) {
        double own = 0;
        for (size_t t = 0; t <= n && kept->counts[s] > 0; t++) {
            const double contacts = kept->counts[n + s * (n + 1) + t];
            own += t < n ? contacts : 0, unlike += t < n && t != s ? contacts : 0;
            fprintf(kept->file, "%.10g,", now->host->time),
                scree_write_text_field(kept->file, now->host->species[s].name);
            fputc(',', kept->file), scree_write_text_field(kept->file, t < n ? now->host->species[t].name : "");
            fprintf(kept->file, ",%.10g\n", contacts / kept->counts[s]);
        }
        all += own;
        if (!series_add(&kept->means[s + 1], own / kept->counts[s], error)) return false;
    }
    kept->unlike_share = unlike / all;
    return series_add(kept->means, all / (double)now->free_count, error) &&
           series_add(&kept->time, now->host->time, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path, (void)error;
    enum { MOST_CURVES = 8 };
    const coordination *kept = self;
    const size_t shown = kept->species_count > 1 && kept->species_count < MOST_CURVES ? kept->species_count + 1 : 1;
    scree_curve curves[MOST_CURVES];
    for (size_t k = 0; k < shown; k++)
        curves[k] = (scree_curve){k ? now->host->species[k - 1].name : "all", kept->time.count, kept->time.values,
                                  kept->means[k].values};
    results->publish(results, &(scree_plot){"coordination", "Coordination number", "time", "s", "particles touched",
                                            NULL, shown, curves});
    results->report(results, (scree_figure){"coordination", "number", series_last(kept->means)});
    if (kept->species_count > 1)
        results->report(results, (scree_figure){"coordination", "unlike_share", kept->unlike_share, NULL, true});
    for (size_t s = 0; kept->species_count > 1 && s < kept->species_count; s++)
        results->report(results, (scree_figure){"coordination.species", now->host->species[s].name,
                                                series_last(&kept->means[s + 1]), NULL, true});
    return true;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    coordination *kept = self;
    series_keep(&kept->time, 1, archive), series_keep(kept->means, kept->species_count + 1, archive);
    SCREE_KEEP(archive, kept->unlike_share);
    return true;
}

static void release(void *self) {
    coordination *kept = self;
    for (size_t k = 0; kept->means && k <= kept->species_count; k++) free(kept->means[k].values);
    free(kept->means), free(kept->counts), free(kept->time.values);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "coordination", SCREE_VERSION,
                                     "coordination.csv: how many of each species a particle touches, over time", NULL,
                                     sizeof(coordination), .release = release},
                                    "coordination.csv",
                                    start,
                                    record,
                                    finish,
                                    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
