#include "module.h"

#include "descriptor.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

static const char *without_path(const char *message, const char *file) {
    size_t length = strlen(file);
    return strncmp(message, file, length) == 0 && message[length] == ':' ? message + length + 2 : message;
}

/* Files stay loaded for the life of the process: the libraries under them register handlers that run at exit. A program
 * that drives the library may meanwhile build one of them again. */
static struct {
    arena memory;
    struct resident {
        const char *path;
        struct stat status;
        void *handle;
    } * files;
    size_t count;
} residents;

static const struct resident *find_resident(const struct stat *status) {
    for (size_t k = 0; k < residents.count; k++)
        if (residents.files[k].status.st_dev == status->st_dev && residents.files[k].status.st_ino == status->st_ino)
            return &residents.files[k];
    return NULL;
}

/* For a path that it has seen, dlopen gives the old code. So each new file at one path gets a new spelling of it. */
static void *open_anew(const char *path, const struct stat *status, scree_error *error) {
    const char *spelled = path = arena_format(&residents.memory, "%s", path);
    for (size_t k = 0; k < residents.count; k++)
        if (strcmp(residents.files[k].path, path) == 0) spelled = arena_format(&residents.memory, "/.%s", spelled);
    void *handle = dlopen(spelled, RTLD_NOW | RTLD_LOCAL);
    if (handle)
        ARENA_APPEND(&residents.memory, residents.files, residents.count, (struct resident){path, *status, handle});
    else scree_describe(error, "cannot load it as a shared object: %s", without_path(dlerror(), spelled));
    return handle;
}

static bool read_table(module *opened, arena *memory, void *handle, scree_error *error) {
    if (!handle) return false;
    const scree_module_table *table = opened->table = dlsym(handle, "scree_module");
    if (!table)
        return scree_fail(error, "it is no Scree plugin: it lacks the symbol scree_module, which SCREE_EXPORT defines");
    if (table->abi != SCREE_ABI)
        return scree_fail(error, "built for ABI %u, but this Scree has ABI %d; build it again", table->abi, SCREE_ABI);
    if (table->revision > SCREE_REVISION)
        return scree_fail(
            error,
            "built for revision %u of the SDK, but this Scree has revision %d; build it again, or use a later Scree",
            table->revision, SCREE_REVISION);
    for (const scree_plugin *const *listed = table->plugins; listed && *listed; listed++) {
        const scree_plugin *plugin = descriptor_accept(memory, *listed, error);
        if (!plugin) return false;
        for (size_t k = 0; k < opened->count; k++)
            if (opened->plugins[k]->kind == plugin->kind && strcmp(opened->plugins[k]->name, plugin->name) == 0)
                return scree_fail(error, "it has two of the %s '%s'", scree_kind_name(plugin->kind), plugin->name);
        ARENA_APPEND(memory, opened->plugins, opened->count, plugin);
    }
    return opened->count > 0 || scree_fail(error, "it lists no plugins");
}

static void try_loading(arena *memory, const char *path, const struct stat *status, int report) {
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO), dup2(nowhere, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGALRM, SIG_DFL), signal(SIGSEGV, SIG_DFL), signal(SIGBUS, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    scree_error ignored;
    read_table(&(module){0}, memory, open_anew(path, status, &ignored), &ignored);
    _exit(write(report, "", 1) != 1);
}

/* The answer comes by a pipe, since a program that drives the library may reap its children by itself. */
static bool survives_loading(arena *memory, const char *path, const struct stat *found, scree_error *error) {
    int ends[2], status = 0;
    if (pipe(ends) != 0) return scree_fail(error, "cannot make a pipe: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0) try_loading(memory, path, found, ends[1]);
    if (child < 0) scree_describe(error, "cannot start a process to try it in: %s", strerror(errno));
    close(ends[1]);
    char mark;
    ssize_t count;
    while ((count = read(ends[0], &mark, 1)) < 0 && errno == EINTR) continue;
    close(ends[0]);
    if (child < 0) return false;
    waitpid(child, &status, 0);
    if (count == 1) return true;
    if (!WIFSIGNALED(status)) return scree_fail(error, "it ends the process as it loads");
    if (WTERMSIG(status) == SIGALRM) return scree_fail(error, "it had not loaded after %d s", PATIENCE_SECONDS);
    return scree_fail(error, "it crashes as it loads (%s); it may be cut short, or a table of it may lack its end",
                      strsignal(WTERMSIG(status)));
}

static void *open_file(arena *memory, const char *file, bool is_trusted, scree_error *error) {
    char path[PATH_MAX];
    struct stat status;
    if (!realpath(file, path) || stat(path, &status) != 0)
        return scree_describe(error, "cannot read it: %s", strerror(errno)), NULL;
    const struct resident *known = find_resident(&status);
    if (!known)
        return is_trusted || survives_loading(memory, path, &status, error) ? open_anew(path, &status, error) : NULL;
    if (known->status.st_mtim.tv_sec == status.st_mtim.tv_sec &&
        known->status.st_mtim.tv_nsec == status.st_mtim.tv_nsec)
        return known->handle;
    return scree_describe(
               error,
               "it was written over while this program had it loaded; remove a plugin before you copy a new one there"),
           NULL;
}

bool module_open(module *opened, arena *memory, const char *file, bool is_trusted, scree_error *error) {
    *opened = (module){0};
    if (read_table(opened, memory, open_file(memory, file, is_trusted, error), error)) return true;
    scree_locate(error, file, 0);
    return false;
}
