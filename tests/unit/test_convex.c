/* The depth and normal of the convex detectors, against a slow oracle. The one argument is the number of pairs. */
#include "convex_oracle.h"
#include "rig.h"

enum { KINDS = 13, POLYHEDRA = 6, USUAL_PAIRS = 3000 };
static const scree_vec Z = {0, 0, 1};
static long pair_count = USUAL_PAIRS;

typedef struct bench {
    rig *held;
    model bodies[KINDS];
    double unit;
} bench;

static model random_polyhedron(int count, double unit) {
    scree_random random = scree_random_stream(7, (uint64_t)count);
    scree_vec vertices[MOST_VERTICES];
    for (int n = 0; n < count; n++) {
        scree_vec way = quat_rotate(scree_random_orientation(&random), Z);
        vertices[n] = vec_scale(vec(0.8 * way.x + 3, 0.7 * way.y, 0.6 * way.z - 1), unit);
    }
    return model_polyhedron(vertices, count);
}

static bench *open_bench(double u, const char *detector) {
    scree_vec prism[12], tetrahedron[4] = {{u, u, u}, {u, 0, 0}, {0, u, 0}, {0, 0, u}};
    for (int n = 0; n < 12; n++)
        prism[n] = vec(u / 2 * cos(n * SCREE_PI / 3), u / 2 * sin(n * SCREE_PI / 3), n < 6 ? u / 2 : -u / 2);
    bench *made = calloc(1, sizeof *made);
    if (!made) abort();
    *made =
        (bench){NULL,
                {model_box(vec(u, u, u)), model_box(vec(2 * u, u, u / 4)), model_polyhedron(tetrahedron, 4),
                 model_polyhedron(prism, 12), random_polyhedron(10, u), random_polyhedron(28, u), model_cylinder(u, u),
                 model_cylinder(2 * u, u / 4), model_cylinder(u / 2, 3 * u), model_capsule(u, 2 * u), model_sphere(u),
                 model_superquadric(vec(2 * u, 1.5 * u, u), 2), model_superquadric(vec(u, u, 1.5 * u), 6)},
                u};
    static char species[KINDS * sizeof made->bodies->shape];
    for (int k = 0, length = 0; k < KINDS; k++)
        length += sprintf(species + length, "  s%d: {material: m, shape: %s}\n", k, made->bodies[k].shape);
    made->held =
        rig_open("time: {steps: 1}\nmaterials: {m: {density: 1, youngs_modulus: 1, restitution: 1, friction: 0}}\n"
                 "contact: {detector: %s}\nsources: [{type: list, species: s0, particles: [{position: [0, 0, "
                 "0]}]}]\nspecies:\n%s",
                 detector, species);
    for (int k = 0; k < KINDS; k++) made->bodies[k].centre = made->held->sim.species[k].solid->facts.centre;
    return made;
}

static void close_bench(bench *made) {
    rig_close(made->held);
    free(made);
}

static int pick(scree_random *random, int count) { return (int)(scree_random_bits(random) % (uint64_t)count); }

/* Quarter turns, perhaps with a twist or an eighth, and perhaps a hair off. */
static scree_quat aligned(scree_random *random) {
    scree_quat turn = quat_about(Z, (double[]){0, 0, SCREE_PI / 4, scree_random_uniform(random)}[pick(random, 4)]);
    for (int k = 0; k < 2; k++)
        turn = quat_mul(quat_about(vec_with(vec(0, 0, 0), pick(random, 3), 1), pick(random, 4) * SCREE_PI / 2), turn);
    scree_vec axis = quat_rotate(scree_random_orientation(random), Z);
    return pick(random, 2) ? turn : quat_mul(quat_about(axis, pow(10, -1 - pick(random, 12))), turn);
}

/* Half are in general position, and half aligned and on a lattice. `depth` is NaN to leave them as deep as they fall.
 */
static pose draw_pose(const bench *made, const int kinds[2], double depth, scree_random *random) {
    pose two = {{&made->bodies[kinds[0]], &made->bodies[kinds[1]]}};
    bool is_general = pick(random, 2);
    for (int side = 0; side < 2; side++)
        two.turns[side] = is_general ? scree_random_orientation(random) : aligned(random);
    for (int axis = 0; axis < 3; axis++)
        two.position = vec_with(two.position, axis,
                                made->unit * (is_general ? 1.4 * scree_random_uniform(random) - 0.7
                                                         : pick(random, 2) * (pick(random, 9) - 4) / 4.0));
    if (isnan(depth)) return two;
    verdict first = least_overlap(&two, random);
    two.position = vec_step(two.position, first.depth - depth * made->unit, first.normal);
    return two;
}

/* If warm, the detector has first seen the pair a little way off. */
static touch detect(const bench *made, const int kinds[2], const pose *two, bool warm, double tolerance,
                    scree_random *random) {
    scree_placed first = {NULL, two->position, two->turns[0]}, second = {NULL, vec(0, 0, 0), two->turns[1]},
                 earlier = first;
    earlier.position = vec_step(first.position, 0.003 * made->unit, quat_rotate(scree_random_orientation(random), Z));
    earlier.orientation =
        quat_mul(quat_about(quat_rotate(scree_random_orientation(random), Z), 0.005), first.orientation);
    return rig_follow(made->held, kinds, (scree_placed[]){earlier, first} + !warm, 1 + warm, second, tolerance);
}

typedef struct errors {
    double depth, normal; /* the depth beyond the oracle's, and the overlap along the normal beyond it */
} errors;

