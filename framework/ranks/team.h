/* Runs the steps of a simulation across ranks. Each has a part of the particles. The first, the lead, also runs all
 * else, on a simulation that has particles only while they are fetched. After a failure on any rank every call does
 * nothing, and the next that can says why. */
#ifndef TEAM_H
#define TEAM_H

#include "../engine/equipment.h"
#include "../engine/findings.h"
#include "../engine/guards.h"
#include "../engine/kept_pairs.h"
#include "../engine/terms.h"
#include "link.h"

typedef struct team team;

/* Every rank prepares the scene, and calls this before any particle is made. It sends nothing. */
bool team_open(simulation *sim, scree_error *error);
/* Once all have prepared it. Any but the lead then calls the second, which returns when the lead closes its own. */
bool team_start(team *crew, scree_error *error);
void team_follow(team *crew);

/* These may be given NULL, for a run on one rank. */
void team_close(team *crew);
/* The lead keeps what it fetches in files there, unless SCREE_SCRATCH names another. */
void team_use_folder(team *crew, const char *results);
int team_size(const team *crew);
bool team_is_follower(const team *crew);
bool team_check(const team *crew, scree_error *error);
/* As device_fetch. The lead may add to what it has fetched, but change nothing. */
bool team_fetch(team *crew, unsigned parts, scree_error *error);
/* Gives the lead all, to change as it likes. The ranks get it again with the next step. */
bool team_take_back(team *crew, scree_error *error);
/* Whether the lead lacks the particles. */
bool team_is_ahead(const team *crew);
void team_drop_pairs(team *crew);
/* The steps after which the work should be counted again. */
long team_patience(const team *crew);
void team_report(team *crew, findings *found);

/* The rest are for the lead. */
size_t team_count(const team *crew);

/* The phases of a step. */
bool team_feed(team *crew, size_t source, scree_error *error);
void team_move(team *crew, double step);
/* It leaves a particle that is not finite, and then `some_lost` stays set. */
bool team_remove_lost(team *crew, scree_error *error);
bool team_build_lists(team *crew, bool sorts, scree_error *error);
void team_resolve(team *crew, double step);

bool team_sum_terms(team *crew, term_sums *sums, scree_error *error);
energy_census team_count_energy(team *crew);
void team_count_forces(team *crew, size_t boundary, force_tally *all);
/* The furthest that any particle reaches from a line. */
double team_radius(team *crew, scree_vec centre, scree_vec axis);

/* Those that were fetched, by their first ids. They have no `places`. */
void team_list_pairs(const team *crew, take_pair *take, void *context);
/* From a file, before the first step. False if memory ran out. */
bool team_adopt_pair(team *crew, const kept_pair *pair);
/* As snapshot_touches, for the fetched particles. The buffer is a bulk one. */
bool team_list_touches(team *crew, buffer *room, scree_list *touches, scree_error *error);

#endif
