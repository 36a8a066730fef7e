#include <scree/source.h>
#include <scree/table.h>

typedef struct file_source {
    const char *path;
    int species;
} file_source;

static const scree_param PARAMS[] = {{SCREE_PARAM(file_source, path), SCREE_PATH,
                                      .help = "a table in the form of final.csv; only x, y and z are needed",
                                      .example = "tables/pyramid.csv"},
                                     {SCREE_PARAM(file_source, species), SCREE_SPECIES, .fallback = SCREE_OPTIONAL,
                                      .help = "of every row; by default from the species column", .example = "grain"},
                                     {0}};

static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    (void)forecast;
    const file_source *source = self;
    return scree_read_particles(host, source->path, source->species, error);
}

static const scree_source SOURCE = {
    {sizeof SOURCE, SCREE_SOURCE, "file", SCREE_VERSION, "particles from a CSV table", PARAMS, sizeof(file_source)},
    .prepare = prepare};

SCREE_EXPORT(&SOURCE.plugin);
