#include <scree/shape.h>

typedef struct box {
    scree_vec size;
    double scale;
    scree_vec half;
} box;

static const scree_param PARAMS[] = {{SCREE_PARAM(box, size), SCREE_SIZE, "m", SCREE_POSITIVE,
                                      .help = "the lengths of its edges", .example = "[10 mm, 8 mm, 6 mm]"},
                                     {SCREE_SCALE(box)},
                                     {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    box *shape = self;
    scree_vec h = shape->half = vec_scale(shape->size, shape->scale / 2);
    double volume = 8 * h.x * h.y * h.z, width = 2 * scree_min(h.x, scree_min(h.y, h.z));
    *facts = (scree_shape_facts){
        {vec_scale(h, -1), h},
        volume,
        .inertia =
            sym_scale(sym_diagonal(h.y * h.y + h.z * h.z, h.x * h.x + h.z * h.z, h.x * h.x + h.y * h.y), volume / 3),
        .reach = vec_norm(h),
        .width = width,
        .thickness = width,
        .area = 8 * (h.x * h.y + h.y * h.z + h.z * h.x)};
    return true;
}

SCREE_KERNEL scree_vec beyond_faces(const box *shape, scree_vec point) {
    return vec_sub(vec(fabs(point.x), fabs(point.y), fabs(point.z)), shape->half);
}

SCREE_KERNEL double distance(const box *shape, scree_vec point) {
    scree_vec out = beyond_faces(shape, point);
    return scree_corner_distance(scree_corner_distance(out.x, out.y), out.z);
}
SCREE_DISTANCE_LOOP(distances, box, distance)

static scree_vec along(int axis, double length) { return vec_with(vec(0, 0, 0), axis, length); }

static int faces(const void *self, scree_vec point, scree_face *faces) {
    scree_vec out = beyond_faces(self, point);
    for (int axis = 0; axis < 3; axis++)
        faces[axis] = scree_flat_face(vec_get(out, axis), along(axis, copysign(1, vec_get(point, axis))));
    return 3;
}
SCREE_ON_DEVICE(faces, box)

static scree_vec support(const void *self, scree_vec direction) {
    scree_vec half = ((const box *)self)->half;
    return vec(copysign(half.x, direction.x), copysign(half.y, direction.y), copysign(half.z, direction.z));
}

static scree_vec mirrored(scree_vec point, int axis) { return vec_with(point, axis, -vec_get(point, axis)); }

static void feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    scree_vec corner = support(self, direction);
    int least = 0, most = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (fabs(vec_get(direction, axis)) < fabs(vec_get(direction, least))) least = axis;
        if (fabs(vec_get(direction, axis)) > fabs(vec_get(direction, most))) most = axis;
    }
    if (vec_norm(vec_with(direction, most, 0)) < slope) {
        scree_polygon_feature(found, along(most, copysign(1, vec_get(direction, most))));
        /* Which way round is anticlockwise changes with each mirroring. */
        int turn = corner.x * corner.y * corner.z > 0 ? 1 : 2;
        for (int k = 0; k < 4; k++, turn = 3 - turn)
            found->corners[found->count++] = corner, corner = mirrored(corner, (most + turn) % 3);
    } else if (fabs(vec_get(direction, least)) < slope) {
        scree_line_feature(found, SCREE_EDGE, corner, mirrored(corner, least), sym_diagonal(0, 0, 0));
    } else {
        scree_point_feature(found, SCREE_VERTEX, corner, sym_diagonal(0, 0, 0));
    }
}

static const scree_faces_table FACES = {faces};
static const scree_support_table SUPPORT = {support, feature};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {SCREE_SUPPORT, &SUPPORT}, {0}};
static const scree_shape SHAPE = {
    {sizeof SHAPE, SCREE_SHAPE, "box", SCREE_VERSION, "a cube or a brick", PARAMS, sizeof(box), ABILITIES},
    prepare,
    distances};

SCREE_EXPORT(&SHAPE.plugin);
