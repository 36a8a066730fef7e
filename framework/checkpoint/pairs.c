/* What the contacts keep, by the ids of their bodies. The lists themselves are built anew, as they may be at any step.
 */
#include "state.h"

typedef struct stored_manifold {
    pair_key key;
    kept_manifold kept;
} stored_manifold;

static const member BALLS[] = {MEMBER(pair_key, first), MEMBER(pair_key, second), {0}};
#define OWN(path) NAMED_MEMBER(#path, stored_manifold, kept.own.path)
static const member MANIFOLD[] = {NAMED_MEMBER("first", stored_manifold, key.first),
                                  NAMED_MEMBER("second", stored_manifold, key.second),
                                  OWN(due),
                                  OWN(mass_due),
                                  OWN(open_until),
                                  OWN(state_count),
                                  OWN(point_count),
                                  OWN(touching),
                                  OWN(is_marked),
                                  NAMED_MEMBER("slots", stored_manifold, kept.slots),
                                  {0}};
static const member ANCHOR[] = {MEMBER(scree_anchor, on),
                                MEMBER(scree_anchor, normal),
                                MEMBER(scree_anchor, rounding),
                                MEMBER(scree_anchor, weight),
                                MEMBER(scree_anchor, roll),
                                MEMBER(scree_anchor, flatter),
                                MEMBER(scree_anchor, patch),
                                MEMBER(scree_anchor, feature),
                                MEMBER(scree_anchor, radius),
                                MEMBER(scree_anchor, mass),
                                {0}};

typedef struct contacts {
    pair_key *balls;
    stored_manifold *manifolds;
    scree_anchor *anchors;
    double *ball_history, *point_history, *detector_state, *fluxes;
    size_t ball_count, manifold_count, anchor_count, state_count, width, quantities;
} contacts;

static texts history_names(vault *file, const simulation *sim) {
    const scree_laws *laws = &sim->materials.laws;
    texts names = {0};
    for (int k = 0; k <= laws->count; k++) {
        const scree_plugin *owner = k < laws->count ? &laws->stack[k].law->plugin : sim->scene->solver.plugin;
        const int count = k < laws->count ? laws->stack[k].law->history_count : solver_of(sim)->history_count;
        for (int h = 0; h < count; h++)
            ARENA_APPEND(&file->memory, names.items, names.count,
                         arena_format(&file->memory, "%s %s, %d of %d", scree_kind_name(owner->kind), owner->name,
                                      h + 1, count));
    }
    return names;
}

static void keep_ball_keys(vault *file, contacts *all) {
    vault_records(file, "contacts/balls", BALLS, all->balls, all->ball_count, sizeof *all->balls);
}

static void keep_ball_history(vault *file, contacts *all) {
    vault_array(file, "contacts/balls/history", REAL, all->ball_history, all->ball_count, all->width);
}

static bool allocate_manifolds(vault *file, contacts *all) {
    all->manifolds = vault_bulk(file, all->manifold_count, sizeof *all->manifolds);
    all->anchors = vault_bulk(file, all->anchor_count, sizeof *all->anchors);
    all->point_history = vault_bulk(file, all->anchor_count, all->width * sizeof(double));
    all->detector_state = vault_bulk(file, all->state_count, sizeof(double));
    return (all->fluxes = vault_bulk(file, all->manifold_count, all->quantities * sizeof(double))) != NULL;
}

static void keep_manifolds(vault *file, contacts *all) {
    vault_records(file, "contacts/pairs", MANIFOLD, all->manifolds, all->manifold_count, sizeof *all->manifolds);
    vault_records(file, "contacts/points", ANCHOR, all->anchors, all->anchor_count, sizeof *all->anchors);
    vault_array(file, "contacts/points/history", REAL, all->point_history, all->anchor_count, all->width);
    vault_array(file, "contacts/detector_state", REAL, all->detector_state, all->state_count, 1);
    vault_array(file, "contacts/pairs/flux", REAL, all->fluxes, all->manifold_count, all->quantities);
}

static void release(contacts *all) {
    bulk_free(all->balls), bulk_free(all->manifolds), bulk_free(all->anchors), bulk_free(all->fluxes);
    bulk_free(all->ball_history), bulk_free(all->point_history), bulk_free(all->detector_state);
}

