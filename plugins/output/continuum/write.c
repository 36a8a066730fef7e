#include "continuum.h"

#include <scree/file.h>

#include <stdlib.h>

typedef struct fields {
    double solid_fraction;
    scree_vec velocity;
    scree_sym stress; /* positive in compression */
} fields;

static fields fields_of(const continuum *grid, size_t index) {
    const cell_sums *own = &grid->sums[index];
    const double share = 1 / (grid->records * grid->cell.x * grid->cell.y * grid->cell.z);
    const scree_vec velocity = vec_scale(own->momentum, own->mass > 0 ? 1 / own->mass : 0);
    return (fields){
        own->volume * share, velocity,
        sym_scale(sym_step(sym_step(own->moment, 1, own->momentum_flux), -own->mass, sym_outer(velocity)), share)};
}

static scree_vec place_of(const continuum *grid, size_t index) {
    const long row = (long)index / grid->counts[0], layer = row / grid->counts[1];
    return vec((double)((long)index % grid->counts[0]), (double)(row % grid->counts[1]), (double)layer);
}

static scree_vec centre_of(const continuum *grid, scree_vec place) {
    return vec_add(grid->region.min, vec_times(grid->cell, vec_add(place, vec(0.5, 0.5, 0.5))));
}

static bool write_table(const continuum *grid, const char *path, scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fputs("x,y,z,solid_fraction,vx,vy,vz,pressure,stress_xx,stress_yy,stress_zz,stress_xy,stress_xz,stress_yz\n", file);
    for (size_t k = 0; grid->sums && k < cell_count(grid); k++) {
        const fields f = fields_of(grid, k);
        const scree_vec at = centre_of(grid, place_of(grid, k));
        const double row[] = {at.x,         at.y,         at.z,         f.solid_fraction,
                              f.velocity.x, f.velocity.y, f.velocity.z, sym_trace(f.stress) / 3,
                              f.stress.xx,  f.stress.yy,  f.stress.zz,  f.stress.xy,
                              f.stress.xz,  f.stress.yz};
        for (size_t n = 0; f.solid_fraction > 0 && n < sizeof row / sizeof *row; n++)
            fprintf(file, "%.10g%c", row[n], n + 1 < sizeof row / sizeof *row ? ',' : '\n');
    }
    return scree_close_file(file, path, error);
}

static bool write_vtk(const continuum *grid, const char *path, scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    const size_t count = cell_count(grid);
    fprintf(file,
            "# vtk DataFile Version 3.0\nScree: averaged fields\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS %ld %ld "
            "%ld\n",
            grid->counts[0] + 1, grid->counts[1] + 1, grid->counts[2] + 1);
    fprintf(file, "ORIGIN %.10g %.10g %.10g\nSPACING %.10g %.10g %.10g\n", grid->region.min.x, grid->region.min.y,
            grid->region.min.z, grid->cell.x, grid->cell.y, grid->cell.z);
    fprintf(file, "CELL_DATA %zu\nSCALARS solid_fraction double\nLOOKUP_TABLE default\n", count);
    for (size_t k = 0; k < count; k++) fprintf(file, "%.7g\n", fields_of(grid, k).solid_fraction);
    fputs("VECTORS velocity double\n", file);
    for (size_t k = 0; k < count; k++) {
        const scree_vec v = fields_of(grid, k).velocity;
        fprintf(file, "%.7g %.7g %.7g\n", v.x, v.y, v.z);
    }
    fputs("TENSORS stress double\n", file);
    for (size_t k = 0; k < count; k++) {
        const scree_sym s = fields_of(grid, k).stress;
        fprintf(file, "%.7g %.7g %.7g %.7g %.7g %.7g %.7g %.7g %.7g\n", s.xx, s.xy, s.xz, s.xy, s.yy, s.yz, s.xz, s.yz,
                s.zz);
    }
    return scree_close_file(file, path, error);
}

/* Along the axis nearest to gravity. Each cell counts by the solid in it. */
static bool publish_profiles(const continuum *grid, scree_results *results, scree_vec g, scree_error *error) {
    const int axis = fabs(g.z) >= scree_max(fabs(g.x), fabs(g.y)) ? 2 : fabs(g.y) >= fabs(g.x);
    const size_t count = (size_t)grid->counts[axis];
    double *height = calloc(4 * count, sizeof *height), all[3] = {0};
    if (!height) return scree_fail(error, "out of memory");
    double *solid = height + count, *speed = solid + count, *pressure = speed + count;
    for (size_t k = 0; k < cell_count(grid); k++) {
        const fields f = fields_of(grid, k);
        const size_t level = (size_t)vec_get(place_of(grid, k), axis);
        height[level] = vec_get(centre_of(grid, place_of(grid, k)), axis), solid[level] += f.solid_fraction;
        speed[level] += f.solid_fraction * vec_norm(f.velocity),
            pressure[level] += f.solid_fraction * sym_trace(f.stress) / 3;
    }
    for (size_t k = 0; k < count; k++)
        all[0] += solid[k], all[1] += speed[k], all[2] += pressure[k], speed[k] /= solid[k], pressure[k] /= solid[k];
    const char name[] = {"xyz"[axis], 0};
    results->publish(results, &(scree_plot){"continuum", "Speed of the averaged flow", name, "m", "speed", "m/s", 1,
                                            &(scree_curve){"speed", count, height, speed}});
    results->publish(results, &(scree_plot){"continuum", "Averaged pressure", name, "m", "pressure", "Pa", 1,
                                            &(scree_curve){"pressure", count, height, pressure}});
    results->report(results, (scree_figure){"continuum", "mean_speed", all[1] / all[0], "m/s", true});
    results->report(results, (scree_figure){"continuum", "mean_pressure", all[2] / all[0], "Pa", true});
    free(height);
    return true;
}

bool write_fields(const continuum *grid, const char *path, scree_results *results, const scree_snapshot *now,
                  scree_error *error) {
    if (!write_table(grid, path, error)) return false;
    return !grid->sums || ((path = results->claim(results, "continuum.vtk", error)) && write_vtk(grid, path, error) &&
                           publish_profiles(grid, results, now->host->gravity, error));
}
