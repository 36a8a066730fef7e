/* What refuses a start, or stops a run, that could only give a wrong result. The manual gives the reasoning. */
#ifndef GUARDS_H
#define GUARDS_H

#include <scree/output.h>

typedef struct simulation simulation;

/* guard_start.c */
/* The particles that the scene is sure to hold at once, fixed ones too. */
double guards_expected_count(const simulation *sim);
bool guards_check_size(const simulation *sim, scree_error *error);
bool guards_check_overlaps(simulation *sim, scree_error *error);

/* guard_values.c. It names the particle with the lowest id. */
bool guards_check_finite(const simulation *sim, scree_error *error);

/* guard_energy.c */
enum { STEPS_PER_AUDIT = 100 };
/* It holds only doubles, since a checkpoint stores it as an array of them. */
typedef struct energy_ledger {
    /* As of the audit that found the least energy, with what has come and gone since. An infinite total is replaced. */
    double total, potential, scale;
    double supplied;             /* a bound, since then */
    double time, kinetic, power; /* at the last audit */
} energy_ledger;
typedef struct energy_census {
    double count, mass, kinetic, potential, elastic, power, inertia;
    double checksum; /* not finite if any value is not */
    double lowest, overlap;
} energy_census;
/* Of a range of particles, and of bonds. Any thread. */
energy_census guards_count_particles(const simulation *sim, size_t begin, size_t end);
energy_census guards_count_bonds(const simulation *sim, size_t begin, size_t end);
/* False if memory ran out. */
bool guards_take_census(const simulation *sim, energy_census *all);
/* The most that one contact's attraction can set free. */
double guards_attraction(const simulation *sim);
/* `sign` is 1 for a particle that arrives, and -1 for one that leaves. */
void guards_note_particle(simulation *sim, size_t i, double sign);
/* Call it after a step. It also checks that all is finite, and brings the peak overlap up to date. */
bool guards_audit(simulation *sim, energy_ledger *ledger, scree_error *error);

/* guard_walls.c */
enum { MOVE_GRAIN = SCREE_EITHER(256, 1) };
typedef struct earlier_poses {
    double position[3][MOVE_GRAIN], orientation[4][MOVE_GRAIN];
} earlier_poses;
/* Call these around the move of at most MOVE_GRAIN particles, on any thread; and the third when all have moved. */
void guards_note_poses(const simulation *sim, earlier_poses *before, size_t begin, size_t end);
void guards_watch_walls(simulation *sim, const earlier_poses *before, size_t begin, size_t end);
bool guards_check_walls(const simulation *sim, scree_error *error);

#endif
