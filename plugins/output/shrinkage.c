/* How far a body of particles has shrunk, and how its necks have grown. */
#include "series.h"

#include <scree/table.h>

enum { TIME, ALONG_X, OVERLAP = ALONG_X + 3, CONTACTS, COLUMNS };

static const double MOST_LAG = 0.02; /* of the time */

typedef struct shrinkage {
    scree_vec first_spread;
    double first_energy, kinetic_integral, energy_integral;
    series columns[COLUMNS];
} shrinkage;

/* The centres' standard deviation along each axis, by mass. */
static scree_vec spread_of(const scree_snapshot *now) {
    const scree_particles *p = now->host->particles;
    scree_vec mean = {0}, squares = {0};
    double mass = 0;
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++) {
        const scree_vec position = scree_get(p->position, *i), off = vec_sub(position, mean);
        mass += p->mass[*i], mean = vec_step(mean, p->mass[*i] / mass, off);
        squares = vec_step(squares, p->mass[*i], vec_times(off, vec_sub(position, mean)));
    }
    return vec(sqrt(squares.x / mass), sqrt(squares.y / mass), sqrt(squares.z / mass));
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    shrinkage *kept = self;
    const scree_particles *p = now->host->particles;
    scree_list touches;
    if (!now->free_count) return true;
    if (!results->touches(results, &touches, error)) return false;
    const scree_vec spread = spread_of(now);
    if (!kept->columns[TIME].count) kept->first_spread = spread, kept->first_energy = now->elastic_energy;
    const double interval = fmax(now->host->time - series_last(&kept->columns[TIME]), 0);
    kept->kinetic_integral += now->kinetic_energy * interval, kept->energy_integral += now->elastic_energy * interval;
    double values[COLUMNS] = {now->host->time}, count = 0;
    for (int axis = 0; axis < 3; axis++)
        values[ALONG_X + axis] = vec_get(now->host->cell.length, axis) > 0
                                     ? 0
                                     : 1 - vec_get(spread, axis) / vec_get(kept->first_spread, axis);
    for (size_t k = 0; k < touches.count; k++) {
        const scree_touch *own = (const scree_touch *)touches.items + k;
        if (!own->is_wall && own->depth > 0)
            count++, values[OVERLAP] += own->depth / (p->equal_radius[own->first] + p->equal_radius[own->second]);
    }
    values[OVERLAP] /= scree_max(count, 1), values[CONTACTS] = 2 * count / (double)p->count;
    return series_add_row(kept->columns, values, COLUMNS, error);
}

/* A mass behind a dashpot lags by its mass over the drag, which is twice its kinetic energy over the power. */
static void check_inertia(const shrinkage *kept, scree_results *results, const scree_snapshot *now) {
    const double given_up = kept->first_energy - now->elastic_energy, lag = 2 * kept->kinetic_integral / given_up;
    /* The necks may have stopped growing long ago. While they grow, the energy is given up at a quarter of the time on
     * average. */
    const double active =
        scree_min(4 * (kept->energy_integral - now->elastic_energy * now->host->time) / given_up, now->host->time);
    results->report(results, (scree_figure){"shrinkage", "lag", lag > 0 ? lag : NAN, "s", true});
    if (lag > 0 && lag > MOST_LAG * active)
        results->warn(results,
                      "inertia held the particles back by %.2g%% of the time that they moved; lower a scaled density",
                      100 * lag / active);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    check_inertia(self, results, now);
    static const char *const NAMES[COLUMNS] = {"time", "x", "y", "z", "mean_overlap", "contacts"};
    const series *columns = ((const shrinkage *)self)->columns;
    const double *values[COLUMNS];
    scree_curve curves[COLUMNS];
    for (int c = 0; c < COLUMNS; c++) {
        curves[c] =
            (scree_curve){NAMES[c], columns[CONTACTS].count, columns[TIME].values, values[c] = columns[c].values};
        if (c != TIME) results->report(results, (scree_figure){"shrinkage", NAMES[c], series_last(&columns[c])});
    }
    results->publish(results, &(scree_plot){"shrinkage", "Shrinkage along each axis, and of the contacts", "time", "s",
                                            "share of the first length", NULL, 4, curves + ALONG_X});
    return scree_write_columns(path, "time,x,y,z,mean_overlap,contacts", columns[CONTACTS].count, COLUMNS, values,
                               error);
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    shrinkage *kept = self;
    SCREE_KEEP(archive, kept->first_spread), SCREE_KEEP(archive, kept->first_energy);
    SCREE_KEEP(archive, kept->kinetic_integral), SCREE_KEEP(archive, kept->energy_integral);
    series_keep(kept->columns, COLUMNS, archive);
    return true;
}

static void release(void *self) {
    for (int c = 0; c < COLUMNS; c++) free(((shrinkage *)self)->columns[c].values);
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "shrinkage", SCREE_VERSION,
     "shrinkage.csv: how far the particles have drawn together along each axis, and their mean overlap", NULL,
     sizeof(shrinkage), .release = release},
    "shrinkage.csv",
    .record = record,
    .close = finish,
    .records = 100,
    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
