/* Friction must leave it rolling at 5/7 of its speed. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_particle ball;
    run_scene(argc, argv, &ball, 1);
    expect("speed", ball.velocity.x, 0.7 * 5 / 7, 0.002);
}
