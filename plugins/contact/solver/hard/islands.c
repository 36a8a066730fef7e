/* Puts the contacts in an order that depends only on the particles' ids and on which of them are close. */
#include "../carve.h"
#include "hard.h"

#include <stdlib.h>
#include <string.h>

enum { COLOURS = 64 };

/* A particle, and the first pair that it is first in. */
typedef struct owner {
    int64_t id;
    uint32_t pair;
} owner;

typedef struct entry {
    uint32_t pair, island;
    int colour;
} entry;

typedef struct workspace {
    owner *owners;
    entry *entries;
    uint32_t *parents, *by_colour, *numbers;
    uint64_t *colours; /* a bit for each that a particle's contacts have */
    contact_point *points;
} workspace;

/* Returns the bytes needed. */
static size_t lay_out(char *block, stepping *now, workspace *work, size_t points) {
    const size_t bodies = now->world->host->particles->count + 1, contacts = now->contact_count;
    size_t used = 0;
    now->bodies = carve(block, &used, bodies + now->world->host->wall_count, sizeof *now->bodies);
    now->contacts = carve(block, &used, contacts, sizeof *now->contacts);
    now->islands = carve(block, &used, contacts, sizeof *now->islands);
    now->first_link = carve(block, &used, bodies + 1, sizeof *now->first_link);
    now->links = carve(block, &used, 2 * contacts, sizeof *now->links);
    now->by_rank = carve(block, &used, contacts, sizeof *now->by_rank);
    now->tournament = carve(block, &used, 2 * contacts, sizeof *now->tournament);
    work->owners = carve(block, &used, bodies, sizeof *work->owners);
    work->entries = carve(block, &used, contacts, sizeof *work->entries);
    work->parents = carve(block, &used, bodies, sizeof *work->parents);
    work->numbers = carve(block, &used, bodies, sizeof *work->numbers);
    work->by_colour = carve(block, &used, contacts, sizeof *work->by_colour);
    work->colours = carve(block, &used, bodies, sizeof *work->colours);
    work->points = carve(block, &used, points, sizeof *work->points);
    return used;
}

