/* The type and the points of every pairing of features, on a cube and a cylinder that are each 1 across. */
#include "rig.h"

enum { CUBE, CYLINDER };
static const scree_vec X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};
static const double TOLERANCE = 3e-3, DEPTH = 1e-3, RIGHT = SCREE_PI / 2;

/* A body that turns a feature downward, with its middle at the origin. Its lines, and its rim, run along y. */
static scree_placed facing_down(scree_feature_type type, int *species) {
    *species = type >= SCREE_END_FACE ? CYLINDER : CUBE;
    if (type == SCREE_VERTEX)
        return (scree_placed){NULL, {0, 0, sqrt(0.75)}, quat_about(vec(1, -1, 0), acos(sqrt(1.0 / 3)))};
    if (type == SCREE_EDGE || type == SCREE_RIM)
        return (scree_placed){NULL, {0, 0, sqrt(0.5)}, quat_about(Y, RIGHT / 2)};
    return (scree_placed){NULL, {0, 0, 0.5}, quat_about(X, type == SCREE_SIDE ? RIGHT : 0)};
}

typedef struct pairing {
    scree_feature_type upper, lower;
    double twist, x, y; /* of the upper one */
    int count;
    double points[8][2];
    bool only_apart; /* pressed together, a face or two edges give a shorter way out */
} pairing;

#define OCTAGON 0.20710678118654752 /* tan(22.5 degrees) / 2 */
static const pairing PAIRINGS[] = {
    {SCREE_VERTEX, SCREE_VERTEX, 0.3, 0, 0, 1, {{0, 0}}, true},
    {SCREE_VERTEX, SCREE_EDGE, 0.3, 0, 0.2, 1, {{0, 0.2}}, true},
    {SCREE_VERTEX, SCREE_FACE, 0.3, 0.1, 0.2, 1, {{0.1, 0.2}}},
    {SCREE_VERTEX, SCREE_END_FACE, 0.3, 0.1, 0.2, 1, {{0.1, 0.2}}},
    {SCREE_VERTEX, SCREE_SIDE, 0.3, 0, 0.2, 1, {{0, 0.2}}},
    {SCREE_VERTEX, SCREE_RIM, 0.3, 0, 0, 1, {{0, 0}}, true},
    {SCREE_EDGE, SCREE_EDGE, SCREE_PI / 2, 0.1, 0.2, 1, {{0, 0.2}}},
    {SCREE_EDGE, SCREE_EDGE, 0, 0, 0.2, 2, {{0, -0.3}, {0, 0.5}}, true},
    {SCREE_EDGE, SCREE_FACE, 0, 0.1, 0.2, 2, {{0.1, -0.3}, {0.1, 0.5}}},
    {SCREE_EDGE, SCREE_END_FACE, 0, 0.3, 0.2, 2, {{0.3, -0.3}, {0.3, 0.4}}},
    {SCREE_EDGE, SCREE_SIDE, SCREE_PI / 2, 0.1, 0.2, 1, {{0, 0.2}}},
    {SCREE_EDGE, SCREE_SIDE, 0, 0, 0.2, 2, {{0, -0.3}, {0, 0.5}}},
    {SCREE_EDGE, SCREE_RIM, SCREE_PI / 2, 0.1, 0, 1, {{0, 0}}},
    {SCREE_FACE, SCREE_FACE, 0, 0, 0, 4, {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}},
    {SCREE_FACE, SCREE_FACE, 0, 0.1, 0.2, 4, {{-0.4, -0.3}, {0.5, -0.3}, {0.5, 0.5}, {-0.4, 0.5}}},
    {SCREE_FACE,
     SCREE_FACE,
     SCREE_PI / 4,
     0,
     0,
     8,
     {{0.5, OCTAGON},
      {0.5, -OCTAGON},
      {-0.5, OCTAGON},
      {-0.5, -OCTAGON},
      {OCTAGON, 0.5},
      {-OCTAGON, 0.5},
      {OCTAGON, -0.5},
      {-OCTAGON, -0.5}}},
    /* The cube's corner, and where its two edges cross the rim. */
    {SCREE_FACE, SCREE_END_FACE, 0, 0.8, 0.8, 3, {{0.3, 0.3}, {0.3, 0.4}, {0.4, 0.3}}},
    {SCREE_FACE, SCREE_SIDE, 0, 0.1, 0.2, 2, {{0, -0.3}, {0, 0.5}}},
    {SCREE_FACE, SCREE_RIM, 0.3, 0.1, 0.2, 1, {{0, 0}}},
    /* The tips of the lens. */
    {SCREE_END_FACE, SCREE_END_FACE, 0, 0.7, 0.7, 2, {{0.3, 0.4}, {0.4, 0.3}}},
    {SCREE_END_FACE, SCREE_SIDE, 0, 0.3, 0.2, 2, {{0, -0.2}, {0, 0.5}}},
    {SCREE_END_FACE, SCREE_RIM, 0, 0.1, 0.2, 1, {{0, 0}}},
    {SCREE_SIDE, SCREE_SIDE, SCREE_PI / 2, 0.1, 0.2, 1, {{0, 0.2}}},
    {SCREE_SIDE, SCREE_SIDE, 0, 0, 0.2, 2, {{0, -0.3}, {0, 0.5}}},
    {SCREE_SIDE, SCREE_RIM, SCREE_PI / 2, 0.1, 0, 1, {{0, 0}}},
    {SCREE_SIDE, SCREE_RIM, 0, 0, 0.2, 1, {{0, 0}}},
    {SCREE_RIM, SCREE_RIM, SCREE_PI / 2, 0, 0, 1, {{0, 0}}},
};

