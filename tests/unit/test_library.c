/* The public functions of libscree. */
#include "api/session.h"
#include "rig.h"

#include <scree/scree.h>

#include <locale.h>
#include <omp.h>
#include <string.h>
#include <unistd.h>

static const char SCENE[] =
    "materials: {m: {density: 1000, restitution: 0.5, friction: 0.3, youngs_modulus: 1e7}}\n"
    "species: {a: {material: m, shape: {type: sphere, diameter: 0.01}}}\n"
    "sources: [{type: list, species: a, particles: [{position: [0.5, 0, 0.005]}, {position: [0, 0, 0.005]}]}]\n"
    "time: {duration: 0.2}\n";
static const char *const SOLVERS[] = {"contact.solver=soft", "contact.solver=hard", "contact.solver=hybrid"};
static const double MASS = 1000 * SCREE_PI * 1e-6 / 6;
static char scene_path[] = "/tmp/scree-library-XXXXXX";
static scree_error error;

#define assert_ok(call)                             \
    do {                                            \
        if (!(call)) fail_msg("%s", error.message); \
    } while (0)
#define assert_refused(call, words)                    \
    do {                                               \
        assert_false(call);                            \
        assert_non_null(strstr(error.message, words)); \
    } while (0)

static scree_simulation *open_with(const char *first, const char *second) {
    scree_options options = {sizeof options, (const char *[]){first, second, NULL}, .threads = 2, .added = {50}};
    scree_simulation *opened = scree_open(scene_path, &options, &error);
    assert_ok(opened);
    return opened;
}

static void added_forces_act_from_now_until_cleared(void **state) {
    (void)state;
    for (int k = 0; k < 3; k++) {
        scree_simulation *driven = open_with(SOLVERS[k], NULL);
        const scree_state *now = scree_get_state(driven);
        const scree_vec half[] = {{0, MASS, 0}, {0, MASS, 0}}, torques[] = {{0, 0, 1e-7}, {0}};
        assert_ok(scree_step_to(driven, 0.05, &error));
        const double began = now->time;
        assert_near(began, 0.05, now->step / 2);
        assert_ok(scree_add_forces(driven, 2, (int64_t[]){1, 1}, half, torques, &error) &&
                  scree_step(driven, 20, &error));
        const double lasted = now->time - began;
        scree_clear_forces(driven);
        assert_ok(scree_step_to(driven, INFINITY, &error));
        scree_particle found[2] = {0};
        assert_ok(scree_get_particles(driven, found, 2, &error));
        assert_true(now->is_over && now->time == 0.2 && found[0].id == 0 && found[0].position.x == 0.5);
        assert_near(found[0].velocity.y, 0, 0);
        assert_near(found[1].velocity.y, 2 * lasted, 1e-12);
        assert_near(found[1].velocity.z, -9.81 * 0.2, 1e-9);
        assert_near(found[1].spin.z, 1e-7 * lasted / (0.4 * MASS * 0.005 * 0.005), 1e-9);
        scree_close(driven);
    }
}

/* A ball that is pulled along at its centre rolls with 5/7 of the acceleration. */
static void contacts_answer_to_added_forces(void **state) {
    (void)state;
    for (int k = 0; k < 3; k++) {
        scree_simulation *driven = open_with(SOLVERS[k], "boundaries=[plane]");
        scree_particle found[2] = {0};
        assert_ok(scree_add_forces(driven, 1, &(int64_t){1}, &(scree_vec){0, 7 * MASS, -20 * MASS}, NULL, &error) &&
                  scree_step_to(driven, INFINITY, &error) && scree_get_particles(driven, found, 2, &error));
        assert_near(found[1].velocity.y, 5 * 0.2, 0.005);
        assert_near(found[1].position.z, 0.005, 5e-5);
        scree_close(driven);
    }
}

static void misuse_is_refused_and_changes_nothing(void **state) {
    (void)state;
    assert_refused(scree_open("absent.yaml", NULL, &error), "absent.yaml: cannot read it");
    assert_refused(scree_open(scene_path, &(scree_options){0}, &error), "`size`");
    assert_refused(scree_open(scene_path, &(scree_options){sizeof(scree_options), .threads = -1}, &error), "`threads`");
    scree_simulation *driven = open_with("gravity=[0, 0, 0]", NULL);
    scree_particle found[2] = {0};
    assert_refused(scree_get_particles(driven, found, 1, &error), "room for 1");
    assert_refused(scree_add_forces(driven, 2, (int64_t[]){0, 2}, (scree_vec[]){{1}, {1}}, NULL, &error), "id 2");
    assert_refused(scree_add_forces(driven, 2, (int64_t[]){0, 1}, (scree_vec[]){{1}, {NAN}}, NULL, &error), "finite");
    assert_ok(scree_step(driven, 3, &error) && scree_get_particles(driven, found, 2, &error));
    assert_near(found[0].velocity.x, 0, 0);
    assert_refused(scree_keep_results(driven, "late", false, &error), "before the first step");
    assert_ok(scree_finish(driven, &error));
    assert_refused(scree_step(driven, 1, &error), "interrupted");
    scree_close(driven), scree_close(NULL);
}

static void the_callers_settings_neither_matter_nor_change(void **state) {
    (void)state;
    omp_set_num_threads(3);
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    scree_simulation *driven = open_with(NULL, NULL);
    scree_particle found[2] = {0};
    assert_ok(scree_step(driven, 1, &error) && scree_get_particles(driven, found, 2, &error));
    scree_close(driven);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
    assert_true(found[0].radius == 0.005 && omp_get_max_threads() == 3);
}

static void a_resumed_run_still_has_its_added_forces(void **state) {
    (void)state;
    char path[] = "/tmp/scree-resumed-XXXXXX";
    assert_non_null(mkdtemp(path));
    scree_simulation *driven = open_with("gravity=[0, 0, 0]", NULL);
    assert_refused(scree_checkpoint(driven, &error), "results folder");
    assert_ok(scree_keep_results(driven, path, false, &error) &&
              scree_add_forces(driven, 1, &(int64_t){0}, &(scree_vec){3 * MASS, 0, 0}, NULL, &error) &&
              scree_step_to(driven, 0.1, &error) && scree_checkpoint(driven, &error));
    const double stopped = scree_get_state(driven)->checkpoint_time;
    scree_close(driven);
    driven = open_with("gravity=[0, 0, 0]", NULL);
    scree_particle found[2] = {0};
    assert_ok(scree_resume(driven, path, &error));
    assert_true(scree_get_state(driven)->time == stopped);
    assert_ok(scree_step_to(driven, INFINITY, &error) && scree_get_particles(driven, found, 2, &error) &&
              scree_finish(driven, &error));
    assert_near(found[0].velocity.x, 3 * 0.2, 1e-9);
    folder_discard(&driven->results), scree_close(driven);
}

int main(void) {
    FILE *file = fdopen(mkstemp(scene_path), "w");
    fputs(SCENE, file), fclose(file);
    const struct CMUnitTest tests[] = {cmocka_unit_test(added_forces_act_from_now_until_cleared),
                                       cmocka_unit_test(contacts_answer_to_added_forces),
                                       cmocka_unit_test(a_resumed_run_still_has_its_added_forces),
                                       cmocka_unit_test(misuse_is_refused_and_changes_nothing),
                                       cmocka_unit_test(the_callers_settings_neither_matter_nor_change)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(scene_path);
    return failures;
}
