#include <scree/shape.h>

typedef struct capsule {
    double diameter, length;
} capsule;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(capsule, diameter), .help = "or give the radius", .example = "7 mm"},
    {SCREE_LENGTH(capsule, length), .help = "along z, from tip to tip", .example = "14 mm"},
    {0}};

SCREE_KERNEL double half_spine(const capsule *shape) { return (shape->length - shape->diameter) / 2; }

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal;
    const capsule *shape = self;
    double r = shape->diameter / 2, h = half_spine(shape);
    if (h < 0)
        return scree_fail(error, "the length of %g m is from tip to tip, so it must be at least the diameter of %g m",
                          shape->length, shape->diameter);
    double rod = 2 * SCREE_PI * r * r * h, caps = 4 * SCREE_PI * r * r * r / 3;
    double across = rod * (r * r / 4 + h * h / 3) + caps * (0.4 * r * r + h * h + 0.75 * r * h);
    *facts = (scree_shape_facts){{vec(-r, -r, -r - h), vec(r, r, r + h)},
                                 rod + caps,
                                 .inertia = sym_diagonal(across, across, (rod / 2 + 0.4 * caps) * r * r),
                                 .reach = r + h,
                                 .width = 2 * r,
                                 .thickness = 2 * r,
                                 .rounding = r,
                                 .area = 2 * SCREE_PI * r * shape->length};
    return true;
}

SCREE_KERNEL scree_vec from_spine(const capsule *shape, scree_vec point) {
    return vec(point.x, point.y, point.z - scree_clamp(point.z, -half_spine(shape), half_spine(shape)));
}

SCREE_KERNEL double distance(const capsule *shape, scree_vec point) {
    return vec_norm(from_spine(shape, point)) - shape->diameter / 2;
}
SCREE_DISTANCE_LOOP(distances, capsule, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    scree_vec offset = from_spine(self, point);
    double radius = ((const capsule *)self)->diameter / 2;
    faces[0] = offset.z == 0 ? scree_round_face(offset, radius, 1) : scree_ball_face(offset, radius);
    return 1;
}
SCREE_ON_DEVICE(faces, capsule)

static scree_vec support(const void *self, scree_vec direction) {
    return vec(0, 0, copysign(half_spine(self), direction.z));
}

static void feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    scree_vec end = support(self, direction);
    if (fabs(direction.z) < slope && end.z != 0)
        scree_line_feature(found, SCREE_SIDE, end, vec_scale(end, -1), sym_diagonal(0, 0, 0));
    else scree_point_feature(found, SCREE_SURFACE, end, sym_diagonal(0, 0, 0));
}

static const scree_faces_table FACES = {faces};
static const scree_support_table SUPPORT = {support, feature};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {SCREE_SUPPORT, &SUPPORT}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "capsule", SCREE_VERSION,
                                   "a cylinder with half a ball on each end", PARAMS, sizeof(capsule), ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
