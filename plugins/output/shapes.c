/* The particles' surfaces as VTK poly data, a file for each frame, and a list of them that ParaView plays. */
#include <scree/file.h>
#include <scree/output.h>
#include <scree/surface.h>

typedef struct shapes {
    double tolerance;
    scree_models models;
    FILE *list;
    long frames;
} shapes;

static const scree_param PARAMS[] = {{SCREE_PARAM(shapes, tolerance), SCREE_NUMBER, NULL, SCREE_BETWEEN, 5e-4, 0.02,
                                      .fallback = "0.4%",
                                      .help = "how far triangles may stray, as a share of a particle's width"},
                                     {0}};

static const char LIST_END[] = "</Collection></VTKFile>\n";

enum { ID, SPECIES, VELOCITY, POINTS, CONNECTIVITY, OFFSETS, ARRAY_COUNT };
static const struct array {
    const char *opening, *attributes, *closing;
    size_t bytes; /* of one value */
} ARRAYS[ARRAY_COUNT] = {{"<PointData>", "Name=\"id\" type=\"Int32\"", "", 4},
                         {"", "Name=\"species\" type=\"Int32\"", "", 4},
                         {"", "Name=\"velocity\" type=\"Float32\" NumberOfComponents=\"3\"", "</PointData>", 12},
                         {"<Points>", "type=\"Float32\" NumberOfComponents=\"3\"", "</Points>", 12},
                         {"<Polys>", "Name=\"connectivity\" type=\"Int32\"", "", 12},
                         {"", "Name=\"offsets\" type=\"Int32\"", "</Polys>", 4}};

typedef struct frame {
    const scree_snapshot *now;
    const scree_models *models;
    const scree_model *of_particle;
    size_t points, triangles;
} frame;

static void put_whole(FILE *file, long value) { fwrite(&(int32_t){(int32_t)value}, sizeof(int32_t), 1, file); }
static void put_vector(FILE *file, scree_vec v) {
    fwrite((float[]){(float)v.x, (float)v.y, (float)v.z}, sizeof(float), 3, file);
}

static uint64_t bytes_of(const frame *drawn, int array) {
    return ARRAYS[array].bytes * (array <= POINTS ? drawn->points : drawn->triangles);
}

static void write_array(FILE *file, const frame *drawn, int array) {
    const scree_particles *p = drawn->now->host->particles;
    long points = 0, corners = 0;
    fwrite(&(uint64_t){bytes_of(drawn, array)}, sizeof(uint64_t), 1, file);
    for (size_t k = 0; k < p->count; k++) {
        const size_t i = drawn->now->order[k];
        const scree_placed placed = scree_particle_pose(p, i);
        const scree_mesh *mesh = &drawn->models->items[drawn->of_particle[k].item].mesh;
        for (size_t v = 0; array <= POINTS && v < mesh->vertex_count; v++) {
            if (array <= SPECIES) {
                put_whole(file, array == ID ? p->id[i] : p->species[i]);
                continue;
            }
            const scree_vec point = scree_model_vertex(drawn->models, &drawn->of_particle[k], &placed, v);
            put_vector(file, array == POINTS
                                 ? point
                                 : vec_add(scree_get(p->velocity, i),
                                           vec_cross(scree_get(p->spin, i), vec_sub(point, placed.position))));
        }
        for (size_t t = 0; array == CONNECTIVITY && t < mesh->triangle_count; t++)
            for (int c = 0; c < 3; c++) put_whole(file, points + mesh->triangles[t][c]);
        for (size_t t = 0; array == OFFSETS && t < mesh->triangle_count; t++) put_whole(file, corners += 3);
        points += (long)mesh->vertex_count;
    }
}

static bool write_frame(const frame *drawn, const char *path, scree_error *error) {
    if (3 * drawn->triangles > INT32_MAX)
        return scree_fail_at(error, path, 0, "%zu triangles are too many; give a larger 'tolerance'", drawn->triangles);
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fprintf(file,
            "<VTKFile type=\"PolyData\" version=\"1.0\" byte_order=\"LittleEndian\" "
            "header_type=\"UInt64\">\n<PolyData><Piece NumberOfPoints=\"%zu\" NumberOfPolys=\"%zu\">\n",
            drawn->points, drawn->triangles);
    uint64_t offset = 0;
    for (int a = 0; a < ARRAY_COUNT; offset += sizeof offset + bytes_of(drawn, a++))
        fprintf(file, "%s<DataArray %s format=\"appended\" offset=\"%llu\"/>%s\n", ARRAYS[a].opening,
                ARRAYS[a].attributes, (unsigned long long)offset, ARRAYS[a].closing);
    fputs("</Piece></PolyData>\n<AppendedData encoding=\"raw\">\n_", file);
    for (int a = 0; a < ARRAY_COUNT; a++) write_array(file, drawn, a);
    fputs("\n</AppendedData></VTKFile>\n", file);
    return scree_close_file(file, path, error);
}

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)now;
    shapes *output = self;
    output->models.tolerance = output->tolerance;
    return results->claim_folder(results, "shapes", error) &&
           (path = results->claim(results, "shapes/frames.pvd", error)) &&
           (output->list = results->stream(results, path, error)) &&
           fputs("<VTKFile type=\"Collection\" version=\"1.0\"><Collection>\n", output->list) != EOF;
}

/* The list is closed after each frame, so that it opens after a kill. The next frame writes over that ending. */
static void list_frame(shapes *output, double time) {
    fprintf(output->list, "<DataSet timestep=\"%.17g\" file=\"%06ld.vtp\"/>\n%s", time, output->frames++, LIST_END);
    fseek(output->list, 1 - (long)sizeof LIST_END, SEEK_CUR);
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    shapes *output = self;
    const scree_particles *p = now->host->particles;
    scree_model *models = malloc((p->count + 1) * sizeof *models);
    if (!models) return scree_fail(error, "out of memory");
    frame drawn = {now, &output->models, models};
    bool ok = true;
    for (size_t k = 0;
         k < p->count && (ok = scree_model_of(&output->models, p->solid[now->order[k]], &models[k], error)); k++) {
        const scree_mesh *mesh = &output->models.items[models[k].item].mesh;
        drawn.points += mesh->vertex_count, drawn.triangles += mesh->triangle_count;
    }
    char name[64];
    snprintf(name, sizeof name, "shapes/%06ld.vtp", output->frames);
    const char *path = ok ? results->claim(results, name, error) : NULL;
    ok = path && write_frame(&drawn, path, error);
    if (ok) list_frame(output, now->host->time);
    free(models);
    return ok;
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)path, (void)results, (void)now, (void)error;
    /* A resume cuts the ending off, and may add no frame. */
    fputs(LIST_END, ((shapes *)self)->list);
    return true;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    SCREE_KEEP(archive, ((shapes *)self)->frames);
    return true;
}

static void release(void *self) { scree_models_release(&((shapes *)self)->models); }

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "shapes", SCREE_VERSION,
                                     "shapes/frames.pvd: the particles' true surfaces, for ParaView", PARAMS,
                                     sizeof(shapes), .release = release},
                                    "shapes",
                                    start,
                                    record,
                                    finish,
                                    .by_default_at_end = true,
                                    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
