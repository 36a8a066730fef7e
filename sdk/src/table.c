/* Reads tables of particles and of numbers, and writes the latter. */
#include "rows.h"

#include <scree/file.h>
#include <scree/random.h>
#include <scree/table.h>

#include <csv.h>
#include <string.h>
#include <strings.h>

static const char FORMULA_STARTS[] = "=+-@\t\r'";

enum { X, QW = X + 3, VX = QW + 4, WX = VX + 3, NUMBERS = WX + 3, SPECIES = NUMBERS, ID, KNOWN = ID + 3 };
static const char *const NAMES[KNOWN + 1] = {"x",   "y",  "z",  "qw", "qx", "qy",      "qz", "vx",
                                             "vy",  "vz", "wx", "wy", "wz", "species", "id", "bounding_radius",
                                             "mass"};

typedef struct reader {
    row_reader rows;
    const scree_host *host;
    int species;
    scree_take_row *take; /* NULL to add them to the scene */
    void *context;
    char first_species[FIELD_SIZE];
} reader;

static bool has_position(const row_reader *table) {
    return table->column[X] >= 0 && table->column[X + 1] >= 0 && table->column[X + 2] >= 0;
}

static const scree_param *shape_param(const reader *table, int species, const char *name, double *factor) {
    return scree_find_number(table->host->species[species].solid->plugin->params, name, factor);
}

static int quantity_named(const scree_host *host, const char *name) {
    for (int q = 0; q < host->quantity_count; q++)
        if (strcasecmp(host->quantities[q]->param.name, name) == 0) return q;
    return -1;
}

static bool check_header(row_reader *base) {
    reader *table = (reader *)base;
    for (int f = 0; f < table->rows.header.count; f++) {
        char *name = table->rows.header.fields[f];

        bool is_known = !name[0] || scree_rows_name(&table->rows, name) >= 0 || quantity_named(table->host, name) >= 0;
        double factor;
        for (int s = 0; s < (int)table->host->species_count; s++)
            is_known |= (table->species < 0 || s == table->species) && shape_param(table, s, name, &factor);
        if (!is_known)
            return scree_fail(table->rows.error,
                              "the column '%s' is neither one of final.csv's nor a length of the shape; correct it, or "
                              "clear its heading",
                              name);
    }
    int turns = 0;
    for (int k = QW; k < VX; k++) turns += table->rows.column[k] >= 0;
    if (turns % 4) return scree_fail(table->rows.error, "an orientation needs all of the columns qw, qx, qy and qz");
    return table->species >= 0 || table->rows.column[SPECIES] >= 0 ||
           scree_fail(table->rows.error, "there is no 'species' column, so the scene must give 'species'");
}

static bool read_species(reader *table, int *species) {
    *species = table->species;
    if (table->rows.column[SPECIES] < 0) return true;
    const char *name = row_field(&table->rows, table->rows.column[SPECIES]);
    if (name[0] == '\'' && name[1] && strchr(FORMULA_STARTS, name[1])) name++;
    if (table->rows.row_count == 0) snprintf(table->first_species, FIELD_SIZE, "%s", name);
    if (*species >= 0)
        return strcmp(name, table->first_species) == 0 ||
               scree_fail(table->rows.error,
                          "the table holds both '%s' and '%s'; leave 'species' out of the scene to keep them apart",
                          table->first_species, name);
    for (*species = 0; *species < (int)table->host->species_count; ++*species)
        if (strcmp(table->host->species[*species].name, name) == 0) return true;
    return scree_fail(table->rows.error, "the scene has no species '%s'", name);
}

static bool read_quantity(reader *table, int column, int q, scree_new_particle *particle) {
    const scree_param *param = &table->host->quantities[q]->param;
    double *value = &particle->carried[q];
    particle->carries |= 1U << q;
    if (!scree_rows_number(&table->rows, column, value)) return false;
    const bool is_in_range = param->range == SCREE_POSITIVE ? *value > 0
                             : param->range == SCREE_NOT_NEGATIVE
                                 ? *value >= 0
                                 : param->range == SCREE_ANY || (*value >= param->min && *value <= param->max);
    return is_in_range ||
           scree_fail(table->rows.error, "%g is out of range for '%s'; a table is in SI units", *value, param->name);
}

