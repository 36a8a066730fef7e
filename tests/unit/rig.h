/* Loads a scene from text, and holds its particles in given poses. */
#ifndef RIG_H
#define RIG_H

#include "engine/simulation.h"

#include <scree/points.h>
#include <scree/random.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct rig {
    registry plugins;
    scene scene;
    simulation sim;
} rig;

rig *rig_open(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* The species a and b, with one particle of each far apart, and no gravity. `more` adds keys to the scene. */
rig *rig_pair(const char *first_shape, const char *second_shape, const char *material, const char *more);
void rig_close(rig *held);

size_t rig_index(const rig *held, int64_t id);
void rig_place(rig *held, int64_t id, scree_vec position, scree_quat orientation);
/* Finds the forces in the present poses. */
void rig_interact(rig *held);

typedef struct touch {
    int count, patches;
    scree_feature_type feature[2];
    scree_point points[SCREE_MAX_POINTS]; /* those that overlap, in the world, the deepest first */
} touch;

/* A fresh, exact answer from the scene's detector for the two species. */
touch rig_detect(rig *held, int first_species, scree_placed first, int second_species, scree_placed second);

/* The last answer, as the first body takes each pose of a path. With a tolerance, it also has the points that are near.
 */
touch rig_follow(rig *held, const int species[2], const scree_placed *path, int length, scree_placed second,
                 double tolerance);

#define assert_near(value, expected, tolerance)                                                                \
    do {                                                                                                       \
        double seen_ = (value), wanted_ = (expected);                                                          \
        if (!(fabs(seen_ - wanted_) <= (tolerance))) fail_msg("%s is %.9g, not %.9g", #value, seen_, wanted_); \
    } while (0)

#endif
