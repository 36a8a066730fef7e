/* Their centre of mass must fall as if they had not collided. */
#include "testing.h"

int main(int argc, char **argv) {
    scree_error error;
    scree_simulation *simulation = open_scene(argc, argv);
    const scree_state *end = scree_get_state(simulation);
    require(scree_keep_results(simulation, "test_results", true, &error) &&
                scree_step_to(simulation, INFINITY, &error) && scree_finish(simulation, &error),
            &error);
    expect("figures", (double)end->findings.figure_count, 2, 0);
    expect("highest", end->findings.figures[1].value, 1.01, 1e-9);
    expect("height", end->findings.figures[0].value, 1.01 - 0.5 * end->time - 9.81 * end->time * end->time / 2, 1e-9);
    scree_close(simulation);
}