static bool read_shape(reader *table, scree_new_particle *particle) {
    const scree_param *params[MAX_FIELDS];
    double values[MAX_FIELDS];
    size_t count = 0;
    for (int f = 0; f < table->rows.header.count; f++) {
        const char *name = table->rows.header.fields[f];
        double factor;
        if (!name[0] || scree_rows_name(&table->rows, name) >= 0 || !row_field(&table->rows, f)[0]) continue;
        const int quantity = quantity_named(table->host, name);
        if (quantity >= 0) {
            if (!read_quantity(table, f, quantity, particle)) return false;
            continue;
        }
        if (!(params[count] = shape_param(table, particle->species, name, &factor)))
            return scree_fail(table->rows.error, "the species '%s' has no '%s'",
                              table->host->species[particle->species].name, name);
        for (size_t earlier = 0; earlier < count; earlier++)
            if (params[earlier] == params[count])
                return scree_fail(table->rows.error, "give a radius or a diameter, not both");
        if (!scree_rows_number(&table->rows, f, &values[count])) return false;
        values[count++] *= factor;
    }
    const scree_host *host = table->host;
    particle->solid = count || table->take
                          ? host->vary(host, particle->species, count, params, values, table->rows.error)
                          : scree_draw_size(&host->species[particle->species],
                                            scree_even_draw(host->seed, host->source, (uint64_t)table->rows.row_count));
    return particle->solid != NULL;
}

static bool read_particle(row_reader *base) {
    reader *table = (reader *)base;
    double n[NUMBERS] = {[QW] = 1};
    for (int k = 0; k < NUMBERS; k++)
        if (table->rows.column[k] >= 0 && !scree_rows_number(&table->rows, table->rows.column[k], &n[k])) return false;
    scree_quat turn = quat(n[QW], n[QW + 1], n[QW + 2], n[QW + 3]);
    if (isinf(quat_norm2(turn))) return scree_fail(table->rows.error, "the orientation is far from a unit quaternion");
    if (!(quat_norm2(turn) > 0))
        return scree_fail(table->rows.error, "the orientation is all zeros; qw = 1 is no turn");
    /* One that Scree wrote is kept to the bit. */
    scree_new_particle particle = {0,
                                   NULL,
                                   vec(n[X], n[X + 1], n[X + 2]),
                                   vec(n[VX], n[VX + 1], n[VX + 2]),
                                   vec(n[WX], n[WX + 1], n[WX + 2]),
                                   fabs(quat_norm2(turn) - 1) < 1e-15 ? turn : quat_unit(turn)};
    if (!read_species(table, &particle.species) || !read_shape(table, &particle)) return false;

    if (!table->take) return table->host->add_particle(table->host, &particle, table->rows.error);
    double id;
    if (table->rows.column[ID] < 0) return scree_fail(table->rows.error, "there is no 'id' column");
    if (!scree_rows_number(&table->rows, table->rows.column[ID], &id)) return false;
    if (id < 0 || id >= INT32_MAX || id != floor(id)) return scree_fail(table->rows.error, "%g is not an id", id);
    return table->take(table->context, (int64_t)id, &particle, table->rows.error);
}

static bool read_table(reader table, const char *path, scree_error *error) {
    table.rows = (row_reader){
        NAMES, has_position, check_header, read_particle, "the columns x, y and z", table.take != NULL, error};
    return scree_rows_read(&table.rows, path);
}

bool scree_read_particles(const scree_host *host, const char *path, int species, scree_error *error) {
    return read_table((reader){.host = host, species}, path, error);
}

bool scree_read_stored_particles(const scree_host *host, const char *path, scree_take_row *take, void *context,
                                 scree_error *error) {
    return read_table((reader){.host = host, -1, take, context}, path, error);
}

