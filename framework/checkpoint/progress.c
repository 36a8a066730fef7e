/* Where the run is in its stages, and what it has found so far. */
#include "state.h"

static const member RUN[] = {MEMBER(run, steps_before),
                             MEMBER(run, broken_before),
                             NAMED_MEMBER("is_settled", run, watch.is_settled),
                             NAMED_MEMBER("settling_began", run, watch.began),
                             NAMED_MEMBER("next_look", run, watch.next_look),
                             MEMBER(run, closing_duration),
                             {0}};
static const member MARK[] = {
    MEMBER(settling_mark, time), MEMBER(settling_mark, moved), MEMBER(settling_mark, mover), {0}};
static const member POSE[] = {MEMBER(struct pose, position), MEMBER(struct pose, orientation), {0}};

static void keep_mark(state *kept, const char *group, settling_mark *mark) {
    vault *file = &kept->file;
    const size_t count = (size_t)kept->sim->free_made + kept->sim->scene->boundary_count;
    if (file->is_loading && vault_require(file, vault_rows(file, vault_name(file, group, POSE->name)) == count, group))
        mark->poses = vault_bulk(file, count, sizeof *mark->poses);
    if (!mark->poses) return;
    vault_records(file, group, MARK, mark, 1, 0),
        vault_records(file, group, POSE, mark->poses, count, sizeof *mark->poses);
}

typedef struct keeping {
    findings *found;
    vault *file;
    scree_archive *archive;
} keeping;

/* What is loaded lasts as long as the vault. */
static void keep_array(const keeping *now, void *items, size_t count, size_t size) {
    void *array = NULL;
    size_t stored = count;
    if (!now->archive->is_loading) memcpy(&array, items, sizeof array);
    now->archive->array(now->archive, &array, &stored, size);
    if (!now->archive->is_loading) return;
    void *copy = arena_alloc(&now->file->memory, stored + 1, size);
    if (vault_require(now->file, stored == count, "run/findings") && stored) memcpy(copy, array, stored * size);
    memcpy(items, &copy, sizeof copy);
    free(array);
}

static void keep_text(const keeping *now, const char **text, bool may_lack) {
    size_t length = *text ? strlen(*text) : 0;
    SCREE_KEEP(now->archive, length);
    if (length) keep_array(now, text, length, 1);
    else if (now->archive->is_loading && !may_lack) *text = "";
}

static void keep_flag(const keeping *now, bool *flag) {
    uint8_t value = *flag;
    SCREE_KEEP(now->archive, value), *flag = value;
}

static void keep_plot(const keeping *now, scree_plot plot) {
    keep_text(now, &plot.section, false), keep_text(now, &plot.title, false);
    keep_text(now, &plot.x_name, false), keep_text(now, &plot.y_name, false);
    keep_text(now, &plot.x_unit, true), keep_text(now, &plot.y_unit, true);
    SCREE_KEEP(now->archive, plot.curve_count);
    scree_curve *curves = NULL;
    for (size_t k = 0; k < plot.curve_count && !now->file->has_failed;) {
        scree_curve curve = now->archive->is_loading ? (scree_curve){0} : plot.curves[k];
        keep_text(now, &curve.name, false), keep_flag(now, &curve.is_reference), keep_flag(now, &curve.is_histogram);
        SCREE_KEEP(now->archive, curve.count);
        keep_array(now, &curve.x, curve.count, sizeof(double)), keep_array(now, &curve.y, curve.count, sizeof(double));
        ARENA_APPEND(&now->file->memory, curves, k, curve);
    }
    if (now->archive->is_loading && !now->file->has_failed) plot.curves = curves, findings_publish(now->found, &plot);
}

static bool keep_findings(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    keeping *now = self;
    const bool loads = (now->archive = archive)->is_loading;
    scree_findings all = findings_view(now->found);
    SCREE_KEEP(archive, all.figure_count), SCREE_KEEP(archive, all.plot_count), SCREE_KEEP(archive, all.warning_count);
    for (size_t k = 0; k < all.figure_count && !now->file->has_failed; k++) {
        scree_figure own = loads ? (scree_figure){0} : all.figures[k];
        keep_text(now, &own.section, false), keep_text(now, &own.name, false), keep_text(now, &own.unit, true);
        SCREE_KEEP(archive, own.value), keep_flag(now, &own.is_detail);
        if (loads) findings_report(now->found, own);
    }
    for (size_t k = 0; k < all.plot_count && !now->file->has_failed; k++)
        keep_plot(now, loads ? (scree_plot){0} : all.plots[k]);
    for (size_t k = 0; k < all.warning_count && !now->file->has_failed; k++) {
        scree_warning own = loads ? (scree_warning){0} : all.warnings[k];
        keep_text(now, &own.section, false), keep_text(now, &own.text, false);
        if (loads) findings_warn(now->found, own);
    }
    return true;
}

static void keep(state *kept, run *going, bool is_settling) {
    double seconds = outputs_seconds(&going->written);
    vault_records(&kept->file, "run", RUN, going, 1, 0), vault_array(&kept->file, "run/seconds", REAL, &seconds, 1, 1);
    if (kept->file.is_loading) going->written.started -= seconds;
    if (is_settling)
        keep_mark(kept, "run/recent", &going->watch.recent), keep_mark(kept, "run/lasting", &going->watch.lasting);
    archive_keep(kept, "run/findings", keep_findings, &(keeping){&going->written.found, &kept->file});
}

void progress_save(state *kept, run *going) { keep(kept, going, going->watch.recent.poses != NULL); }

void progress_load(state *kept, run *going) {
    keep(kept, going, vault_rows(&kept->file, "run/recent/time") > 0);
    vault_require(&kept->file, going->steps_before >= 0 && going->steps_before <= kept->sim->steps, "run/steps_before");
}