static void copy_manifold(contacts *all, const kept_pair *pair) {
    const scree_manifold *own = &pair->manifold->own;
    const size_t values = own->point_count * all->width;
    all->manifolds[all->manifold_count] = (stored_manifold){pair->key, *pair->manifold};
    memcpy(all->fluxes + all->manifold_count * all->quantities, pair->manifold->flux, all->quantities * sizeof(double));
    if (!own->point_count && !own->state_count) return;
    const double *history = (const double *)((const scree_anchor *)pair->values + own->point_count);
    memcpy(all->anchors + all->anchor_count, pair->values, own->point_count * sizeof(scree_anchor));
    memcpy(all->point_history + all->anchor_count * all->width, history, values * sizeof(double));
    memcpy(all->detector_state + all->state_count, history + values, own->state_count * sizeof(double));
}

static void take(void *context, const kept_pair *pair) {
    contacts *all = context;
    if (pair->manifold) {
        if (all->fluxes) copy_manifold(all, pair);
        all->manifold_count++, all->anchor_count += pair->manifold->own.point_count;
        all->state_count += pair->manifold->own.state_count;
        return;
    }
    if (all->balls) all->balls[all->ball_count] = pair->key;
    if (all->ball_history)
        memcpy(all->ball_history + all->ball_count * all->width, pair->values, all->width * sizeof(double));
    all->ball_count++;
}

/* Counts the pairs, and fills those of the arrays that are there. */
static void gather(const simulation *sim, contacts *all) {
    all->ball_count = all->manifold_count = all->anchor_count = all->state_count = 0;
    if (sim->team) team_list_pairs(sim->team, take, all);
    else kept_pairs_list(&sim->lists, sim->store.particles.id, sim->host.quantity_count, take, all);
}

/* One array at a time: each would add a tenth to the peak memory of a large run. */
void pairs_save(state *kept) {
    vault *file = &kept->file;
    const simulation *sim = kept->sim;
    contacts all = {.width = (size_t)sim->lists.history_count, (size_t)sim->host.quantity_count};
    vault_texts(file, "contacts/history_names", history_names(file, sim));
    gather(sim, &all);
    if ((all.balls = vault_bulk(file, all.ball_count, sizeof *all.balls)))
        gather(sim, &all), keep_ball_keys(file, &all);
    bulk_free(all.balls), all.balls = NULL;
    if ((all.ball_history = vault_bulk(file, all.ball_count, all.width * sizeof(double))))
        gather(sim, &all), keep_ball_history(file, &all);
    bulk_free(all.ball_history), all.ball_history = NULL;
    if (allocate_manifolds(file, &all)) gather(sim, &all), keep_manifolds(file, &all);
    release(&all);
}

static bool are_sound(const contacts *all) {
    size_t points = 0, values = 0;
    bool ok = true;
    for (size_t k = 0; k < all->manifold_count; k++) {
        const scree_manifold *own = &all->manifolds[k].kept.own;
        points += own->point_count, values += own->state_count;
        ok &= own->point_count <= SCREE_MAX_POINTS && own->state_count <= SCREE_MAX_PAIR_STATE;
    }
    for (const scree_anchor *anchor = all->anchors; anchor < all->anchors + all->anchor_count; anchor++)
        ok &= anchor->flatter < 2 && anchor->feature[0] <= SCREE_SURFACE && anchor->feature[1] <= SCREE_SURFACE;
    return ok && points == all->anchor_count && values == all->state_count;
}

typedef struct loading {
    state *kept;
    contacts all;
    id_map places;
} loading;

static void translate(const translation *into, pair_key *key) {
    key->first = translate_id(into, key->first);
    if (key->second < WALLS) key->second = translate_id(into, key->second);
    else if ((size_t)(key->second - WALLS) >= into->wall_count || into->walls[key->second - WALLS] < 0)
        key->second = NO_ID;
    else key->second = WALLS + into->walls[key->second - WALLS];
}

