/* The wall is solid outward, so that nothing can be pressed through it. From the rim it falls away as a cone, so that
 * what spills over slides off and escapes. */
#include <scree/boundary.h>

typedef struct tube {
    double diameter, height;
} tube;

static const double HALF_ROOT_TWO = 0.70710678118654752;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(tube, diameter), .help = "inner; or give the radius", .example = "80 mm"},
    {SCREE_LENGTH(tube, height), .help = "from the floor at z = 0 to the open top", .example = "100 mm"},
    {0}};

SCREE_KERNEL double wall_distance(const tube *shape, scree_vec point) {
    double out = sqrt(point.x * point.x + point.y * point.y) - shape->diameter / 2;
    return scree_max(-out, HALF_ROOT_TWO * (out + point.z - shape->height));
}
SCREE_DISTANCE_LOOP(wall_distances, tube, wall_distance)

static int wall_faces(const void *self, scree_vec point, scree_face *faces) {
    const tube *shape = self;
    scree_face bore = faces[0] = scree_round_face(point, shape->diameter / 2, -1);
    faces[1] = (scree_face){HALF_ROOT_TWO * (point.z - shape->height - bore.distance),
                            vec_scale(vec_sub(vec(0, 0, 1), bore.normal), HALF_ROOT_TWO),
                            sym_scale(bore.curvature, -HALF_ROOT_TWO)};
    return 2;
}
SCREE_ON_DEVICE(wall_faces, tube)

/* The floor ends within the wall. */
SCREE_KERNEL double floor_radius(const tube *shape) { return (shape->diameter + shape->height) / 2; }

SCREE_KERNEL double floor_distance(const tube *shape, scree_vec point) {
    return scree_corner_distance(sqrt(point.x * point.x + point.y * point.y) - floor_radius(shape), point.z);
}
SCREE_DISTANCE_LOOP(floor_distances, tube, floor_distance)

static int floor_faces(const void *self, scree_vec point, scree_face *faces) {
    faces[0] = scree_flat_face(point.z, vec(0, 0, 1));
    faces[1] = scree_round_face(point, floor_radius(self), 1);
    return 2;
}
SCREE_ON_DEVICE(floor_faces, tube)

enum { DRAWN_SIDES = 96 };

static scree_vec on_rim(const tube *shape, int side, double z) {
    double angle = 2 * SCREE_PI * (side % DRAWN_SIDES) / DRAWN_SIDES;
    return vec(shape->diameter / 2 * cos(angle), shape->diameter / 2 * sin(angle), z);
}

static void draw_wall(const void *self, scree_take_triangle *take, void *context) {
    const tube *shape = self;
    for (int k = 0; k < DRAWN_SIDES; k++) {
        take(context, on_rim(shape, k, 0), on_rim(shape, k, shape->height), on_rim(shape, k + 1, shape->height));
        take(context, on_rim(shape, k, 0), on_rim(shape, k + 1, shape->height), on_rim(shape, k + 1, 0));
    }
}

static void draw_floor(const void *self, scree_take_triangle *take, void *context) {
    for (int k = 0; k < DRAWN_SIDES; k++) take(context, vec(0, 0, 0), on_rim(self, k, 0), on_rim(self, k + 1, 0));
}

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host, (void)error;
    const tube *shape = self;
    double radius = shape->diameter / 2;
    *layout = (scree_layout){2,
                             {{self, wall_distances, wall_faces, false, .draw = draw_wall},
                              {self, floor_distances, floor_faces, true, .draw = draw_floor}},
                             {vec(-radius, -radius, 0), vec(radius, radius, shape->height)},
                             true,
                             .axis = vec(0, 0, 1)};
    return true;
}

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "tube", SCREE_VERSION,
                                         "an upright tube with a floor and an open top", PARAMS, sizeof(tube)},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
