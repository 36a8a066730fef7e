#include "parallel.h"

#include "buffer.h"

#include <omp.h>
#include <stdatomic.h>
#include <time.h>

enum { MAX_SHARES = 256 };

/* Each thread starts on its own share, so that it meets the same particles in every phase and finds them in its
 * cache. Then it helps with what is left of the others'. */
typedef struct share {
    _Alignas(64) atomic_size_t next;
    size_t end;
} share;

static void share_out(size_t count, size_t grain, scree_task *task, void *context) {
    size_t pieces = (count + grain - 1) / grain, threads = (size_t)omp_get_max_threads();
    size_t share_count = pieces < threads ? pieces : threads;
    if (share_count > MAX_SHARES) share_count = MAX_SHARES;
    share shares[MAX_SHARES];
    for (size_t s = 0; s < share_count; s++) {
        atomic_init(&shares[s].next, pieces * s / share_count);
        shares[s].end = pieces * (s + 1) / share_count;
    }
    if (share_count <= 1) {
        for (size_t begin = 0; begin < count; begin += grain)
            task(context, begin, begin + grain < count ? begin + grain : count);
        return;
    }
#pragma omp parallel
    for (size_t k = 0; k < share_count; k++) {
        share *from = &shares[((size_t)omp_get_thread_num() + k) % share_count];
        for (size_t piece; (piece = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed)) < from->end;)
            task(context, piece * grain, (piece + 1) * grain < count ? (piece + 1) * grain : count);
    }
}

_Thread_local double *parallel_seconds;

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void parallel_run(size_t count, size_t grain, scree_task *task, void *context) {
    double *seconds = count > grain ? parallel_seconds : NULL;
    const double began = seconds ? clock_seconds() : 0;
    share_out(count, grain, task, context);
    if (seconds) *seconds += clock_seconds() - began;
}

static _Thread_local buffer scratch;

void *parallel_scratch(size_t bytes) { return buffer_fit(&scratch, bytes, 1); }

void parallel_release_scratch(void) {
#pragma omp parallel
    {
        free(scratch.data);
        scratch = (buffer){0};
    }
}

void parallel_set_threads(int count) { omp_set_num_threads(count); }

int parallel_threads(void) { return omp_get_max_threads(); }