static touch bring_together(rig *held, const pairing *two, double gap, bool upper_first) {
    int species[2];
    scree_placed upper = facing_down(two->upper, &species[!upper_first]),
                 lower = facing_down(two->lower, &species[upper_first]);
    upper.position = vec_add(upper.position, vec(two->x, two->y, gap));
    upper.orientation = quat_mul(quat_about(Z, two->twist), upper.orientation);
    lower.position.z *= -1, lower.orientation = quat_mul(quat_about(Y, SCREE_PI), lower.orientation);
    return rig_follow(held, species, upper_first ? &upper : &lower, 1, upper_first ? lower : upper, TOLERANCE);
}

static void check_pairing(rig *held, const pairing *two, double gap, bool upper_first, double allowed) {
    touch found = bring_together(held, two, gap, upper_first);
    int matched = 0;
    for (int k = 0; k < two->count; k++)
        for (const scree_point *point = found.points; point < found.points + found.count; point++)
            matched += vec_distance(point->position, vec(two->points[k][0], two->points[k][1], gap / 2)) < allowed &&
                       fabs(point->gap - gap) < allowed * DEPTH &&
                       vec_distance(point->normal, vec(0, 0, upper_first ? 1 : -1)) < allowed;
    if (found.feature[!upper_first] != two->upper || found.feature[upper_first] != two->lower ||
        found.count != two->count || matched != two->count)
        fail_msg("%s on %s, twisted %g, gap %g: got %s on %s, with %d points, of which %d are right",
                 scree_feature_name(two->upper), scree_feature_name(two->lower), two->twist, gap,
                 scree_feature_name(found.feature[!upper_first]), scree_feature_name(found.feature[upper_first]),
                 found.count, matched);
}

static rig *cube_and_cylinder(const char *cube, const char *cylinder, const char *detector) {
    char contact[100];
    sprintf(contact, "contact: {detector: %s}", detector);
    return rig_pair(cube, cylinder, "restitution: 0.3, friction: 0.3", contact);
}

static const char BOX[] = "{type: box, size: 1}", ROUND[] = "{type: cylinder, diameter: 1, length: 1}";
static const char HULL[] = "{type: polyhedron, scale: 0.5, vertices: [[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1], "
                           "[-1, 1, 1], [-1, 1, -1], [-1, -1, 1], [-1, -1, -1]]}";

