#include "../engine/parallel.h"
#include "../ranks/ranks.h"
#include "../scene/suggest.h"
#include "commands.h"

#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char USAGE[] =
    "Usage: scree run SCENE [--out DIR] [--overwrite | --resume] [--threads N] [--quiet] [--profile]\n"
    "                       [--device DEVICE] [--alone] [--set KEY=VALUE]...\n"
    "       scree check SCENE [--preview FILE] [--device DEVICE] [--set KEY=VALUE]...\n"
    "       scree analyse DIR --add OUTPUT... [--overwrite] [--threads N] [--quiet]\n"
    "       scree compare STUDY [--out DIR] [--only N | --alone] [--overwrite] [--threads N] [--quiet]\n"
    "                           [--set KEY=VALUE]...\n"
    "       scree trim TRAJECTORY --out FILE [--from TIME] [--to TIME] [--every N|TIME] [--quiet]\n"
    "       scree merge TRAJECTORY... --out FILE [--in-turn] [--quiet]\n"
    "       scree devices\n"
    "       scree plugins [NAME] [--markdown | --schema]\n"
    "       scree plugin new KIND NAME\n"
    "       scree plugin curve SCENE [--path FILE] [--beside LAW]... [--out DIR] [--overwrite] [--set KEY=VALUE]...\n"
    "       scree plugin test FILE [--set KEY=VALUE]...\n"
    "\n"
    "  run           Runs a scene. Without --out, results go to the next free runs/<scene>-N.\n"
    "                --resume goes on from the folder's checkpoint; SCENE may then be that folder.\n"
    "  check         Validates a scene, and prints its plugins, time step and size. --preview draws it as HTML.\n"
    "  analyse       Applies outputs to a stored run: --add report --add '{type: bed, trim: 2 cm}'\n"
    "  compare       Runs a scene under a study's variants and seeds, and tabulates them in runs/<study>.\n"
    "                Cases that are unchanged are skipped. --only runs one, counted from 1.\n"
    "  trim          Copies some of a trajectory's frames into a new file. A run's folder stands for its trajectory.\n"
    "  merge         Joins trajectories by their times or, with --in-turn, each after the last, into a new file.\n"
    "  devices       Lists what --device can name.\n"
    "  plugins       Lists the plugins, or the parameters of one; or writes their reference, or a scene's JSON "
    "Schema.\n"
    "  plugin new    Writes a working project into ./NAME. KIND is law, detector, solver, bond, shape, boundary,\n"
    "                integrator, output, source or field.\n"
    "  plugin curve  Drives one contact of the scene's law along a path, and writes curve.csv and curve.html.\n"
    "  plugin test   Runs the conformance checks on a built plugin. Here --set gives a parameter of the plugin.\n"
    "\n"
    "  --set KEY=VALUE   Overrides a key of the scene: --set sources.0.count=500\n"
    "  --device DEVICE   cpu, which is the default; gpu, for the first one; or a name such as opencl:1\n"
    "  --alone           Under mpirun or srun: each process works by itself, and does not share the run\n"
    "  --plugin-dir DIR  Loads more plugins, as SCREE_PLUGIN_PATH does.\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 1 the run or a check failed or was interrupted, 2 bad input.\n";

static const struct option OPTIONS[] = {
    {"out", required_argument, NULL, 'o'},     {"threads", required_argument, NULL, 't'},
    {"set", required_argument, NULL, 's'},     {"plugin-dir", required_argument, NULL, 'p'},
    {"only", required_argument, NULL, 'n'},    {"quiet", no_argument, NULL, 'q'},
    {"path", required_argument, NULL, 'a'},    {"beside", required_argument, NULL, 'b'},
    {"schema", no_argument, NULL, 'j'},        {"markdown", no_argument, NULL, 'm'},
    {"overwrite", no_argument, NULL, 'w'},     {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},       {"add", required_argument, NULL, 'd'},
    {"preview", required_argument, NULL, 'e'}, {"resume", no_argument, NULL, 'r'},
    {"from", required_argument, NULL, 'F'},    {"to", required_argument, NULL, 'T'},
    {"every", required_argument, NULL, 'E'},   {"profile", no_argument, NULL, 'P'},
    {"in-turn", no_argument, NULL, 'I'},       {"device", required_argument, NULL, 'D'},
    {"alone", no_argument, NULL, 'A'},         {0}};

