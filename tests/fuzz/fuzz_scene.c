/* Any text is a scene, or is refused with its place. One that loads also loads as Scree writes it back. */
#include "fuzz.h"

static bool load(scene *loaded, const char *path, scree_error *error) {
    return scene_load(loaded, fuzz_plugins(), path, &(node){NODE_MAP}, error) &&
           materials_read(&(materials){0}, loaded, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scene first, second = {0};
    scree_error error = {0};
    fuzz_plugins(), fuzz_write("scene.yaml", data, size);
    if (load(&first, "scene.yaml", &error)) {
        const char *text = node_text(&first.reader.memory, first.root);
        if (!text) abort();
        fuzz_write("resolved.yaml", text, strlen(text));
        fuzz_require(load(&second, "resolved.yaml", &error), error.message);
    } else {
        fuzz_require(error.located, "a refusal names its place");
    }
    scene_release(&first), scene_release(&second);
    return 0;
}
