#include "units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <udunits2.h>

/* Read on first use, which a scene in plain SI never reaches, and kept for the life of the process. */
static ut_system *known;

static bool load(scree_error *error) {
    if (known) return true;
    ut_set_error_message_handler(ut_ignore);
    known = ut_read_xml(NULL);
    if (!known) return scree_fail(error, "cannot read the UDUNITS-2 database; is libudunits2-data installed?");
    /* Symbols that engineers use, and UDUNITS lacks. */
    static const char *const SYMBOLS[][2] = {{"deg", "arc_degree"}, {"cP", "mPa s"}};
    for (size_t k = 0; k < sizeof SYMBOLS / sizeof *SYMBOLS; k++) {
        ut_unit *unit = ut_parse(known, SYMBOLS[k][1], UT_UTF8);
        ut_map_symbol_to_unit(SYMBOLS[k][0], UT_UTF8, unit);
        ut_free(unit);
    }
    return true;
}

/* UDUNITS multiplies by any number it meets, so it would read `3-5 mm` as -15 mm. A digit may only be an exponent. */
static bool has_second_number(const char *unit) {
    if (strchr("+-.,*", unit[0])) return true;
    for (const char *c = unit; *c; c++)
        if (isdigit((unsigned char)*c) && (c == unit || strchr(" /*.(@", c[-1]))) return true;
    return false;
}

/* UDUNITS counts an angle as a pure number, so it would take 1 Hz for 1 rad/s, and 30 deg for a friction of 0.52. */
static bool has_angle(const ut_unit *unit) {
    char definition[256];
    return ut_format(unit, definition, sizeof definition, UT_ASCII | UT_DEFINITION) > 0 && strstr(definition, "rad");
}

static bool convert(const char *text, const char *given, const char *wanted, double *value, scree_error *error) {
    char spelled[128];
    if (!load(error)) return false;
    if (strlen(given) + 1 >= sizeof spelled) return scree_fail(error, "'%.40s...' has too long a unit", text);
    snprintf(spelled, sizeof spelled, "%s%s", given[0] == '/' ? "1" : "", given);
    ut_unit *from = ut_parse(known, spelled, UT_UTF8), *to = ut_parse(known, wanted ? wanted : "1", UT_UTF8);
    cv_converter *converter = from && to && has_angle(from) == has_angle(to) ? ut_get_converter(from, to) : NULL;
    if (converter) *value = cv_convert_double(converter, *value);
    else if (!from) scree_describe(error, "'%s' has the unknown unit '%s'", text, given);
    else if (wanted) scree_describe(error, "'%s' cannot be converted to %s", text, wanted);
    else scree_describe(error, "'%s' must be a pure number or a percentage", text);
    bool ok = converter != NULL;
    cv_free(converter);
    ut_free(from);
    ut_free(to);
    return ok;
}

bool units_read(const char *text, const char *unit, double *value, scree_error *error) {
    char *rest;
    *value = strtod(text, &rest);
    if (rest == text || !isfinite(*value)) return scree_fail(error, "'%s' is not a number", text);
    if (rest[0] == ',')
        return scree_fail(error, "'%s' has a comma; write decimals with a point, and no separators", text);
    while (*rest == ' ') rest++;
    if (!*rest) return true;
    if (strncmp(rest, "1/", 2) == 0) rest++;
    if (has_second_number(rest)) return scree_fail(error, "'%s' must be one number and one unit", text);
    return convert(text, rest, unit, value, error) &&
           (isfinite(*value) || scree_fail(error, "'%s' is too large", text));
}

/* The definition of any other has a factor or an offset. */
bool units_is_si(const char *unit) {
    char definition[256] = "";
    ut_unit *parsed = ut_parse(known, unit, UT_UTF8);
    ut_format(parsed, definition, sizeof definition, UT_ASCII | UT_DEFINITION);
    ut_free(parsed);
    return !strchr(definition, ' ');
}