typedef struct command {
    const char *name;
    const char *letters; /* of the options that it takes */
    int least, most;     /* arguments */
    const char *needs;
    command_function *act; /* NULL for `run`, which leaves the plugins to the library */
} command;

static const command COMMANDS[] = {{"run", "otspqwrPDA", 1, 1, "a scene file", NULL},
                                   {"check", "speD", 1, 1, "a scene file", command_check},
                                   {"analyse", "dtpqw", 1, 1, "a run's folder", command_analyse},
                                   {"compare", "otspqwnA", 1, 1, "a study file", command_compare},
                                   {"trim", "opqFTE", 1, 1, "a trajectory", command_splice},
                                   {"merge", "opqI", 1, INT_MAX, "trajectories", command_splice},
                                   {"devices", "p", 0, 0, NULL, command_devices},
                                   {"plugins", "pjm", 0, 1, NULL, command_plugins},
                                   {"plugin new", "p", 2, 2, "a kind and a name", command_plugin_new},
                                   {"plugin curve", "ospqwab", 1, 1, "a scene file", command_plugin_curve},
                                   {"plugin test", "sp", 1, 1, "a built plugin file", command_plugin_test},
                                   {0}};

static bool read_count(const char *option, const char *text, long most, size_t *count, scree_error *error) {
    char *end;
    long number = strtol(text, &end, 10);
    *count = (size_t)number;
    return (!*end && number >= 1 && number <= most) ||
           scree_fail(error, "--%s takes a whole number from 1 to %ld, not '%s'", option, most, text);
}

static bool append(const char **list, const char *text) {
    while (*list) list++;
    *list = text;
    return true;
}

static bool take_value(arena *memory, const struct option *option, const char *text, options *given,
                       scree_error *error) {
    switch (option->val) {
    case 'o': given->out = text; return true;
    case 'a': given->path = text; return true;
    case 'e': given->preview = text; return true;
    case 'D': given->device = text; return true;
    case 'F': given->from = text; return true;
    case 'T': given->to = text; return true;
    case 'E': given->every = text; return true;
    case 'd': return append(given->added, text);
    case 'b': return append(given->beside, text);
    case 'p': return append(given->plugin_folders, text);
    case 's': return append(given->settings, text) && node_add_setting(memory, given->changes, text, error);
    case 'n': return read_count(option->name, text, INT_MAX, &given->only, error);
    default: return read_count(option->name, text, MAX_THREADS, &given->threads, error);
    }
}

static bool read_options(arena *memory, int argc, char **argv, const command *chosen, options *given,
                         scree_error *error) {
    opterr = 0;
    for (int letter, index = 0; (letter = getopt_long(argc, argv, ":", OPTIONS, &index)) != -1;) {
        if (letter == ':' || (optarg && !optarg[0]))
            return scree_fail(error, "the option '%s' needs a value",
                              letter == ':' ? argv[optind - 1] : OPTIONS[index].name);
        if (letter == '?') return scree_fail(error, "unknown option '%s'; see scree --help", argv[optind - 1]);
        if (!strchr(chosen->letters, letter))
            return scree_fail(error, "'scree %s' takes no --%s", chosen->name, OPTIONS[index].name);
        if (optarg && !take_value(memory, &OPTIONS[index], optarg, given, error)) return false;
        given->quiet |= letter == 'q', given->overwrite |= letter == 'w';
        given->profile |= letter == 'P', given->resume |= letter == 'r', given->in_turn |= letter == 'I';
        given->alone |= letter == 'A', given->schema |= letter == 'j', given->markdown |= letter == 'm';
    }
    if (argc - optind > chosen->most)
        return scree_fail(error, "'%s' is one argument too many; see scree --help", argv[optind + chosen->most]);
    if (argc - optind < chosen->least) return scree_fail(error, "'scree %s' needs %s", chosen->name, chosen->needs);
    given->arguments = argv + optind, given->subject = argv[optind],
    given->name = given->subject ? argv[optind + 1] : NULL;
    return true;
}

