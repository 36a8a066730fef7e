#include <scree/shape.h>

typedef struct torus {
    double diameter, thickness;
} torus;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(torus, diameter), .help = "outer; or give the radius", .example = "12 mm"},
    {SCREE_LENGTH(torus, thickness), .help = "the diameter of its tube", .example = "4 mm"},
    {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal;
    const torus *shape = self;
    if (2 * shape->thickness >= shape->diameter)
        return scree_fail(error, "the thickness of %g m must be under half the diameter", shape->thickness);
    double minor = shape->thickness / 2, major = shape->diameter / 2 - minor,
           volume = 2 * SCREE_PI * SCREE_PI * major * minor * minor;
    double across = major * major / 2 + 5 * minor * minor / 8;
    scree_vec half = vec(shape->diameter / 2, shape->diameter / 2, minor);
    *facts = (scree_shape_facts){
        {vec_scale(half, -1), half},
        volume,
        .inertia = sym_scale(sym_diagonal(across, across, major * major + 0.75 * minor * minor), volume),
        .reach = shape->diameter / 2,
        .width = shape->thickness,
        .thickness = shape->thickness,
        .area = 2 * volume / minor};
    return true;
}

SCREE_KERNEL double distance(const torus *shape, scree_vec point) {
    double out = sqrt(point.x * point.x + point.y * point.y) - (shape->diameter - shape->thickness) / 2;
    return sqrt(out * out + point.z * point.z) - shape->thickness / 2;
}
SCREE_DISTANCE_LOOP(distances, torus, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const torus *shape = self;
    scree_face circle = scree_round_face(point, (shape->diameter - shape->thickness) / 2, 1);
    double r = sqrt(circle.distance * circle.distance + point.z * point.z), out = r > 0 ? circle.distance / r : 1,
           up = r > 0 ? point.z / r : 0;
    scree_vec round_tube = vec_step(vec(0, 0, out), -up, circle.normal);
    faces[0] = (scree_face){
        r - shape->thickness / 2, vec_step(vec(0, 0, up), out, circle.normal),
        sym_step(sym_scale(circle.curvature, out), 1 / scree_max(r, shape->thickness / 16), sym_outer(round_tube))};
    return 1;
}
SCREE_ON_DEVICE(faces, torus)

static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "torus", SCREE_VERSION,
                                   "a round tube bent into a circle about z", PARAMS, sizeof(torus), ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
