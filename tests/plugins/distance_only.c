/* Shapes that give nothing but a distance function and a box, as an outside author's first ones would. */
#include <scree/shape.h>

typedef struct size {
    double diameter;
} size;

static const scree_param PARAMS[] = {{SCREE_LENGTH(size, diameter), .help = "overall"}, {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    double half = ((const size *)self)->diameter / 2;
    facts->box = (scree_box){vec(-half, -half, -half), vec(half, half, half)};
    return true;
}

SCREE_KERNEL double ball(const size *shape, scree_vec point) { return vec_norm(point) - shape->diameter / 2; }
SCREE_DISTANCE_LOOP(ball_distances, size, ball)

/* As long as it is wide, with a bore of 0.6 diameters. */
SCREE_KERNEL double ring(const size *shape, scree_vec point) {
    double d = shape->diameter;
    return scree_corner_distance(fabs(sqrt(point.x * point.x + point.y * point.y) - 0.4 * d) - 0.1 * d,
                                 fabs(point.z) - d / 2);
}
SCREE_DISTANCE_LOOP(ring_distances, size, ring)

static const scree_shape BALL = {
    {sizeof BALL, SCREE_SHAPE, "plain_ball", "1", "a ball", PARAMS, sizeof(size)}, prepare, ball_distances};
static const scree_shape RING = {
    {sizeof RING, SCREE_SHAPE, "plain_ring", "1", "a ring", PARAMS, sizeof(size)}, prepare, ring_distances};

SCREE_EXPORT(&BALL.plugin, &RING.plugin);
