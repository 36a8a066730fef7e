/* Drives a fuzz target without libFuzzer, on the same inputs every time: each file that is named, and then mutations of
 * it. With no file, the inputs are random bytes. Usage: PROGRAM COUNT [FILE]... */
#include "fuzz.h"

#include <scree/random.h>

enum { ROOM = 1 << 16, RANDOM_BYTES = 17 };

static size_t draw(scree_random *random, size_t count) {
    return (size_t)(scree_random_uniform(random) * (double)count);
}

static size_t mutate(scree_random *random, uint8_t *data, size_t size) {
    static const char MARKS[] = "\n\r\t ,;:.-+e0179\"'{}[]&*<%#\xc3";
    const size_t at = draw(random, size), from = draw(random, size),
                 length = draw(random, size - from < 40 ? size - from : 40);
    uint8_t piece[40];
    switch (draw(random, 4)) {
    case 0: return data[at] = (uint8_t)MARKS[draw(random, sizeof MARKS)], size;
    case 1: return data[at] = (uint8_t)draw(random, 256), size;
    case 2: return memmove(data + from, data + from + length, size - from - length), size - length;
    default:
        memcpy(piece, data + from, length), memmove(data + at + length, data + at, size - at);
        return memcpy(data + at, piece, length), size + length;
    }
}

int main(int argc, char **argv) {
    static uint8_t data[ROOM];
    const long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    for (int file = argc > 2 ? 2 : 1; file < argc; file++) {
        const bytes seed = file > 1 ? fuzz_read(argv[file]) : (bytes){0};
        fuzz_require(seed.size < ROOM / 2, "a seed is small");
        for (long k = 0; k < count; k++) {
            scree_random random = scree_random_stream((uint64_t)file, (uint64_t)k);
            size_t size = seed.data ? seed.size : RANDOM_BYTES - 8 * (size_t)(k % 2);
            for (size_t n = 0; n < size; n++) data[n] = seed.data ? seed.data[n] : (uint8_t)draw(&random, 256);
            for (long n = 0; seed.data && k && n <= k % 3; n++) size = mutate(&random, data, size);
            LLVMFuzzerTestOneInput(data, size);
        }
        free(seed.data);
    }
    return count < 1;
}
