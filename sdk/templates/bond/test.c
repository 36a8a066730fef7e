/* The pair must swing as a harmonic oscillator. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle balls[2];
    double time = run_scene(argc, argv, balls, 2), frequency = sqrt(100 / (balls[0].mass / 2));
    expect("stretch", balls[1].position.x - balls[0].position.x - 0.012, 0.2 / frequency * sin(frequency * time), 1e-6);
}
