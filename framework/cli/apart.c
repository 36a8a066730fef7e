#include "apart.h"

#include "options.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted, worker;

static void pass_on(int signal_number) {
    interrupted = 1;
    if (worker > 0) kill(worker, signal_number);
}

static void handle_signals(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool apart_was_interrupted(void) { return interrupted; }

int do_apart(int (*job)(const void *context, void *answer, scree_error *error), const void *context, void *answer,
             size_t size, scree_error *error) {
    int ends[2], status = 0;
    handle_signals(pass_on);
    fflush(NULL);
    if (pipe(ends) != 0) return scree_describe(error, "cannot make a pipe: %s", strerror(errno)), EXIT_RUN_FAILED;
    pid_t child = fork();
    FILE *channel = fdopen(ends[child == 0], child == 0 ? "w" : "r");
    close(ends[child != 0]);
    if (child == 0) {
        handle_signals(SIG_DFL);
        status = job(context, answer, error);
        fwrite(error, sizeof *error, 1, channel), fwrite(answer, 1, size, channel), fclose(channel);
        exit(status);
    }
    worker = child;
    bool answered = fread(error, sizeof *error, 1, channel) == 1 && fread(answer, 1, size, channel) == size;
    fclose(channel);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        scree_describe(error, "cannot start a process: %s", strerror(errno));
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) scree_describe(error, "it did not finish in time");
    else if (WIFSIGNALED(status)) scree_describe(error, "it was ended by a signal: %s", strsignal(WTERMSIG(status)));
    else if (!answered) scree_describe(error, "it exited without a message, with status %d", WEXITSTATUS(status));
    worker = 0;
    return answered && WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_RUN_FAILED;
}
