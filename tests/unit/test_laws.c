/* Laws along prescribed paths. */
#include "rig.h"

#include <scree/spring.h>

/* The work that a contact does on a body that follows a closed path of (overlap, shear) corners. */
static double work_round(const char *law, const double (*corners)[2], int corner_count) {
    enum { STEPS = 4000 };
    rig *held =
        rig_pair("{type: sphere, diameter: 1}", "{type: sphere, diameter: 1}", "restitution: 1, friction: 0.5", law);
    const scree_laws *laws = &held->sim.materials.laws;
    scree_column coefficients[SCREE_MAX_COEFFICIENTS], history[SCREE_MAX_HISTORY] = {{0}};
    for (int k = 0; k < laws->coefficient_count; k++) coefficients[k][0] = scree_coefficients(laws, 0, 0)[k];
    double work = 0, gross = 0;
    scree_vec last = {0};
    for (int leg = 1; leg < corner_count; leg++) {
        scree_vec move =
            vec((corners[leg][1] - corners[leg - 1][1]) / STEPS, 0, -(corners[leg][0] - corners[leg - 1][0]) / STEPS);
        for (int k = 1; k <= STEPS; k++) {
            scree_contact_block block = {.normal = {{0}, {0}, {1}},
                                         .overlap = {scree_max(corners[leg - 1][0] - k * move.z, 0)},
                                         .velocity = {{move.x}, {0}, {move.z}},
                                         .radius = {0.25},
                                         .mass = {1},
                                         .count = 1,
                                         .step = 1};
            laws->stack[0].law->apply(&block, coefficients, history);
            scree_vec force = scree_column_vec(block.force, 0);
            work += vec_dot(vec_middle(force, last), move), gross += fabs(force.x * move.x);
            last = force;
        }
    }
    rig_close(held);
    return work / gross;
}

static void no_closed_path_gives_energy(void **state) {
    (void)state;
    const double shear_press_unshear_release[][2] = {{0, 0},        {0.01, 0}, {0.01, 0.002},
                                                     {0.04, 0.002}, {0.04, 0}, {0, 0}};
    const double the_other_way_round[][2] = {{0, 0}, {0.04, 0}, {0.04, 0.002}, {0.01, 0.002}, {0.01, 0}, {0, 0}};
    const char *laws[] = {"contact: {law: hertz_mindlin}", "contact: {law: {type: hooke, stiffness: 1e5}}"};
    for (int k = 0; k < 2; k++) {
        assert_true(work_round(laws[k], shear_press_unshear_release, 6) < 1e-4);
        assert_true(work_round(laws[k], the_other_way_round, 6) < 1e-4);
    }
}

static void hertzian_damping_has_the_published_ratios(void **state) {
    (void)state;
    const double exadem[][2] = {{0.9, 0.03128}, {0.7, 0.11157}, {0.5, 0.23303}, {0.3, 0.45392}};
    for (int k = 0; k < 4; k++) assert_near(scree_damping_ratio(exadem[k][0], 1.5), exadem[k][1], 2e-3 * exadem[k][1]);
}

/* A damped linear oscillator, let go where its force reaches zero. */
static void linear_damping_has_its_closed_form(void **state) {
    (void)state;
    for (int tenths = 1; tenths < 10; tenths++) {
        double ratio = tenths / 10.0, root = sqrt(1 - ratio * ratio);
        assert_near(scree_damping_ratio(exp(-2 * ratio / root * atan2(root, ratio)), 1), ratio, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_closed_path_gives_energy),
                                       cmocka_unit_test(hertzian_damping_has_the_published_ratios),
                                       cmocka_unit_test(linear_damping_has_its_closed_form)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