static errors judge(const bench *made, const pose *two, const touch *found, verdict right) {
    double expected = scree_max(right.depth, 0), depth = found->count ? scree_max(-found->points[0].gap, 0) : 0;
    double along = found->count ? scree_max(overlap_along(two, found->points[0].normal), 0) : 0;
    /* A search can be beaten, but only by a normal that bears the depth out. */
    double off = right.is_exact || !found->count ? fabs(depth - expected) : scree_max(depth - expected, along - depth);
    return (errors){off / made->unit, (along - expected) / made->unit};
}

static void depth_and_normal_are_the_oracles(void **state) {
    (void)state;
    const double depths[] = {NAN, NAN, 0.05, 1e-2, 1e-3, 1e-4, 1e-6, 1e-9, 0, -1e-9, -1e-6, -1e-3},
                 scales[] = {1, 1e-5};
    errors worst[2] = {{0}};
    long failures = 0, touching = 0;
    for (int u = 0; u < 2; u++) {
        bench *made = open_bench(scales[u], "{type: gjk_epa, points: single}");
        for (long trial = u; trial < pair_count; trial += 2) {
            scree_random random = scree_random_stream(1, (uint64_t)trial);
            int range = pick(&random, 3) ? KINDS : POLYHEDRA, kinds[2];
            kinds[0] = pick(&random, range), kinds[1] = pick(&random, 4) ? pick(&random, range) : kinds[0];
            pose two = draw_pose(made, kinds, depths[pick(&random, sizeof depths / sizeof *depths)], &random);
            verdict right = least_overlap(&two, &random);
            for (int warm = 0; warm < 2; warm++) {
                touch found = detect(made, kinds, &two, warm, 0, &random);
                /* Where only a search says that they overlap, the detector must show the plane that parts them. */
                if (!found.count && !right.is_exact && right.depth > 0)
                    found = detect(made, kinds, &two, warm, 1e-5, &random);
                errors off = judge(made, &two, &found, right), *kept = &worst[right.is_exact];
                *kept = (errors){scree_max(kept->depth, off.depth), scree_max(kept->normal, off.normal)};
                double allowed = right.is_exact ? 1e-8 : 1e-6;
                touching += found.count > 0;
                if (!(off.depth <= allowed && off.normal <= allowed) && failures++ < 20)
                    print_message("pair %ld, of kinds %d and %d, %s, at depth %g: depth off by %g, normal by %g\n",
                                  trial, kinds[0], kinds[1], warm ? "warm" : "cold", right.depth / made->unit,
                                  off.depth, off.normal);
            }
        }
        close_bench(made);
    }
    print_message("%ld pairs, cold and warm; %ld answers touch; %ld fail. Worst depth and normal, in widths: polyhedra "
                  "%.1g, %.1g; others %.1g, %.1g\n",
                  pair_count, touching, failures, worst[1].depth, worst[1].normal, worst[0].depth, worst[0].normal);
    assert_int_equal(failures, 0);
    assert_true(touching > pair_count);
}

/* At the depths of a run: the deepest point of a patch has the right depth, and every point lies in both bodies. */
static void check_patches(const char *detector, double share, double misses) {
    bench *made = open_bench(1, detector);
    long failures = 0;
    for (long trial = 0; trial < pair_count / 3; trial++) {
        scree_random random = scree_random_stream(2, (uint64_t)trial);
        int kinds[2];
        kinds[0] = pick(&random, KINDS), kinds[1] = pick(&random, 4) ? pick(&random, KINDS) : kinds[0];
        pose two = draw_pose(made, kinds, 0.002, &random);
        double depth = least_overlap(&two, &random).depth, outside = 0, weight = 0;
        touch found = detect(made, kinds, &two, pick(&random, 2), 0, &random);
        for (const scree_point *point = found.points; point < found.points + found.count; point++) {
            weight += point->weight;
            for (int side = 0; side < 2; side++) {
                scree_placed own = {made->held->sim.species[kinds[side]].solid, side ? vec(0, 0, 0) : two.position,
                                    two.turns[side]};
                outside = scree_max(outside, scree_solid_distance(own.solid, scree_to_solid(&own, point->position)));
            }
        }
        if (depth < 1e-3) continue; /* the oracle's first normal left them apart */
        assert_true(found.count && -found.points[0].gap > 0.995 * depth);
        bool ok =
            fabs(-found.points[0].gap - depth) <= share * depth && outside <= depth && weight > 0.99 && weight < 6;
        if (!ok && failures++ < 20 && misses == 0)
            print_message(
                "pair %ld, of kinds %d and %d, %s on %s: %d points of weight %g, depth %g for %g, %g outside\n", trial,
                kinds[0], kinds[1], scree_feature_name(found.feature[0]), scree_feature_name(found.feature[1]),
                found.count, weight, -found.points[0].gap, depth, outside);
    }
    close_bench(made);
    print_message("%ld of %ld patches are off\n", failures, pair_count / 3);
    assert_true((double)failures <= misses * (double)pair_count / 3);
}

static void patches_of_gjk_epa_lie_in_both_bodies(void **state) {
    (void)state;
    check_patches("gjk_epa", 0.005, 0);
}

static void patches_of_the_common_plane_lie_in_both_bodies(void **state) {
    (void)state;
    check_patches("common_plane", 0.05, 0.005); /* tilting can stick; the manual says how often */
}

int main(int argument_count, char **arguments) {
    if (argument_count > 1) pair_count = strtol(arguments[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(depth_and_normal_are_the_oracles),
                                       cmocka_unit_test(patches_of_gjk_epa_lie_in_both_bodies),
                                       cmocka_unit_test(patches_of_the_common_plane_lie_in_both_bodies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
