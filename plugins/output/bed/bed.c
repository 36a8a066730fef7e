#include "bed.h"

#include <scree/table.h>

#include <string.h>

static const double DEFAULT_DEPOSIT = 0.2; /* of the mean width */
static const double FEWEST_PELLETS = 50;

static const scree_param FLOW[] = {
    {SCREE_PARAM(fluid_flow, density), SCREE_NUMBER, "kg/m3", SCREE_POSITIVE, .help = "of the fluid"},
    {SCREE_PARAM(fluid_flow, viscosity), SCREE_NUMBER, "Pa s", SCREE_POSITIVE, .help = "dynamic"},
    {SCREE_PARAM(fluid_flow, velocity), SCREE_NUMBER, "m/s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "superficial"},
    {SCREE_PARAM(fluid_flow, rate), SCREE_NUMBER, "m3/s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "or the volume that flows through the container, at the bed's conditions"},
    {SCREE_PARAM(fluid_flow, effective_viscosity), SCREE_NUMBER, "Pa s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "of the velocity profile; by default the fluid's own"},
    {0}};
static const scree_param PARAMS[] = {
    {SCREE_KEY("species", bed, where.species), SCREE_SPECIES_LIST, .fallback = SCREE_OPTIONAL,
     .help = "those that make the bed; any others count as obstacles"},
    SCREE_REGION_KEY(bed),
    SCREE_INSIDE_KEY(bed),
    SCREE_TRIM_KEY(bed),
    {SCREE_PARAM(bed, flow), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = FLOW,
     .help = "for the pressure drop and the velocity profile",
     .example = "{density: 1.2, viscosity: 1.8e-5, velocity: 1 m/s}"},
    {SCREE_PARAM(bed, deposit), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "the thickest coat in the ageing table; by default 20% of the width, and 0 for no table"},
    {SCREE_PARAM(bed, gap), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "the widest that counts as a contact; by default 0.1% of the width"},
    {0}};

static const struct figure {
    const char *name, *unit;
    bool is_headline, needs_flow;
} FIGURES[] = {{"voidage", NULL, true},
               {"voidage_without_holes"},
               {"voidage_benyahia_oneill"},
               {"bulk_density", "kg/m3", true},
               {"height", "m", true},
               {"slab_bottom", "m"},
               {"slab_top", "m"},
               {"surface_per_volume", "1/m"},
               {"sauter_diameter", "m"},
               {"diameter_ratio"},
               {"coordination_number"},
               {"axial_order"},
               {"superficial_velocity", "m/s", false, true},
               {"reynolds_number", NULL, false, true},
               {"pressure_drop_ergun", "Pa", true, true},
               {"pressure_drop_eisfeld_schnitzlein", "Pa", true, true},
               {"pressure_gradient_ergun", "Pa/m", false, true},
               {"pressure_gradient_eisfeld_schnitzlein", "Pa/m", false, true},
               {"pressure_gradient_brinkman", "Pa/m", false, true},
               {0}};

void report(const analysis *of, const char *name, double value) {
    for (const struct figure *known = FIGURES; known->name; known++)
        if (strcmp(known->name, name) == 0 && (!known->needs_flow || has_flow(of->settings)))
            of->results->report(of->results,
                                (scree_figure){"bed", known->name, value, known->unit, !known->is_headline});
}

bool write_table(const analysis *of, const char *name, const char *heading, size_t rows, size_t count,
                 const double *const *columns) {
    const char *path = of->results->claim(of->results, name, of->error);
    return path && scree_write_columns(path, heading, rows, count, columns, of->error);
}

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    const bed *settings = self;
    if (has_flow(settings) && !isnan(settings->flow.velocity) == !isnan(settings->flow.rate))
        return scree_fail(error, "the flow needs one of 'velocity' and 'rate'");
    if (!isnan(settings->flow.rate) && !isnan(settings->where.region.min.x))
        return scree_fail(error,
                          "a 'region' may leave out a part of the flow, so give its 'velocity' in place of 'rate'");
    double reach = 0;
    for (size_t s = 0; s < host->species_count; s++) reach = scree_max(reach, host->species[s].solid->facts.reach);
    if (settings->deposit > reach || settings->gap > reach)
        return scree_fail(error, "'%s' is over every pellet's bounding radius; a number with no unit is in metres",
                          settings->gap > reach ? "gap" : "deposit");
    return scree_check_region(&settings->where, host, error);
}

static bool analyse(analysis *of) {
    if (!scree_find_region(&of->settings->where, of->now, &of->region, of->error)) return false;
    if (of->region.why_no_slab) return of->results->warn(of->results, "%s", of->region.why_no_slab), true;
    of->deposit = isnan(of->settings->deposit) ? DEFAULT_DEPOSIT * of->region.width : of->settings->deposit;
    if (!(of->bins = scree_bins_of_particles(of->now, of->region.whole)) ||
        !survey_take(&of->found, of->now, &of->region, of->bins, of->deposit))
        return scree_fail(of->error, "out of memory");
    if (!of->found.slab.solid) return of->results->warn(of->results, "the region holds no part of the bed"), true;
    if (of->region.left_out > of->region.count / 50)
        of->results->warn(
            of->results,
            "%zu of the %zu pellets are moving or lie apart, and the figures are of the pile that the others make",
            of->region.left_out, of->region.count);
    const double share = box_volume(of->region.slab) / box_volume(of->region.whole);
    if (share * (double)of->region.count < FEWEST_PELLETS && share < 0.5)
        of->results->warn(of->results,
                          "the slab holds only about %.0f pellets, so the figures will differ widely from seed to seed",
                          share * (double)of->region.count);
    return measure_bulk(of) && write_radial_profile(of) && write_axial_profile(of) && write_orientation(of) &&
           write_coordination(of) && (!has_flow(of->settings) || write_flow(of)) &&
           (of->deposit == 0 || write_ageing(of));
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path;
    analysis of = {self, now, results, error};
    for (const struct figure *known = FIGURES; known->name; known++) report(&of, known->name, NAN);
    bool ok = results->claim_folder(results, "bed", error) && analyse(&of);
    survey_release(&of.found);
    scree_bins_release(of.bins);
    return ok;
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "bed", SCREE_VERSION,
     "voidage, profiles, fabric, pressure drop and ageing: figures in summary.json, and tables in bed/", PARAMS,
     sizeof(bed)},
    "bed",
    .close = finish,
    .prepare = prepare};

SCREE_EXPORT(&OUTPUT.plugin);
