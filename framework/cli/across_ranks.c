/* The commands under a launcher such as mpirun. */
#include "../engine/parallel.h"
#include "../ranks/ranks.h"
#include "../study/stamp.h"
#include "commands.h"

#include <signal.h>
#include <string.h>

bool join_ranks(int argc, char **argv, scree_error *error) {
    if (!ranks_join(error)) return false;
    if (!ranks_link()) return true;
    if (!getenv("OMP_NUM_THREADS")) parallel_set_threads(ranks_link()->cores);
    arena memory = {0};
    const char *line = "";
    for (int k = 1; k < argc; k++) line = arena_format(&memory, "%s\n%s", line, argv[k]);
    const bool ok = ranks_match(line, "the command is", error);
    arena_release(&memory);
    return ok;
}

/* A launcher signals every rank, and the lead then needs the others for its checkpoint. */
static void leave_signals_to_lead(void) {
    const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU};
    for (size_t k = 0; k < sizeof stops / sizeof *stops; k++) signal(stops[k], SIG_IGN);
}

/* The files may differ between machines, and each rank steps with what it has read. */
static bool have_same_scene(const scree_simulation *session, scree_error *error) {
    char stamp[STAMP_SIZE];
    return ranks_agree(session && stamp_scene(&session->scene, stamp, error), error) &&
           ranks_match(stamp, "the scene, a file that it reads, a plugin or the program is", error);
}

int run_across_ranks(scree_simulation *session, const options *given, scree_error *error) {
    if (!have_same_scene(session, error) || !session || !team_start(session->sim.team, error))
        return scree_close(session), EXIT_BAD_INPUT;
    if (team_is_follower(session->sim.team))
        return leave_signals_to_lead(), team_follow(session->sim.team), scree_close(session), EXIT_DONE;
    const int status = run_and_close(session, given, error);
    if (status != EXIT_DONE && bulk_failure())
        error->located = false,
        scree_describe(error,
                       "a scratch file could not be made: %s; SCREE_SCRATCH can name another folder for them\n%s",
                       strerror(bulk_failure()), error->message);
    return status;
}
