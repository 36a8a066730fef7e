/* Reads one number with an optional unit. */
#ifndef UNITS_H
#define UNITS_H

#include <scree/error.h>

/* `unit` is the SI unit wanted, or NULL for a pure number. */
bool units_read(const char *text, const char *unit, double *value, scree_error *error);
/* The unit must have been read before. */
bool units_is_si(const char *unit);

#endif
