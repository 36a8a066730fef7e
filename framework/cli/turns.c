#include "turns.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int dealt_to(size_t job) { return (int)(job % (size_t)ranks_link()->size); }

bool turns_is_dealt(size_t job) { return !ranks_link() || dealt_to(job) == ranks_link()->rank; }

void turns_tell(size_t job, void *data, size_t bytes) {
    if (ranks_link()) ranks_link()->broadcast(data, bytes, dealt_to(job));
}

void turns_tell_text(size_t job, arena *memory, const char **text) {
    size_t bytes = *text ? strlen(*text) + 1 : 0;
    turns_tell(job, &bytes, sizeof bytes);
    if (!bytes) return;
    char *copy = turns_is_dealt(job) ? arena_format(memory, "%s", *text) : arena_alloc(memory, bytes, 1);
    turns_tell(job, copy, bytes), *text = copy;
}

/* The claims of a launch that was killed must not count. */
turns turns_begin(arena *memory, const char *folder, size_t count) {
    long launch[] = {(long)time(NULL), getpid()};
    turns_tell(0, launch, sizeof launch);
    return (turns){memory, arena_format(memory, "%s/+claim+%ld+%ld+", folder, launch[0], launch[1]), count};
}

static const char *claim_of(const turns *all, size_t job) { return arena_format(all->memory, "%s%zu", all->stem, job); }

/* Of several that make one folder, only one succeeds, also on a file server. */
bool turns_claim(const turns *all, size_t job, bool *ok, scree_error *error) {
    if (!ranks_link() || mkdir(claim_of(all, job), 0777) == 0) return true;
    if (errno != EEXIST)
        *ok = scree_fail_at(error, claim_of(all, job), 0, "cannot make this folder: %s", strerror(errno));
    return false;
}

void turns_end(const turns *all) {
    if (!ranks_link()) return;
    ranks_link()->rest();
    for (size_t job = 0; job < all->count; job++)
        if (turns_is_dealt(job)) rmdir(claim_of(all, job));
}
