#include <scree/file.h>

#include <errno.h>
#include <string.h>

static bool refuse(const char *path, scree_error *error) {
    return scree_fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
}

FILE *scree_create_file(const char *path, scree_error *error) {
    FILE *file = fopen(path, "wb");
    if (!file) refuse(path, error);
    return file;
}

bool scree_flush_file(FILE *file, const char *path, scree_error *error) {
    return (fflush(file) == 0 && !ferror(file)) || refuse(path, error);
}

bool scree_close_file(FILE *file, const char *path, scree_error *error) {
    bool flushed = scree_flush_file(file, path, error);
    return (fclose(file) == 0 || refuse(path, error)) && flushed;
}
