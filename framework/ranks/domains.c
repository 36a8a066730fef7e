/* A build of the lists across ranks. Particles go to the rank whose box they are in, with all their pairs and bonds. A
 * pair that joins two ranks is then worked out in both, from the same values, so no force is ever sent. */
#include "state.h"

enum { STAYS = -1, SHARE_THAT_SORTS = 16 };

typedef struct emigration {
    team *crew;
    const int *goes_to; /* by the place in the last lists */
} emigration;

static void send_pair(void *context, const kept_pair *pair) {
    const emigration *job = context;
    const int first = job->goes_to[pair->places[0]], second = job->goes_to[pair->places[1]];
    if (first != STAYS) pack_pair(job->crew, &job->crew->post.out[first], pair);
    if (second != STAYS && second != first) pack_pair(job->crew, &job->crew->post.out[second], pair);
}

/* Returns how many have gone. `owners` is overwritten. */
static size_t send_particles(team *crew, int *owners, int *goes_to) {
    simulation *part = &crew->part;
    store *all = &part->store;
    const size_t count = all->particles.count;
    size_t kept = 0;
    for (size_t k = 0; k < part->lists.listed_particles + crew->ghost_count; k++) goes_to[k] = STAYS;
    for (size_t i = 0; i < count; i++) {
        if (owners[i] == crew->link->rank) {
            owners[kept++] = (int)i;
            continue;
        }
        pack_particle(crew, &crew->post.out[owners[i]], part, i);
        if (all->listed_index[i] != NOT_LISTED) goes_to[all->listed_index[i]] = owners[i];
    }
    if (kept == count) return 0;
    kept_pairs_list(&part->lists, crew->listed_ids.data, part->host.quantity_count, send_pair,
                    &(emigration){crew, goes_to});
    store_select(all, (const uint32_t *)owners, kept);
    return count - kept;
}

static bool migrate(team *crew, bool sorts, size_t *gone) {
    simulation *part = &crew->part;
    const scree_particles *p = &part->store.particles;
    int *owners = calloc(p->count + part->lists.listed_particles + crew->ghost_count + 1, sizeof *owners);
    for (size_t i = 0; owners && i < p->count; i++) owners[i] = owner_of(crew, p, i);
    if (owners) send_bonds(crew, owners), *gone = send_particles(crew, owners, owners + p->count);
    else run_out_of_memory(crew);
    free(owners);
    if (!mail_exchange(crew)) return false;
    const size_t before = p->count;
    take_deliveries(crew);
    const double reach = part->lists.mean_reach > 0 ? part->lists.mean_reach : part->max_reach;
    if ((sorts || p->count - before > before / SHARE_THAT_SORTS) && !store_sort(&part->store, reach))
        run_out_of_memory(crew);
    return true;
}

static bool make_lists(team *crew) {
    simulation *part = &crew->part;
    const scree_particles *p = &part->store.particles;
    int64_t *ids = buffer_fit(&crew->listed_ids, p->count, sizeof *ids);
    part->lists.ghost_count = crew->ghost_count, part->world.builds++;
    if (!ids || !id_map_build(&crew->places, memcpy(ids, p->id, p->count * sizeof *ids), p->count) ||
        !lists_build(&part->lists, &part->store, &part->host, &part->detectors))
        return false;
    EACH_LETTER(sent, &crew->arrived_pairs) {
        const kept_pair pair = unpack_pair(sent);
        if (!kept_pair_restore(part, &crew->places, &pair)) return false;
    }
    parcel_release(&crew->arrived_pairs);
    return true;
}

void obey_build(team *crew, const order *given) {
    simulation *part = &crew->part;
    scree_particles *p = &part->store.particles;
    size_t gone = 0;
    bool has_cut = false;
    obey_weigh(crew, given);
    const double range = bond_range(crew);
    if (!rebalance(crew, &has_cut) || !migrate(crew, given->sorts || has_cut, &gone)) return;
    const size_t own_count = p->count;
    if (find_ghosts(crew, range) && !crew->is_faulty) {
        if (make_lists(crew)) tie_bonds(crew, own_count);
        else run_out_of_memory(crew);
    }
    p->count = own_count, crew->is_weighed = false, crew->has_fresh_ghosts = true;
    part->lists_stale = false;
    combine(crew, (tally){{(int64_t)own_count, (int64_t)part->lists.listed_pairs, (int64_t)gone},
                          {own_count ? (double)own_count * part->lists.mean_reach : 0}});
    crew->load.builds++, crew->load.migrants += (double)crew->answer.counts[2];
}

bool team_build_lists(team *crew, bool sorts, scree_error *error) {
    lists *near = &crew->sim->lists;
    const bool is_built_by_dealing = crew->has_all;
    if (!deal(crew) || (!is_built_by_dealing && !give_order(crew, (order){BUILD, .sorts = sorts})))
        return team_check(crew, error);
    crew->count = near->listed_particles = (size_t)crew->answer.counts[0],
    near->listed_pairs = (size_t)crew->answer.counts[1];
    if (crew->count) near->mean_reach = crew->answer.sums[0] / (double)crew->count;
    return true;
}

void obey_empty(team *crew, const order *given) {
    if (given) obey_weigh(crew, given);
    bodies_remove_all(&crew->part), release_ghosts(crew), id_map_release(&crew->places);
    parcel_release(&crew->arrived_pairs), parcel_release(&crew->dead_bonds), crew->longest_bond = 0;
}
