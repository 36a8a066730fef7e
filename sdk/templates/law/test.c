/* The ball must rebound at the restitution times its speed. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle ball;
    run_scene(argc, argv, &ball, 1);
    expect("speed of rebound", ball.velocity.z, 0.6, 0.006);
}
