/* The rows of a CSV file, as Scree writes them and as spreadsheets save them. */
#ifndef ROWS_H
#define ROWS_H

#include <scree/error.h>

enum { MAX_FIELDS = 64, FIELD_SIZE = 256, UNIT_SIZE = 16 };

typedef struct row {
    int count;
    bool is_cut; /* a field was too long */
    char fields[MAX_FIELDS][FIELD_SIZE];
} row;

/* Begin a reader's own struct with this, and set the members up to `error`. */
typedef struct row_reader row_reader;
struct row_reader {
    const char *const *names;                   /* ends with NULL */
    bool (*is_header)(const row_reader *table); /* judged by `column` */
    bool (*take_header)(row_reader *table), (*take_row)(row_reader *table);
    const char *wanted; /* what a header must have, for a message */
    bool may_be_empty;
    scree_error *error;
    int column[MAX_FIELDS];            /* of each name, or -1 */
    row header, current;               /* the header is in lower case */
    bool takes_units;                  /* a heading may end in one, as in `length (mm)`, `length [mm]` or `length_mm` */
    char units[MAX_FIELDS][UNIT_SIZE]; /* of each column, without the brackets */
    char delimiter, decimal_mark;      /* the mark is 0 until one is seen */
    long line, row_count;
};

bool scree_rows_read(row_reader *table, const char *path);
bool scree_rows_number(row_reader *table, int column, double *value);
/* Its place among the names, or -1. */
int scree_rows_name(const row_reader *table, const char *name);

static inline const char *row_field(const row_reader *table, int column) {
    return column < table->current.count ? table->current.fields[column] : "";
}

#endif
