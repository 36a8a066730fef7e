#include <scree/file.h>
#include <scree/output.h>
#include <scree/table.h>

enum { INTERVALS = 100, FEWEST_FITTED = 10 };
/* The steady rate is fitted between these shares of all the mass that left. */
static const double STEADY_FROM = 0.2, STEADY_TO = 0.8;

typedef struct flow {
    double count, mass, steady_rate;
    double time[INTERVALS + 1], counts[INTERVALS + 1], masses[INTERVALS + 1]; /* up to each time */
} flow;

static double steady_rate(const scree_snapshot *now, int outlet, double total) {
    double mass = 0, n = 0, mean_time = 0, mean_mass = 0, squares = 0, products = 0;
    for (size_t k = 0; k < now->departure_count; k++) {
        const scree_departure *own = &now->departures[k];
        if (own->boundary != outlet || (mass += own->mass) < STEADY_FROM * total || mass > STEADY_TO * total) continue;
        const double off = own->left - mean_time;
        n++, mean_time += off / n, mean_mass += (mass - mean_mass) / n;
        squares += off * (own->left - mean_time), products += off * (mass - mean_mass);
    }
    return n < FEWEST_FITTED ? NAN : products / squares;
}

static flow measure(const scree_snapshot *now, int outlet) {
    flow made = {0};
    size_t next = 0;
    for (int k = 0; k <= INTERVALS; k++) {
        made.time[k] = now->host->time * k / INTERVALS;
        for (; next < now->departure_count && (now->departures[next].left <= made.time[k] || k == INTERVALS); next++)
            if (now->departures[next].boundary == outlet) made.count++, made.mass += now->departures[next].mass;
        made.counts[k] = made.count, made.masses[k] = made.mass;
    }
    made.steady_rate = steady_rate(now, outlet, made.mass);
    return made;
}

static void describe(FILE *file, scree_results *results, const scree_snapshot *now, int outlet) {
    const char *name = now->boundaries[outlet].name;
    const flow seen = measure(now, outlet);
    char section[512], title[512];
    snprintf(section, sizeof section, "outflow.%.200s", name),
        snprintf(title, sizeof title, "Mass taken by %.200s", name);
    results->report(results, (scree_figure){section, "count", seen.count, NULL, true});
    results->report(results, (scree_figure){section, "mass", seen.mass, "kg"});
    results->report(results, (scree_figure){section, "mass_rate", seen.steady_rate, "kg/s"});
    results->publish(results, &(scree_plot){"outflow", title, "time", "s", "mass", "kg", 1,
                                            &(scree_curve){name, INTERVALS + 1, seen.time, seen.masses}});
    for (int k = 1; k <= INTERVALS && now->host->time > 0; k++) {
        fprintf(file, "%.10g,", seen.time[k]), scree_write_text_field(file, name);
        fprintf(file, ",%.0f,%.10g,%.10g\n", seen.counts[k], seen.masses[k],
                (seen.masses[k] - seen.masses[k - 1]) / (seen.time[k] - seen.time[k - 1]));
    }
}

static bool finish(void *self, const char *none, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)self, (void)none;
    const char *path = NULL;
    FILE *file = NULL;
    for (int b = 0; b < (int)now->boundary_count; b++) {
        if (!now->boundaries[b].is_outlet) continue;
        if (!file &&
            (!(path = results->claim(results, "outflow.csv", error)) || !(file = scree_create_file(path, error))))
            return false;
        if (ftell(file) == 0) fputs("time,outlet,count,mass,mass_rate\n", file);
        describe(file, results, now, b);
    }
    return !file || scree_close_file(file, path, error);
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "outflow", SCREE_VERSION,
     "outflow.csv: what each outlet took, and how fast; always written if there is one"},
    .close = finish};

SCREE_EXPORT(&OUTPUT.plugin);
