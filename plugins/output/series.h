/* Figures that an output collects through a run, for a table and a plot at its end. */
#ifndef SERIES_H
#define SERIES_H

#include <scree/output.h>

#include <stdlib.h>

/* Zeroed, it is empty. */
typedef struct series {
    double *values;
    size_t count;
} series;

static inline bool series_add(series *list, double value, scree_error *error) {
    if (!(list->count & (list->count - 1))) {
        double *grown = realloc(list->values, (list->count ? 2 * list->count : 1) * sizeof *grown);
        if (!grown) return scree_fail(error, "out of memory");
        list->values = grown;
    }
    list->values[list->count++] = value;
    return true;
}

static inline bool series_add_row(series *columns, const double *values, int count, scree_error *error) {
    for (int c = 0; c < count; c++)
        if (!series_add(&columns[c], values[c], error)) return false;
    return true;
}

static inline void series_keep(series *columns, size_t count, scree_archive *archive) {
    for (size_t c = 0; c < count; c++) SCREE_KEEP_ARRAY(archive, columns[c].values, columns[c].count);
}

static inline double series_last(const series *list) { return list->count ? list->values[list->count - 1] : NAN; }

static inline int series_ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

#endif
