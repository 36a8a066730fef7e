#include "scenery.h"

#include <string.h>

typedef struct report {
    double megabytes;
    film reel;
} report;

static const double TEXT_PER_BYTE = 4.0 / 3;
enum { MOST_SCENE_TEXT = 100000 };

static const scree_param PARAMS[] = {{SCREE_PARAM(report, megabytes), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0.01, 300,
                                      .fallback = "8",
                                      .help = "the most for its frames; the rest of the file takes about 1.3"},
                                     {0}};

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)path, (void)results;
    report *page = self;
    page->reel.budget = 1e6 * page->megabytes / TEXT_PER_BYTE;
    return film_open(&page->reel, now->host, error);
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    return film_offer(&((report *)self)->reel, results, now, strcmp(now->status, "running") != 0, error);
}

static json_t *describe_frames(const film *reel) {
    json_t *frames = json_array();
    for (const film_frame *frame = reel->frames; frame < reel->frames + reel->count; frame++)
        json_array_append_new(
            frames, json_pack("{sf sI so so sI so}", "time", frame->time, "bonds", (json_int_t)frame->bonds, "struts",
                              scree_json_bytes(frame->struts, frame->strut_count * sizeof(strut)), "carried",
                              scree_json_bytes(frame->carried, frame->carried_count * sizeof(float)), "particles",
                              (json_int_t)frame->particles, "poses",
                              scree_json_bytes(frame->poses, frame->count * sizeof(pose))));
    return frames;
}

static json_t *describe_species(const scree_snapshot *now) {
    const scree_host *host = now->host;
    json_t *all = json_array();
    for (size_t s = 0; s < host->species_count; s++) {
        const scree_species *species = &host->species[s];
        json_int_t count = 0;
        for (size_t i = 0; i < host->particles->count; i++) count += (size_t)host->particles->species[i] == s;
        json_array_append_new(all, json_pack("{ss ss sI so so}", "name", species->name, "shape",
                                             species->solid->plugin->name, "count", count, "size",
                                             scree_json_vector(box_size(species->solid->facts.box)), "mass",
                                             scree_json_number(species->density * species->solid->facts.volume)));
    }
    return all;
}

static json_t *describe_quantities(const scree_host *host) {
    json_t *all = json_array();
    for (int q = 0; q < host->quantity_count; q++)
        json_array_append_new(all, json_pack("{ss ss?}", "name", host->quantities[q]->param.name, "unit",
                                             host->quantities[q]->param.unit));
    return all;
}

/* A long one is cut at the end of a line. */
static size_t shown_length(const char *scene) {
    size_t length = strnlen(scene, MOST_SCENE_TEXT);
    while (length && scene[length] && scene[length] != '\n') length--;
    return length;
}

static json_t *describe_run(const scree_snapshot *now) {
    return json_pack("{so sI so so sI sI so}", "time", scree_json_number(now->host->time), "steps",
                     (json_int_t)now->steps, "step", scree_json_number(now->step), "seconds",
                     scree_json_number(now->seconds), "particles", (json_int_t)now->free_count, "escaped",
                     (json_int_t)now->escaped, "max_overlap", scree_json_number(now->max_overlap));
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    report *page = self;
    const film *reel = &page->reel;
    /* The end may have fallen on a step that was recorded while the run went on, and thinned away. */
    const bool has_end = reel->count && reel->frames[reel->count - 1].time == now->host->time;
    const size_t recorded = reel->offered;
    if (!has_end && !film_offer(&page->reel, results, now, true, error)) return false;
    const char *scene = now->scene ? now->scene : "";
    const size_t shown = shown_length(scene);
    json_t *data =
        json_pack("{so ss ss ss% sb so so so so sI so so}", "title", scree_json_text(now->title), "status", now->status,
                  "made_by", now->host->made_by, "scene", scene, shown, "is_scene_cut", scene[shown] != 0, "gravity",
                  scree_json_vector(now->host->gravity), "run", describe_run(now), "species", describe_species(now),
                  "findings", scree_json_findings(&now->findings), "recorded", (json_int_t)recorded, "frames",
                  describe_frames(reel), "quantities", describe_quantities(now->host));
    const bool ok = (data || scree_fail(error, "out of memory")) && scenery_describe(data, reel, now, error) &&
                    scree_write_page(path, now->host->data_folder, "report.html", data, error);
    json_decref(data);
    return ok;
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    return film_keep(&((report *)self)->reel, archive, error);
}

static void release(void *self) { film_release(&((report *)self)->reel); }

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "report", SCREE_VERSION,
     "report.html: the run in 3D, with its figures, plots and warnings; it needs no network", PARAMS, sizeof(report),
     .release = release},
    "report.html",
    start,
    record,
    finish,
    .closes_last = true,
    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
