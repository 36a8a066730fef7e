#include "prism.h"

typedef struct cylinder {
    double diameter, length;
} cylinder;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(cylinder, diameter), .help = "or give the radius", .example = "10 mm"},
    {SCREE_LENGTH(cylinder, length), .help = "along z", .example = "10 mm"},
    {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    const cylinder *shape = self;
    *facts = prism_facts(profile_with_disc((profile){0}, 1, shape->diameter / 2, 0, 0), shape->diameter, shape->length,
                         shape->diameter);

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
SCREE_ON_DEVICE(faces, cylinder)

static scree_vec support(const void *self, scree_vec direction) {
    const cylinder *shape = self;
    double out = shape->diameter / 2 / scree_max(distance_from_axis(direction), SCREE_TINY);
    return vec(direction.x * out, direction.y * out, copysign(shape->length / 2, direction.z));
}

static void feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    const cylinder *shape = self;
    scree_vec rim = support(self, direction);
    double lean = distance_from_axis(direction);
    if (lean < slope) {
        scree_disc_feature(found, vec(0, 0, rim.z), vec(0, 0, copysign(1, rim.z)), shape->diameter / 2);
        return;
    }
    scree_sym radii =
        sym_scale(sym_outer(vec(-direction.y, direction.x, 0)), shape->diameter / 2 / (lean * lean * lean));
    if (fabs(direction.z) < slope) scree_line_feature(found, SCREE_SIDE, rim, vec(rim.x, rim.y, -rim.z), radii);
    else scree_point_feature(found, SCREE_RIM, rim, radii);
}

static const scree_support_table SUPPORT = {support, feature};
static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {SCREE_SUPPORT, &SUPPORT}, {0}};
static const scree_shape SHAPE = {
    {sizeof SHAPE, SCREE_SHAPE, "cylinder", SCREE_VERSION, "a solid cylinder", PARAMS, sizeof(cylinder), ABILITIES},
    prepare,
    distances};

SCREE_EXPORT(&SHAPE.plugin);
