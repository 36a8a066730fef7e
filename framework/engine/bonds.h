/* The bond store: keeps the bonds and their history, and sums their forces in an order that ids alone decide. */
#ifndef BONDS_H
#define BONDS_H

#include "../scene/scene.h"
#include "buffer.h"

#include <scree/bond.h>
#include <scree/output.h>

typedef struct simulation simulation;

typedef struct bond {
    uint32_t keys[2];   /* each an id plus the count of fixed particles; the lower first */
    uint32_t places[2]; /* in the particle store */
    uint32_t group;     /* its entry in the scene's list */
    bool is_intact;     /* until it breaks, or a particle of it leaves */
    bool is_copy;       /* another rank has its first particle, and speaks for it */
    double rest_length;
    scree_vec rest_axis; /* in the first body's frame */
    scree_quat relative; /* the first body's orientation in the second's frame, when it was made */
} bond;

/* The force is on the first, and each torque is about its particle's centre. Each end reads two adjacent vectors. */
typedef struct bond_result {
    scree_vec first_torque, force, second_torque;
    double energy, lost;
} bond_result;

typedef struct bonds {
    /* Neighbours lie together, for the cache's sake. No result depends on the order. */
    bond *items;
    bond_result *results;
    double *history; /* `stride` values for each */
    size_t count, stride;

    bool is_bulk;                   /* see bulk.h */
    bool is_by_place;               /* on a rank, which has few of the keys: `first` goes by the places in the store */
    size_t linked_count, key_count; /* the bonds and the particles that the next two cover */
    /* Key k has touches[first[k]] up to [first[k + 1]], by its partners' ids: twice a bond's number, plus its end. */
    uint32_t *first, *touches;

    uint32_t *breaking; /* in this step */
    uint32_t breaking_count;
    scree_breakage *breakages;
    size_t breakage_count;
    double released;
    buffer first_room, touch_room, place_room, breaking_room;
} bonds;

static inline double bond_mass(const bond *own, const scree_particles *p) {
    return 1 / (p->inverse_mass[own->places[0]] + p->inverse_mass[own->places[1]]);
}
static inline double bond_radius(const bond *own, const scree_particles *p) {
    return scree_min(p->reach[own->places[0]], p->reach[own->places[1]]);
}

/* bond_store.c. All fail only for want of memory. */
bool bonds_append(bonds *all, bond made);
/* For one that has been at work elsewhere. */
bool bonds_append_used(bonds *all, bond made, bond_result result, const double *history);
/* Brings `first` and `touches` up to date. */
bool bonds_link(bonds *all, size_t key_count);
/* Whether one that is linked and intact joins two particles. */
bool bonds_hold(const bonds *all, uint32_t key, uint32_t other);
/* Call it whenever the particles have been reordered, added or removed. */
bool bonds_find_particles(simulation *sim);
/* Its last part, for one bond, once `place_room` has the place of each key. Any thread. */
void bonds_find_ends(const bonds *all, size_t number);
scree_bond_bounds bond_bounds(const bond *own, const scree_particles *p, const scene *loaded);
size_t bonds_bytes_each(const bonds *all);
/* The first keeps the record of those that broke. */
void bonds_release_items(bonds *all);
void bonds_release(bonds *all);

/* bonding.c */
/* Spheres to be joined: the run's, or an agglomerate's. */
typedef struct joining {
    const scree_host *host;
    const scree_particles *particles;
    scree_cell cell;
    int64_t first_key; /* that of the id 0 */
    size_t key_count;
    bonds *made;
} joining;
bool bonds_join(const joining *job, scene *loaded, size_t group, scree_error *error);
/* Makes those that are due at the start of the present stage. */
bool bonds_begin_stage(simulation *sim, scree_error *error);

typedef struct step_bound {
    double step;  /* that the bonds alone would call for */
    double limit; /* up to which they are sure to be stable */
} step_bound;
void bonds_bound_step(const bonds *all, const scree_particles *p, const scene *loaded, step_bound *least);

/* bonds.c */
bool bonds_resolve(simulation *sim, double step);
/* Its first part, for a range of bonds. It leaves those that break in `breaking`. Any thread. */
void bonds_resolve_range(simulation *sim, size_t begin, size_t end, double step);
/* Adds the results to the applied loads of a range of particles. Any thread. */
void bonds_add_loads(const simulation *sim, size_t begin, size_t end);

/* bond_survey.c */
/* From its second particle to the nearest image of its first. */
scree_vec bonds_apart(const simulation *sim, const bond *own);
bool bonds_note_breakages(simulation *sim);
/* Its parts. The first takes a bond away, on any thread. The second puts in order those that follow `before`. */
scree_breakage bonds_break(const simulation *sim, size_t number);
void bonds_settle_breakages(bonds *all, size_t before);
scree_bond_totals bonds_total(const bonds *all);
bool bonds_list(const simulation *sim, buffer *room, scree_list *joints);

#endif
