#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr1 */
#include "installation.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

static char own_file[PATH_MAX];
static const char *prefix = "";

/* A library may be loaded by a relative path, so this cannot wait until the program has changed its folder. */
__attribute__((constructor)) static void find_prefix(void) {
    Dl_info unused;
    struct link_map *own;
    if (dladdr1(own_file, &unused, (void **)&own, RTLD_DL_LINKMAP) &&
        realpath(own->l_name[0] ? own->l_name : "/proc/self/exe", own_file))
        prefix = dirname(dirname(own_file));
}

char *installation_path(arena *memory, const char *relative) { return arena_format(memory, "%s/%s", prefix, relative); }
