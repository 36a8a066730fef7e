#include "vault.h"

#include <scree/file.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define SEAL_START "Scree checkpoint\nformat "

/* From all that follows the seal. */
static bool make_seal(FILE *file, char seal[SEAL_BYTES], size_t *bytes) {
    unsigned char block[1 << 16];
    uLong sum = crc32(0, NULL, 0);
    *bytes = SEAL_BYTES;
    if (fseek(file, SEAL_BYTES, SEEK_SET) != 0) return false;
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0; *bytes += count)
        sum = crc32(sum, block, (uInt)count);
    memset(seal, 0, SEAL_BYTES);
    snprintf(seal, SEAL_BYTES, SEAL_START "%d\nbytes %zu\ncrc32 %08lx\n", CHECKPOINT_FORMAT, *bytes, sum);
    return !ferror(file);
}

bool seal_write(const char *path, scree_error *error) {
    char seal[SEAL_BYTES];
    FILE *file = fopen(path, "r+b");
    const bool ok = (file && make_seal(file, seal, &(size_t){0}) && fseek(file, 0, SEEK_SET) == 0 &&
                     fwrite(seal, sizeof seal, 1, file) == 1) ||
                    scree_fail_at(error, path, 0, "cannot write it: %s", strerror(errno));
    return file && scree_close_file(file, path, error) && ok;
}

static bool check(FILE *file, size_t *bytes, scree_error *error) {
    char found[SEAL_BYTES + 1] = "", expected[SEAL_BYTES];
    if (fread(found, 1, SEAL_BYTES, file) < SEAL_BYTES && ferror(file))
        return scree_fail(error, "cannot read it: %s", strerror(errno));
    if (strncmp(found, SEAL_START, strlen(SEAL_START)) != 0)
        return scree_fail(error, "this is not a checkpoint that Scree wrote");
    const long format = strtol(found + strlen(SEAL_START), NULL, 10);
    if (format > CHECKPOINT_FORMAT)
        return scree_fail(error, "it has format %ld, but this Scree reads up to %d; use a later Scree", format,
                          CHECKPOINT_FORMAT);
    if (!make_seal(file, expected, bytes)) return scree_fail(error, "cannot read it: %s", strerror(errno));
    return memcmp(found, expected, SEAL_BYTES) == 0 ||
           scree_fail(error, "it is damaged: it has been cut short or changed since it was written");
}

bool seal_check(const char *path, size_t *bytes, scree_error *error) {
    FILE *file = fopen(path, "rb");
    const bool ok = file ? check(file, bytes, error) : scree_fail(error, "cannot read it: %s", strerror(errno));
    if (file) fclose(file);
    if (!ok) scree_locate(error, path, 0);
    return ok;
}
