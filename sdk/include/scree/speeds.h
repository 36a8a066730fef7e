/* For solvers: how fast the particles that are present at the start can come to move. */
#ifndef SCREE_SPEEDS_H
#define SCREE_SPEEDS_H

#include "host.h"

SCREE_BEGIN

typedef struct scree_start_heights {
    scree_vec up;
    double floor; /* that they can fall to */
    double span;  /* from the lowest to the highest */
    bool has_company;
} scree_start_heights;

/* `floor` is that of the plan. */
static inline scree_start_heights scree_survey_heights(const scree_host *host, double floor) {
    const scree_particles *p = host->particles;
    scree_vec up = vec_unit(vec_scale(host->gravity, -1));
    double low = INFINITY, high = -INFINITY, clearance = 0, free_count = 0;
    for (size_t i = 0; i < p->count; i++) {
        double height = vec_dot(scree_get(p->position, i), up);
        if (height < low) low = height, clearance = host->wall_distance(host, scree_get(p->position, i));
        high = scree_max(high, height), free_count += p->id[i] >= 0;
    }
    if (isinf(floor)) floor = isinf(clearance) ? low : low - clearance;
    scree_start_heights heights = {up, floor, scree_max(high - low, 0), free_count > 1};
    return heights;
}

static inline double scree_landing_speed(const scree_host *host, const scree_start_heights *start, size_t i) {
    const scree_particles *p = host->particles;
    double fall = scree_max(vec_dot(scree_get(p->position, i), start->up) - start->floor, 0);
    double own = vec_norm(scree_get(p->velocity, i)) +
                 (p->solid[i]->is_ball ? 0 : vec_norm(scree_get(p->spin, i)) * p->reach[i]);
    /* Two that meet head on bring twice the energy. */
    return sqrt((start->has_company ? 2 : 1) * own * own + 2 * vec_norm(host->gravity) * fall +
                host->applied.speed * host->applied.speed);
}

SCREE_END
#endif
