#ifndef MIXING_H
#define MIXING_H

#include "../series.h"

enum { CELLS, PROBES };
enum { BY_NUMBER, BY_VOLUME };

typedef struct mixing {
    scree_list species;
    int samples, by;
    long per_sample, probes;
    double size;

    series time, index, sample_count;
} mixing;

/* lacey.c. The index is NaN unless there are two samples, and both kinds of particle in them. Fails if memory ran out.
 */
bool lacey_index(const mixing *settings, const scree_snapshot *now, double *index, double *sample_count);

/* fit.c. M = limit - shortfall exp(-rate (t - start)), by least squares; NaN if the curve does not rise towards a
 * limit. */
typedef struct mixing_fit {
    double limit, shortfall, rate, start;
} mixing_fit;
mixing_fit fit_mixing(const double *time, const double *index, size_t count);

#endif
