/* The conformance checks. Each passes, or fails with the mistake that it saw. */
#ifndef CHECKS_H
#define CHECKS_H

#include "probe.h"

typedef struct check {
    const char *name;
    /* One of these three. */
    bool (*alone)(const subject *tested, scree_error *error);
    probe_check *on_probe;
    bool (*on_trial)(trial *tried, scree_error *error);
    const char *changes;                         /* to the trial, by name */
    bool (*applies)(const scree_plugin *plugin); /* NULL if it always does */
} check;

/* Each ends with {0}. The first comes before those of a plugin's own kind, and the next two after. */
extern const check FIRST_CHECKS[], LAST_CHECKS[], RESUME_CHECKS[];
extern const check SHAPE_CHECKS[], DETECTOR_CHECKS[], LAW_CHECKS[], SOLVER_CHECKS[], INTEGRATOR_CHECKS[],
    BOUNDARY_CHECKS[], SOURCE_CHECKS[], OUTPUT_CHECKS[], FIELD_CHECKS[];
/* In place of all those. */
extern const check BACKEND_CHECKS[];

/* any.c. Takes a trial to its end, and gives a digest of where its particles are. */
bool run_to_end(trial *tried, uint64_t *digest, scree_error *error);

#endif
