#include "pieces.h"

#include <scree/file.h>

static double diameter_of(const piece *own) { return cbrt(6 / SCREE_PI * own->volume); }

static bool write_table(const char *path, const pieces *all, scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fputs("first_id,particles,mass,diameter,x,y,z,vx,vy,vz\n", file);
    for (const piece *own = all->items; own < all->items + all->count; own++)
        fprintf(file, "%ld,%zu,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g,%.10g\n", (long)own->first_id, own->count,
                own->mass, diameter_of(own), own->centre.x, own->centre.y, own->centre.z, own->velocity.x,
                own->velocity.y, own->velocity.z);
    return scree_close_file(file, path, error);
}

/* The curve has a step for each size, as a sieve analysis would. */
static bool describe(scree_results *results, const pieces *all, scree_error *error) {
    double *size = calloc(4 * all->count + 1, sizeof *size), *passing = size + 2 * all->count, mass = 0, fines = 0,
           under = 0, median = NAN;
    if (!size) return scree_fail(error, "out of memory");
    for (const piece *own = all->items; own < all->items + all->count; own++)
        mass += own->mass, fines += own->count == 1 ? own->mass : 0;
    size_t points = 0;
    for (size_t k = all->count; k-- > 0;) {
        const double diameter = scree_max(diameter_of(&all->items[k]), points ? size[points - 1] : 0);
        if (!points || diameter > 1.001 * size[points - 1])
            size[points] = size[points + 1] = diameter, passing[points] = under / mass, points += 2;
        passing[points - 1] = (under += all->items[k].mass) / mass;
        if (isnan(median) && under >= mass / 2) median = diameter;
    }
    const scree_figure figures[] = {{"fragments", "count", (double)all->count},
                                    {"fragments", "largest_share", all->count ? all->items->mass / mass : NAN},
                                    {"fragments", "median_diameter", median, "m"},
                                    {"fragments", "loose_share", fines / mass, NULL, true}};
    for (size_t k = 0; k < sizeof figures / sizeof *figures; k++) results->report(results, figures[k]);
    results->publish(results, &(scree_plot){"fragments", "Sizes of the fragments", "diameter of equal volume", "m",
                                            "share of the mass that is finer", NULL, 1,
                                            &(scree_curve){"fragments", points, size, passing}});
    free(size);
    return true;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)self;
    pieces all;
    const bool ok =
        pieces_find(&all, results, now, error) && describe(results, &all, error) && write_table(path, &all, error);
    pieces_release(&all);
    return ok;
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "fragments", SCREE_VERSION,
     "fragments.csv: the pieces that the bonds hold together at the end, and their sizes"},
    "fragments.csv",
    .close = finish,
    .prepare = needs_bonds,
    .needs_the_run = true};

SCREE_EXPORT(&OUTPUT.plugin);
