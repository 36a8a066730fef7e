/* Any bytes give sound particles or numbers, or are refused with their line. */
#include "fuzz.h"

#include <scree/table.h>

static bool take_particle(const scree_host *host, const scree_new_particle *own, scree_error *error) {
    (void)error;
    fuzz_require((size_t)own->species < host->species_count && own->solid && own->solid->facts.volume > 0 &&
                     isfinite(own->solid->facts.volume) && isfinite(own->position.x) && isfinite(own->spin.z) &&
                     fabs(quat_norm2(own->orientation) - 1) < 1e-9,
                 "a particle is sound");
    return true;
}

static bool take_stored(void *host, int64_t id, const scree_new_particle *own, scree_error *error) {
    fuzz_require(id >= 0, "an id is not negative");
    return take_particle(host, own, error);
}

static bool take_numbers(void *context, const double *numbers, scree_error *error) {
    (void)context, (void)error;
    fuzz_require(isfinite(numbers[0]) && !isinf(numbers[1]), "a number is finite");
    return true;
}

static void check(bool ok, const scree_error *error) {
    fuzz_require(ok || strncmp(error->message, "t.csv:", 6) == 0, error->message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { USES = 500 }; /* each size that is read stays in the scene's memory */
    static scree_simulation *session;
    static int uses;
    scree_error errors[4] = {0};
    if (uses++ % USES == 0)
        scree_close(session), session = fuzz_open(SEEDS "/everything.yaml", (const char *[]){NULL}, errors);
    if (!session) abort();
    scree_host *host = &session->sim.host;
    host->add_particle = take_particle;
    fuzz_write("t.csv", data, size);
    check(scree_read_particles(host, "t.csv", -1, &errors[0]), &errors[0]);
    check(scree_read_particles(host, "t.csv", 0, &errors[1]), &errors[1]);
    check(scree_read_stored_particles(host, "t.csv", take_stored, host, &errors[2]), &errors[2]);
    const scree_number_columns columns = {(const char *[]){"length", "share", NULL}, 1, 1, -1};
    check(scree_read_columns("t.csv", columns, take_numbers, NULL, &errors[3]), &errors[3]);
    return 0;
}
