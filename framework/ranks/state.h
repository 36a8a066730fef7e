/* What the files of a team share. Those of its functions that take an order run on every rank together. */
#ifndef RANKS_STATE_H
#define RANKS_STATE_H

#include "../engine/simulation.h"
#include "mail.h"
#include "ranks.h"

#include <scree/ranks.h>

/* The particles that one rank shows to another, and those that it is shown. */
typedef struct border {
    int rank;
    uint32_t *shown;
    size_t shown_count, ghost_count;
} border;

/* Where a rank's particles are. */
typedef struct territory {
    scree_box box;
    double most_reach;
} territory;

/* Each but the counts of events is a sum over the steps. */
typedef struct workload {
    double steps, most_work, mean_work, most_seconds, mean_seconds, ghosts, ghost_bytes, neighbours;
    double builds, cuts, migrants;
} workload;

struct team {
    simulation part; /* first, so that a service finds the rest from it. Its ghosts lie past its store's count. */
    simulation *sim;
    const rank_link *link;
    const scree_across_ranks_table *solver;
    bool has_started, is_faulty /* this rank */, has_failed /* as all know */;
    scree_error error;
    struct order *order;
    tally answer; /* to the last order */
    post_office post;

    /* As of the last build. */
    buffer listed_ids;
    id_map places;
    border *borders;
    size_t border_count, ghost_count;
    territory *territories;
    buffer shown_values, ghost_values;
    bool has_fresh_ghosts;
    double longest_bond;

    parcel arrived_pairs, dead_bonds;

    buffer work; /* a float for each listed particle */
    bool is_weighed, has_cuts;
    long unweighed_steps, patience;
    double excess_work;             /* of the busiest rank in a step, over the mean */
    double busy_seconds, lost_work; /* since it was weighed; and for want of balance, since the last cuts */
    workload load;

    /* The lead's. */
    unsigned fetched;
    bool has_all;                    /* and the parts have nothing */
    size_t count;                    /* in the parts */
    size_t dealt_count, dealt_bonds; /* so many of those that it holds are in the parts too */
    parcel pairs;
    id_map fetched_places;
    buffer *touches;
    size_t touch_count;
    term_sums *sums;
};

typedef enum order_kind {
    DEAL,
    FEED,
    MOVE,
    REMOVE_LOST,
    BUILD,
    RESOLVE,
    SUM_TERMS,
    COUNT_ENERGY,
    COUNT_FORCES,
    MEASURE_RADIUS,
    FETCH,
    LIST_TOUCHES,
    EMPTY,
    WEIGH,
    DISMISS
} order_kind;

typedef struct order {
    order_kind kind;
    size_t number; /* of a source or a boundary, or the parts to fetch */
    double step;
    bool sorts, is_all, has_added_loads;
    force_tally forces;
    scree_vec centre, axis;
    /* Filled in as it is sent: what the lead decides. */
    struct setting_of_step {
        double time, stage_start, next_step, wall_stride, floor, max_reach, least_thickness, skin, lookahead;
        long steps;
        int64_t free_made;
        int stage;
    } now;
    struct stance {
        scree_placed pose, last_pose;
        scree_vec velocity, spin;
        double speed, travel;
    } stances[];
} order;

typedef void obey_order(team *crew, const order *given);

/* orders.c */
/* Returns false after any failure. */
bool give_order(team *crew, order given);
/* Marks this rank as failed. All learn of it at the next `combine`. */
void run_out_of_memory(team *crew);
/* Leaves the sum in `answer`. */
bool combine(team *crew, tally own);

static inline bool all_are_well(team *crew) { return combine(crew, (tally){0}); }

static inline bool is_lead(const team *crew) { return crew->link->rank == 0; }

/* freight.c. A failure marks this rank. */
void pack_particle(team *crew, parcel *into, const simulation *from, size_t i);
bool unpack_particle(team *crew, simulation *into, const letter *sent);
void pack_pair(team *crew, parcel *into, const kept_pair *pair);
kept_pair unpack_pair(const letter *sent);
/* Returns the copy, or NULL. */
bond *pack_bond(team *crew, parcel *into, const bonds *from, size_t number);
void unpack_bond(team *crew, bonds *into, const letter *sent);
/* Puts what the last exchange brought into this rank's part. */
void take_deliveries(team *crew);

/* balance.c */
/* Counts each listed particle's work, before the store changes; only once for each build. */
obey_order obey_weigh;
/* By the count alone, of the particles that the lead has. */
bool cut_afresh(team *crew);
/* Makes new cuts, if they would pay. */
bool rebalance(team *crew, bool *has_cut);
int owner_of(const team *crew, const scree_particles *p, size_t i);
double thread_seconds(void);

/* domains.c */
obey_order obey_build, obey_empty;

/* ghosts.c */
/* Appends them to the store. Any that a bond of this length could reach is among them. */
bool find_ghosts(team *crew, double bond_range);
/* Without `is_whole`, only what a step needs. */
void refresh_ghosts(team *crew, bool is_whole);
size_t bytes_per_ghost(team *crew);
void release_ghosts(team *crew);

/* ties.c: the bonds of a part */
/* A bound on the length of this rank's. */
double bond_range(team *crew);
double bond_length(const simulation *sim, size_t number);
/* Posts each to the next owners of its particles. */
void send_bonds(team *crew, const int *owners);
/* Once the ghosts are there. */
void tie_bonds(team *crew, size_t own_count);

/* dealing.c */
/* Gives the parts what the lead has added. */
bool deal(team *crew);
obey_order obey_deal;

/* fetching.c */
obey_order obey_fetch, obey_list_touches;
/* The parts are about to change. */
void release_fetched(team *crew);

/* feeding.c */
obey_order obey_feed;
double greatest_of_ranks(const scree_host *host, double value);
int64_t total_of_ranks(const scree_host *host, int64_t value);

/* steps.c */
obey_order obey_move, obey_remove_lost, obey_resolve;

/* surveys.c */
obey_order obey_sum_terms, obey_count_energy, obey_count_forces, obey_measure_radius;

#endif
