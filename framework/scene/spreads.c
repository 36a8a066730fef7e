/* Reads a distribution, a list of classes or a measured table into bands. */
#include "sizes.h"

#include <scree/table.h>

#include <stdlib.h>
#include <string.h>

enum { UNIFORM, NORMAL, LOGNORMAL };
enum { CURVE_BANDS = 4096 };
static const double TAIL = 6; /* in deviations: beyond this a curve has nothing worth a band */

typedef struct given_spread {
    int distribution, by, units;
    double min, max, mean, deviation;
    const char *table;
    scree_list classes;
} given_spread;

typedef struct given_class {
    double value, min, max, share;
} given_class;

static const char *const CURVES[] = {"uniform", "normal", "lognormal", NULL}, *const BASES[] = {"number", "mass", NULL};

#define OPTIONAL_LENGTH(type, member) SCREE_LENGTH(type, member), .fallback = SCREE_OPTIONAL
static const scree_param CLASS[] = {
    {OPTIONAL_LENGTH(given_class, value), .help = "of all in the class"},
    {OPTIONAL_LENGTH(given_class, min), .help = "or the least, as between two sieves"},
    {OPTIONAL_LENGTH(given_class, max), .help = "and the greatest"},
    {SCREE_PARAM(given_class, share), SCREE_NUMBER, NULL, SCREE_NOT_NEGATIVE, .help = "against the other classes'"},
    {0}};

static const scree_param SPREAD[] = {
    {SCREE_PARAM(given_spread, distribution), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = CURVES,
     .help = "its curve"},
    {OPTIONAL_LENGTH(given_spread, min), .help = "where the curve is cut off"},
    {OPTIONAL_LENGTH(given_spread, max), .help = "likewise"},
    {OPTIONAL_LENGTH(given_spread, mean), .help = "of the curve, before it is cut"},
    {OPTIONAL_LENGTH(given_spread, deviation), .help = "likewise: its standard deviation"},
    {SCREE_PARAM(given_spread, classes), SCREE_LIST, .fallback = SCREE_OPTIONAL, .fields = CLASS,
     .item_size = sizeof(given_class), .help = "in place of a curve"},
    {SCREE_PARAM(given_spread, table), SCREE_PATH, .fallback = SCREE_OPTIONAL,
     .help = "or a CSV file of measurements or classes"},
    {SCREE_PARAM(given_spread, units), SCREE_CHOICE, .fallback = SCREE_OPTIONAL, .choices = scree_file_units,
     .help = "of the table's lengths; by default m"},
    {SCREE_PARAM(given_spread, by), SCREE_CHOICE, .fallback = "number", .choices = BASES,
     .help = "what the shares are of"},
    {0}};

const scree_param *spreads_params(void) { return SPREAD; }

typedef struct reading {
    arena *memory;
    size_spread *made;
    double factor; /* takes a value as given to the parameter's */
} reading;

static bool add_class(const reading *into, given_class own, scree_error *error) {
    if (isnan(own.value) == isnan(own.min) || isnan(own.min) != isnan(own.max))
        return scree_fail(error, "a class needs one value, or both 'min' and 'max'");
    const size_band band = {into->factor * fmin(own.value, own.min), into->factor * fmax(own.value, own.max),
                            own.share};
    if (band.min > band.max) return scree_fail(error, "'max' must not be below 'min'");
    if (band.share < 0) return scree_fail(error, "a share must be 0 or more, not %g", band.share);
    if (band.share == 0) return true;
    ARENA_APPEND(into->memory, into->made->bands, into->made->band_count, band);
    return bind_check_range(into->made->param, band.min, error) && bind_check_range(into->made->param, band.max, error);
}

/* The share of a curve that lies under a value. */
static double share_under(const given_spread *given, double value) {
    if (given->distribution == NORMAL) return erfc((given->mean - value) / given->deviation / sqrt(2)) / 2;
    const double variance = log1p(pow(given->deviation / given->mean, 2));
    return erfc((log(given->mean / value) - variance / 2) / sqrt(2 * variance)) / 2;
}

static bool add_curve(const reading *into, const given_spread *given, scree_error *error) {
    if (!(given->min < given->max)) return scree_fail(error, "a distribution needs a 'min', and a 'max' above it");
    if (given->distribution == UNIFORM)
        return isnan(given->mean) && isnan(given->deviation)
                   ? add_class(into, (given_class){NAN, given->min, given->max, 1}, error)
                   : scree_fail(error, "a uniform distribution takes only 'min' and 'max'");
    if (isnan(given->mean + given->deviation))
        return scree_fail(error, "this distribution needs 'mean' and 'deviation'");
    if (share_under(given, given->max) - share_under(given, given->min) < 1e-3)
        return scree_fail(
            error, "almost none of this distribution lies between 'min' and 'max'; a number with no unit is in metres");
    const double low = scree_max(given->min, given->mean - TAIL * given->deviation);
    const double high =
        given->distribution == NORMAL ? scree_min(given->max, given->mean + TAIL * given->deviation) : given->max;
    for (int k = 0; k < CURVE_BANDS; k++) {
        const double from = low * pow(high / low, (double)k / CURVE_BANDS),
                     to = low * pow(high / low, (k + 1.0) / CURVE_BANDS);
        if (!add_class(into,
                       (given_class){NAN, from, to, scree_max(share_under(given, to) - share_under(given, from), 0)},
                       error))
            return false;
    }
    return true;
}

enum { NAMED, VALUE, MIN, MAX, SHARE, COUNT };

