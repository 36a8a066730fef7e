/* Runs the steps of a simulation on a device. The device then has the true particles, contacts and bonds, and the
 * host's are out of date until they are fetched. After a failure every call does nothing, and the next that can says
 * why. */
#ifndef DEVICE_H
#define DEVICE_H

#include "../engine/equipment.h"
#include "../engine/guards.h"

typedef struct device device;

/* For a prepared simulation. Given NULL or "cpu", it leaves it with none. Every failure is bad input. */
bool device_open(simulation *sim, const char *choice, scree_error *error);

/* These may be given NULL, for the CPU. */
void device_close(device *own);
const char *device_label(const device *own);
bool device_check(const device *own, scree_error *error);
/* The bonds come with the particles. PAIR_LOADS are the pairs and their slots, without their points. */
enum { PARTICLES = 1, PAIR_LOADS = 2, CONTACTS = 4, WHOLE_STATE = PARTICLES | PAIR_LOADS | CONTACTS };
bool device_fetch(device *own, unsigned parts, scree_error *error);
/* Whether the host's particles are out of date. */
bool device_is_ahead(const device *own);
/* The host has changed particles that it fetched. A change that makes the lists stale need not be noted. */
void device_note_edit(device *own);

/* The phases of a step. */
void device_move(device *own, double step);
bool device_build_lists(device *own, bool sorts, scree_error *error);
void device_resolve(device *own, double step);

/* The pieces of the particles come first, and then those of the bonds. */
enum { DEVICE_AUDIT_GRAIN = 128 };
void device_count_energy(device *own, energy_census *pieces, size_t of_particles, size_t count);
void device_count_forces(device *own, size_t boundary, force_tally *all);
/* The furthest that any particle reaches from a line. */
double device_radius(device *own, scree_vec centre, scree_vec axis);

#endif
