/* A function has a device form if a GPU can compile its text. scree_add_plugin keeps the text of such functions, and of
 * all that they use, in the built file. The loop macros give their functions one.
 *
 * Such a function is C with these limits: no recursion; no variable that outlives a call; no library but math.h, memcpy
 * and memset; and no pointer to a function, but for an argument that is given by name and whose type has a typedef.
 *
 * On the device, the host has its numbers, species, walls and particles. It has no names, size classes, forecasts or
 * functions, and a solid has no `plugin`. */
#ifndef SCREE_FORM_H
#define SCREE_FORM_H

#include "compiler.h"
#include "error.h"

#include <stddef.h>

SCREE_BEGIN

typedef void scree_any_function(void);

typedef struct scree_form {
    /* A vectorised function has one address in a table, and may have another where code takes it. */
    scree_any_function *function, *(*function_in_code)(void);
    const char *name, *file;
    long line;
    size_t self_size;
} scree_form;

/* After a callback's definition: `SCREE_ON_DEVICE(faces, ring)`. The type is that of its `self`, which is copied to the
 * device; write `char` if it has none. */
#define SCREE_ON_DEVICE(function, type) SCREE_STAND_IN(function, function, type)

#ifdef __FILE_NAME__
#define SCREE_FILE_NAME __FILE_NAME__
#else
#define SCREE_FILE_NAME ""
#endif

/* The same, where another function with the same arguments is to run in its place. */
#ifdef SCREE_DEVICE
#define SCREE_STAND_IN(function, other, type) scree_form_of #function SCREE_FILE_NAME __LINE__ other type;
#else
#define SCREE_STAND_IN(function, other, type)                                                                       \
    static scree_any_function *scree_code_of_##function(void) { return (scree_any_function *)(function); }          \
    static const scree_form scree_form_for_##function                                                               \
        __attribute__((used, section("scree_forms"), aligned(sizeof(void *)))) = {(scree_any_function *)(function), \
                                                                                  scree_code_of_##function,         \
                                                                                  #function,                        \
                                                                                  SCREE_FILE_NAME,                  \
                                                                                  __LINE__,                         \
                                                                                  sizeof(type)};
#endif

/* The linker makes the first two, and the program scree-text the third. */
#define SCREE_IF_LINKED __attribute__((weak, visibility("hidden")))
/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern const scree_form __start_scree_forms[] SCREE_IF_LINKED, __stop_scree_forms[] SCREE_IF_LINKED;
/* NOLINTEND(bugprone-reserved-identifier) */
extern const char scree_module_text[] SCREE_IF_LINKED;

typedef struct scree_carrier scree_carrier;
struct scree_carrier {
    /* Puts `contents` on the device, to stand for what is at `original`, and returns their address there. For an
     * original and a size that it has seen, it gives the same address again. NULL stays NULL. */
    void *(*carry)(scree_carrier *carrier, const void *original, const void *contents, size_t bytes);
};

/* For data that holds no pointer. */
static inline void *scree_carry(scree_carrier *carrier, const void *data, size_t bytes) {
    return carrier->carry(carrier, data, data, bytes);
}

/* Ability, which an instance that holds a pointer needs in order to go to a device. */
#define SCREE_CARRIES "scree.carries/1"
typedef struct scree_carries_table {
    /* In a copy of the instance, replaces each pointer that a device form reads. It may also refuse, and say why. */
    bool (*carry)(void *copy, scree_carrier *carrier, scree_error *error);
} scree_carries_table;

SCREE_END
#endif
