/* Drives Scree as a CFD code would: at each of the fluid's steps it reads the particles, and gives back the forces.
 *
 * The fluid here is water that rises through the tube, with Richardson and Zaki's drag. The bed expands until its
 * voidage is (flow / terminal speed)^(1 / 2.39).
 *
 *     upflow ../fluidised.yaml [RESULTS FOLDER] */
#include <scree/scree.h>

#include <stdio.h>
#include <stdlib.h>

enum { MAX_PARTICLES = 1000 };
static const double FLOW = 0.2, DENSITY = 1000, DRAG_COEFFICIENT = 0.44, EXPONENT = 2.39, GRAVITY = 9.81;
static const double TUBE_RADIUS = 0.009, FLUID_STEP = 1e-3;

static scree_particle particles[MAX_PARTICLES];

/* Of the whole bed, whose top is at twice the mean height. */
static double voidage(size_t count) {
    double height = 0, volume = 0;
    for (size_t k = 0; k < count; k++)
        height += 2 * particles[k].position.z / (double)count, volume += particles[k].volume;
    return count ? 1 - volume / (SCREE_PI * TUBE_RADIUS * TUBE_RADIUS * height) : 1;
}

static scree_vec fluid_force(const scree_particle *particle, double open) {
    scree_vec slip = vec_sub(vec(0, 0, FLOW / open), particle->velocity);
    double area = SCREE_PI * particle->radius * particle->radius;
    scree_vec drag =
        vec_scale(slip, DENSITY * DRAG_COEFFICIENT * area * vec_norm(slip) / 2 * pow(open, 2 - 2 * EXPONENT));
    return vec_add(drag, vec(0, 0, DENSITY * particle->volume * GRAVITY));
}

static bool couple(scree_simulation *simulation, scree_error *error) {
    static int64_t ids[MAX_PARTICLES];
    static scree_vec forces[MAX_PARTICLES];
    const scree_state *state = scree_get_state(simulation);
    double open = 1;
    for (long n = 1; !state->is_over; n++) {
        if (!scree_get_particles(simulation, particles, MAX_PARTICLES, error)) return false;
        open = voidage(state->particles);
        for (size_t k = 0; k < state->particles; k++)
            ids[k] = particles[k].id, forces[k] = fluid_force(&particles[k], open);
        scree_clear_forces(simulation);
        if (!scree_add_forces(simulation, state->particles, ids, forces, NULL, error) ||
            !scree_step_to(simulation, (double)n * FLUID_STEP, error))
            return false;
    }
    printf("voidage: %.4f\n", open);
    return true;
}

int main(int argc, char **argv) {
    if (argc < 2) return fputs("Usage: upflow SCENE [RESULTS FOLDER]\n", stderr), EXIT_FAILURE;
    scree_error error;
    scree_options options = {sizeof options, .added = {.acceleration = 2 * GRAVITY, .speed = 2 * FLOW}};
    scree_simulation *simulation = scree_open(argv[1], &options, &error);
    bool ok = simulation && (argc < 3 || scree_keep_results(simulation, argv[2], false, &error)) &&
              couple(simulation, &error) && scree_finish(simulation, &error);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    scree_close(simulation);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
