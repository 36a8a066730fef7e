/* A law or a bond under test, by itself. A bond is dressed as a law, so that the two share their checks. */
#ifndef PROBE_H
#define PROBE_H

#include "../contact_rig.h"
#include "trial.h"

/* Of two of the trial's grains, pressed by 0.5% of their diameter. */
#define PROBE_RADIUS 2.5e-3
#define PROBE_MASS 4e-4
#define PROBE_DEPTH 5e-5
/* Steps so long that no damper is felt, and as short as a real impact's. */
#define SLOW_STEP 100.0
#define FAST_STEP 1e-6

typedef struct probe {
    scree_laws laws; /* the one alone */
    const scree_law *law;
    materials *materials;                           /* NULL for a bond */
    double coefficients[2][SCREE_MAX_COEFFICIENTS]; /* for the first material against the second, and the reverse */
} probe;

typedef bool probe_check(probe *held, scree_error *error);

/* A bond is checked twice: pressed, and stretched. */
bool probe_try(const subject *tested, probe_check *check, scree_error *error);
/* Gives this value to the stiffness, which must be open. */
void probe_set_stiffness(probe *held, double value);
/* Of a bond. */
bool probe_has_broken(const contact_rig *rig);
void probe_open_rig(const probe *held, contact_rig *rig, bool is_swapped);

#endif
