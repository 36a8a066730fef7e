/* The bodies that the bonds hold together. */
#ifndef PIECES_H
#define PIECES_H

#include <scree/output.h>

#include <stdlib.h>

typedef struct piece {
    size_t count;
    double mass, volume;
    scree_vec centre, velocity;
    int64_t first_id;
    uint32_t root;
} piece;

typedef struct pieces {
    scree_list joints;
    uint32_t *root;    /* for each particle, the one that stands for its piece */
    scree_vec *offset; /* from that one, along the bonds, and so unbroken by periodic faces */
    piece *items;      /* of the free particles, the heaviest first */
    size_t count;
} pieces;

/* It halves the path as it goes. */
static inline uint32_t piece_root(pieces *all, uint32_t i, scree_vec *offset) {
    for (*offset = vec(0, 0, 0); all->root[i] != i; i = all->root[i]) {
        const uint32_t parent = all->root[i];
        all->offset[i] = vec_add(all->offset[i], all->offset[parent]), all->root[i] = all->root[parent];
        *offset = vec_add(*offset, all->offset[i]);
    }
    return i;
}

static inline int heaviest_first(const void *left, const void *right) {
    const piece *a = left, *b = right;
    return a->mass != b->mass ? (a->mass < b->mass) - (a->mass > b->mass)
                              : (a->first_id > b->first_id) - (a->first_id < b->first_id);
}

static inline void pieces_join(pieces *all, const scree_host *host) {
    const scree_particles *p = host->particles;
    for (uint32_t i = 0; i < p->count; i++) all->root[i] = i;
    for (size_t k = 0; k < all->joints.count; k++) {
        const scree_joint *joint = (const scree_joint *)all->joints.items + k;
        if (p->id[joint->first] < 0) continue;
        scree_vec to_first, to_second;
        const uint32_t a = piece_root(all, joint->first, &to_first), b = piece_root(all, joint->second, &to_second);
        if (a != b) all->root[b] = a, all->offset[b] = vec_sub(vec_sub(to_first, joint->apart), to_second);
    }
}

/* Release them even after a failure. */
static inline bool pieces_find(pieces *all, scree_results *results, const scree_snapshot *now, scree_error *error) {
    const scree_particles *p = now->host->particles;
    *all = (pieces){.root = calloc(p->count + 1, sizeof *all->root),
                    calloc(p->count + 1, sizeof *all->offset),
                    calloc(p->count + 1, sizeof *all->items)};
    if (!all->root || !all->offset || !all->items) return scree_fail(error, "out of memory");
    if (!results->joints(results, &all->joints, error)) return false;
    pieces_join(all, now->host);
    for (const uint32_t *i = now->order; i < now->order + now->free_count; i++) {
        scree_vec offset;
        const uint32_t root = piece_root(all, *i, &offset);
        piece *own = &all->items[root];
        all->root[*i] = root, all->offset[*i] = offset;
        if (own->count++ == 0) own->first_id = p->id[*i], own->root = root;
        own->mass += p->mass[*i], own->volume += p->solid[*i]->facts.volume;
        own->centre = vec_step(own->centre, p->mass[*i], offset),
        own->velocity = vec_step(own->velocity, p->mass[*i], scree_get(p->velocity, *i));
    }
    for (size_t i = 0; i < p->count; i++) {
        piece own = all->items[i];
        if (!own.count) continue;
        own.centre = vec_step(scree_get(p->position, i), 1 / own.mass, own.centre),
        own.velocity = vec_scale(own.velocity, 1 / own.mass);
        all->items[all->count++] = own;
    }
    qsort(all->items, all->count, sizeof *all->items, heaviest_first);
    return true;
}

static inline void pieces_release(pieces *all) { free(all->root), free(all->offset), free(all->items); }

static inline bool needs_bonds(void *self, const scree_host *host, scree_error *error) {
    return (void)self, host->has_bonds || scree_fail(error, "the scene has no bonds");
}

#endif
