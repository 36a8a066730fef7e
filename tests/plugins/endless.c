/* A source that forecasts an end, and never comes to it. */
#include <scree/source.h>

static bool prepare(void *self, const scree_host *host, scree_forecast *forecast, scree_error *error) {
    (void)self, (void)host, (void)error;
    forecast->duration = 1e-3;
    return true;
}

static bool feed(const void *self, void *state, const scree_host *host, double *next_time, scree_error *error) {
    (void)self, (void)state, (void)error;
    *next_time = host->time + 1e-3;
    return true;
}

static const scree_source SOURCE = {
    {sizeof SOURCE, SCREE_SOURCE, "endless", "1.0", "never finishes"}, 0, prepare, feed};
SCREE_EXPORT(&SOURCE.plugin);
