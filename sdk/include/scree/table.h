/* Helpers for CSV files. Link Scree::table to use them. */
#ifndef SCREE_TABLE_H
#define SCREE_TABLE_H

#include "host.h"

#include <stdio.h>

SCREE_BEGIN

/* Adds a particle for each row of a table in the form of final.csv, which needs only x, y and z. A column named like a
 * number parameter of the shape sets it. `species` is that of every row, or -1 to take it from the `species` column. */
bool scree_read_particles(const scree_host *host, const char *path, int species, scree_error *error);

/* The same for a table that Scree wrote, handing each row and its id to `take`. It may have no rows. */
typedef bool scree_take_row(void *context, int64_t id, const scree_new_particle *particle, scree_error *error);
bool scree_read_stored_particles(const scree_host *host, const char *path, scree_take_row *take, void *context,
                                 scree_error *error);

typedef struct scree_number_columns {
    const char *const *names; /* ends with NULL */
    int keys;                 /* the header is the first row that has one of so many first names */
    int lengths;              /* so many first ones are lengths, and may have a unit in their heading */
    int units;                /* theirs, among scree_file_units, or -1 for the heading's or else metres */
} scree_number_columns;

/* `take` gets each row's numbers in the order of the names, with NaN for a column that the table lacks. */
typedef bool scree_take_numbers(void *context, const double *numbers, scree_error *error);
bool scree_read_columns(const char *path, scree_number_columns columns, scree_take_numbers *take, void *context,
                        scree_error *error);

/* Writes columns of numbers under a heading such as "x,y". What is not finite is left empty. */
bool scree_write_columns(const char *path, const char *heading, size_t rows, size_t count, const double *const *columns,
                         scree_error *error);

/* Writes a user's text as one field, in such a way that a spreadsheet does not take it for a formula. */
void scree_write_text_field(FILE *file, const char *text);

SCREE_END
#endif
