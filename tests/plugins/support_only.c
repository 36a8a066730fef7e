/* A cube and a cylinder, each 1 m across, that offer a support function and do not name their features. */
#include <scree/shape.h>

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)self, (void)nominal, (void)error;
    *facts = (scree_shape_facts){{{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, 1, .inertia = sym_diagonal(0.16, 0.16, 0.16)};
    return true;
}

SCREE_KERNEL double to_cube(const char *none, scree_vec p) {
    (void)none;
    return scree_corner_distance(scree_corner_distance(fabs(p.x) - 0.5, fabs(p.y) - 0.5), fabs(p.z) - 0.5);
}
SCREE_DISTANCE_LOOP(cube_distances, char, to_cube)

SCREE_KERNEL double to_cylinder(const char *none, scree_vec p) {
    (void)none;
    return scree_corner_distance(sqrt(p.x * p.x + p.y * p.y) - 0.5, fabs(p.z) - 0.5);
}
SCREE_DISTANCE_LOOP(cylinder_distances, char, to_cylinder)

static scree_vec cube_support(const void *self, scree_vec d) {
    (void)self;
    return vec(copysign(0.5, d.x), copysign(0.5, d.y), copysign(0.5, d.z));
}

static scree_vec cylinder_support(const void *self, scree_vec d) {
    (void)self;
    return vec_step(vec(0, 0, copysign(0.5, d.z)), 0.5, vec_unit(vec(d.x, d.y, 0)));
}

static const scree_support_table CUBE_SUPPORT = {cube_support}, CYLINDER_SUPPORT = {cylinder_support};
static const scree_ability CUBE_ABILITIES[] = {{SCREE_SUPPORT, &CUBE_SUPPORT}, {0}},
                           CYLINDER_ABILITIES[] = {{SCREE_SUPPORT, &CYLINDER_SUPPORT}, {0}};
static const scree_shape CUBE = {
    {sizeof CUBE, SCREE_SHAPE, "probed_cube", "1", "for tests", NULL, 1, CUBE_ABILITIES}, prepare, cube_distances};
static const scree_shape CYLINDER = {
    {sizeof CYLINDER, SCREE_SHAPE, "probed_cylinder", "1", "for tests", NULL, 1, CYLINDER_ABILITIES},
    prepare,
    cylinder_distances};

SCREE_EXPORT(&CUBE.plugin, &CYLINDER.plugin);
