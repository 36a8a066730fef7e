/* Keeps the figures, plots and warnings of a run. */
#ifndef FINDINGS_H
#define FINDINGS_H

#include "../arena.h"

#include <scree/output.h>

typedef struct findings {
    arena *memory;
    scree_figure *figures;
    scree_plot *plots;
    scree_warning *warnings;
    size_t figure_count, plot_count, warning_count;
} findings;

/* Each is copied, and replaces an earlier one that it repeats. */
void findings_report(findings *found, scree_figure figure);
void findings_publish(findings *found, const scree_plot *plot);
void findings_warn(findings *found, scree_warning warning);
scree_findings findings_view(const findings *found);

#endif
