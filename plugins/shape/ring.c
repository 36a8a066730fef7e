#include "prism.h"

typedef struct ring {
    double diameter, bore, length;
} ring;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(ring, diameter), .help = "outer; or give the radius", .example = "10 mm"},
    {SCREE_LENGTH(ring, bore), .help = "the hole's diameter", .example = "6 mm"},
    {SCREE_LENGTH(ring, length), .help = "along z", .example = "10 mm"},
    {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal;
    const ring *shape = self;
    if (shape->bore >= shape->diameter)
        return scree_fail(error, "the bore of %g m must be under the diameter of %g m", shape->bore, shape->diameter);
    profile section =
        profile_with_disc(profile_with_disc((profile){0}, 1, shape->diameter / 2, 0, 0), -1, shape->bore / 2, 0, 0);
    *facts = prism_facts(section, shape->diameter, shape->length, (shape->diameter - shape->bore) / 2);
    return true;
}

SCREE_KERNEL double distance(const ring *shape, scree_vec point) {
    double r = distance_from_axis(point);
    return prism_distance(scree_max(r - shape->diameter / 2, shape->bore / 2 - r), point, shape->length);
}
SCREE_DISTANCE_LOOP(distances, ring, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const ring *shape = self;
    faces[0] = scree_round_face(point, shape->diameter / 2, 1);
    faces[1] = scree_round_face(point, shape->bore / 2, -1);
    faces[2] = prism_end(point, shape->length);
    return 3;
}
SCREE_ON_DEVICE(faces, ring)

static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "ring", SCREE_VERSION,
                                   "a Raschig ring: a cylinder with one bore", PARAMS, sizeof(ring), ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
