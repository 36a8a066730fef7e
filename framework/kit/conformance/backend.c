/* Checks a back end on each device that it can use. */
#include "checks.h"

#include <scree/backend.h>

enum { ITEMS = 1000 };

/* With a fused multiply-add, no item would come to 0. */
static const char PROGRAM[] =
    "typedef struct { double *values; uint32_t_ count; } shared_;\n"
    "scree_function_ double less_(const double *value, double other) { return *value * *value - other; }\n"
    "scree_function_ void entry_(const void *job, size_t_ item) {\n"
    "    shared_ *all;\n"
    "    memcpy_(&all, job, sizeof all);\n"
    "    const double own = all->values[2 * item], square = all->values[2 * item + 1];\n"
    "    if (less_(&own, square) == 0 && less_(all->values + 2 * item, square) == 0) scree_atomic_add_(&all->count, "
    "1);\n"
    "}\n";

static bool count_on(const scree_backend *backend, void *self, scree_error *error) {
    double values[ITEMS][2];
    for (int k = 0; k < ITEMS; k++) values[k][0] = sqrt(k + 0.1), values[k][1] = values[k][0] * values[k][0];
    struct {
        void *values;
        uint32_t count;
    } all = {backend->allocate(self, sizeof values)};
    void *job[SCREE_JOB_BYTES / sizeof(void *)] = {backend->allocate(self, sizeof all)};
    if (!all.values || !job[0]) return scree_fail(error, "it found no memory");
    return backend->write(self, all.values, values, sizeof values, error) &&
           backend->write(self, job[0], &all, sizeof all, error) && backend->launch(self, 0, ITEMS, job, error) &&
           backend->read(self, &all, job[0], sizeof all, error) &&
           (all.count == ITEMS || scree_fail(error, "%u of %d threads gave the host's bits", all.count, ITEMS));
}

static bool computes(const subject *tested, scree_error *error) {
    const scree_backend *backend = (const scree_backend *)tested->plugin;
    scree_device_facts facts;
    bool ok = true;
    for (int number = 0; ok && backend->describe(number, &facts); number++) {
        if (facts.lack) continue;
        arena memory = {0};
        void *self = arena_alloc(&memory, 1, backend->plugin.self_size);
        ok = backend->open(self, number, error) &&
             backend->build(self, PROGRAM, (const char *[]){"entry", NULL}, error) && count_on(backend, self, error);
        if (!ok) scree_describe(error, "on %s: %s", facts.name, error->message);
        if (backend->plugin.release) backend->plugin.release(self);
        arena_release(&memory);
    }
    return ok;
}

const check BACKEND_CHECKS[] = {{"computes", computes}, {0}};
