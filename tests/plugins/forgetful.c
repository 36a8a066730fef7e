/* An output that writes its own file, and cannot be resumed. */
#include <scree/file.h>
#include <scree/output.h>

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)self, (void)results;
    FILE *file = scree_create_file(path, error);
    if (file) fprintf(file, "opened at %g s\n", now->host->time);
    return file && scree_close_file(file, path, error);
}

static const scree_output OUTPUT = {
    {sizeof OUTPUT, SCREE_OUTPUT, "forgetful", "1.0", "it has no `keep`"}, "forgetful.txt", .open = start};
SCREE_EXPORT(&OUTPUT.plugin);
