/* Sums and extremes over a device's particles, so that the host need not fetch them. */
#include "state.h"

void device_count_energy(device *own, energy_census *pieces, size_t of_particles, size_t count) {
    void *address = device_fit(own, &own->spare, count, sizeof *pieces);
    device_launch(own, (job){.what = COUNT_ENERGY, address, .number = of_particles}, count);
    device_read(own, pieces, address, count * sizeof *pieces);
}

static void survey(device *own, job work, size_t count) {
    own->staged->greatest = 0;
    own->staged->sum = 0;
    mirror_send(own), device_launch(own, work, count), mirror_fetch(own);
}

void device_count_forces(device *own, size_t boundary, force_tally *all) {
    frame *shared = own->staged;
    shared->tally = (force_tally){all->along, all->unit};
    survey(own, (job){.what = COUNT_FORCE, .number = boundary},
           shared->sim.lists.pairs.count + shared->sim.store.particles.count);
    all->greatest = scree_max(all->greatest, shared->greatest), all->sum += (int64_t)shared->sum;
}

double device_radius(device *own, scree_vec centre, scree_vec axis) {
    own->staged->centre = centre, own->staged->axis = axis;
    survey(own, (job){.what = MEASURE_RADIUS}, own->sim->store.particles.count);
    return own->staged->greatest;
}
