/* Each ball must have flown for the time since its turn, to within a step. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle balls[5];
    double time = run_scene(argc, argv, balls, 5);
    for (int k = 0; k < 5; k++) expect("distance", balls[k].position.x, time - 0.02 * k, 1e-4);
}
