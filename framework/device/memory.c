/* The back end's calls, with a count of the memory, and a failure that sticks. */
#include "state.h"

_Static_assert(sizeof(job) == SCREE_JOB_BYTES, "a job is copied whole");

void device_discard(device *own, buffer *room) {
    if (room->data) own->found.backend->discard(own->self, room->data);
    own->used -= room->bytes, *room = (buffer){0};
}

void *device_fit(device *own, buffer *room, size_t count, size_t size) {
    if (own->has_failed || (room->data && count * size <= room->bytes)) return room->data;
    device_discard(own, room);
    const size_t bytes = (count * size + count * size / 8) / 256 * 256 + 256;
    if (own->used + bytes <= own->found.facts.memory) room->data = own->found.backend->allocate(own->self, bytes);
    if (room->data) own->used += room->bytes = bytes;
    else
        DEVICE_FAIL(own,
                    "%s has too little memory for %zu particles and their contacts: with %.3g of its %.3g GB in use, "
                    "it cannot give %.3g GB more",
                    own->label, own->sim->store.particles.count, (double)own->used / 1e9,
                    (double)own->found.facts.memory / 1e9, (double)bytes / 1e9);
    return room->data;
}

void device_write(device *own, void *address, const void *data, size_t bytes) {
    if (bytes && !own->has_failed)
        own->has_failed = !own->found.backend->write(own->self, address, data, bytes, &own->error);
}

void device_read(device *own, void *data, const void *address, size_t bytes) {
    if (bytes && !own->has_failed)
        own->has_failed = !own->found.backend->read(own->self, data, address, bytes, &own->error);
}

void *device_put(device *own, buffer *room, const void *data, size_t count, size_t size) {
    device_write(own, device_fit(own, room, count, size), data, count * size);
    return room->data;
}

void device_launch(device *own, job work, size_t count) {
    work.shared = own->frame_room.data;
    if (count && !own->has_failed)
        own->has_failed = !own->found.backend->launch(
            own->self, (int)(work.what < FIRST_CHORE ? work.what : FIRST_CHORE), count, &work, &own->error);
}
