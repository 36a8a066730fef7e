/* The ball must come to drift with the flow, and sink at the speed at which the drag carries its weight. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle ball;
    run_scene(argc, argv, &ball, 1);
    expect("drift", ball.velocity.x, 0.02, 1e-6);
    expect("sinking speed", -ball.velocity.z, ball.mass * 9.81 / (6 * SCREE_PI * 1.4 * 0.005), 1e-6);
}
