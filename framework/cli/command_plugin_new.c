/* Copies a template's files into a new folder, with the plugin's name put in. */
#include "../installation.h"
#include "../loader/descriptor.h"
#include "../scene/suggest.h"
#include "commands.h"

#include <scree/file.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* What stands for the name in the templates, which are valid as they are. */
static const char PLACEHOLDER[] = "my_plugin";

/* Each file is the kind's own part, and then the part that all kinds share. */
static const struct piece {
    const char *name, *own, *shared;
} PIECES[] = {{"my_plugin.c", "my_plugin.c"},
              {"scene.yaml", "scene.yaml"},
              {"test.c", "test.c"},
              {"README.md", "about.md", "usage.md"},
              {"CMakeLists.txt", NULL, "CMakeLists.txt"},
              {"testing.h", NULL, "testing.h"},
              {0}};

static char *renamed(arena *memory, const char *text, const char *name) {
    const char *at = strstr(text, PLACEHOLDER);
    return at ? arena_format(memory, "%.*s%s%s", (int)(at - text), text, name,
                             renamed(memory, at + strlen(PLACEHOLDER), name))
              : arena_format(memory, "%s", text);
}

static const char *read_part(arena *memory, const char *within, const char *name, scree_error *error) {
    return name ? file_text(
                      memory,
                      installation_path(memory, arena_format(memory, DATA_FOLDER "/templates/%s/%s", within, name)),
                      error)
                : "";
}

static bool copy_piece(arena *memory, const struct piece *piece, const char *kind, const char *name,
                       scree_error *error) {
    const char *own = read_part(memory, kind, piece->own, error),
               *shared = read_part(memory, ".", piece->shared, error);
    const char *path = arena_format(memory, "%s/%s", name, renamed(memory, piece->name, name));
    FILE *file = own && shared ? scree_create_file(path, error) : NULL;
    if (file) fputs(renamed(memory, own, name), file), fputs(renamed(memory, shared, name), file);
    return file && scree_close_file(file, path, error);
}

static bool check_name(const registry *plugins, const char *kind_name, const char *name, scree_error *error) {
    /* The first few mean something else to a scene, and the rest to CMake or the project. */
    static const char *const RESERVED[] = {"auto",       "null",          "scree",   "test",    "all",
                                           "clean",      "help",          "install", "package", "preinstall",
                                           "edit_cache", "rebuild_cache", NULL};
    suggestion hint = {.typed = kind_name};
    scree_kind kind = 0;
    for (; kind < SCREE_KIND_COUNT && strcmp(scree_kind_name(kind), kind_name) != 0; kind++)
        suggest_consider(&hint, scree_kind_name(kind));
    if (kind == SCREE_KIND_COUNT)
        return scree_fail(error, "'%s' is no kind of plugin; %s", kind_name, suggest_text(&hint));
    if (kind == SCREE_BACKEND)
        return scree_fail(error, "a back end has no template; scree/backend.h is its specification");
    if (!is_plain_name(name))
        return scree_fail(error, "the name '%s' must be up to 64 letters, digits and _, with a letter first", name);
    for (const char *const *word = RESERVED; *word; word++)
        if (strcmp(*word, name) == 0) return scree_fail(error, "the name '%s' is reserved; choose another", name);
    const registry_entry *taken = registry_find(plugins, kind, name);
    return !taken ||
           scree_fail(error, "there is a %s '%s' already, in %s; choose another name", kind_name, name, taken->file);
}

int command_plugin_new(registry *plugins, const options *given, scree_error *error) {
    const char *kind = given->subject, *name = given->name;
    if (!check_name(plugins, kind, name, error)) return EXIT_BAD_INPUT;
    if (mkdir(name, 0777) != 0)
        return (void)scree_fail_at(error, name, 0, "cannot make this folder: %s", strerror(errno)), EXIT_BAD_INPUT;
    for (const struct piece *piece = PIECES; piece->name; piece++)
        if (!copy_piece(&plugins->memory, piece, kind, name, error)) return EXIT_RUN_FAILED;
    fprintf(stderr,
            "wrote the %s %s/%s.c. With %s on PATH, these build, test and run it:\n\n  cd %s\n  cmake -S . -B build && "
            "cmake --build build\n"
            "  ctest --test-dir build --output-on-failure\n  scree run scene.yaml --plugin-dir build\n",
            kind, name, name, installation_path(&plugins->memory, "bin"), name);
    return EXIT_DONE;
}
