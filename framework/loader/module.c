#include "module.h"

#include "descriptor.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

static const char *without_path(const char *message, const char *file) {
    size_t length = strlen(file);
    return strncmp(message, file, length) == 0 && message[length] == ':' ? message + length + 2 : message;
}

/* Files stay loaded for the life of the process: the libraries under them register handlers that run at exit. */
static bool load(module *opened, arena *memory, const char *file, scree_error *error) {
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!handle) return scree_fail(error, "cannot load it as a shared object: %s", without_path(dlerror(), file));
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

static void try_loading(arena *memory, const char *file, int report) {
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO), dup2(nowhere, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGALRM, SIG_DFL), signal(SIGSEGV, SIG_DFL), signal(SIGBUS, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    load(&(module){0}, memory, file, &(scree_error){0});
    _exit(write(report, "", 1) != 1);
}

/* The answer comes by a pipe, since a program that drives the library may reap its children by itself. */
static bool survives_loading(arena *memory, const char *file, scree_error *error) {
    int ends[2], status = 0;
    if (pipe(ends) != 0) return scree_fail(error, "cannot make a pipe: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0) try_loading(memory, file, ends[1]);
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

bool module_open(module *opened, arena *memory, const char *file, bool is_trusted, scree_error *error) {
    *opened = (module){0};
    /* Given a bare name, dlopen would search the system's folders. */
    const char *path = strchr(file, '/') ? file : arena_format(memory, "./%s", file);
    if ((is_trusted || survives_loading(memory, path, error)) && load(opened, memory, path, error)) return true;
    scree_locate(error, file, 0);
    return false;
}
