/* In a drum, a bed with a flat surface has its centroid on the radius at right angles to that surface. */
#include "series.h"

#include <scree/table.h>

typedef struct dynamic_angle {
    scree_vec centre;
    double from;
    series time, angle;
} dynamic_angle;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(dynamic_angle, centre), SCREE_VECTOR, "m", .fallback = SCREE_OPTIONAL,
     .help = "a point on the drum's axis; by default the middle of the boundary that spins"},
    {SCREE_PARAM(dynamic_angle, from), SCREE_NUMBER, "s", SCREE_NOT_NEGATIVE, .fallback = SCREE_OPTIONAL,
     .help = "the time from which it is averaged; by default over the second half of the turning"},
    {0}};

static const scree_wall *find_drum(const scree_host *host) {
    const scree_wall *largest = NULL;
    for (size_t w = 0; w < host->wall_count; w++) {
        const scree_wall *wall = &host->walls[w];
        if (!wall->is_absent && vec_norm2(vec_cross(wall->spin, host->gravity)) > 0 &&
            isfinite(box_volume(wall->extent)) && (!largest || box_volume(wall->extent) > box_volume(largest->extent)))
            largest = wall;
    }
    return largest;
}

static bool record(void *self, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)results;
    dynamic_angle *kept = self;
    const scree_particles *p = now->host->particles;
    const scree_wall *drum = find_drum(now->host);
    if (!drum || !now->free_count) return true;
    const scree_vec centre = isnan(kept->centre.x) ? vec_middle(drum->extent.min, drum->extent.max) : kept->centre;
    const scree_vec axis = vec_unit(drum->spin), down = vec_unit(vec_across(now->host->gravity, axis));
    scree_vec moment = {0};
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++)
        moment = vec_step(moment, p->solid[*i]->facts.volume, vec_sub(scree_get(p->position, *i), centre));
    return series_add(&kept->time, now->host->time, error) &&
           series_add(&kept->angle,
                      atan2(vec_dot(moment, vec_cross(axis, down)), vec_dot(moment, down)) * 180 / SCREE_PI, error);
}

static bool finish(void *self, const char *path, scree_results *results, const scree_snapshot *now,
                   scree_error *error) {
    (void)now;
    const dynamic_angle *kept = self;
    const size_t count = kept->angle.count;
    double n = 0, sum = 0, squares = 0;
    for (size_t k = 0; k < count; k++)
        if (kept->time.values[k] >=
            (isnan(kept->from) ? (kept->time.values[0] + series_last(&kept->time)) / 2 : kept->from))
            n++, sum += kept->angle.values[k], squares += kept->angle.values[k] * kept->angle.values[k];
    if (!count) results->warn(results, "no drum turned about a level axis while it recorded");
    results->report(results, (scree_figure){"dynamic_angle", "mean_deg", sum / n});
    results->report(results,
                    (scree_figure){"dynamic_angle", "deviation_deg",
                                   n > 1 ? sqrt(scree_max(squares - sum * sum / n, 0) / (n - 1)) : NAN, NULL, true});
    results->publish(results, &(scree_plot){"dynamic_angle", "Dynamic angle of repose", "time", "s", "angle", "°", 1,
                                            &(scree_curve){"angle", count, kept->time.values, kept->angle.values}});
    return scree_write_columns(path, "time,angle_deg", count, 2,
                               (const double *[]){kept->time.values, kept->angle.values}, error);
}

static bool keep(void *self, scree_archive *archive, scree_error *error) {
    (void)error;
    dynamic_angle *kept = self;
    series_keep(&kept->time, 1, archive), series_keep(&kept->angle, 1, archive);
    return true;
}

static void release(void *self) {
    free(((dynamic_angle *)self)->time.values), free(((dynamic_angle *)self)->angle.values);
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "dynamic_angle", SCREE_VERSION,
                                     "dynamic_angle.csv: the slope of the bed in a turning drum", PARAMS,
                                     sizeof(dynamic_angle), .release = release},
                                    "dynamic_angle.csv",
                                    .record = record,
                                    .close = finish,
                                    .keep = keep};

SCREE_EXPORT(&OUTPUT.plugin);
