/* Reads one number with an optional unit. */
#ifndef UNITS_H
#define UNITS_H

#include <scree/error.h>

typedef struct units {
    struct ut_system *system; /* read on first use, which a scene in plain SI never reaches */
} units;

/* `unit` is the SI unit wanted, or NULL for a pure number. */
bool units_read(units *known, const char *text, const char *unit, double *value, scree_error *error);
/* The unit must have been read before. */
bool units_is_si(const units *known, const char *unit);
void units_release(units *known);

#endif
