/* Particles, pairs and bonds as letters. A plugin's state is in their columns and histories, so it needs no code here.
 */
#include "../scene/sizes.h"
#include "state.h"

/* A solid that is not its species' own goes as the numbers in which it differs, and is made anew. */
typedef struct difference {
    size_t param;
    double value;
} difference;

void pack_particle(team *crew, parcel *into, const simulation *from, size_t i) {
    const scree_particles *p = &from->store.particles;
    const scree_solid *solid = p->solid[i], *nominal = from->species[p->species[i]].solid;
    const scree_param *params = solid->plugin->params;
    difference own[MOST_KEYS];
    size_t count = 0;
    for (size_t k = 0; solid != nominal && params && params[k].name && count < MOST_KEYS; k++)
        if (sizes_differs(solid, nominal, &params[k]))
            own[count++] = (difference){k, scree_solid_number(solid, &params[k])};
    const size_t row_bytes = store_row_bytes(&from->store);
    char *row =
        parcel_add(crew, into, solid == nominal ? PARTICLE : SIZED_PARTICLE, p->id[i], row_bytes + count * sizeof *own);
    if (row) store_read_row(&from->store, i, row), memcpy(row + row_bytes, own, count * sizeof *own);
}

static const scree_solid *make_solid(team *crew, const simulation *into, int species, const letter *sent) {
    const instance *shape = &into->scene->species[species].shape;
    const size_t row_words = store_row_bytes(&into->store) / 8,
                 count = (sent->words - row_words) * 8 / sizeof(difference);
    const difference *own = (const difference *)((const char *)content_of(sent) + 8 * row_words);
    const scree_param *params[MOST_KEYS];
    double values[MOST_KEYS];
    for (size_t k = 0; k < count; k++) params[k] = &shape->plugin->params[own[k].param], values[k] = own[k].value;
    return sizes_vary(&into->scene->reader, shape, count, params, values, &crew->error);
}

bool unpack_particle(team *crew, simulation *into, const letter *sent) {
    store *all = &into->store;
    scree_particles *p = &all->particles;
    const size_t i = p->count;
    if (i == all->capacity && !store_reserve(all, i + i / 4 + 1)) return run_out_of_memory(crew), false;
    store_write_row(all, i, content_of(sent)), all->listed_index[i] = NOT_LISTED;
    p->solid[i] =
        sent->kind == PARTICLE ? into->species[p->species[i]].solid : make_solid(crew, into, p->species[i], sent);
    if (!p->solid[i]) return crew->is_faulty = true, false;
    return p->count++, true;
}

void pack_pair(team *crew, parcel *into, const kept_pair *pair) {
    const size_t head = pair->manifold ? sizeof *pair->manifold : 0,
                 values = kept_pair_bytes(pair, crew->sim->lists.history_count);
    pair_key *key = parcel_add(crew, into, pair->manifold ? MANIFOLD_PAIR : BALL_PAIR, pair->key.first,
                               sizeof *key + head + values);
    if (!key) return;
    *key = pair->key;
    if (head) memcpy(key + 1, pair->manifold, head);
    if (values) memcpy((char *)(key + 1) + head, pair->values, values);
}

kept_pair unpack_pair(const letter *sent) {
    const pair_key *key = content_of(sent);
    const kept_manifold *manifold = (const kept_manifold *)(key + 1);
    return sent->kind == BALL_PAIR ? (kept_pair){*key, NULL, key + 1} : (kept_pair){*key, manifold, manifold + 1};
}

typedef struct packed_bond {
    bond own;
    bond_result result;
    double history[];
} packed_bond;

bond *pack_bond(team *crew, parcel *into, const bonds *from, size_t number) {
    packed_bond *made = parcel_add(crew, into, BOND, from->items[number].keys[0] - crew->sim->fixed_made,
                                   sizeof *made + from->stride * sizeof(double));
    if (!made) return NULL;
    made->own = from->items[number], made->result = from->results[number];
    for (size_t h = 0; h < from->stride; h++) made->history[h] = from->history[number * from->stride + h];
    /* As bonds_find_ends leaves one whose particle has gone. */
    if (into == &crew->dead_bonds) made->own.is_intact = false, made->result = (bond_result){.lost = made->result.lost};
    return &made->own;
}

void unpack_bond(team *crew, bonds *into, const letter *sent) {
    const packed_bond *given = content_of(sent);
    if (!bonds_append_used(into, given->own, given->result, given->history)) run_out_of_memory(crew);
}

void take_deliveries(team *crew) {
    EACH_LETTER(sent, &crew->post.in) {
        if (sent->kind == PARTICLE || sent->kind == SIZED_PARTICLE) unpack_particle(crew, &crew->part, sent);
        else if (sent->kind != BOND) parcel_copy(crew, &crew->arrived_pairs, sent);
        else if (((const bond *)content_of(sent))->is_intact) unpack_bond(crew, &crew->part.bonds, sent);
        else parcel_copy(crew, &crew->dead_bonds, sent);
    }
    parcel_release(&crew->post.in);
}
