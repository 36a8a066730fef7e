#include "../device/choice.h"
#include "commands.h"

#include <scree/file.h>

int command_devices(registry *plugins, const options *given, scree_error *error) {
    (void)given;
    printf("%-12s this machine's processor, on %d threads\n", "cpu", parallel_threads());
    found_device next = {0};
    while (device_find_next(plugins, &next)) {
        printf("%-12s %s, %s, %.3g GB", next.name, next.facts.name, next.facts.is_gpu ? "a GPU" : "not a GPU",
               (double)next.facts.memory / 1e9);
        if (next.facts.lack) printf("; it cannot be used, since it lacks %s", next.facts.lack);
        putchar('\n');
    }
    if (!scree_flush_file(stdout, "standard output", error)) return EXIT_RUN_FAILED;
    if (!next.backend) device_explain_absence(plugins, error), fprintf(stderr, "%s\n", error->message);
    return EXIT_DONE;
}
