/* Frames in the text form of LAMMPS's `dump custom`, with the column names that OVITO knows. */
#include <scree/output.h>
#include <scree/stl.h>
#include <scree/surface.h>

typedef struct dump {
    FILE *file;
} dump;

static const double TOLERANCE = 0.002;

/* OVITO multiplies a type's mesh by the particle's radius, so it is written with a bounding radius of 1. */
static bool write_type(scree_results *results, const scree_host *host, size_t species, scree_models *models,
                       scree_error *error) {
    const scree_solid *solid = host->species[species].solid;
    char name[64];
    snprintf(name, sizeof name, "dump/type_%zu.stl", species + 1);
    scree_stl file = {results->claim(results, name, error), false, solid->facts.reach};
    if (!file.path || !scree_stl_open(&file, "Scree; units: bounding radii", error)) return false;
    const bool ok =
        scree_draw_solid(models, &(scree_placed){solid, .orientation = {1}}, scree_stl_triangle, &file, error);
    return scree_stl_close(&file, error) && ok;
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    dump *output = self;
    scree_models models = {TOLERANCE};
    bool ok = results->claim_folder(results, "dump", error) != NULL;
    for (size_t s = 0; ok && s < now->host->species_count; s++)
        ok = now->host->species[s].solid->is_ball || write_type(results, now->host, s, &models, error);
    scree_models_release(&models);
    return ok && (path = results->claim(results, "dump/particles.lammpstrj", error)) &&
           (output->file = results->stream(results, path, error));
}

static void write_heading(FILE *file, const scree_snapshot *now) {
    const scree_particles *p = now->host->particles;
    const scree_cell *cell = &now->host->cell;
    scree_box box = p->count ? box_of_nothing() : box_around(vec(0, 0, 0), now->host->species->solid->facts.reach);
    for (size_t i = 0; i < p->count; i++) box = box_joined(box, box_around(scree_get(p->position, i), p->reach[i]));
    fprintf(file, "ITEM: TIME\n%.17g\nITEM: TIMESTEP\n%ld\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS",
            now->host->time, now->steps, p->count);
    for (int axis = 0; axis < 3; axis++) fputs(vec_get(cell->length, axis) > 0 ? " pp" : " ss", file);
    box = scree_fit_to_cell(cell, box);
    for (int axis = 0; axis < 3; axis++) fprintf(file, "\n%.17g %.17g", vec_get(box.min, axis), vec_get(box.max, axis));
    fputs("\nITEM: ATOMS id type x y z vx vy vz omegax omegay omegaz quatw quati quatj quatk radius mass\n", file);
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results, (void)error;
    const dump *output = self;
    const scree_particles *p = now->host->particles;
    double *const *const groups[] = {p->position, p->velocity, p->spin, p->orientation, &p->reach, &p->mass};
    static const int WIDTHS[] = {3, 3, 3, 4, 1, 1};
    write_heading(output->file, now);
    for (size_t k = 0; k < p->count; k++) {
        const size_t i = now->order[k];
        fprintf(output->file, "%ld %d", (long)p->id[i], p->species[i] + 1);
        for (size_t g = 0; g < sizeof WIDTHS / sizeof *WIDTHS; g++)
            for (int c = 0; c < WIDTHS[g]; c++) fprintf(output->file, " %.9g", groups[g][c][i]);
        fputc('\n', output->file);
    }
    return true;
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "dump", SCREE_VERSION,
                                     "dump/particles.lammpstrj: frames for OVITO, and a mesh for each type", NULL,
                                     sizeof(dump)},
                                    "dump",
                                    start,
                                    record,
                                    .keep = scree_keep_nothing};

SCREE_EXPORT(&OUTPUT.plugin);