static void check_all(rig *held, bool with_end_faces) {
    bool seen[SCREE_SURFACE][SCREE_SURFACE] = {0};
    for (const pairing *two = PAIRINGS; two < PAIRINGS + sizeof PAIRINGS / sizeof *PAIRINGS; two++) {
        seen[two->upper][two->lower] = true;
        for (int k = 0; k < (two->only_apart ? 2 : 4); k++)
            if (with_end_faces || (two->upper != SCREE_END_FACE && two->lower != SCREE_END_FACE))
                check_pairing(held, two, k < 2 ? DEPTH : -DEPTH, k % 2, 2e-3);
    }
    for (int upper = SCREE_VERTEX; upper <= SCREE_RIM; upper++)
        for (int lower = upper; lower <= SCREE_RIM; lower++) assert_true(seen[upper][lower]);
    rig_close(held);
}

static void every_pairing_has_its_type_and_points(void **state) {
    (void)state;
    check_all(cube_and_cylinder(BOX, ROUND, "gjk_epa"), true);
    check_all(cube_and_cylinder(HULL, ROUND, "gjk_epa"), true);
    check_all(cube_and_cylinder(BOX, ROUND, "common_plane"), true);
}

/* Probing sees an end face as an octagon. */
static void a_support_function_alone_gives_the_same(void **state) {
    (void)state;
    check_all(cube_and_cylinder("probed_cube", "probed_cylinder", "gjk_epa"), false);
}

static void an_end_face_lying_flat_has_four_points_round_its_rim(void **state) {
    (void)state;
    rig *held = cube_and_cylinder("{type: box, size: [3, 3, 1]}", ROUND, "gjk_epa");
    for (int k = 0; k < 2; k++) {
        touch found =
            bring_together(held, &(pairing){SCREE_END_FACE, k ? SCREE_END_FACE : SCREE_FACE, 0.3}, -DEPTH, true);
        scree_vec sum = {0};
        assert_int_equal(found.count, 4);
        for (const scree_point *point = found.points; point < found.points + 4; point++) {
            assert_near(hypot(point->position.x, point->position.y), 0.5, 1e-9);
            assert_near(point->weight, 1, 1e-9);
            sum = vec_add(sum, point->position);
        }
        assert_near(hypot(sum.x, sum.y), 0, 1e-9);
    }
    rig_close(held);
}

static void single_keeps_one_point(void **state) {
    (void)state;
    rig *held = cube_and_cylinder(BOX, ROUND, "{type: gjk_epa, points: single}");
    for (const pairing *two = PAIRINGS; two < PAIRINGS + sizeof PAIRINGS / sizeof *PAIRINGS; two++) {
        touch found = bring_together(held, two, two->only_apart ? DEPTH : -DEPTH, true);
        assert_int_equal(found.count, 1);
        assert_near(fabs(found.points[0].gap), DEPTH, 1e-6);
        assert_near(found.points[0].weight, 1, 0);
    }
    rig_close(held);
}

/* The class of a cube on a slab, after it has been tilted from one angle to another, in degrees. */
static scree_feature_type after_tilting(rig *held, double from, double to) {
    enum { POSES = 100 };
    scree_placed path[POSES];
    for (int k = 0; k < POSES; k++) {
        double angle = (from + (to - from) * k / (POSES - 1)) * SCREE_PI / 180;
        path[k] = (scree_placed){NULL, {0, 0, (cos(angle) + sin(angle)) / 2 - DEPTH}, quat_about(Y, angle)};
    }
    return rig_follow(held, (int[]){0, 1}, path, POSES, (scree_placed){NULL, {0, 0, -0.5}, {1}}, 0).feature[0];
}

static void a_class_changes_with_hysteresis(void **state) {
    (void)state;
    rig *held = cube_and_cylinder(BOX, "{type: box, size: [3, 3, 1]}", "gjk_epa");
    assert_int_equal(after_tilting(held, 5, 1.1), SCREE_EDGE);
    assert_int_equal(after_tilting(held, 5, 0.9), SCREE_FACE);
    assert_int_equal(after_tilting(held, 0, 1.9), SCREE_FACE);
    assert_int_equal(after_tilting(held, 0, 2.1), SCREE_EDGE);
    rig_close(held);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pairing_has_its_type_and_points),
                                       cmocka_unit_test(a_support_function_alone_gives_the_same),
                                       cmocka_unit_test(an_end_face_lying_flat_has_four_points_round_its_rim),
                                       cmocka_unit_test(single_keeps_one_point),
                                       cmocka_unit_test(a_class_changes_with_hysteresis)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