static void restore(loading *job, kept_pair pair) {
    const simulation *sim = job->kept->sim;
    vault *file = &job->kept->file;
    translate(&job->kept->into, &pair.key);
    if (file->has_failed || pair.key.first == NO_ID || pair.key.second == NO_ID) return;
    vault_check(file, (sim->team ? team_adopt_pair(sim->team, &pair) : kept_pair_restore(sim, &job->places, &pair)) ||
                          scree_fail(file->error, "out of memory"));
}

static double *take_history(const state *kept, double *history, const double *stored) {
    for (int h = 0; h < kept->sim->lists.history_count; h++)
        *history++ = kept->into.history[h] < 0 ? 0 : stored[kept->into.history[h]];
    return history;
}

/* A new scene keeps only the points and their history, and asks its detector at once. */
static void restore_all(loading *job) {
    const contacts *all = &job->all;
    struct {
        scree_anchor anchors[SCREE_MAX_POINTS];
        double rest[SCREE_MAX_POINTS * SCREE_MAX_HISTORY + SCREE_MAX_PAIR_STATE];
    } values;
    for (size_t k = 0; k < all->ball_count; k++) {
        take_history(job->kept, values.rest, all->ball_history + k * all->width);
        restore(job, (kept_pair){all->balls[k], NULL, values.rest});
    }
    for (size_t k = 0, point = 0, first_state = 0; k < all->manifold_count; k++) {
        const kept_manifold *stored = &all->manifolds[k].kept;
        kept_manifold made =
            job->kept->into.is_resumed ? *stored : (kept_manifold){{.point_count = stored->own.point_count}};
        memcpy(made.flux, all->fluxes + k * all->quantities, all->quantities * sizeof(double));
        memcpy(&values, all->anchors + point, made.own.point_count * sizeof(scree_anchor));
        double *next = (double *)((char *)&values + made.own.point_count * sizeof(scree_anchor));
        for (size_t n = 0; n < made.own.point_count; n++)
            next = take_history(job->kept, next, all->point_history + point++ * all->width);
        memcpy(next, all->detector_state + first_state, made.own.state_count * sizeof(double));
        first_state += stored->own.state_count;
        restore(job, (kept_pair){all->manifolds[k].key, &made, &values});
    }
}

/* Returns how many values a stored point has. */
static size_t match_history(state *kept) {
    vault *file = &kept->file;
    const texts stored = vault_texts(file, "contacts/history_names", (texts){0}), own = history_names(file, kept->sim);
    kept->into.history = arena_alloc(&file->memory, own.count, sizeof(int));
    for (size_t h = 0; h < own.count; h++)
        kept->into.history[h] = kept->into.is_resumed ? (int)h
                                : texts_find(stored, own.items[h]) < stored.count
                                    ? (int)texts_find(stored, own.items[h])
                                    : -1;
    vault_require(file, kept->into.is_resumed ? stored.count == own.count : stored.count <= SCREE_MAX_HISTORY,
                  "contacts/history_names");
    return stored.count;
}

static bool make_lists(loading *job, scree_error *error) {
    simulation *sim = job->kept->sim;
    return sim->team || (simulation_rebuild_lists(sim, error) &&
                         (id_map_build(&job->places, sim->store.particles.id, sim->store.particles.count) ||
                          scree_fail(error, "out of memory")));
}

void pairs_load(state *kept) {
    vault *file = &kept->file;
    loading job = {kept};
    contacts *all = &job.all;
    if (file->has_failed || !vault_check(file, make_lists(&job, file->error))) return;
    all->width = match_history(kept),
    all->quantities = kept->into.is_resumed ? (size_t)kept->sim->host.quantity_count : 0;
    all->ball_count = vault_rows(file, "contacts/balls/first");
    all->manifold_count = vault_rows(file, "contacts/pairs/first");
    all->anchor_count = vault_rows(file, "contacts/points/on");
    all->state_count = vault_rows(file, "contacts/detector_state");
    all->balls = vault_bulk(file, all->ball_count, sizeof *all->balls);
    all->ball_history = vault_bulk(file, all->ball_count, all->width * sizeof(double));
    if (allocate_manifolds(file, all)) {
        keep_ball_keys(file, all), keep_ball_history(file, all), keep_manifolds(file, all);
        if (vault_require(file, are_sound(all), "a contact's points")) restore_all(&job);
    }
    release(all), id_map_release(&job.places);
}
