#include <scree/boundary.h>

typedef struct globe {
    double diameter;
} globe;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(globe, diameter), .help = "inner; its lowest point is the origin", .example = "100 mm"}, {0}};

/* A wall is a solid: here, all that lies outside the sphere. The distance is negative within it. */
SCREE_KERNEL double distance(const globe *vessel, scree_vec point) {
    return vessel->diameter / 2 - vec_distance(point, vec(0, 0, vessel->diameter / 2));
}
SCREE_DISTANCE_LOOP(distances, globe, distance)

/* Optional, but faster: the same with its normal and its curvature. */
static int faces(const void *self, scree_vec point, scree_face *found) {
    double radius = ((const globe *)self)->diameter / 2;
    scree_face ball = scree_ball_face(vec_sub(point, vec(0, 0, radius)), radius);
    found[0] = (scree_face){-ball.distance, vec_scale(ball.normal, -1), sym_scale(ball.curvature, -1)};
    return 1;
}
SCREE_ON_DEVICE(faces, globe)

/* Scree places what this builds, by the scene's `rotate` and `translate`. */
static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host, (void)error;
    double radius = ((const globe *)self)->diameter / 2;
    layout->walls[layout->wall_count++] = (scree_wall_shape){self, distances, faces, .convex = false};
    layout->extent = (scree_box){vec(-radius, -radius, 0), vec(radius, radius, 2 * radius)};
    layout->is_container = true;
    return true;
}

static const scree_boundary BOUNDARY = {
    {sizeof BOUNDARY, SCREE_BOUNDARY, "my_plugin", "0.1.0", "a hollow sphere", PARAMS, sizeof(globe)}, build};
SCREE_EXPORT(&BOUNDARY.plugin);