/* Under a launcher, the ranks of these commands work together, and only the first speaks. */
static bool is_shared(const command *chosen, const options *given) {
    return strchr(chosen->letters, 'A') && !given->alone && !given->only;
}

static int perform(const command *chosen, int argc, char **argv, bool *is_silent, scree_error *error) {
    registry plugins = {0};
    options given = {.changes = &(node){NODE_MAP},
                     .settings = arena_alloc(&plugins.memory, (size_t)argc, sizeof(char *)),
                     .plugin_folders = arena_alloc(&plugins.memory, (size_t)argc, sizeof(char *)),
                     .added = arena_alloc(&plugins.memory, (size_t)argc, sizeof(char *)),
                     .beside = arena_alloc(&plugins.memory, (size_t)argc, sizeof(char *))};
    int status = EXIT_BAD_INPUT;
    const bool is_read = read_options(&plugins.memory, argc, argv, chosen, &given, error);
    const bool has_joined = !is_shared(chosen, &given) || join_ranks(argc + 1, argv - 1, error);
    *is_silent = ranks_link() && ranks_link()->rank > 0;
    if (is_read && has_joined) {
        if (given.threads) parallel_set_threads((int)given.threads);
        if (!chosen->act) status = command_run(&given, ranks_link() ? run_across_ranks : run_and_close, error);
        else if (ranks_agree(registry_load(&plugins, given.plugin_folders, error), error))
            status = chosen->act(&plugins, &given, error);
    }
    registry_release(&plugins);
    return status;
}

static bool mentions(int argc, char **argv, const char *word) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], word) == 0) return true;
    return false;
}

/* By default an idle OpenMP thread spins for milliseconds, many times a step. Two runs that share their cores then take
 * thirty times as long. The runtime reads its settings before main, so the program starts itself again with one. */
static void shorten_spinning(char **argv) {
    if (!getenv("GOMP_SPINCOUNT") && !getenv("OMP_WAIT_POLICY") && setenv("GOMP_SPINCOUNT", "2000", 1) == 0) {
        char program[PATH_MAX];
        if (realpath("/proc/self/exe", program)) execv(program, argv);
    }
}

static void give_up(void) { fputs("scree: out of memory\n", stderr), _exit(EXIT_RUN_FAILED); }

int main(int argc, char **argv) {
    shorten_spinning(argv);
    arena_exhausted = give_up;
    signal(SIGXFSZ, SIG_IGN); /* a limit on the size of files is then a failed write, as a full disk is */
    if (argc < 2) return fputs(USAGE, stderr), EXIT_BAD_INPUT;
    if (mentions(argc, argv, "--help") || mentions(argc, argv, "-h")) return fputs(USAGE, stdout), EXIT_DONE;
    if (mentions(argc, argv, "--version")) return printf("scree %s\n", scree_version()), EXIT_DONE;

    const int words = strcmp(argv[1], "plugin") == 0 && argc > 2 ? 2 : 1;
    char typed[64];
    snprintf(typed, sizeof typed, "%s%s", words == 2 ? "plugin " : "", argv[words]);
    const command *chosen = COMMANDS;
    suggestion hint = {.typed = typed};
    for (; chosen->name && strcmp(chosen->name, typed) != 0; chosen++) suggest_consider(&hint, chosen->name);
    scree_error error = {0};
    int status = EXIT_BAD_INPUT;
    bool is_silent = false;
    if (chosen->name) status = perform(chosen, argc - words, argv + words, &is_silent, &error);
    else if (strcmp(typed, "plugin") == 0)
        scree_describe(&error, "'scree plugin' needs new, curve or test; 'scree plugins' lists them");
    else scree_describe(&error, "unknown command '%s'; %s", typed, suggest_text(&hint));
    if (status != EXIT_DONE && !is_silent) fprintf(stderr, "%s%s\n", error.located ? "" : "scree: ", error.message);
    ranks_leave();
    return is_silent ? EXIT_DONE : status; /* a launcher would kill the first before it has spoken */
}
