/* Helpers for CSV files. Link Scree::table to use them. */
#ifndef SCREE_TABLE_H
#define SCREE_TABLE_H

#include "host.h"

#include <stdio.h>

SCREE_BEGIN

/* Adds a particle for each row of a table in the form of final.csv, which needs only x, y and z. A column named like a
 * number parameter of the shape sets it. `species` is that of every row, or -1 to take it from the `species` column. */
bool scree_read_particles(const scree_host *host, const char *path, int species, scree_error *error);

/* Writes a user's text as one field, in such a way that a spreadsheet does not take it for a formula. */
void scree_write_text_field(FILE *file, const char *text);

SCREE_END
#endif
