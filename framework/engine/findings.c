#include "findings.h"

#include <string.h>

static bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

static const char *copy_text(arena *memory, const char *text) { return text ? arena_format(memory, "%s", text) : NULL; }

void findings_report(findings *found, scree_figure figure) {
    figure.section = copy_text(found->memory, figure.section), figure.name = copy_text(found->memory, figure.name),
    figure.unit = copy_text(found->memory, figure.unit);
    size_t k = 0;
    while (k < found->figure_count &&
           !(same(found->figures[k].section, figure.section) && same(found->figures[k].name, figure.name)))
        k++;
    if (k < found->figure_count) found->figures[k] = figure;
    else ARENA_APPEND(found->memory, found->figures, found->figure_count, figure);
}

static const double *copy_numbers(arena *memory, const double *numbers, size_t count) {
    return count ? memcpy(arena_alloc(memory, count, sizeof *numbers), numbers, count * sizeof *numbers) : NULL;
}

void findings_publish(findings *found, const scree_plot *plot) {
    arena *memory = found->memory;
    scree_curve *curves = arena_alloc(memory, plot->curve_count, sizeof *curves);
    for (size_t k = 0; k < plot->curve_count; k++) {
        scree_curve *curve = &curves[k];
        *curve = plot->curves[k];
        curve->name = copy_text(memory, curve->name);
        curve->x = copy_numbers(memory, curve->x, curve->count),
        curve->y = copy_numbers(memory, curve->y, curve->count);
    }
    const scree_plot copy = {copy_text(memory, plot->section),
                             copy_text(memory, plot->title),
                             copy_text(memory, plot->x_name),
                             copy_text(memory, plot->x_unit),
                             copy_text(memory, plot->y_name),
                             copy_text(memory, plot->y_unit),
                             plot->curve_count,
                             curves};
    size_t k = 0;
    while (k < found->plot_count &&
           !(same(found->plots[k].section, plot->section) && same(found->plots[k].title, plot->title)))
        k++;
    if (k < found->plot_count) found->plots[k] = copy;
    else ARENA_APPEND(memory, found->plots, found->plot_count, copy);
}

void findings_warn(findings *found, scree_warning warning) {
    for (size_t k = 0; k < found->warning_count; k++)
        if (same(found->warnings[k].section, warning.section) && same(found->warnings[k].text, warning.text)) return;
    ARENA_APPEND(found->memory, found->warnings, found->warning_count,
                 (scree_warning){copy_text(found->memory, warning.section), copy_text(found->memory, warning.text)});
}

scree_findings findings_view(const findings *found) {
    return (scree_findings){found->figures,      found->plots,      found->warnings,
                            found->figure_count, found->plot_count, found->warning_count};
}
