/* Sets a rank up, and refuses what cannot run across ranks. */
#include "state.h"

#include <errno.h>
#include <unistd.h>

static const char *scratch_folder(void) {
    const char *named = getenv("SCREE_SCRATCH");
    return named && *named ? named : NULL;
}

bool team_open(simulation *sim, scree_error *error) {
    const rank_link *link = sim->scene->link;
    const instance *solver = &sim->scene->solver;
    if (!link) return true;
    const scree_across_ranks_table *table = scree_find_ability(solver->plugin, SCREE_ACROSS_RANKS);
    if (!table)
        return node_fail(error, solver->place, "the solver '%s' cannot run across ranks; run it on one, with threads",
                         solver->plugin->name);
    if (link->rank == 0 && scratch_folder() && access(scratch_folder(), W_OK | X_OK) != 0)
        return scree_fail(error, "cannot write in %s, which SCREE_SCRATCH names: %s", scratch_folder(),
                          strerror(errno));
    arena *memory = &sim->scene->reader.memory;
    const size_t size = (size_t)link->size;
    team *crew = sim->team = arena_alloc(memory, 1, sizeof *crew);
    crew->sim = sim, crew->link = link, crew->solver = table;
    crew->order = arena_alloc(memory, 1, sizeof(order) + sim->scene->boundary_count * sizeof(struct stance));
    crew->post = (post_office){arena_alloc(memory, size, sizeof(parcel)),
                               .out_bytes = arena_alloc(memory, size, sizeof(uint64_t)),
                               arena_alloc(memory, size, sizeof(uint64_t)), arena_alloc(memory, size, sizeof(message)),
                               arena_alloc(memory, size, sizeof(message))};
    crew->borders = arena_alloc(memory, size, sizeof(border));
    crew->territories = arena_alloc(memory, size, sizeof(territory));
    crew->has_all = true, crew->fetched = WHOLE_STATE;
    sim->store.is_bulk = sim->bonds.is_bulk = crew->pairs.is_bulk = crew->fetched_places.is_bulk = true;
    return true;
}

/* It shares all that the scene has set up, and has its own of what grows with the particles. */
static void make_part(team *crew) {
    const simulation *sim = crew->sim;
    simulation *part = memcpy(&crew->part, sim, sizeof *part);
    part->team = NULL, part->is_part = true;
    store_init_like(&part->store, &sim->store);
    part->lists = (lists){.history_count = sim->lists.history_count, .mean_reach = sim->lists.mean_reach};
    part->bonds = (bonds){.stride = sim->bonds.stride, .is_by_place = true};
    memset(part->workspaces, 0, sizeof part->workspaces);
    part->entry_times = NULL, part->entry_count = 0;
    part->host.particles = &part->store.particles, part->world.host = &part->host,
    part->world.pairs = &part->lists.pairs;
    part->host.greatest = greatest_of_ranks, part->host.total = total_of_ranks;
    if (!store_reserve(&part->store, 0)) run_out_of_memory(crew);
}

bool team_start(team *crew, scree_error *error) {
    make_part(crew);
    if (!is_lead(crew)) store_release(&crew->sim->store), bonds_release(&crew->sim->bonds);
    crew->has_started = all_are_well(crew);
    return team_check(crew, error);
}

void team_use_folder(team *crew, const char *results) {
    if (crew) bulk_use_folder(scratch_folder() ? scratch_folder() : results);
}

int team_size(const team *crew) { return crew ? crew->link->size : 1; }

bool team_is_follower(const team *crew) { return crew && !is_lead(crew); }

void team_close(team *crew) {
    if (!crew) return;
    simulation *part = &crew->part;
    if (crew->has_started && is_lead(crew)) give_order(crew, (order){DISMISS});
    obey_empty(crew, NULL);
    for (int k = 0; k < SCREE_WORKSPACES; k++) free(part->workspaces[k].data);
    for (int rank = 0; rank < crew->link->size; rank++) parcel_release(&crew->post.out[rank]);
    store_release(&part->store), free(part->departures), parcel_release(&crew->post.in);
    free(crew->listed_ids.data), free(crew->work.data), free(crew->shown_values.data), free(crew->ghost_values.data);
    parcel_release(&crew->pairs), id_map_release(&crew->fetched_places), bulk_use_folder(NULL);
}
