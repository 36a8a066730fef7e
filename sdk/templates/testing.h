/* For a test whose two arguments are a scene and the plugin's folder. */
#ifndef TESTING_H
#define TESTING_H

#include <scree/scree.h>

#include <stdio.h>
#include <stdlib.h>

static inline void require(bool ok, const scree_error *error) {
    if (!ok) fprintf(stderr, "%s\n", error->message), exit(EXIT_FAILURE);
}

static inline scree_simulation *open_scene(int argc, char **argv) {
    scree_error error = {"give the scene and the plugin's folder"};
    require(argc == 3, &error);
    scree_options options = {sizeof options, .plugin_folders = (const char *[]){argv[2], NULL}};
    scree_simulation *simulation = scree_open(argv[1], &options, &error);
    require(simulation, &error);
    return simulation;
}

/* Runs the scene to its end, copies out its `count` particles, and returns the time. */
static inline double run_scene(int argc, char **argv, scree_particle *particles, size_t count) {
    scree_error error;
    scree_simulation *simulation = open_scene(argc, argv);
    const scree_state *state = scree_get_state(simulation);
    require(scree_step_to(simulation, INFINITY, &error) && scree_get_particles(simulation, particles, count, &error),
            &error);
    require(state->particles == count, &(scree_error){"the run ends with too few particles"});
    double time = state->time;
    scree_close(simulation);
    return time;
}

static inline void expect(const char *what, double value, double expected, double tolerance) {
    printf("%s: %.6g, expected %.6g\n", what, value, expected);
    require(fabs(value - expected) <= tolerance, &(scree_error){"that is outside the tolerance"});
}

#endif
