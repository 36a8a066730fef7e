/* Reads how often the run is saved, and which other run it starts from. */
#include "scene.h"

#include <string.h>
#include <sys/stat.h>

static bool read_interval(scene *loaded, scree_error *error) {
    const node *given = loaded->checkpoint;
    double *every = &loaded->checkpoint_every;
    if (given->kind == NODE_SCALAR && strcmp(given->text, "never") == 0) return *every = INFINITY, true;
    return (given->kind == NODE_SCALAR && units_read(given->text, "s", every, error) && *every > 0) ||
           node_fail(error, given, "'checkpoint' must be a time of the clock, such as 10 min; or never");
}

static bool read_origin(scene *loaded, scree_error *error) {
    node *given = loaded->start_from;
    struct stat status;
    if (given->kind != NODE_SCALAR || node_is_null(given))
        return node_fail(error, given, "'start_from' must be the folder of a run, or a checkpoint");
    const char *path = loaded->origin_path = bind_locate(&loaded->reader, given);
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
        stat(loaded->origin_path = arena_format(&loaded->reader.memory, "%s/" END_FILE, path), &status) != 0)
        return node_fail(
            error, given,
            "%s has no " END_FILE
            ", so no run has reached its end there; to start from where one stopped, name its checkpoint.h5",
            path);
    return bind_input(&loaded->reader, given, loaded->origin_path, error);
}

bool scene_read_continuity(scene *loaded, scree_error *error) {
    return read_interval(loaded, error) && (!loaded->start_from || read_origin(loaded, error));
}
