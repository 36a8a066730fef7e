#include "bulk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_FILED = 1 << 18 }; /* bytes; a smaller array is not worth a file */

static const char *folder;
static _Atomic int failure;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct mapping {
    void *memory;
    size_t bytes;
} * mappings;
static size_t mapping_count;

void bulk_use_folder(const char *path) { folder = path; }

bool bulk_is_filed(size_t bytes) { return folder && bytes >= LEAST_FILED; }

int bulk_failure(void) { return failure; }

/* The file has no name, so it goes with the process. Its blocks are claimed now, or a full disk would be a signal. */
static void *map_file(size_t bytes) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.scree-scratch-XXXXXX", folder);
    const int file = mkstemp(path);
    int cause = file < 0 || unlink(path) != 0 ? errno : posix_fallocate(file, 0, (off_t)bytes);
    void *memory = cause ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) failure = cause ? cause : errno;
    if (file >= 0) close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

void *bulk_allocate(size_t count, size_t size) {
    if (!size || count > SIZE_MAX / size || !bulk_is_filed(count * size)) return calloc(count + 1, size + !size);
    void *memory = map_file(count * size);
    pthread_mutex_lock(&lock);
    if (memory && !ARRAY_APPEND(mappings, mapping_count, (struct mapping){memory, count * size}))
        munmap(memory, count * size), memory = NULL;
    pthread_mutex_unlock(&lock);
    return memory;
}

void *bulk_resize(void *memory, size_t old_bytes, size_t bytes) {
    if (!folder) return realloc(memory, bytes);
    void *moved = bulk_allocate(bytes, 1);
    if (moved && memory) memcpy(moved, memory, old_bytes < bytes ? old_bytes : bytes), bulk_free(memory);
    return moved;
}

void bulk_free(void *memory) {
    size_t bytes = 0;
    pthread_mutex_lock(&lock);
    for (size_t k = 0; !bytes && k < mapping_count; k++)
        if (mappings[k].memory == memory) bytes = mappings[k].bytes, mappings[k] = mappings[--mapping_count];
    pthread_mutex_unlock(&lock);
    if (bytes) munmap(memory, bytes);
    else free(memory);
}

void *buffer_fit_bulk(buffer *room, size_t count, size_t size) {
    if (room->data && count * size <= room->bytes) return room->data;
    buffer_release_bulk(room);
    if (!bulk_is_filed(count * size)) return buffer_fit(room, count, size);
    return room->bytes = count * size, room->data = bulk_allocate(count, size);
}

void buffer_release_bulk(buffer *room) { bulk_free(room->data), *room = (buffer){0}; }
