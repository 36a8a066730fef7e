#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for b64_ntop */
#include <scree/file.h>
#include <scree/page.h>

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

enum { FINDINGS_FORMAT = 1 };

json_t *scree_json_number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *scree_json_text(const char *text) {
    json_t *made = json_string(text);
    return made ? made : json_null();
}

json_t *scree_json_vector(scree_vec value) {
    return json_pack("[ooo]", scree_json_number(value.x), scree_json_number(value.y), scree_json_number(value.z));
}

json_t *scree_json_bytes(const void *bytes, size_t count) {
    const size_t room = 4 * (count / 3 + 1) + 1;
    char *text = malloc(room);
    json_t *made = text && b64_ntop(bytes, count, text, room) >= 0 ? json_string_nocheck(text) : NULL;
    free(text);
    return made;
}

json_t *scree_json_section(json_t *parent, const char *key) {
    if (!json_object_get(parent, key)) json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static json_t *numbers(const double *values, size_t count) {
    json_t *array = json_array();
    for (size_t k = 0; k < count; k++) json_array_append_new(array, scree_json_number(values[k]));
    return array;
}

static json_t *describe_plot(const scree_plot *plot) {
    json_t *curves = json_array();
    for (size_t k = 0; k < plot->curve_count; k++) {
        const scree_curve *curve = &plot->curves[k];
        json_array_append_new(curves, json_pack("{ss? sb sb so so}", "name", curve->name, "is_reference",
                                                curve->is_reference, "is_histogram", curve->is_histogram, "x",
                                                numbers(curve->x, curve->count), "y", numbers(curve->y, curve->count)));
    }
    return json_pack("{ss ss ss? ss? ss? ss? so}", "section", plot->section, "title", plot->title, "x_name",
                     plot->x_name, "x_unit", plot->x_unit, "y_name", plot->y_name, "y_unit", plot->y_unit, "curves",
                     curves);
}

json_t *scree_json_findings(const scree_findings *findings) {
    json_t *figures = json_array(), *plots = json_array(), *warnings = json_array();
    for (size_t k = 0; k < findings->figure_count; k++) {
        const scree_figure *figure = &findings->figures[k];
        json_array_append_new(figures, json_pack("{ss ss so ss? sb}", "section", figure->section, "name", figure->name,
                                                 "value", scree_json_number(figure->value), "unit", figure->unit,
                                                 "is_detail", figure->is_detail));
    }
    for (size_t k = 0; k < findings->plot_count; k++) json_array_append_new(plots, describe_plot(&findings->plots[k]));
    for (size_t k = 0; k < findings->warning_count; k++)
        json_array_append_new(warnings, json_pack("{ss ss}", "section", findings->warnings[k].section, "text",
                                                  findings->warnings[k].text));
    return json_pack("{si so so so}", "format", FINDINGS_FORMAT, "figures", figures, "warnings", warnings, "plots",
                     plots);
}

void scree_add_figures(json_t *summary, const scree_findings *findings) {
    for (size_t k = 0; k < findings->figure_count; k++) {
        const scree_figure *figure = &findings->figures[k];
        json_t *section = summary;
        for (const char *part = figure->section; *part; part += *part == '.') {
            char key[256];
            snprintf(key, sizeof key, "%.*s", (int)strcspn(part, "."), part);
            section = scree_json_section(section, key), part += strcspn(part, ".");
        }
        json_object_set_new(section, figure->name, scree_json_number(figure->value));
    }
}

bool scree_write_json(const char *path, const json_t *value, size_t flags, scree_error *error) {
    FILE *file = scree_create_file(path, error);
    if (!file) return false;
    bool dumped = json_dumpf(value, file, flags) == 0 && fputc('\n', file) != EOF;
    return scree_close_file(file, path, error) && (dumped || scree_fail_at(error, path, 0, "cannot write it"));
}