static bool take_row(void *context, const double *numbers, scree_error *error) {
    if (!isnan(numbers[NAMED] + numbers[VALUE]) || !isnan(numbers[SHARE] + numbers[COUNT]))
        return scree_fail(error, "two columns say the same thing; clear the heading of one");
    const double share = fmax(numbers[SHARE], numbers[COUNT]);
    return add_class(
        context,
        (given_class){fmax(numbers[NAMED], numbers[VALUE]), numbers[MIN], numbers[MAX], isnan(share) ? 1 : share},
        error);
}

static bool add_bands(reading into, const given_spread *given, const char *key, scree_error *error) {
    if ((given->distribution >= 0) + (given->table != NULL) + (given->classes.count > 0) != 1)
        return scree_fail(error, "'%s' needs a number, or one of 'distribution', 'classes' and 'table'", key);
    if (given->units >= 0 && !(given->table && into.made->param->unit))
        return scree_fail(error, "'units' goes with a 'table' of lengths");
    if (given->distribution >= 0) return add_curve(&into, given, error);
    if (!isnan(fmax(fmax(given->min, given->max), fmax(given->mean, given->deviation))))
        return scree_fail(error, "'min', 'max', 'mean' and 'deviation' go with 'distribution'");
    for (size_t k = 0; k < given->classes.count; k++)
        if (!add_class(&into, ((const given_class *)given->classes.items)[k], error)) return false;
    const scree_number_columns columns = {(const char *[]){key, "value", "min", "max", "share", "count", NULL}, MAX,
                                          into.made->param->unit ? SHARE : 0, given->units};
    return !given->table || scree_read_columns(given->table, columns, take_row, &into, error);
}

static int ascending(const void *left, const void *right) {
    const size_band *a = left, *b = right;
    return a->min != b->min ? (a->min > b->min) - (a->min < b->min) : (a->max > b->max) - (a->max < b->max);
}

static void tidy(size_spread *made) {
    qsort(made->bands, made->band_count, sizeof *made->bands, ascending);
    size_t kept = 0;
    double total = 0;
    for (const size_band *band = made->bands; band < made->bands + made->band_count; band++) {
        total += band->share;
        if (kept && ascending(&made->bands[kept - 1], band) == 0) made->bands[kept - 1].share += band->share;
        else made->bands[kept++] = *band;
    }
    for (made->band_count = kept; kept-- > 0;) made->bands[kept].share /= total;
}

/* The keys, with the parameter's unit in place of the metre. */
static scree_param *in_unit(arena *memory, const scree_param *keys, const char *unit) {
    scree_param *copy = NULL;
    size_t count = 0;
    for (const scree_param *key = keys; key == keys || key[-1].name; key++) {
        scree_param own = *key;
        own.unit = own.unit ? unit : NULL, own.fields = own.fields ? in_unit(memory, own.fields, unit) : NULL;
        ARENA_APPEND(memory, copy, count, own);
    }
    return copy;
}

static bool read_spread(binder *reader, node_entry entry, double factor, size_spread *made, scree_error *error) {
    given_spread given = {0};
    if (!bind_map(reader, entry.value, arena_format(&reader->memory, "the distribution of '%s'", entry.key->text),
                  &(binding){in_unit(&reader->memory, SPREAD, made->param->unit), &given}, 1, error))
        return false;
    if (!add_bands((reading){&reader->memory, made, factor}, &given, entry.key->text, error))
        return scree_locate(error, entry.value->file, entry.value->line), false;
    if (!made->band_count) return node_fail(error, entry.value, "all the shares of '%s' are 0", entry.key->text);
    made->is_by_mass = given.by == 1;
    tidy(made);
    return true;
}

static double mean_of(const size_spread *own) {
    double mean = 0;
    for (size_t k = 0; k < own->band_count; k++)
        mean += own->bands[k].share * (own->bands[k].min + own->bands[k].max) / 2;
    return mean;
}

bool spreads_bind(binder *reader, node *value, instance *shape, size_spread **spreads, size_t *count,
                  scree_error *error) {
    const node *type = node_get(value, "type");
    const registry_entry *known =
        type && type->kind == NODE_SCALAR ? registry_find(reader->plugins, SCREE_SHAPE, type->text) : NULL;
    const char **keys = arena_alloc(&reader->memory, value->count, sizeof *keys);
    for (size_t k = 0; known && k < value->count; k++) {
        const node_entry entry = value->entries[k];
        double factor;
        size_spread made = {scree_find_number(known->plugin->params, entry.key->text, &factor), entry.value};
        if (!made.param || entry.value->kind != NODE_MAP) continue;
        if (!read_spread(reader, entry, factor, &made, error)) return false;
        if (*count && made.is_by_mass != (*spreads)->is_by_mass)
            return node_fail(error, entry.value,
                             "the distributions of one shape must all be by number, or all by mass");
        keys[*count] = entry.key->text;
        ARENA_APPEND(&reader->memory, *spreads, *count, made);
        value->entries[k].value = node_new(
            &reader->memory, NODE_SCALAR, arena_format(&reader->memory, "%.17g", mean_of(&made) / factor), entry.value);
    }
    if (!bind_plugin(reader, value, SCREE_SHAPE, (binding){0}, shape, error)) return false;
    /* The tree keeps the distributions. One that a change has replaced, as a radius does a diameter, is gone. */
    size_t kept = 0;
    for (size_t k = 0; k < *count; k++)
        if (node_get(value, keys[k]))
            node_put(&reader->memory, value, keys[k], (*spreads)[k].place), (*spreads)[kept++] = (*spreads)[k];
    *count = kept;
    return true;
}
