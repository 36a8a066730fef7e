#include "commands.h"

int with_scene(int (*act)(simulation *sim, const options *given, scree_error *error), const registry *plugins,
               const options *given, scree_error *error) {
    int status = EXIT_BAD_INPUT;
    scene loaded;
    if (scene_load(&loaded, plugins, given->subject, given->changes, error)) {
        simulation sim;
        loaded.shared_stiffness = given->stiffness;
        if (simulation_prepare(&sim, &loaded, error)) status = act(&sim, given, error);
        simulation_release(&sim);
    }
    scene_release(&loaded);
    return status;
}
