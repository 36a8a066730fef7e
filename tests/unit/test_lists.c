/* The neighbour search, against all pairs. */
#include "engine/parallel.h"
#include "rig.h"

enum { COUNT = 700 };

static void mark(int *listed, const scree_particles *p, size_t owner, size_t partner) {
    listed[p->id[owner] * COUNT + p->id[partner]]++;
}

/* Counts, for each particle, how often the lists give it each partner. */
static void mark_lists(const simulation *sim, int *listed) {
    const scree_particles *p = &sim->store.particles;
    const scree_pairs *near = &sim->lists.pairs;
    for (const scree_tile *tile = near->tiles; tile < near->tiles + near->tile_count; tile++)
        for (size_t k = 0, own = tile->end - tile->begin; k < tile->pair_count; k++) {
            size_t index[2];
            for (int side = 0; side < 2; side++)
                index[side] = tile->pairs[k][side] < own ? tile->begin + tile->pairs[k][side]
                                                         : tile->guests[tile->pairs[k][side] - own];
            assert_true(p->id[index[0]] < p->id[index[1]]);
            for (int side = 0; side < 2; side++)
                if (tile->pairs[k][side] < own) mark(listed, p, index[side], index[!side]);
        }
    for (size_t k = 0; k < near->count; k++)
        mark(listed, p, near->pairs[k].first, near->pairs[k].second),
            mark(listed, p, near->pairs[k].second, near->pairs[k].first);
}

static void check_sizes(const char *boundaries, scree_vec size, double stray, double large, uint64_t one_in) {
    rig *held =
        rig_open("gravity: [0, 0, 0]\ntime: {steps: 1}\nmaterials: {m: {density: 1, youngs_modulus: 1, restitution: 1, "
                 "friction: 0}}\n"
                 "species: {small: {material: m, shape: {type: sphere, diameter: 0.3}}, large: {material: m, shape: "
                 "{type: sphere, diameter: %g}},\n"
                 "          rod: {material: m, shape: {type: cylinder, diameter: 0.3, length: 0.6}}}\n"
                 "sources: [{type: list, species: large, particles: [{position: [%g, 1, 1]}]}]\nboundaries: %s\n",
                 large, stray, boundaries);
    simulation *sim = &held->sim;
    const scree_particles *p = &sim->store.particles;
    scree_error error;
    for (uint64_t k = 1; k < COUNT; k++) {
        scree_random random = scree_random_stream(3, k);
        scree_new_particle particle = {k % one_in == 0 ? 1
                                       : k % 7 == 0    ? 2
                                                       : 0,
                                       .position = scree_random_in_box(&random, (scree_box){{0}, size}),
                                       .orientation = {1}};
        assert_true(bodies_add(&sim->host, &particle, &error));
    }
    parallel_set_threads(2);
    rig_interact(held);
    int *listed = test_calloc((size_t)COUNT * COUNT, sizeof *listed), near = 0;
    mark_lists(sim, listed);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t j = 0; j < COUNT; j++) {
            double square = 0;
            for (int axis = 0; axis < 3; axis++) {
                double apart = p->position[axis][i] - p->position[axis][j],
                       length = vec_get(sim->host.cell.length, axis);
                square += pow(length > 0 ? remainder(apart, length) : apart, 2);
            }
            int expected = i != j && sqrt(square) < p->reach[i] + p->reach[j] + sim->lists.skin;
            assert_int_equal(listed[p->id[i] * COUNT + p->id[j]], expected);
            near += expected;
        }
    assert_true(near > COUNT);
    test_free(listed);
    rig_close(held);
}

static void check_scene(const char *boundaries, scree_vec size, double stray) {
    check_sizes(boundaries, size, stray, 1, 20);
}

static void with_sizes_twenty_to_one(void **state) {
    (void)state, check_sizes("[]", vec(14, 6, 4), 1, 6, 150);
    check_sizes("[{type: periodic, axes: [x, y], min: [0, 0, 0], max: [15, 16, 0]}]", vec(15, 16, 1), 1, 6, 150);
}
static void in_open_space(void **state) { (void)state, check_scene("[]", vec(7, 5, 4), 1); }
static void with_one_particle_far_away(void **state) { (void)state, check_scene("[]", vec(7, 5, 4), -1e9); }
static void in_a_periodic_cell(void **state) {
    (void)state, check_scene("[{type: periodic, min: [0, 0, 0], max: [7, 5, 4]}]", vec(7, 5, 4), 1);
}
static void in_a_cell_of_one_and_two_bins(void **state) {
    (void)state,
        check_scene("[{type: periodic, axes: [x, y], min: [0, 0, 0], max: [2.1, 2.9, 0]}]", vec(2.1, 2.9, 20), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(in_open_space), cmocka_unit_test(with_one_particle_far_away),
                                       cmocka_unit_test(in_a_periodic_cell), cmocka_unit_test(with_sizes_twenty_to_one),
                                       cmocka_unit_test(in_a_cell_of_one_and_two_bins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
