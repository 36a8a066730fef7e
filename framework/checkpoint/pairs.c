/* What the contacts keep, by the ids of their bodies. The lists themselves are built anew, as they may be at any step.
 */
#include "state.h"

/* Each kind of stored pair begins with this. For a wall, `second` is its number plus WALLS. */
typedef struct pair_key {
    int64_t first, second;
} pair_key;
static const int64_t WALLS = INT64_C(1) << 32;

typedef struct stored_pair {
    pair_key key;
    size_t row; /* of its history, or of its first point */
} stored_pair;

typedef struct stored_manifold {
    stored_pair pair;
    size_t first_state, number;
    scree_manifold own;
    scree_slot slots[2];
} stored_manifold;

static const member BALLS[] = {
    NAMED_MEMBER("first", stored_pair, key.first), NAMED_MEMBER("second", stored_pair, key.second), {0}};
#define OWN(path) NAMED_MEMBER(#path, stored_manifold, own.path)
static const member MANIFOLD[] = {NAMED_MEMBER("first", stored_manifold, pair.key.first),
                                  NAMED_MEMBER("second", stored_manifold, pair.key.second),
                                  OWN(due),
                                  OWN(mass_due),
                                  OWN(open_until),
                                  OWN(state_count),
                                  OWN(point_count),
                                  OWN(touching),
                                  OWN(is_marked),
                                  MEMBER(stored_manifold, slots),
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
    stored_pair *balls;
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
    vault_list(file, "contacts/balls", BALLS, &all->balls, &all->ball_count, sizeof *all->balls);
}

static void keep_ball_history(vault *file, contacts *all) {
    vault_array(file, "contacts/balls/history", REAL, all->ball_history, all->ball_count, all->width);
}

static void keep_manifolds(vault *file, contacts *all) {
    vault_list(file, "contacts/pairs", MANIFOLD, &all->manifolds, &all->manifold_count, sizeof *all->manifolds);
    vault_list(file, "contacts/points", ANCHOR, &all->anchors, &all->anchor_count, sizeof *all->anchors);
}

static void allocate_values(vault *file, contacts *all) {
    all->point_history = vault_allocate(file, all->anchor_count, all->width * sizeof(double));
    all->detector_state = vault_allocate(file, all->state_count, sizeof(double));
    all->fluxes = vault_allocate(file, all->manifold_count, all->quantities * sizeof(double));
}

static void keep_values(vault *file, contacts *all) {
    vault_array(file, "contacts/points/history", REAL, all->point_history, all->anchor_count, all->width);
    vault_array(file, "contacts/detector_state", REAL, all->detector_state, all->state_count, 1);
    vault_array(file, "contacts/pairs/flux", REAL, all->fluxes, all->manifold_count, all->quantities);
}

static void release(contacts *all) {
    free(all->balls), free(all->manifolds), free(all->anchors);
    free(all->ball_history), free(all->point_history), free(all->detector_state), free(all->fluxes);
}

static pair_key key_in_tile(const simulation *sim, const scree_tile *tile, size_t k) {
    const int64_t *id = sim->store.particles.id;
    return (pair_key){id[scree_tile_particle(tile, tile->pairs[k][0])],
                      id[scree_tile_particle(tile, tile->pairs[k][1])]};
}

static pair_key key_of_pair(const simulation *sim, size_t k) {
    const scree_pair *pair = &sim->lists.pairs.pairs[k];
    const int64_t *id = sim->store.particles.id;
    return (pair_key){id[pair->first], sim->lists.pairs.manifolds[k].is_wall ? WALLS + pair->second : id[pair->second]};
}

/* With no arrays, these two only count. A pair that joins two tiles is taken from that of its first particle. */
static void gather_balls(const simulation *sim, contacts *all) {
    const scree_pairs *near = &sim->lists.pairs;
    all->ball_count = 0;
    for (size_t t = 0; t < near->tile_count; t++)
        for (size_t k = 0; k < near->tiles[t].pair_count; k++) {
            const scree_tile *tile = &near->tiles[t];
            if (!tile->touching[k] || tile->pairs[k][0] >= tile->end - tile->begin) continue;
            const size_t row = all->ball_count++;
            if (all->balls) all->balls[row].key = key_in_tile(sim, tile, k);
            if (all->ball_history)
                memcpy(all->ball_history + row * all->width, tile->history + k * near->history_stride,
                       all->width * sizeof(double));
        }
}

