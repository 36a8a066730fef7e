/* Hands what the lead has to the parts, a little at a time: all of it at the start of a stage or a resume, and else
 * what a source has added. */
#include "state.h"

enum { ITEMS_AT_ONCE = 8192 };

typedef struct dealer {
    size_t particle, bond;
    const letter *pair;
} dealer;

static int owner_by_id(team *crew, int64_t id) {
    const uint32_t place = id < WALLS ? id_map_find(&crew->fetched_places, id) : NOT_LISTED;
    return place == NOT_LISTED ? -1 : owner_of(crew, &crew->sim->store.particles, place);
}

static void deal_particle(team *crew, size_t i) {
    const store *all = &crew->sim->store;
    scree_set(all->listed_position, i, scree_get(all->particles.position, i)); /* see bond_range */
    pack_particle(crew, &crew->post.out[owner_of(crew, &all->particles, i)], crew->sim, i);
}

static void deal_bond(team *crew, size_t number) {
    const simulation *sim = crew->sim;
    const bond *own = &sim->bonds.items[number];
    const int first = own->is_intact ? owner_of(crew, &sim->store.particles, own->places[0])
                                     : (int)(number % (size_t)crew->link->size),
              second = own->is_intact ? owner_of(crew, &sim->store.particles, own->places[1]) : first;
    if (own->is_intact) crew->longest_bond = scree_max(crew->longest_bond, bond_length(sim, number));
    pack_bond(crew, &crew->post.out[first], &sim->bonds, number);
    bond *copy = second != first ? pack_bond(crew, &crew->post.out[second], &sim->bonds, number) : NULL;
    if (copy) copy->is_copy = true;
}

static void deal_pair(team *crew, const letter *own) {
    const pair_key key = unpack_pair(own).key;
    const int first = owner_by_id(crew, key.first), second = owner_by_id(crew, key.second);
    if (first >= 0) parcel_copy(crew, &crew->post.out[first], own);
    if (second >= 0 && second != first) parcel_copy(crew, &crew->post.out[second], own);
}

/* Returns whether there was any. */
static bool deal_some(team *crew, dealer *next) {
    int count = 0;
    for (; count < ITEMS_AT_ONCE && !crew->is_faulty; count++)
        if (next->particle < crew->sim->store.particles.count) deal_particle(crew, next->particle++);
        else if (next->bond < crew->sim->bonds.count) deal_bond(crew, next->bond++);
        else if (next->pair) deal_pair(crew, next->pair), next->pair = letter_after(&crew->pairs, next->pair);
        else break;
    return count > 0;
}

/* The solver's own state may have come from a checkpoint, which only the lead reads. */
typedef struct relay {
    scree_archive services; /* first, so that a service finds the rest from it */
    team *crew;
} relay;

static void relay_bytes(scree_archive *archive, void *data, size_t size) {
    ((relay *)archive)->crew->link->broadcast(data, size, 0);
}

static void relay_array(scree_archive *archive, void *items, size_t *count, size_t size) {
    team *crew = ((relay *)archive)->crew;
    void *array;
    memcpy(&array, items, sizeof array), SCREE_KEEP(archive, *count);
    if (archive->is_loading) {
        free(array), array = *count ? calloc(2 * *count, size) : NULL, memcpy(items, &array, sizeof array);
        if (*count && !array) run_out_of_memory(crew);
    }
    if (all_are_well(crew)) relay_bytes(archive, array, *count * size);
    else *count = 0;
}

static void refuse_solid(scree_archive *archive, const scree_solid **solid, int species) {
    team *crew = ((relay *)archive)->crew;
    (void)solid, (void)species, crew->is_faulty = true;
    scree_describe(&crew->error, "the solver '%s' keeps a solid, so it cannot run across ranks",
                   crew->sim->scene->solver.plugin->name);
}

static bool begin_anew(team *crew, const order *given) {
    const instance *solver = &crew->sim->scene->solver;
    scree_keep *keep = solver_of(crew->sim)->keep;
    relay own = {{sizeof own.services, !is_lead(crew), relay_bytes, relay_array, refuse_solid}, crew};
    if ((keep && !keep(solver->self, &own.services, &crew->error)) ||
        (given->has_added_loads && !store_add_loads(&crew->part.store, true, &crew->error)))
        crew->is_faulty = true;
    return cut_afresh(crew);
}

void obey_deal(team *crew, const order *given) {
    dealer next = {crew->dealt_count, crew->dealt_bonds, given->is_all ? letter_at(&crew->pairs, 0) : NULL};
    crew->part.lists_stale = true;
    if (given->is_all && !begin_anew(crew, given)) return;
    while (combine(crew, (tally){{is_lead(crew) && deal_some(crew, &next)}}) && crew->answer.counts[0] &&
           mail_exchange(crew))
        take_deliveries(crew);
}

bool deal(team *crew) {
    simulation *sim = crew->sim;
    const scree_particles *p = &sim->store.particles;
    const bool is_all = crew->has_all;
    if (!is_all && p->count == crew->dealt_count && sim->bonds.count == crew->dealt_bonds) return !crew->has_failed;
    if (is_all &&
        (!bonds_find_particles(sim) || (crew->pairs.bytes && !id_map_build(&crew->fetched_places, p->id, p->count))))
        run_out_of_memory(crew);
    const bool ok =
        give_order(crew, (order){DEAL, .is_all = is_all, .has_added_loads = sim->store.added_force[0] != NULL});
    crew->count = team_count(crew), crew->has_all = false;
    crew->dealt_count = p->count, crew->dealt_bonds = sim->bonds.count;
    parcel_release(&crew->pairs), crew->fetched &= PARTICLES;
    /* The pairs wait at their particles' ranks, so they must be listed before any moves on. */
    return ok && (!is_all || give_order(crew, (order){BUILD, .sorts = true}));
}

size_t team_count(const team *crew) {
    return (crew->has_all ? 0 : crew->count) + crew->sim->store.particles.count - crew->dealt_count;
}

bool team_adopt_pair(team *crew, const kept_pair *pair) {
    crew->fetched = PARTICLES; /* a file has them in any order */
    return pack_pair(crew, &crew->pairs, pair), !crew->is_faulty;
}

void team_drop_pairs(team *crew) {
    if (crew) parcel_release(&crew->pairs), crew->fetched = WHOLE_STATE;
}
