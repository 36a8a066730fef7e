/* Joins the texts that scree-text kept into one program, as scree/backend.h describes it. Only what the entries reach
 * goes in. A function that takes functions as arguments is written out once for each set that it is given. */
#ifndef LINKER_H
#define LINKER_H

#include "declarations.h"

#include <scree/form.h>

typedef struct linker {
    arena memory;
    struct linked {
        declaration own;
        const char *owner; /* for messages */
        int module;
        bool is_needed;
    } * items;
    size_t count;
    struct symbol {
        const char *name;
        size_t item;
    } * symbols; /* sorted */
    size_t symbol_count;
    int module_count;
} linker;

/* Returns the text's number. Its types may use those of earlier texts. */
int linker_add(linker *job, const char *text, const char *owner);
/* Lets a function of the texts so far be called by another name too. */
void linker_alias(linker *job, const char *alias, const char *function);
/* Returns how many of that text's forms fit, and sets one. */
int linker_find_form(const linker *job, int module, const scree_form *record, const declaration **found);
/* Whether the type that a form gives for its instance holds a pointer. */
bool linker_holds_pointer(const linker *job, const declaration *form);
/* `entries` ends with NULL. Free the result; it is NULL after a failure. */
char *linker_write(linker *job, const char *const *entries, scree_error *error);

#endif
