/* Round lobes about a solid core, which reaches out to where neighbouring lobes meet. */
#include "prism.h"

typedef struct lobed {
    long lobes;
    double diameter, lobe_diameter, length;
    centres axes;
    double core_radius;
} lobed;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(lobed, lobes), SCREE_INTEGER, NULL, SCREE_BETWEEN, 2, MAX_CENTRES,
     .help = "3 for a trilobe, 4 for a quadrilobe; the first is on x", .example = "3"},
    {SCREE_LENGTH(lobed, diameter), .help = "of the circle around all the lobes", .example = "10 mm"},
    {SCREE_LENGTH(lobed, lobe_diameter), .help = "large enough for neighbouring lobes to meet", .example = "5 mm"},
    {SCREE_LENGTH(lobed, length), .help = "along z", .example = "10 mm"},
    {0}};

/* From the axis to the outline, at an angle from the middle of a lobe. */
static double outline(double offset, double radius, double angle) {
    double across = offset * sin(angle);
    return offset * cos(angle) + sqrt(scree_max(radius * radius - across * across, 0));
}

static profile integrate(const lobed *shape, double offset) {
    enum { SLICES = 1024 };
    double lobes = (double)shape->lobes, slice = SCREE_PI / lobes / SLICES;
    profile section = {0};
    for (int k = 0; k < SLICES; k++) {
        double angle = (k + 0.5) * slice, r = outline(offset, shape->lobe_diameter / 2, angle),
               polar = lobes * slice * r * r * r * r / 2;
        double share_of_x =
            shape->lobes == 2 ? cos(angle) * cos(angle) : 0.5; /* from three lobes up, all directions are alike */
        section = (profile){section.area + lobes * slice * r * r, section.xx + polar * share_of_x,
                            section.yy + polar * (1 - share_of_x)};
    }
    /* Each lobe is bare from its tip round to where it meets the next. */
    double half_angle = SCREE_PI / lobes, crease = outline(offset, shape->lobe_diameter / 2, half_angle);
    section.perimeter =
        lobes * shape->lobe_diameter * atan2(crease * sin(half_angle), crease * cos(half_angle) - offset);
    return section;
}

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal;
    lobed *shape = self;
    double half_angle = SCREE_PI / (double)shape->lobes, offset = (shape->diameter - shape->lobe_diameter) / 2;
    double least = shape->diameter * sin(half_angle) / (1 + sin(half_angle));
    /* Lobes that just touch are common, and their diameter is quoted rounded. */
    if (offset <= 0 || shape->lobe_diameter < (shape->lobes == 2 ? 1.02 : 0.99) * least)
        return scree_fail(error,
                          "'lobe_diameter' must be under the diameter of %g m, and over %.4g m for the lobes to meet",
                          shape->diameter, shape->lobes == 2 ? 1.02 * least : least);
    shape->axes = centres_on_circle((int)shape->lobes, offset);
    shape->core_radius = outline(offset, shape->lobe_diameter / 2, half_angle);
    *facts = prism_facts(integrate(shape, offset), shape->diameter, shape->length, shape->lobe_diameter);
    facts->width = scree_min(
        shape->lobe_diameter + offset * (cos(half_angle) + (shape->lobes % 2 ? 1 : cos(half_angle))), shape->length);
    return true;
}

SCREE_KERNEL double distance(const lobed *shape, scree_vec point) {
    double to_lobe = vec_norm(from_nearest_centre(&shape->axes, point)) - shape->lobe_diameter / 2;
    return prism_distance(scree_min(to_lobe, distance_from_axis(point) - shape->core_radius), point, shape->length);
}
SCREE_DISTANCE_LOOP(distances, lobed, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const lobed *shape = self;
    scree_face lobe = scree_round_face(from_nearest_centre(&shape->axes, point), shape->lobe_diameter / 2, 1);
    faces[0] = lobe.distance < distance_from_axis(point) - shape->core_radius
                   ? lobe
                   : scree_round_face(point, shape->core_radius, 1);
    faces[1] = prism_end(point, shape->length);
    return 2;
}
SCREE_ON_DEVICE(faces, lobed)

static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "lobed", SCREE_VERSION,
                                   "an extrudate with round lobes: trilobe, quadrilobe", PARAMS, sizeof(lobed),
                                   ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
