/* The phases of a step, each as the lead orders it and as every rank does it. */
#include "state.h"

enum { PEAK_OVERLAP, SKIN_CROSSED, SOME_LOST };

void obey_move(team *crew, const order *given) {
    simulation *part = &crew->part;
    const double began = thread_seconds();
    part->skin_crossed = false;
    part->some_lost = crew->has_fresh_ghosts = false;
    simulation_move_all(part, given->step);
    crew->busy_seconds += thread_seconds() - began;
    combine(crew, (tally){.mosts = {part->peak_overlap, part->skin_crossed, part->some_lost}, part->crossing});
}

void team_move(team *crew, double step) {
    simulation *sim = crew->sim;
    if (!deal(crew)) return;
    release_fetched(crew);
    if (!give_order(crew, (order){MOVE, .step = step})) return;
    const double *mosts = crew->answer.mosts;
    raise_number(&sim->peak_overlap, mosts[PEAK_OVERLAP]);
    sim->crossing = crew->answer.highest;
    if (mosts[SKIN_CROSSED] > 0) sim->skin_crossed = true;
    if (mosts[SOME_LOST] > 0) sim->some_lost = true;
}

static void take_departure(team *crew, const letter *sent) {
    simulation *sim = crew->sim;
    scree_departure own = *(const scree_departure *)content_of(sent);
    own.entered = sim->entry_times[own.id];
    if (!ARRAY_APPEND(sim->departures, sim->departure_count, own)) run_out_of_memory(crew);
}

enum { UNSOUND, REMAINING, ESCAPED };

void obey_remove_lost(team *crew, const order *given) {
    simulation *part = &crew->part;
    const scree_particles *p = &part->store.particles;
    int64_t unsound = 0;
    for (size_t i = 0; i < p->count; i++) unsound += !isfinite(vec_norm2(scree_get(p->position, i)));
    obey_weigh(crew, given);
    if (!combine(crew, (tally){{unsound}}) || crew->answer.counts[UNSOUND]) return;
    part->energy = (energy_ledger){0}, part->escaped = part->departure_count = 0;
    crew->is_faulty = !leaving_remove(part, &crew->error);
    parcel own = {0};
    for (size_t k = 0; k < part->departure_count; k++)
        parcel_put(crew, &own, PLAIN, part->departures[k].id, &part->departures[k], sizeof *part->departures);
    mail_collect(crew, &own, take_departure);
    combine(crew,
            (tally){{0, (int64_t)p->count, (int64_t)part->escaped}, {part->energy.total, part->energy.potential}});
}

bool team_remove_lost(team *crew, scree_error *error) {
    simulation *sim = crew->sim;
    const tally *all = &crew->answer;
    if (!give_order(crew, (order){REMOVE_LOST}) || all->counts[UNSOUND]) return team_check(crew, error);
    crew->count = (size_t)all->counts[REMAINING], sim->escaped += (size_t)all->counts[ESCAPED];
    sim->energy.total += all->sums[0], sim->energy.potential += all->sums[1];
    sim->some_lost = false;
    sim->lists_stale = true;
    return true;
}

static void take_breakage(team *crew, const letter *sent) {
    bonds *all = &crew->sim->bonds;
    if (!ARRAY_APPEND(all->breakages, all->breakage_count, *(const scree_breakage *)content_of(sent)))
        run_out_of_memory(crew);
}

static void collect_breakages(team *crew) {
    bonds *all = &crew->part.bonds;
    parcel own = {0};
    for (size_t k = 0; k < all->breakage_count; k++)
        parcel_put(crew, &own, PLAIN, all->breakages[k].first, &all->breakages[k], sizeof *all->breakages);
    free(all->breakages), all->breakages = NULL, all->breakage_count = 0;
    mail_collect(crew, &own, take_breakage);
}

/* With no bonds, it ends without waiting for the other ranks. A failure is then told at the next order. */
void obey_resolve(team *crew, const order *given) {
    if (!crew->has_fresh_ghosts) refresh_ghosts(crew, false);
    const double began = thread_seconds();
    simulation_resolve(&crew->part, given->step);
    crew->busy_seconds += thread_seconds() - began;
    crew->has_fresh_ghosts = crew->is_weighed = false, crew->unweighed_steps += given->step > 0;
    if (crew->part.host.has_bonds) collect_breakages(crew);
}

void team_resolve(team *crew, double step) {
    bonds *all = &crew->sim->bonds;
    const size_t before = all->breakage_count;
    release_fetched(crew), give_order(crew, (order){RESOLVE, .step = step});
    bonds_settle_breakages(all, before);
}