static void gather_manifolds(const simulation *sim, contacts *all) {
    const scree_pairs *near = &sim->lists.pairs;
    all->manifold_count = near->count, all->anchor_count = all->state_count = 0;
    for (size_t k = 0; k < near->count; k++) {
        const scree_manifold *own = &near->manifolds[k];
        const size_t slot = near->pairs[k].slot[0], values = own->point_count * all->width;
        if (all->manifolds) {
            all->manifolds[k] = (stored_manifold){
                {key_of_pair(sim, k)}, .own = *own, {near->slots[slot], near->slots[near->pairs[k].slot[1]]}};
            memcpy(all->fluxes + k * all->quantities, near->fluxes + slot * all->quantities,
                   all->quantities * sizeof(double));
        }
        if (all->manifolds && own->anchors) {
            memcpy(all->anchors + all->anchor_count, own->anchors, own->point_count * sizeof *own->anchors);
            memcpy(all->point_history + all->anchor_count * all->width, scree_point_history(own),
                   values * sizeof(double));
            memcpy(all->detector_state + all->state_count, scree_point_history(own) + values,
                   own->state_count * sizeof(double));
        }
        all->anchor_count += own->point_count, all->state_count += own->state_count;
    }
}

/* One array at a time: each would add a tenth to the peak memory of a large run. */
static void save_balls(vault *file, const simulation *sim, contacts all) {
    gather_balls(sim, &all);
    if ((all.balls = vault_allocate(file, all.ball_count, sizeof *all.balls)))
        gather_balls(sim, &all), keep_ball_keys(file, &all);
    free(all.balls), all.balls = NULL;
    if ((all.ball_history = vault_allocate(file, all.ball_count, all.width * sizeof(double))))
        gather_balls(sim, &all), keep_ball_history(file, &all);
    release(&all);
}

void pairs_save(state *kept) {
    vault *file = &kept->file;
    const simulation *sim = kept->sim;
    contacts all = {.width = (size_t)sim->lists.history_count, (size_t)sim->host.quantity_count};
    vault_texts(file, "contacts/history_names", history_names(file, sim));
    save_balls(file, sim, all), gather_manifolds(sim, &all);
    all.manifolds = vault_allocate(file, all.manifold_count, sizeof *all.manifolds);
    all.anchors = vault_allocate(file, all.anchor_count, sizeof *all.anchors);
    allocate_values(file, &all);
    if (all.fluxes) gather_manifolds(sim, &all), keep_manifolds(file, &all), keep_values(file, &all);
    release(&all);
}

static int by_key(const void *left, const void *right) {
    const pair_key *a = left, *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->second > b->second) - (a->second < b->second);
}

static void translate(const translation *into, pair_key *key) {
    key->first = translate_id(into, key->first);
    if (key->second < WALLS) key->second = translate_id(into, key->second);
    else if ((size_t)(key->second - WALLS) >= into->wall_count || into->walls[key->second - WALLS] < 0)
        key->second = NO_ID;
    else key->second = WALLS + into->walls[key->second - WALLS];
}

/* Makes the stored pairs ready to be searched. */
static void index_pairs(state *kept, contacts *all) {
    size_t points = 0, values = 0;
    bool ok = true;
    for (size_t k = 0; k < all->ball_count; k++) all->balls[k].row = k, translate(&kept->into, &all->balls[k].key);
    for (size_t k = 0; k < all->manifold_count; k++) {
        stored_manifold *one = &all->manifolds[k];
        one->pair.row = points, one->first_state = values, one->number = k, translate(&kept->into, &one->pair.key);
        points += one->own.point_count, values += one->own.state_count;
        ok &= one->own.point_count <= SCREE_MAX_POINTS && one->own.state_count <= SCREE_MAX_PAIR_STATE;
    }
    for (const scree_anchor *anchor = all->anchors; anchor < all->anchors + all->anchor_count; anchor++)
        ok &= anchor->flatter < 2 && anchor->feature[0] <= SCREE_SURFACE && anchor->feature[1] <= SCREE_SURFACE;
    vault_require(&kept->file, ok && points == all->anchor_count && values == all->state_count, "a contact's points");
    qsort(all->balls, all->ball_count, sizeof *all->balls, by_key);
    qsort(all->manifolds, all->manifold_count, sizeof *all->manifolds, by_key);
}

