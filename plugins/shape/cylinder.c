#include "prism.h"

typedef struct cylinder {
    double diameter, length;
} cylinder;

static const scree_param PARAMS[] = {{SCREE_LENGTH(cylinder, diameter), .help = "or give the radius"},
                                     {SCREE_LENGTH(cylinder, length), .help = "along z"},
                                     {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    const cylinder *shape = self;
    *facts = prism_facts(profile_with_disc((profile){0}, 1, shape->diameter / 2, 0, 0), shape->diameter, shape->length,
                         shape->diameter);
    facts->convex = true;
    return true;
}

SCREE_KERNEL double distance(const cylinder *shape, scree_vec point) {
    return prism_distance(distance_from_axis(point) - shape->diameter / 2, point, shape->length);
}
SCREE_DISTANCE_LOOP(distances, cylinder, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const cylinder *shape = self;
    faces[0] = scree_round_face(point, shape->diameter / 2, 1);
    faces[1] = prism_end(point, shape->length);
    return 2;
}

static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {0}};
static const scree_shape SHAPE = {
    {sizeof SHAPE, SCREE_SHAPE, "cylinder", SCREE_VERSION, "a solid cylinder", PARAMS, sizeof(cylinder), ABILITIES},
    prepare,
    distances};

SCREE_EXPORT(&SHAPE.plugin);
