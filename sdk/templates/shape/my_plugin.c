#include <scree/shape.h>

typedef struct ring {
    double diameter, bore, length;
} ring;
static const scree_param PARAMS[] = {{SCREE_LENGTH(ring, diameter), .help = "outer", .example = "10 mm"},
                                     {SCREE_LENGTH(ring, bore), .help = "the hole's diameter", .example = "6 mm"},
                                     {SCREE_LENGTH(ring, length), .help = "along z", .example = "10 mm"},
                                     {0}};

/* Only the box is needed. Scree samples the distance for the mass, the inertia and the rest. */
static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal;
    const ring *shape = self;
    scree_vec half = vec(shape->diameter / 2, shape->diameter / 2, shape->length / 2);
    facts->box = (scree_box){vec_scale(half, -1), half};
    return shape->bore < shape->diameter || scree_fail(error, "the bore must be under the diameter");
}

/* To the surface, and negative inside. */
SCREE_KERNEL double distance(const ring *shape, scree_vec point) {
    double r = sqrt(point.x * point.x + point.y * point.y);
    double to_wall = scree_max(r - shape->diameter / 2, shape->bore / 2 - r);
    return scree_corner_distance(to_wall, fabs(point.z) - shape->length / 2);
}
SCREE_DISTANCE_LOOP(distances, ring, distance)

static const scree_shape SHAPE = {
    {sizeof SHAPE, SCREE_SHAPE, "my_plugin", "0.1.0", "a ring", PARAMS, sizeof(ring)}, prepare, distances};
SCREE_EXPORT(&SHAPE.plugin);
