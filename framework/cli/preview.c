/* Draws a scene as it starts, with no results folder. */
#include "../defaults.h"
#include "commands.h"

#include <scree/page.h>

bool write_preview(scree_simulation *session, const char *path, scree_error *error) {
    simulation *sim = &session->sim;
    scene *loaded = sim->scene;
    arena *memory = &loaded->reader.memory;
    if (!scree_may_write_page(path))
        return scree_fail_at(error, path, 0,
                             "this exists, and is not a page that Scree wrote; give --preview another name");
    const char *text = node_text(memory, loaded->root);
    loaded->output_count = 0;
    if (!scene_add_output(loaded, node_new(memory, NODE_SCALAR, PREVIEW_OUTPUT, loaded->root), error) ||
        !outputs_prepare(sim, error))
        return false;
    outputs all;
    outputs_init(&all, sim, NULL, 1, 0);
    all.status = "preview", all.scene_text = text, all.states[0].path = path;
    bool ok = simulation_start(sim, error) && outputs_open(&all, WHOLE_RUN, 0, error) &&
              outputs_close(&all, WHOLE_RUN, error);
    outputs_release(&all);
    return ok;
}
