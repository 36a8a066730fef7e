/* A method of second order must follow a parabola exactly. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle ball;
    double time = run_scene(argc, argv, &ball, 1);
    expect("height", ball.position.z, 2 * time - 9.81 * time * time / 2, 1e-10);
    expect("vertical speed", ball.velocity.z, 2 - 9.81 * time, 1e-10);
}