static int by_id(const void *left, const void *right) {
    const owner *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

/* The host lists each particle's pairs together, in the order of its partners' ids. */
static void rank_pairs(const scree_world *world, workspace *work) {
    const scree_pairs *lists = world->pairs;
    size_t owners = 0, count = 0;
    for (uint32_t k = 0, last = UINT32_MAX; k < lists->count; k++)
        if (lists->manifolds[k].point_count && lists->pairs[k].first != last)
            work->owners[owners++] = (owner){world->host->particles->id[last = lists->pairs[k].first], k};
    qsort(work->owners, owners, sizeof *work->owners, by_id);
    for (const owner *own = work->owners; own < work->owners + owners; own++)
        for (uint32_t k = own->pair; k < lists->count && lists->pairs[k].first == lists->pairs[own->pair].first; k++)
            if (lists->manifolds[k].point_count) work->entries[count++] = (entry){k};
}

static uint32_t root_of(uint32_t *parents, uint32_t i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
}

/* What cannot move joins nothing, so the other body stands in for it. */
static void free_ends(const stepping *now, uint32_t index, uint32_t ends[2]) {
    const scree_pair *pair = &now->world->pairs->pairs[index];
    ends[0] = now->world->host->particles->inverse_mass[pair->first] > 0 ? pair->first : pair->second;
    ends[1] = now->world->pairs->manifolds[index].is_wall ? pair->first : pair->second;
}

/* In the order of ids, each contact takes the first colour that neither body has. The last colour takes all the rest.
 */
static void join_and_colour(const stepping *now, workspace *work) {
    const size_t particles = now->world->host->particles->count;
    for (uint32_t i = 0; i < particles; i++) work->parents[i] = i, work->colours[i] = 0, work->numbers[i] = UINT32_MAX;
    for (entry *own = work->entries; own < work->entries + now->contact_count; own++) {
        uint32_t ends[2];
        free_ends(now, own->pair, ends);
        own->colour =
            __builtin_ctzll(~(work->colours[ends[0]] | work->colours[ends[1]]) | UINT64_C(1) << (COLOURS - 1));
        for (int b = 0; b < 2; b++) work->colours[ends[b]] |= UINT64_C(1) << own->colour;
        uint32_t root = root_of(work->parents, ends[0]);
        work->parents[root_of(work->parents, ends[1])] = root;
    }
}

static void count_islands(stepping *now, workspace *work) {
    for (entry *own = work->entries; own < work->entries + now->contact_count; own++) {
        uint32_t ends[2];
        free_ends(now, own->pair, ends);
        uint32_t *number = &work->numbers[root_of(work->parents, ends[0])];
        if (*number == UINT32_MAX) now->islands[ *number = (uint32_t)now->island_count++] = (island){0};
        now->islands[own->island = *number].count++;
    }
    for (size_t k = 0, begin = 0; k < now->island_count; k++)
        now->islands[k].begin = begin, begin += now->islands[k].count, now->islands[k].count = 0;
}

static void place_contacts(stepping *now, workspace *work) {
    const scree_pairs *lists = now->world->pairs;
    const scree_host *host = now->world->host;
    rigid_body *walls = &now->bodies[host->particles->count];
    for (size_t w = 0; w < host->wall_count; w++)
        walls[w] = (rigid_body){{host->walls[w].velocity, host->walls[w].spin}};
    uint32_t first[COLOURS + 1] = {0};
    for (size_t k = 0; k < now->contact_count; k++) first[work->entries[k].colour + 1]++;
    for (int colour = 1; colour < COLOURS; colour++) first[colour] += first[colour - 1];
    for (uint32_t k = 0; k < now->contact_count; k++) work->by_colour[first[work->entries[k].colour]++] = k;
    for (size_t k = 0; k < now->contact_count; k++) {
        const entry *own = &work->entries[work->by_colour[k]];
        const scree_pair *pair = &lists->pairs[own->pair];
        island *home = &now->islands[own->island];
        now->by_rank[work->by_colour[k]] = (uint32_t)(home->begin + home->count);
        now->contacts[home->begin + home->count++] = (contact){
            {&now->bodies[pair->first], (lists->manifolds[own->pair].is_wall ? walls : now->bodies) + pair->second},
            .count = lists->manifolds[own->pair].point_count,
            .colour = own->colour == COLOURS - 1 ? CROWDED : own->colour,
            .pair = own->pair,
            .rank = work->by_colour[k]};
    }
    for (size_t k = 0; k < now->contact_count; k++)
        now->contacts[k].points = work->points, work->points += now->contacts[k].count;
}

static void link_bodies(const stepping *now) {
    const size_t particles = now->world->host->particles->count;
    uint32_t *first = memset(now->first_link, 0, (particles + 2) * sizeof *now->first_link), ends[2];
    for (size_t k = 0; k < now->contact_count; k++)
        free_ends(now, now->contacts[k].pair, ends), first[ends[0]]++, first[ends[1]] += ends[1] != ends[0];
    for (size_t i = 0; i <= particles; i++) first[i + 1] += first[i];
    for (uint32_t k = 0; k < now->contact_count; k++) {
        free_ends(now, now->contacts[k].pair, ends);
        for (int b = 0; b <= (ends[1] != ends[0]); b++) now->links[--first[ends[b]]] = k;
    }
}

bool arrange_islands(stepping *now) {
    const scree_pairs *lists = now->world->pairs;
    size_t points = 0;
    for (size_t k = 0; k < lists->count; k++)
        now->contact_count += lists->manifolds[k].point_count > 0, points += lists->manifolds[k].point_count;
    workspace work;
    char *block = now->world->workspace(now->world, 0, lay_out(NULL, now, &work, points));
    if (!block) return false;
    lay_out(block, now, &work, points);
    rank_pairs(now->world, &work);
    join_and_colour(now, &work);
    count_islands(now, &work);
    place_contacts(now, &work);
    link_bodies(now);
    return true;
}
