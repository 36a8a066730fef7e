#include <scree/file.h>

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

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

bool scree_append_file(FILE *file, const char *source, scree_error *error) {
    FILE *from = fopen(source, "rb");
    char bytes[1 << 16];
    for (size_t count; from && (count = fread(bytes, 1, sizeof bytes, from)) > 0;) fwrite(bytes, 1, count, file);
    bool ok = (from && !ferror(from)) || scree_fail_at(error, source, 0, "cannot read it: %s", strerror(errno));
    if (from) fclose(from);
    return ok;
}

bool scree_close_file(FILE *file, const char *path, scree_error *error) {
    bool flushed = scree_flush_file(file, path, error);
    return (fclose(file) == 0 || refuse(path, error)) && flushed;
}

/* EINVAL is from a file system that cannot sync this kind of thing. */
bool scree_sync_path(const char *path, scree_error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool ok = (file >= 0 && (fsync(file) == 0 || errno == EINVAL)) || refuse(path, error);
    if (file >= 0) close(file);
    return ok;
}

bool scree_put_in_place(const char *finished, const char *path, scree_error *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return scree_sync_path(finished, error) && (rename(finished, path) == 0 || refuse(path, error)) &&
           scree_sync_path(dirname(folder), error);
}
