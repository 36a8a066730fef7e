/* The phases of a step on a device, and which side has the true state between them. */
#include "state.h"

enum { LEAST_POOL = 1 << 16 };

/* Sends what the host has changed. From then on the device's state is the true one. */
static void take_over(device *own) {
    simulation *sim = own->sim;
    if (!own->has_begun) send_contacts(own), sim->lists_stale = own->has_begun = true;
    if (own->fetched & PARTICLES && (sim->lists_stale || own->is_edited)) send_particles(own);
    own->fetched = 0, own->is_edited = false;
}

bool device_fetch(device *own, unsigned parts, scree_error *error) {
    const unsigned missing = own ? parts & ~own->fetched : 0;
    if (missing & PARTICLES) fetch_particles(own);
    if (missing & (PAIR_LOADS | CONTACTS)) fetch_pairs(own, missing & CONTACTS);
    if (missing && !own->has_failed) own->fetched |= missing;
    return device_check(own, error);
}

bool device_is_ahead(const device *own) { return own && !(own->fetched & PARTICLES); }

void device_note_edit(device *own) {
    if (own) own->is_edited = true;
}

void device_move(device *own, double step) {
    take_over(own), mirror_send(own);
    device_launch(own, (job){.what = MOVE, .step = step}, own->sim->store.particles.count);
    mirror_fetch(own);
}

bool device_build_lists(device *own, bool sorts, scree_error *error) {
    take_over(own), device_list(own, sorts);
    return device_check(own, error);
}

static void break_bonds(device *own) {
    bonds *all = &own->sim->bonds;
    const size_t count = own->staged->sim.bonds.breaking_count, before = all->breakage_count;
    own->staged->sim.bonds.breaking_count = 0;
    void *events = device_fit(own, &own->spare, count, sizeof(scree_breakage));
    device_launch(own, (job){.what = BREAK_BOND, events}, count);
    for (size_t k = 0; k < count; k++)
        if (!ARRAY_APPEND(all->breakages, all->breakage_count, (scree_breakage){0})) DEVICE_FAIL(own, "out of memory");
    device_read(own, all->breakages + before, events, count * sizeof(scree_breakage));
    if (!own->has_failed) bonds_settle_breakages(all, before);
    mirror_send(own);
}

static void apply_loads(device *own, double step) {
    const simulation *sim = own->sim;
    device_launch(own, (job){.what = RESOLVE_BOND, .step = step}, sim->bonds.count);
    if (sim->bonds.count) mirror_fetch(own);
    if (own->staged->sim.bonds.breaking_count) break_bonds(own);
    device_launch(own, (job){.what = SUM_LOADS}, sim->store.particles.count);
}

/* Moves the points that are in use to a new pool, with as much room again. */
static void renew_pool(device *own, size_t pairs) {
    frame *shared = own->staged;
    const size_t wanted = shared->pool_used - shared->pool_size;
    buffer old = own->pool;
    shared->sum = 0, mirror_send(own), device_launch(own, (job){.what = MEASURE_POOL}, pairs), mirror_fetch(own);
    own->pool = (buffer){0};
    shared->pool = device_fit(own, &own->pool, 2 * (shared->sum + wanted) + LEAST_POOL, 1);
    shared->pool_size = own->pool.bytes, shared->pool_used = 0, shared->is_pool_full = false;
    mirror_send(own), device_launch(own, (job){.what = MOVE_POINTS}, pairs);
    device_discard(own, &old);
}

static void detect(device *own, size_t pairs) {
    device_launch(own, (job){.what = SELECT_DUE}, pairs);
    for (mirror_fetch(own); own->staged->due_count && !own->has_failed; renew_pool(own, pairs)) {
        device_launch(own, (job){.what = DETECT}, own->staged->due_count), mirror_fetch(own);
        if (!own->staged->is_pool_full) return;
    }
}

void device_resolve(device *own, double step) {
    simulation *sim = own->sim;
    const size_t count = sim->store.particles.count, pairs = own->staged->sim.lists.pairs.count;
    take_over(own);
    own->steps->begin(sim->scene->solver.self, &sim->world, step);
    own->staged->due_count = 0, mirror_send(own);
    if (sim->store.particles.applied_force[0]) enter_phase(sim, LOADING), apply_loads(own, step);
    enter_phase(sim, COLLIDING);
    if (pairs) detect(own, pairs);
    device_launch(own, (job){.what = COLLIDE_PAIR, .step = step}, pairs);
    if (sim->world.ball_detector) device_launch(own, (job){.what = COLLIDE_BALL, .step = step}, count);
    device_launch(own, (job){.what = FINISH, .step = step}, count);
    /* The time that the kernels take would go to the next phase that waits for them. */
    if (sim->scene->profile) mirror_fetch(own);
}