typedef struct number_reader {
    row_reader rows;
    scree_number_columns columns;
    scree_take_numbers *take;
    void *context;
    double factors[MAX_FIELDS];
} number_reader;

static bool has_key(const row_reader *table) {
    for (int k = 0; k < ((const number_reader *)table)->columns.keys; k++)
        if (table->column[k] >= 0) return true;
    return false;
}

static bool read_unit(number_reader *table, int number) {
    const int column = table->rows.column[number], given = table->columns.units;
    const char *unit = column < 0 ? "" : table->rows.units[column];
    const bool is_length = number < table->columns.lengths;
    table->factors[number] = is_length && given >= 0 ? scree_file_metres[given] : 1;
    if (!unit[0] || (!is_length && strcmp(unit, "%") == 0 && number >= table->columns.keys)) return true;
    for (int k = 0; is_length && scree_file_units[k]; k++)
        if (strcasecmp(strcmp(unit, "\u00b5m") == 0 ? "um" : unit, scree_file_units[k]) == 0)
            return table->factors[number] = scree_file_metres[k],
                   given < 0 || given == k ||
                       scree_fail(table->rows.error, "the heading says %s, but the scene's 'units' says %s", unit,
                                  scree_file_units[given]);
    return scree_fail(table->rows.error, "the column '%s' cannot be in '%s'", table->rows.names[number], unit);
}

/* A column that is passed over could be the shares, under another name. */
static bool check_names(row_reader *table) {
    char known[FIELD_SIZE] = "";
    for (int k = 0; table->names[k]; k++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", k ? ", " : "", table->names[k]);
    for (int f = 0; f < table->header.count; f++)
        if (table->header.fields[f][0] && scree_rows_name(table, table->header.fields[f]) < 0)
            return scree_fail(table->error, "the column '%s' is none of %s; correct it, or clear its heading",
                              table->header.fields[f], known);
    for (int k = 0; table->names[k]; k++)
        if (!read_unit((number_reader *)table, k)) return false;
    return true;
}

static bool read_numbers(row_reader *table) {
    enum { MAX_ROWS = 1000000 };
    if (table->row_count == MAX_ROWS) return scree_fail(table->error, "this table can have at most %d rows", MAX_ROWS);
    double numbers[MAX_FIELDS];
    for (int k = 0; table->names[k]; k++)
        if (numbers[k] = NAN, table->column[k] >= 0 && !scree_rows_number(table, table->column[k], &numbers[k]))
            return false;
    for (int k = 0; table->names[k]; k++) numbers[k] *= ((number_reader *)table)->factors[k];
    return ((number_reader *)table)->take(((number_reader *)table)->context, numbers, table->error);
}

bool scree_read_columns(const char *path, scree_number_columns columns, scree_take_numbers *take, void *context,
                        scree_error *error) {
    char wanted[FIELD_SIZE];
    snprintf(wanted, sizeof wanted, "the column '%s'", columns.names[0]);
    number_reader table = {
        {columns.names, has_key, check_names, read_numbers, wanted, false, error, .takes_units = true},
        columns,
        take,
        context};
    return scree_rows_read(&table.rows, path);
}

bool scree_write_columns(const char *path, const char *heading, size_t rows, size_t count, const double *const *columns,
                         scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    fprintf(file, "%s\n", heading);
    for (size_t line = 0; line < rows; line++)
        for (size_t k = 0; k < count; k++) {
            if (isfinite(columns[k][line])) fprintf(file, "%.10g", columns[k][line]);
            fputc(k + 1 < count ? ',' : '\n', file);
        }
    return scree_close_file(file, path, error);
}

void scree_write_text_field(FILE *file, const char *text) {
    bool needs_mark = text[0] && strchr(FORMULA_STARTS, text[0]);
    if (!needs_mark && !strpbrk(text, ",;\t\"\r\n ")) {
        fputs(text, file);
        return;
    }
    char marked[4 * FIELD_SIZE];
    snprintf(marked, sizeof marked, "%s%s", needs_mark ? "'" : "", text);
    csv_fwrite(file, marked, strlen(marked));
}
