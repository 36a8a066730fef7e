/* Cuts C into its top-level declarations, and tidies each into the part of C that any device takes. It goes by
 * brackets and keywords alone, which is enough for text that a compiler has accepted. */
#ifndef DECLARATIONS_H
#define DECLARATIONS_H

#include "tokens.h"

typedef enum declaration_kind {
    PROTOTYPE, /* or anything else that defines nothing */
    TYPE,
    FUNCTION_TYPE,
    CONSTANT,
    VARIABLE,
    FUNCTION,
    FORM /* "name" "file" line function type ; as SCREE_STAND_IN leaves it */
} declaration_kind;

enum { FORM_NAME = 1, FORM_FILE, FORM_LINE, FORM_FUNCTION, FORM_TYPE };

typedef struct declaration {
    declaration_kind kind;
    /* With no attribute or storage class, and with `void *` for each member that points to a function. */
    tokens text;
    const char **names; /* that it declares: a type's tags and enumerators too */
    size_t name_count;
    size_t parameters; /* the index of a function's ( */
    bool is_static, is_inlined;
} declaration;

typedef struct declarations {
    declaration *items;
    size_t count;
} declarations;

/* Marks a function that is always to be inlined. */
#define INLINE_MARK "scree_inline"

declarations declarations_read(arena *memory, const char *text);
bool declares(const declaration *own, const char *name);

/* Whether a token could stand for something that is declared at the top level. */
static inline bool is_reference(tokens text, size_t at) { return token_is_name(text, at) && !text.items[at].is_member; }

#endif
