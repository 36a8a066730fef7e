/* It must swing as a pendulum that is 7/5 as long as the radius of its path. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle ball;
    double time = run_scene(argc, argv, &ball, 1), frequency = sqrt(9.81 / (1.4 * 0.045));
    expect("offset", ball.position.x, 0.003 * cos(frequency * time), 3e-5);
}
