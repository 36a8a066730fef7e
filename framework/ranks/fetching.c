/* Shows the lead the whole scene, for the outputs and the checkpoints. It comes in the order of ids and goes into bulk
 * memory, so that those files are written and read from end to end. */
#include "../engine/snapshot.h"
#include "state.h"

static void take_letter_of_state(team *crew, const letter *sent) {
    if (sent->kind == BOND) unpack_bond(crew, &crew->sim->bonds, sent);
    else if (sent->kind == BALL_PAIR || sent->kind == MANIFOLD_PAIR) parcel_copy(crew, &crew->pairs, sent);
    else unpack_particle(crew, crew->sim, sent);
}

static bool collect_particles(team *crew) {
    const simulation *part = &crew->part;
    parcel own = {0};
    for (size_t i = 0; i < part->store.particles.count; i++) pack_particle(crew, &own, part, i);
    EACH_LETTER(dead, &crew->dead_bonds) parcel_copy(crew, &own, dead);
    for (size_t k = 0; k < part->bonds.count; k++)
        if (!part->bonds.items[k].is_copy) pack_bond(crew, &own, &part->bonds, k);
    return mail_collect(crew, &own, take_letter_of_state);
}

typedef struct packing {
    team *crew;
    bool has_walls_only;
    parcel own;
} packing;

static void pack_if_first(void *context, const kept_pair *pair) {
    packing *job = context;
    if (pair->places[0] < job->crew->part.lists.listed_particles && (!job->has_walls_only || pair->key.second >= WALLS))
        pack_pair(job->crew, &job->own, pair);
}

static void collect_pairs(team *crew, bool has_walls_only) {
    const simulation *part = &crew->part;
    packing job = {crew, has_walls_only};
    kept_pairs_list(&part->lists, crew->listed_ids.data, part->host.quantity_count, pack_if_first, &job);
    mail_collect(crew, &job.own, take_letter_of_state);
}

void obey_fetch(team *crew, const order *given) {
    if (!all_are_well(crew) || (given->number & PARTICLES && !collect_particles(crew))) return;
    if (given->number & (PAIR_LOADS | CONTACTS)) collect_pairs(crew, !(given->number & CONTACTS));
}

/* They are stale only before the first step, or after one that failed. */
static bool bring_lists_up_to_date(team *crew) {
    return deal(crew) && (!crew->part.lists_stale || give_order(crew, (order){BUILD}));
}

bool team_fetch(team *crew, unsigned parts, scree_error *error) {
    const unsigned wanted = crew ? parts & ~crew->fetched : 0;
    if (!wanted || crew->has_failed) return team_check(crew, error);
    simulation *sim = crew->sim;
    if (wanted & (PAIR_LOADS | CONTACTS)) bring_lists_up_to_date(crew), parcel_release(&crew->pairs);
    if (wanted & PARTICLES && !store_reserve(&sim->store, crew->count)) return scree_fail(error, "out of memory");
    const bool ok = give_order(crew, (order){FETCH, wanted});
    crew->dealt_count = sim->store.particles.count, crew->dealt_bonds = sim->bonds.count;
    if (!ok) return team_check(crew, error);
    crew->fetched |= wanted;
    return !(wanted & PARTICLES) || bonds_find_particles(sim) || scree_fail(error, "out of memory");
}

void release_fetched(team *crew) {
    if (!crew->fetched) return;
    store_release(&crew->sim->store), bonds_release_items(&crew->sim->bonds);
    parcel_release(&crew->pairs), id_map_release(&crew->fetched_places);
    crew->fetched = 0, crew->dealt_count = crew->dealt_bonds = 0;
}

bool team_take_back(team *crew, scree_error *error) {
    if (!crew || crew->has_all) return team_check(crew, error);
    if (!team_fetch(crew, WHOLE_STATE, error) || !give_order(crew, (order){EMPTY}))
        return team_check(crew, error), false;
    crew->sim->lists_stale = crew->has_all = true;
    return crew->dealt_count = crew->dealt_bonds = 0, true;
}

bool team_is_ahead(const team *crew) { return crew && !(crew->fetched & PARTICLES); }

void team_list_pairs(const team *crew, take_pair *take, void *context) {
    EACH_LETTER(own, &crew->pairs) {
        const kept_pair pair = unpack_pair(own);
        take(context, &pair);
    }
}

typedef struct sent_touch {
    int64_t ids[2];
    scree_touch touch;
} sent_touch;

static void take_touch(team *crew, const letter *sent) {
    const sent_touch *given = content_of(sent);
    scree_touch *own = (scree_touch *)crew->touches->data + crew->touch_count++;
    *own = given->touch, own->first = id_map_find(&crew->fetched_places, given->ids[0]);
    if (!own->is_wall) own->second = id_map_find(&crew->fetched_places, given->ids[1]);
}

void obey_list_touches(team *crew, const order *given) {
    (void)given;
    const scree_particles *p = &crew->part.store.particles;
    snapshot now = {0};
    scree_list touches = {0};
    parcel own = {0};
    int64_t count = 0;
    refresh_ghosts(crew, true);
    crew->is_faulty = crew->is_faulty || !snapshot_touches(&now, &crew->part, &touches, &crew->error);
    for (size_t k = 0; k < touches.count; k++) {
        const scree_touch *touch = (const scree_touch *)touches.items + k;
        if (touch->first >= p->count) continue;
        const sent_touch made = {{p->id[touch->first], touch->is_wall ? 0 : p->id[touch->second]}, *touch};
        parcel_put(crew, &own, PLAIN, made.ids[0], &made, sizeof made), count++;
    }
    snapshot_release(&now);
    if (combine(crew, (tally){{count}}) && is_lead(crew) &&
        !buffer_fit_bulk(crew->touches, (size_t)crew->answer.counts[0], sizeof(scree_touch)))
        run_out_of_memory(crew);
    mail_collect(crew, &own, take_touch);
}

bool team_list_touches(team *crew, buffer *room, scree_list *touches, scree_error *error) {
    const scree_particles *p = &crew->sim->store.particles;
    if (!team_fetch(crew, PARTICLES, error)) return false;
    crew->touches = room, crew->touch_count = 0;
    if (bring_lists_up_to_date(crew) && !id_map_build(&crew->fetched_places, p->id, p->count)) run_out_of_memory(crew);
    give_order(crew, (order){LIST_TOUCHES});
    *touches = (scree_list){room->data, crew->touch_count};
    return team_check(crew, error);
}
