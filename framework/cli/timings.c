#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr, and the registers' names */
#include "timings.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <ucontext.h>

enum { MICROSECONDS_APART = 1000, PAGE = 4096, MOST_PAGES = 1 << 14, MOST_FILES = 256 };
static const double LEAST_SHOWN = 0.001;

/* A hash table of the pages of code that were running. */
static struct page {
    _Atomic uintptr_t address;
    atomic_long samples;
} pages[MOST_PAGES];

static void sample(int signal_number, siginfo_t *information, void *context) {
    (void)signal_number, (void)information;
#ifdef __x86_64__
    const uintptr_t address = (uintptr_t)((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] / PAGE * PAGE;
#else
    const uintptr_t address = (uintptr_t)((ucontext_t *)context)->uc_mcontext.pc / PAGE * PAGE;
#endif
    for (size_t k = 0; k < MOST_PAGES; k++) {
        struct page *own = &pages[(address / PAGE + k) % MOST_PAGES];
        uintptr_t held = 0;
        if (!atomic_compare_exchange_strong(&own->address, &held, address) && held != address) continue;
        own->samples++;
        return;
    }
}

void timings_start_sampling(void) {
    const struct timeval interval = {0, MICROSECONDS_APART};
    sigaction(SIGPROF, &(struct sigaction){.sa_sigaction = sample, .sa_flags = SA_SIGINFO | SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

typedef struct share {
    const char *file;
    long samples;
} share;

static int by_samples(const void *left, const void *right) {
    const long a = ((const share *)left)->samples, b = ((const share *)right)->samples;
    return (a < b) - (a > b);
}

static void print_files(void) {
    share shares[MOST_FILES];
    size_t count = 0;
    long total = 0;
    for (const struct page *own = pages; own < pages + MOST_PAGES; own++) {
        Dl_info found;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const char *path = own->samples && dladdr((void *)own->address, &found) ? found.dli_fname : "unknown";
        const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
        size_t k = 0;
        while (k < count && strcmp(shares[k].file, file) != 0) k++;
        if (k == count && count < MOST_FILES) shares[count++] = (share){file};
        if (k < count) shares[k].samples += own->samples, total += own->samples;
    }
    qsort(shares, count, sizeof *shares, by_samples);
    fprintf(stderr, "%-32s %7s\n", "plugin or library", "share");
    for (size_t k = 0; k < count && (double)shares[k].samples > LEAST_SHOWN * (double)total; k++)
        fprintf(stderr, "%-32s %6.1f%%%s\n", shares[k].file, 100 * (double)shares[k].samples / (double)total,
                strncmp(shares[k].file, "libgomp", strlen("libgomp")) == 0 ? "  threads that wait" : "");
}

void timings_print(const scree_simulation *simulation) {
    setitimer(ITIMER_PROF, &(struct itimerval){{0}}, NULL);
    size_t count;
    const scree_phase *phases = scree_get_profile(simulation, &count);
    scree_phase all = {"all"};
    for (size_t k = 0; k < count; k++) all.seconds += phases[k].seconds, all.shared_seconds += phases[k].shared_seconds;
    fprintf(stderr, "%-22s %9s %7s %9s\n", "phase", "seconds", "share", "serial");
    for (size_t k = 0; k <= count; k++) {
        const scree_phase *own = k < count ? &phases[k] : &all;
        fprintf(stderr, "%-22s %9.3f %6.1f%% %9.3f\n", own->name, own->seconds, 100 * own->seconds / all.seconds,
                own->seconds - own->shared_seconds);
    }
    print_files();
}
