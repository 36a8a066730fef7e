/* All the rings must stay in the tube, and have the volume of a hollow cylinder. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle rings[12];
    run_scene(argc, argv, rings, 12);
    double volume = SCREE_PI * (0.005 * 0.005 - 0.003 * 0.003) * 0.01;
    expect("volume", rings[0].volume, volume, 1e-3 * volume);
}
