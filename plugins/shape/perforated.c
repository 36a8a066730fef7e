#include "prism.h"

typedef struct perforated {
    double diameter, length, bore, pitch_diameter;
    long holes;
    centres axes;
} perforated;

enum { CENTRE_HOLE_FROM = 7 };

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(perforated, diameter), .help = "outer; or give the radius", .example = "10 mm"},
    {SCREE_LENGTH(perforated, length), .help = "along z", .example = "10 mm"},
    {SCREE_PARAM(perforated, holes), SCREE_INTEGER, NULL, SCREE_BETWEEN, 1, MAX_CENTRES,
     .help = "on a circle; of 1, or of 7 and more, one is in the centre", .example = "4"},
    {SCREE_LENGTH(perforated, bore), .help = "each hole's diameter", .example = "2.8 mm"},
    {SCREE_LENGTH(perforated, pitch_diameter), .fallback = SCREE_OPTIONAL,
     .help = "of the holes' circle; by default, the webs and the outer wall are equally thick"},
    {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal;
    perforated *shape = self;
    int central = shape->holes == 1 || shape->holes >= CENTRE_HOLE_FROM, around = (int)shape->holes - central;
    double radius = shape->diameter / 2, wall = radius - shape->bore / 2, pitch = 0;
    if (around) {
        double spacing =
            scree_min(2 * sin(SCREE_PI / around), central ? 1 : 2); /* between axes, over the pitch radius */
        pitch = isnan(shape->pitch_diameter) ? (radius + shape->bore / 2) / (1 + spacing) : shape->pitch_diameter / 2;
        wall = scree_min(wall - pitch, spacing * pitch - shape->bore);
    }
    if (wall <= 0)
        return scree_fail(error, "%ld holes of %g m do not fit in a diameter of %g m", shape->holes, shape->bore,
                          shape->diameter);
    shape->axes = centres_on_circle(around, pitch);
    shape->axes.count += central;
    profile section = profile_with_disc((profile){0}, 1, radius, 0, 0);
    for (int k = 0; k < shape->axes.count; k++)
        section = profile_with_disc(section, -1, shape->bore / 2, shape->axes.x[k], shape->axes.y[k]);
    *facts = prism_facts(section, shape->diameter, shape->length, wall);
    return true;
}

SCREE_KERNEL double distance(const perforated *shape, scree_vec point) {
    double to_hole = shape->bore / 2 - vec_norm(from_nearest_centre(&shape->axes, point));
    return prism_distance(scree_max(distance_from_axis(point) - shape->diameter / 2, to_hole), point, shape->length);
}
SCREE_DISTANCE_LOOP(distances, perforated, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const perforated *shape = self;
    faces[0] = scree_round_face(point, shape->diameter / 2, 1);
    faces[1] = scree_round_face(from_nearest_centre(&shape->axes, point), shape->bore / 2, -1);
    faces[2] = prism_end(point, shape->length);
    return 3;
}
SCREE_ON_DEVICE(faces, perforated)

static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "perforated", SCREE_VERSION,
                                   "a cylinder with several bores", PARAMS, sizeof(perforated), ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
