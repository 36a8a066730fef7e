#include "parallel.h"
#include "simulation.h"

#include <scree/points.h>

#include <sys/resource.h>
#include <unistd.h>

enum { OVERLAP_GRAIN = 256 };

double guards_expected_count(const simulation *sim) {
    double count = (double)sim->store.particles.count;
    for (size_t k = 0; !sim->has_outlets && k < sim->host.forecast_count; k++) count += (double)sim->forecasts[k].count;
    return count;
}

/* The store alone is counted, so nothing is refused that could run. */
bool guards_check_size(const simulation *sim, scree_error *error) {
    const double count = guards_expected_count(sim);
    if (count > MAX_PARTICLES)
        return node_fail(error, sim->scene->source_list,
                         "the sources give %.0f particles, and a scene can have at most %d", count, MAX_PARTICLES);
    struct rlimit cap = {RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &cap);
    const double needed = count / team_size(sim->team) * (double)store_bytes_per_particle(&sim->store),
                 there =
                     scree_min((double)cap.rlim_cur, (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
    return needed <= there || node_fail(error, sim->scene->source_list,
                                        "%.0f particles need over %.3g GB of memory%s, and there is only %.3g GB",
                                        count, needed / 1e9, sim->team ? " on each rank" : "", there / 1e9);
}

typedef struct clash {
    size_t other;
    bool is_wall;
    double depth, thickness;
} clash;

typedef struct search {
    const simulation *sim;
    grid cells;
    atomic_size_t first; /* the lowest index of a particle that overlaps deeply */
} search;

static double depth_of(const simulation *sim, size_t i, scree_placed other, size_t column, bool is_wall) {
    const scree_particles *p = &sim->store.particles;
    scree_query query;
    query.first = (scree_placed){p->solid[i], vec(0, 0, 0), scree_orientation(p, i)}, query.second = other,
    query.margin = 0;
    if (query.first.solid->is_ball && other.solid->is_ball)
        return p->reach[i] + other.solid->facts.reach - vec_norm(other.position);
    contacts_meet(&sim->host, p->species[i], column, is_wall, &query);
    const scree_frame frames[2] = {frame_of(query.first.orientation), frame_of(other.orientation)};
    double depth = 0;
    for (int k = 0; k < query.anchor_count; k++)
        depth = scree_max(depth, -scree_place_anchor(&query.anchors[k], &frames[0], &frames[1], other.position).gap);
    return depth;
}

/* A particle from an earlier run comes with the overlap that it had there. */
static bool is_deep(const simulation *sim, const clash *found, double earlier) {
    return found->depth > scree_max(sim->scene->guards.start_overlap * found->thickness, 1.5 * earlier);
}

static bool meets_wall(const simulation *sim, size_t i, clash *found) {
    const scree_particles *p = &sim->store.particles;
    const scree_vec centre = scree_get(p->position, i);
    for (size_t w = 0; w < sim->host.wall_count; w++) {
        scree_placed wall = sim->walls[w].placed;
        if (!(scree_placed_distance(&wall, centre) < p->reach[i])) continue;
        wall.position = vec_sub(wall.position, centre);
        *found = (clash){w, true, depth_of(sim, i, wall, w, true), p->solid[i]->facts.thickness};
        if (is_deep(sim, found, p->overlap[i])) return true;
    }
    return false;
}

/* Memory that cannot be had here will not be there for the first step either, which says so. */
static bool find_clash(const search *job, size_t i, clash *found) {
    const simulation *sim = job->sim;
    const scree_particles *p = &sim->store.particles;
    if (p->id[i] < 0) return false;
    uint32_t few[64], *near = few;
    const size_t count = grid_find_in_order(&job->cells, p, i, few, sizeof few / sizeof *few);
    if (count >= sizeof few / sizeof *few && (near = parallel_scratch((count + 1) * sizeof *near)))
        grid_find_in_order(&job->cells, p, i, near, count + 1);
    for (size_t n = 0; near && n < count; n++) {
        const size_t j = near[n];
        if (p->id[j] >= 0 && p->id[j] < p->id[i]) continue;
        scree_placed other = scree_particle_pose(p, j);
        other.position = scree_nearest_image(&sim->host.cell, vec_sub(other.position, scree_get(p->position, i)));
        *found = (clash){j, false, depth_of(sim, i, other, (size_t)p->species[j], false),
                         scree_min(p->solid[i]->facts.thickness, other.solid->facts.thickness)};
        if (is_deep(sim, found, p->id[j] < 0 ? p->overlap[i] : scree_min(p->overlap[i], p->overlap[j])) &&
            !bonds_hold(&sim->bonds, (uint32_t)(p->id[i] + sim->fixed_made), (uint32_t)(p->id[j] + sim->fixed_made)))
            return true;
    }
    return meets_wall(sim, i, found);
}

static void look(void *context, size_t begin, size_t end) {
    search *job = context;
    for (size_t i = begin; i < end && i < job->first; i++)
        if (find_clash(job, i, &(clash){0}))
            for (size_t seen = job->first; i < seen && !atomic_compare_exchange_weak(&job->first, &seen, i);) continue;
}

static bool refuse(const simulation *sim, size_t i, const clash *found, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    const scene *loaded = sim->scene;
    const int boundary = found->is_wall ? sim->walls[found->other].boundary : p->boundary[found->other];
    if (boundary < 0) scree_describe(error, "particles %ld and %ld overlap", (long)p->id[i], (long)p->id[found->other]);
    else
        scree_describe(error, "particle %ld overlaps %s of '%s'", (long)p->id[i],
                       found->is_wall ? "a wall" : "a fixed particle", loaded->boundaries[boundary].name);
    return node_fail(error, loaded->source_count ? loaded->source_list : loaded->start_from,
                     "%s at the start by %.3g m, which is %.0f%% of the thickness, near (%.4g, %.4g, %.4g) m. Check "
                     "the sizes and their units; if it is meant, raise guards.start_overlap",
                     error->message, found->depth, 100 * found->depth / found->thickness, p->position[0][i],
                     p->position[1][i], p->position[2][i]);
}

bool guards_check_overlaps(simulation *sim, scree_error *error) {
    const scree_particles *p = &sim->store.particles;
    search job = {sim, .first = SIZE_MAX};
    clash found;
    if (sim->scene->guards.start_overlap == 1) return true;
    simulation_wrap(sim, 0, p->count);
    bool ok = (grid_build(&job.cells, p, &sim->host.cell, 0) && bonds_find_particles(sim)) ||
              scree_fail(error, "out of memory");
    if (ok) parallel_run(p->count, OVERLAP_GRAIN, look, &job);
    if (ok && job.first != SIZE_MAX && find_clash(&job, job.first, &found)) ok = refuse(sim, job.first, &found, error);
    grid_release(&job.cells);
    return ok;
}
