/* Counts the work, and moves the cuts when the time lost in waiting has come to what that costs. No result depends on
 * the cuts. */
#include "state.h"

#include <limits.h>
#include <time.h>

/* In the solver's unit: a step of one ball that touches nothing. */
static const float BOND_WORK = 4;
static const double CUT_WORK = 40, LEAST_CUT_WORK = 4000; /* for each particle of a rank, and for its messages */

enum { MOST_SAMPLED = 200000, LEAST_PATIENCE = 16, MOST_PATIENCE = 1000 };

double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int owner_of(const team *crew, const scree_particles *p, size_t i) {
    return crew->has_cuts ? crew->link->owner(scree_get(p->position, i)) : 0;
}

long team_patience(const team *crew) { return crew ? crew->patience : LONG_MAX; }

static double weigh(team *crew) {
    const simulation *part = &crew->part;
    const size_t count = part->lists.listed_particles;
    float *work = buffer_fit(&crew->work, count, sizeof *work);
    if (!work) return run_out_of_memory(crew), 0;
    memset(work, 0, count * sizeof *work);
    if (count) crew->solver->weigh(part->scene->solver.self, &part->world, count, work);
    for (size_t k = 0; k < part->bonds.linked_count; k++)
        if (part->bonds.items[k].is_intact)
            scree_charge_pair(work, count, part->bonds.items[k].places[0], part->bonds.items[k].places[1], BOND_WORK);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += work[i];
    return sum;
}

void obey_weigh(team *crew, const order *given) {
    (void)given;
    if (crew->is_weighed) return;
    const double work = weigh(crew), steps = (double)crew->unweighed_steps, size = crew->link->size;
    if (!combine(crew,
                 (tally){.sums = {work, crew->busy_seconds, (double)crew->ghost_count, (double)crew->border_count},
                         .mosts = {work, crew->busy_seconds}}))
        return;
    const double *sums = crew->answer.sums, *mosts = crew->answer.mosts;
    workload *load = &crew->load;
    load->steps += steps, load->most_work += steps * mosts[0], load->mean_work += steps * sums[0] / size;
    load->most_seconds += mosts[1], load->mean_seconds += sums[1] / size;
    load->ghosts += steps * sums[2] / size, load->neighbours += steps * sums[3] / size;
    load->ghost_bytes += steps * sums[2] / size * (double)bytes_per_ghost(crew);
    crew->excess_work = steps > 0 ? mosts[0] - sums[0] / size : NAN;
    if (steps > 0) crew->lost_work += steps * crew->excess_work;
    crew->is_weighed = true, crew->unweighed_steps = 0, crew->busy_seconds = 0;
}

/* Zoltan hangs if one rank runs out of memory within it, so each first tries whether it has enough. */
static bool have_room_to_cut(team *crew, double most_points) {
    enum { BYTES_A_POINT = 256, SPARE_BYTES = 1 << 20 };
    void *volatile room = malloc((size_t)most_points * BYTES_A_POINT + SPARE_BYTES);
    if (!room) run_out_of_memory(crew);
    free(room);
    return all_are_well(crew);
}

/* It frees the weights. */
static bool cut(team *crew, size_t count, double *const position[3], float *weights) {
    if (!weights) run_out_of_memory(crew);
    if (combine(crew, (tally){{(int64_t)count}, .mosts = {(double)count}}) &&
        crew->answer.counts[0] >= crew->link->size && have_room_to_cut(crew, crew->answer.mosts[0])) {
        crew->has_cuts = crew->link->cut(count, position, weights), crew->load.cuts++;
        if (!crew->has_cuts)
            crew->is_faulty = true, scree_describe(&crew->error, "Zoltan could not share out the particles");
    }
    free(weights), crew->lost_work = 0;
    return all_are_well(crew);
}

bool cut_afresh(team *crew) {
    const scree_particles *p = &crew->sim->store.particles;
    const size_t count = p->count < MOST_SAMPLED ? p->count : MOST_SAMPLED;
    double *places = malloc((3 * count + 1) * sizeof *places), *const position[3] = {places, places + count,
                                                                                     places + 2 * count};
    float *weights = places ? malloc((count + 1) * sizeof *weights) : NULL;
    for (size_t k = 0; weights && k < count; k++)
        weights[k] = 1, scree_set(position, k, scree_get(p->position, k * p->count / count));
    const bool ok = cut(crew, count, position, weights);
    free(places);
    return ok;
}

bool rebalance(team *crew, bool *has_cut) {
    const store *all = &crew->part.store;
    const size_t count = all->particles.count;
    /* Sums of doubles need not have the same bits on every rank, so the lead decides. */
    if (!combine(crew, (tally){{(int64_t)count}, .mosts = {is_lead(crew) ? crew->lost_work : 0}})) return false;
    const double to_go =
        CUT_WORK * (double)crew->answer.counts[0] / crew->link->size + LEAST_CUT_WORK - crew->answer.mosts[0];
    *has_cut = to_go < 0;
    /* A bed at rest needs no new lists, and would keep bad cuts. Before the first step, nothing is known of its work.
     */
    crew->patience = isnan(crew->excess_work) ? LEAST_PATIENCE
                     : *has_cut
                         ? MOST_PATIENCE
                         : lround(fmax(fmin(2 * to_go / fabs(crew->excess_work), MOST_PATIENCE), LEAST_PATIENCE));
    if (!*has_cut) return true;
    float *weights = malloc((count + 1) * sizeof *weights);
    for (size_t i = 0; weights && i < count; i++)
        weights[i] = all->listed_index[i] == NOT_LISTED ? 1 : ((const float *)crew->work.data)[all->listed_index[i]];
    return cut(crew, count, all->particles.position, weights);
}
