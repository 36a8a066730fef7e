/* Each particle counts wholly in the cell that holds its centre. Its stress is Love and Weber's. */
#include "continuum.h"

#include <stdlib.h>

static const double DEFAULT_CELL = 3; /* in mean bounding diameters */
static const double MOST_CELLS = 4e6;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(continuum, region), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = scree_box_fields,
     .help = "that the grid covers; by default the equipment"},
    {SCREE_PARAM(continuum, cell), SCREE_SIZE, "m", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "its size, which is stretched to fit; by default 3 bounding diameters"},
    {SCREE_PARAM(continuum, from), SCREE_NUMBER, "s", SCREE_NOT_NEGATIVE, .fallback = "0",
     .help = "the time from which it averages"},
    {0}};

static scree_box around_scene(const scree_host *host) {
    scree_box box = box_of_nothing();
    for (size_t w = 0; w < host->wall_count; w++)
        if (!host->walls[w].is_absent && isfinite(box_volume(host->walls[w].extent)))
            box = box_joined(box, host->walls[w].extent);
    for (size_t i = 0; i < host->particles->count; i++) {
        const scree_vec centre = scree_get(host->particles->position, i);
        if (!(box_beyond(box, centre) < 0)) box = box_joined(box, box_around(centre, host->particles->reach[i]));
    }
    return scree_fit_to_cell(&host->cell, box);
}

static bool size_grid(continuum *grid, const scree_host *host, scree_error *error) {
    double diameter = 0;
    for (size_t s = 0; s < host->species_count; s++)
        diameter += 2 * host->species[s].solid->facts.reach / (double)host->species_count;
    const bool is_chosen = isnan(grid->cell.x);
    const double side = scree_max(DEFAULT_CELL * diameter, cbrt(2 * box_volume(grid->region) / MOST_CELLS));
    const scree_vec across = vec_over(box_size(grid->region), is_chosen ? vec(side, side, side) : grid->cell);
    const scree_vec counts = vec_max(vec(round(across.x), round(across.y), round(across.z)), vec(1, 1, 1));
    if (!is_chosen && counts.x * counts.y * counts.z > MOST_CELLS)
        return scree_fail(error, "the grid would have over %.0f cells; give a larger 'cell'", MOST_CELLS);
    for (int axis = 0; axis < 3; axis++) grid->counts[axis] = (long)vec_get(counts, axis);
    grid->cell = vec_over(box_size(grid->region), counts);
    return true;
}

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    continuum trial = *(const continuum *)self;
    if (box_least_side(trial.region) <= 0) return scree_fail(error, "the region's 'max' must be above its 'min'");
    if (isnan(trial.region.min.x)) trial.region = around_scene(host);
    return !(box_least_side(trial.region) > 0) || size_grid(&trial, host, error);
}

static cell_sums *cell_of(const continuum *grid, const scree_particles *p, size_t i) {
    const scree_vec at = vec_over(vec_sub(scree_get(p->position, i), grid->region.min), grid->cell);
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--) {
        if (p->id[i] < 0 || !(vec_get(at, axis) >= 0 && vec_get(at, axis) <= (double)grid->counts[axis])) return NULL;
        index =
            index * (size_t)grid->counts[axis] + (size_t)scree_min(vec_get(at, axis), (double)grid->counts[axis] - 1);
    }
    return &grid->sums[index];
}

static void add_contact(const continuum *grid, const scree_host *host, size_t i, scree_vec point, scree_vec force) {
    cell_sums *into = cell_of(grid, host->particles, i);
    const scree_vec arm = scree_nearest_image(&host->cell, vec_sub(scree_get(host->particles->position, i), point)),
                    along = vec_times(arm, force);
    if (into)
        into->moment = sym_step(into->moment, 1,
                                sym(along.x, along.y, along.z, (arm.x * force.y + arm.y * force.x) / 2,
                                    (arm.x * force.z + arm.z * force.x) / 2, (arm.y * force.z + arm.z * force.y) / 2));
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    continuum *grid = self;
    const scree_host *host = now->host;
    const scree_particles *p = host->particles;
    if (host->time < grid->from || (!grid->sums && !now->free_count)) return true;
    if (!grid->sums && isnan(grid->region.min.x)) grid->region = around_scene(host);
    if (!grid->sums &&
        (!size_grid(grid, host, error) ||
         !((grid->sums = calloc(cell_count(grid), sizeof *grid->sums)) || scree_fail(error, "out of memory"))))
        return false;
    scree_list touches;
    if (!results->touches(results, &touches, error)) return false;
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++) {
        cell_sums *into = cell_of(grid, p, *i);
        if (!into) continue;
        into->volume += p->solid[*i]->facts.volume, into->mass += p->mass[*i];
        into->momentum = vec_step(into->momentum, p->mass[*i], scree_get(p->velocity, *i));
        into->momentum_flux = sym_step(into->momentum_flux, p->mass[*i], sym_outer(scree_get(p->velocity, *i)));
    }
    for (size_t k = 0; k < touches.count; k++) {
        const scree_touch *own = (const scree_touch *)touches.items + k;
        add_contact(grid, host, own->first, own->position, own->force);
        if (!own->is_wall) add_contact(grid, host, own->second, own->position, vec_scale(own->force, -1));
    }
    grid->records++;
    return true;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    const continuum *grid = self;
    if (!grid->sums) results->warn(results, "it recorded no particles after the time 'from'");
    return write_fields(grid, path, results, now, error);
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    continuum *grid = self;
    size_t count = cell_count(grid);
    SCREE_KEEP(archive, grid->region), SCREE_KEEP(archive, grid->cell);
    SCREE_KEEP(archive, grid->counts), SCREE_KEEP(archive, grid->records);
    SCREE_KEEP_ARRAY(archive, grid->sums, count);
    return true;
}

static void release(void *self) { free(((continuum *)self)->sums); }

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "continuum", SCREE_VERSION,
     "continuum.csv and .vtk: solid fraction, velocity and stress on a grid, averaged over time", PARAMS,
     sizeof(continuum), .release = release},
    "continuum.csv",
    .record = record,
    .close = finish,
    .prepare = prepare,
    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
