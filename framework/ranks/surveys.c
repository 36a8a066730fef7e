/* What the guards, the boundaries and a snapshot's sums need to know of all the particles. */
#include "state.h"

typedef struct listing {
    team *crew;
    parcel own;
    int64_t key;
} listing;

static void pack_load(void *context, const load_terms *load) {
    listing *job = context;
    parcel_put(job->crew, &job->own, LOAD, job->key, load, sizeof *load);
}

static void add_terms(team *crew, const letter *sent) {
    if (sent->kind == LOAD) terms_add_load(crew->sums, content_of(sent));
    else terms_add_energy(crew->sums, content_of(sent));
}

/* The free particles come first, and then the fixed ones, whose ids count down. */
void obey_sum_terms(team *crew, const order *given) {
    (void)given;
    const scree_particles *p = &crew->part.store.particles;
    for (int are_fixed = 0; are_fixed < 2; are_fixed++) {
        listing job = {crew};
        for (size_t i = 0; i < p->count; i++) {
            if ((p->id[i] < 0) != are_fixed) continue;
            const energy_terms own = terms_of_energy(&crew->part, i);
            job.key = llabs(p->id[i]), parcel_put(crew, &job.own, PLAIN, job.key, &own, sizeof own);
            terms_list_loads(&crew->part, i, pack_load, &job);
        }
        mail_collect(crew, &job.own, add_terms);
    }
}

bool team_sum_terms(team *crew, term_sums *sums, scree_error *error) {
    return crew->sums = sums, give_order(crew, (order){SUM_TERMS}), team_check(crew, error);
}

void obey_count_energy(team *crew, const order *given) {
    (void)given;
    energy_census own = {0};
    if (!guards_take_census(&crew->part, &own)) run_out_of_memory(crew);
    combine(crew, (tally){.sums = {own.count, own.mass, own.kinetic, own.potential, own.elastic, own.power, own.inertia,
                                   own.checksum},
                          .mosts = {-own.lowest, own.overlap}});
}

energy_census team_count_energy(team *crew) {
    if (!deal(crew) || !give_order(crew, (order){COUNT_ENERGY})) return (energy_census){0};
    const double *sums = crew->answer.sums, *mosts = crew->answer.mosts;
    return (energy_census){sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7], -mosts[0], mosts[1]};
}

void obey_count_forces(team *crew, const order *given) {
    const simulation *part = &crew->part;
    force_tally own = given->forces;
    motion_count_forces(part, &part->equipment[given->number], &own, 0,
                        part->lists.pairs.count + part->store.particles.count);
    combine(crew, (tally){{own.sum}, .mosts = {own.greatest}});
}

void team_count_forces(team *crew, size_t boundary, force_tally *all) {
    if (give_order(crew, (order){COUNT_FORCES, boundary, .forces = *all}))
        all->sum = crew->answer.counts[0], all->greatest = crew->answer.mosts[0];
}

void obey_measure_radius(team *crew, const order *given) {
    const scree_particles *p = &crew->part.store.particles;
    double radius = 0;
    for (size_t i = 0; i < p->count; i++)
        radius =
            scree_max(radius, distance_from_line(scree_get(p->position, i), given->centre, given->axis) + p->reach[i]);
    combine(crew, (tally){.mosts = {radius}});
}

double team_radius(team *crew, scree_vec centre, scree_vec axis) {
    return give_order(crew, (order){MEASURE_RADIUS, .centre = centre, axis}) ? crew->answer.mosts[0] : 0;
}
