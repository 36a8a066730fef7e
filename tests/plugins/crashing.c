/* An output that brings its process down. */
#include <scree/output.h>

#include <signal.h>

static bool start(void *self, const char *path, scree_results *results, const scree_snapshot *now, scree_error *error) {
    (void)self, (void)path, (void)results, (void)now, (void)error;
    return raise(SIGKILL) == 0;
}

static const scree_output OUTPUT = {{sizeof OUTPUT, SCREE_OUTPUT, "crashing", "1", "for tests"}, .open = start};

SCREE_EXPORT(&OUTPUT.plugin);
