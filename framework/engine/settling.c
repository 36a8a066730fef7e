#include "settling.h"

/* In widths a second: less than is promised, since the future is only estimated. */
static const double ALLOWED_DRIFT = 0.008;
static const double DEFAULT_PATIENCE = 20;
enum { LOOKS_PER_WINDOW = 16 };

/* A body balanced on an edge topples within a few times the time it takes to fall its own size. */
static double window(const simulation *sim) {
    double g = vec_norm(sim->host.gravity);
    return g > 0 ? 6 * sqrt(sim->max_reach / g) : 1;
}

double settling_patience(const simulation *sim) {
    return isnan(stage_of(sim)->patience) ? DEFAULT_PATIENCE * scree_max(window(sim), 1) : stage_of(sim)->patience;
}

static void mark(settling_mark *since, const simulation *sim) {
    const scree_particles *p = &sim->store.particles;
    for (size_t i = 0; i < p->count; i++)
        if (p->id[i] >= 0) since->poses[p->id[i]] = (struct pose){scree_get(p->position, i), scree_orientation(p, i)};
    for (size_t b = 0; b < sim->scene->boundary_count; b++)
        since->poses[(size_t)sim->free_made + b].position = sim->equipment[b].pose.position;
    since->time = sim->host.time, since->moved = 0;
}

static void look(settling_mark *since, const simulation *sim) {
    const scree_particles *p = &sim->store.particles;
    for (size_t i = 0; i < p->count; i++) {
        if (p->id[i] < 0) continue;
        const struct pose *then = &since->poses[p->id[i]];
        double moved =
            vec_norm(scree_nearest_image(&sim->host.cell, vec_sub(scree_get(p->position, i), then->position)));
        if (!p->solid[i]->is_ball)
            moved = scree_max(moved, p->reach[i] * quat_chord(scree_orientation(p, i), then->orientation));
        moved /= p->solid[i]->facts.width;
        if (moved > since->moved) since->moved = moved, since->mover = p->id[i];
    }
    /* A free boundary may still be on its way. */
    for (size_t b = 0; b < sim->scene->boundary_count; b++)
        since->moved = scree_max(since->moved, vec_distance(since->poses[(size_t)sim->free_made + b].position,
                                                            sim->equipment[b].pose.position) /
                                                   (2 * sim->max_reach));
}

static bool begin(settling *watch, const simulation *sim, scree_error *error) {
    watch->recent.poses = bulk_allocate((size_t)sim->free_made + sim->scene->boundary_count + 1, sizeof(struct pose));
    watch->lasting.poses = bulk_allocate((size_t)sim->free_made + sim->scene->boundary_count + 1, sizeof(struct pose));
    if (!watch->recent.poses || !watch->lasting.poses) return scree_fail(error, "out of memory");
    mark(&watch->recent, sim);
    mark(&watch->lasting, sim);
    watch->began = sim->host.time;
    return true;
}

/* A bed that is still passes within one window. One in which something rocks without going anywhere passes once that
 * has been seen for a whole second. */
bool settling_check(settling *watch, const simulation *sim, scree_error *error) {
    double now = sim->host.time, span = window(sim);
    watch->is_settled = false;
    if (now < watch->next_look || simulation_feeding(sim) || now < motion_end(sim)) return true;
    watch->next_look = now + span / LOOKS_PER_WINDOW;
    if (!simulation_fetch(sim, PARTICLES, error)) return false;
    if (!watch->recent.poses) return begin(watch, sim, error);

    look(&watch->recent, sim);
    look(&watch->lasting, sim);
    if (watch->recent.moved > ALLOWED_DRIFT * scree_min(span, 1)) mark(&watch->recent, sim);
    if (watch->lasting.moved > ALLOWED_DRIFT) mark(&watch->lasting, sim);
    watch->is_settled = now - watch->recent.time >= span || now - watch->lasting.time >= scree_max(span, 1);

    const double patience = settling_patience(sim);
    return watch->is_settled || now - watch->began < patience ||
           scree_fail(error,
                      "the particles have not settled %g s after the sources finished; particle %ld still moves. "
                      "Give `patience` to wait longer, or a `duration`",
                      patience, (long)watch->recent.mover);
}

void settling_release(settling *watch) {
    bulk_free(watch->recent.poses);
    bulk_free(watch->lasting.poses);
    *watch = (settling){0};
}
