/* Calls a source that feeds in parts. It runs on every rank, and each keeps those of the new particles that are its
 * own. */
#include "state.h"

enum { VALUE, STILL_FEEDING };

double greatest_of_ranks(const scree_host *host, double value) {
    team *crew = (team *)simulation_of(host);
    return combine(crew, (tally){{[STILL_FEEDING] = 1}, .mosts = {value}}) ? crew->answer.mosts[VALUE] : value;
}

int64_t total_of_ranks(const scree_host *host, int64_t value) {
    team *crew = (team *)simulation_of(host);
    return combine(crew, (tally){{value, 1}}) ? crew->answer.counts[VALUE] : value;
}

static void keep_own(team *crew, size_t first, size_t first_bond) {
    simulation *part = &crew->part;
    store *all = &part->store;
    scree_particles *p = &all->particles;
    for (size_t k = first_bond; k < part->bonds.count; k++) {
        part->bonds.items[k].is_copy = owner_of(crew, p, part->bonds.items[k].places[0]) != crew->link->rank;
        crew->longest_bond = scree_max(crew->longest_bond, bond_length(part, k));
    }
    size_t kept = first;
    for (size_t i = first; i < p->count; i++) {
        char row[MAX_COLUMNS * sizeof(double)];
        scree_set(all->listed_position, i, scree_get(p->position, i)); /* see bond_range */
        if (owner_of(crew, p, i) == crew->link->rank) store_read_row(all, i, row), store_write_row(all, kept++, row);
    }
    p->count = kept;
}

void obey_feed(team *crew, const order *given) {
    simulation *part = &crew->part;
    feeder *from = &part->feeders[given->number];
    const scree_plugin *source = part->scene->sources[given->number].instance.plugin;
    const size_t first = part->store.particles.count, first_bond = part->bonds.count;
    crew->link->broadcast(from->state, ((const scree_source *)source)->state_size, 0), from->next_time = given->step;
    part->energy = (energy_ledger){0};
    scree_error failure = {0};
    const bool ok = sources_call(part, given->number, &failure);
    /* One that stopped early must not leave the rest waiting for its part of a sum. */
    while (combine(crew, (tally){.mosts = {-INFINITY}}) && crew->answer.counts[STILL_FEEDING]) continue;
    keep_own(crew, first, first_bond);
    const double made = (double)part->free_made;
    if (!combine(crew, (tally){{ok}, .mosts = {made, -made}})) return;
    /* A failure that all share is the source's own verdict, and leaves the results to be written. */
    const int64_t well = crew->answer.counts[0];
    if (!ok) crew->error = failure, crew->is_faulty = well > 0;
    else if (well == crew->link->size && crew->answer.mosts[0] != -crew->answer.mosts[1])
        crew->is_faulty = true,
        scree_describe(&crew->error, "the plugin '%s' is faulty: it adds other particles on each rank", source->name);
    combine(crew, (tally){{ok}});
}

bool team_feed(team *crew, size_t source, scree_error *error) {
    simulation *sim = crew->sim;
    const simulation *part = &crew->part;
    if (!deal(crew)) return team_check(crew, error);
    release_fetched(crew);
    if (!give_order(crew, (order){FEED, source, sim->feeders[source].next_time})) return team_check(crew, error);
    crew->count += (size_t)(part->free_made - sim->free_made);
    if (part->free_made > sim->free_made) sim->lists_stale = true;
    for (; sim->free_made < part->free_made; sim->free_made++)
        if (sim->has_outlets && !ARRAY_APPEND(sim->entry_times, sim->entry_count, part->last_entry))
            return scree_fail(error, "out of memory");
    sim->max_reach = part->max_reach, sim->least_thickness = part->least_thickness;
    sim->energy.total += part->energy.total, sim->energy.potential += part->energy.potential;
    sim->energy.scale += part->energy.scale;
    return crew->answer.counts[0] || (*error = crew->error, false);
}
