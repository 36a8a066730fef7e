#include "commands.h"

#include <errno.h>
#include <string.h>

char *file_text(arena *memory, const char *path, scree_error *error) {
    FILE *file = fopen(path, "r");
    char *text = NULL, *kept = NULL;
    if (file && getdelim(&text, &(size_t){0}, 0, file) >= 0) kept = arena_format(memory, "%s", text);
    else (void)scree_fail_at(error, path, 0, "cannot read it: %s", strerror(errno));
    if (file) fclose(file);
    free(text);
    return kept;
}