static void take_history(const state *kept, double *history, const double *stored) {
    for (int h = 0; h < kept->sim->lists.history_count; h++)
        history[h] = kept->into.history[h] < 0 ? 0 : stored[kept->into.history[h]];
}

static void fill_tile(const state *kept, const contacts *all, const scree_tile *tile) {
    for (size_t k = 0; k < tile->pair_count; k++) {
        const pair_key key = key_in_tile(kept->sim, tile, k);
        const stored_pair *found = bsearch(&key, all->balls, all->ball_count, sizeof *found, by_key);
        if ((tile->touching[k] = found != NULL))
            take_history(kept, tile->history + k * kept->sim->lists.pairs.history_stride,
                         all->ball_history + found->row * all->width);
    }
}

/* A new scene keeps only the points and their history, and asks its detector at once. */
static void fill_manifold(state *kept, const contacts *all, size_t k) {
    const scree_pairs *near = &kept->sim->lists.pairs;
    const pair_key key = key_of_pair(kept->sim, k);
    const stored_manifold *found = bsearch(&key, all->manifolds, all->manifold_count, sizeof *found, by_key);
    if (!found) return;
    scree_manifold made = kept->into.is_resumed ? found->own : (scree_manifold){.point_count = found->own.point_count};
    const size_t width = (size_t)near->history_count, slot = near->pairs[k].slot[0];
    made.detector = near->manifolds[k].detector, made.is_wall = near->manifolds[k].is_wall;
    made.capacity = (uint16_t)(made.point_count * sizeof(scree_anchor) +
                               (made.point_count * width + made.state_count) * sizeof(double));
    if (made.capacity && !(made.anchors = vault_allocate(&kept->file, made.capacity, 1))) return;
    for (size_t n = 0; made.anchors && n < made.point_count; n++) {
        made.anchors[n] = all->anchors[found->pair.row + n];
        take_history(kept, scree_point_history(&made) + n * width,
                     all->point_history + (found->pair.row + n) * all->width);
    }
    if (made.anchors)
        memcpy(scree_point_history(&made) + made.point_count * width, all->detector_state + found->first_state,
               made.state_count * sizeof(double));
    near->manifolds[k] = made;
    if (!kept->into.is_resumed) return;
    near->slots[near->pairs[k].slot[1]] = found->slots[1], near->slots[slot] = found->slots[0];
    memcpy(near->fluxes + slot * all->quantities, all->fluxes + found->number * all->quantities,
           all->quantities * sizeof(double));
}

void pairs_load(state *kept) {
    vault *file = &kept->file;
    simulation *sim = kept->sim;
    if (file->has_failed || !vault_check(file, simulation_rebuild_lists(sim, file->error))) return;
    const texts stored = vault_texts(file, "contacts/history_names", (texts){0}), own = history_names(file, sim);
    kept->into.history = arena_alloc(&file->memory, own.count, sizeof(int));
    for (size_t h = 0; h < own.count; h++)
        kept->into.history[h] = kept->into.is_resumed ? (int)h
                                : texts_find(stored, own.items[h]) < stored.count
                                    ? (int)texts_find(stored, own.items[h])
                                    : -1;
    vault_require(file, kept->into.is_resumed ? stored.count == own.count : stored.count <= SCREE_MAX_HISTORY,
                  "contacts/history_names");
    contacts all = {.state_count = vault_rows(file, "contacts/detector_state"),
                    stored.count,
                    kept->into.is_resumed ? (size_t)sim->host.quantity_count : 0};
    keep_ball_keys(file, &all), all.ball_history = vault_allocate(file, all.ball_count, all.width * sizeof(double)),
                                keep_ball_history(file, &all);
    keep_manifolds(file, &all), allocate_values(file, &all), keep_values(file, &all);
    if (all.balls && all.manifolds && all.anchors && !file->has_failed) {
        index_pairs(kept, &all);
        for (size_t t = 0; t < sim->lists.pairs.tile_count; t++) fill_tile(kept, &all, &sim->lists.pairs.tiles[t]);
        for (size_t k = 0; !file->has_failed && k < sim->lists.pairs.count; k++) fill_manifold(kept, &all, k);
    }
    release(&all);
}
