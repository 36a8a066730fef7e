#include "rows.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { HEADER_WITHIN = 20, MAX_LINE = MAX_FIELDS * FIELD_SIZE };
static const double MAX_BYTES = 20e9;

static void on_field(void *text, size_t length, void *context) {
    row *current = &((row_reader *)context)->current;
    if (current->count < MAX_FIELDS)
        snprintf(current->fields[current->count], FIELD_SIZE, "%.*s", (int)length, length ? (const char *)text : "");
    if (current->count < MAX_FIELDS || length) current->count++;
    current->is_cut |= length >= FIELD_SIZE;
}

static int is_padding(unsigned char c) { return c == ' '; }

/* Splits one line, and leaves out the empty fields at its end. */
static void split(row_reader *table, const char *line) {
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)table->delimiter);
    csv_set_space_func(&parser, is_padding);
    table->current.count = 0, table->current.is_cut = false;
    csv_parse(&parser, line, strlen(line), on_field, NULL, table);
    csv_fini(&parser, on_field, NULL, table);
    csv_free(&parser);
    row *current = &table->current;
    while (current->count > 0 && current->count <= MAX_FIELDS && !current->fields[current->count - 1][0])
        current->count--;
}

int scree_rows_name(const row_reader *table, const char *name) {
    for (int k = 0; table->names[k]; k++)
        if (strcasecmp(name, table->names[k]) == 0) return k;
    return -1;
}

static void take_unit(row_reader *table, int column) {
    char *heading = table->current.fields[column], *unit = table->units[column];
    *unit = 0;
    for (int k = 0; table->names[k] && scree_rows_name(table, heading) < 0; k++) {
        const size_t length = strlen(table->names[k]);
        if (strncasecmp(heading, table->names[k], length) != 0 || !strspn(heading + length, " _([/")) continue;
        const char *rest = heading + length + strspn(heading + length, " _([/");
        const size_t size = strcspn(rest, " )]");
        if (size == 0 || size > 3 || rest[size + strspn(rest + size, " )]")]) continue;
        snprintf(unit, UNIT_SIZE, "%.*s", (int)size, rest);
        heading[length] = 0;
    }
}

/* A heading of one column has no delimiter to find. Its rows are then split at semicolons, so that a comma is a decimal
 * one. */
static bool find_header(row_reader *table, const char *line) {
    for (const char *delimiter = ";\t,"; *delimiter; delimiter++) {
        table->delimiter = *delimiter;
        split(table, line);
        if (table->current.count > MAX_FIELDS) continue;
        for (int f = 0; table->takes_units && f < table->current.count; f++) take_unit(table, f);
        memset(table->column, 0xff, sizeof table->column);
        for (int f = 0; f < table->current.count; f++)
            if (scree_rows_name(table, table->current.fields[f]) >= 0)
                table->column[scree_rows_name(table, table->current.fields[f])] = f;
        if (table->is_header(table)) return table->header = table->current, true;
    }
    return false;
}

static bool check_header(row_reader *table) {
    for (int f = 0; f < table->header.count; f++) {
        char *name = table->header.fields[f];
        for (char *c = name; *c; c++) *c = (char)tolower((unsigned char)*c);
        for (int earlier = 0; name[0] && earlier < f; earlier++)
            if (strcmp(table->header.fields[earlier], name) == 0)
                return scree_fail(table->error, "the column '%s' is repeated", name);
    }
    return table->take_header(table);
}

bool scree_rows_number(row_reader *table, int column, double *value) {
    char text[FIELD_SIZE], *end;
    const char *name = table->header.fields[column], *given = row_field(table, column);
    snprintf(text, sizeof text, "%s", given);
    char *mark = strpbrk(text, ".,");
    if (mark && *mark == ',' && table->delimiter == ',')
        return scree_fail(table->error,
                          "'%s' in column '%s' is ambiguous; write it with a decimal point and no separator", given,
                          name);
    if (mark && table->decimal_mark && *mark != table->decimal_mark)
        return scree_fail(table->error,
                          "'%s' in column '%s' is ambiguous: the table has both decimal points and decimal commas",
                          given, name);
    if (mark) table->decimal_mark = *mark, *mark = '.';
    *value = strtod(text, &end);
    if (!text[0]) return scree_fail(table->error, "the column '%s' is empty", name);
    return (!*end && isfinite(*value)) ||
           scree_fail(table->error, "'%s' in column '%s' is not a plain number", given, name);
}

static bool read_line(row_reader *table, const char *line) {
    if (table->line == 1 && strncmp(line, "\xef\xbb\xbf", 3) == 0) line += 3;
    if (table->header.count == 0) return !find_header(table, line) || check_header(table);
    split(table, line);
    if (table->current.count == 0) return true;
    if (table->current.is_cut) return scree_fail(table->error, "a value can have at most %d bytes", FIELD_SIZE - 1);
    if (table->current.count > table->header.count)
        return scree_fail(table->error, "this row has %d values, but the header has %d", table->current.count,
                          table->header.count);
    const bool ok = table->take_row(table);
    table->row_count++;
    return ok;
}

/* A carriage return ends a line too. */
static bool next_line(row_reader *table, FILE *file, char line[MAX_LINE]) {
    int length = 0, c;
    for (table->line++; (c = getc_unlocked(file)) != EOF && c != '\n' && c != '\r'; line[length++] = (char)c) {
        if (!c) return scree_fail(table->error, "this is not UTF-8 text; save the table as CSV in UTF-8");
        if (length + 1 == MAX_LINE) return scree_fail(table->error, "a line can have at most %d bytes", MAX_LINE - 1);
    }
    if (c == '\r' && (c = getc_unlocked(file)) != '\n') ungetc(c, file);
    line[length] = 0;
    return !ferror(file) || scree_fail(table->error, "cannot read it: %s", strerror(errno));
}

bool scree_rows_read(row_reader *table, const char *path) {
    scree_error *error = table->error;
    FILE *file = fopen(path, "rb");
    if (!file) return scree_fail_at(error, path, 0, "cannot read it: %s", strerror(errno));
    char line[MAX_LINE];
    struct stat status;
    bool ok = fstat(fileno(file), &status) != 0 || (double)status.st_size <= MAX_BYTES ||
              scree_fail(error, "a table can have at most %g GB", MAX_BYTES / 1e9);
    for (int c;
         ok && (table->header.count || table->line < HEADER_WITHIN) && ((c = getc(file)) != EOF || ferror(file));)
        ungetc(c, file), ok = next_line(table, file, line) && read_line(table, line);
    if (ok && table->header.count == 0)
        table->line = 1, ok = scree_fail(error, "there is no header row with %s", table->wanted);
    if (ok && table->row_count == 0 && !table->may_be_empty)
        ok = scree_fail(error, "the table has no rows after its header");
    if (!ok) scree_locate(error, path, table->line);
    fclose(file);
    return ok;
}
