#include "ranks.h"

#include "../installation.h"

#include <dlfcn.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The variables with the rank and the size: of Open MPI's launcher, of MPICH's and Slurm's PMI-2, and of Slurm's PMIx.
 */
static const char *const LAUNCHERS[][2] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, {"PMI_RANK", "PMI_SIZE"}, {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}};

static const rank_link *joined;

static int launched_size(void) {
    for (size_t k = 0; k < sizeof LAUNCHERS / sizeof *LAUNCHERS; k++) {
        const char *size = getenv(LAUNCHERS[k][1]);
        if (size && getenv(LAUNCHERS[k][0])) return (int)strtol(size, NULL, 10);
    }
    return 1;
}

/* MPI's own plugins look for its symbols among the global ones. */
static link_opener *load(int size, scree_error *error) {
    arena memory = {0};
    const char *path = installation_path(&memory, LINK_FILE);
    void *file = dlopen(path, RTLD_NOW | RTLD_GLOBAL), *entry = file ? dlsym(file, LINK_ENTRY) : NULL;
    if (!entry)
        scree_describe(error, "it was started on %d ranks, but %s. With --alone, each process runs by itself", size,
                       access(path, F_OK) == 0 ? dlerror() : "this Scree was built without MPI and Zoltan");
    arena_release(&memory);
    link_opener *opener;
    return memcpy(&opener, &entry, sizeof opener), opener;
}

bool ranks_join(scree_error *error) {
    const int size = launched_size();
    if (size <= 1) return true;
    link_opener *opener = load(size, error);
    if (!opener || !(joined = opener(error))) return false;
    if (joined->size == size) return true;
    scree_describe(error,
                   "it was started on %d ranks, but MPI sees %d; use the launcher of the MPI that Scree was built with",
                   size, joined->size);
    return ranks_leave(), false;
}

const rank_link *ranks_link(void) { return joined; }

bool ranks_combine(tally *all, bool is_well, scree_error *error) {
    all->faulty = is_well ? 0 : joined->size - joined->rank;
    joined->combine(all);
    if (!all->faulty) return true;
    const int first = joined->size - all->faulty;
    joined->broadcast(error, sizeof *error, first);
    if (first) scree_describe(error, "on rank %d: %s", first, error->message), error->located = false;
    return false;
}

bool ranks_agree(bool is_well, scree_error *error) {
    return joined ? ranks_combine(&(tally){0}, is_well, error) : is_well;
}

bool ranks_match(const char *text, const char *what, scree_error *error) {
    char own[SHA256_DIGEST_STRING_LENGTH], first[sizeof own];
    if (!joined) return true;
    SHA256Data((const uint8_t *)text, strlen(text), own), memcpy(first, own, sizeof own);
    joined->broadcast(first, sizeof first, 0);
    return ranks_agree(
        strcmp(own, first) == 0 ||
            scree_fail(error, "%s not the same as on rank 0. With --alone, each process runs by itself", what),
        error);
}

void ranks_leave(void) {
    if (joined) joined->rest(), joined->close();
    joined = NULL;
}
