#include "sizes.h"

#include <search.h>
#include <string.h>

/* Of one number that varies, and of several together. A solid other than a ball takes milliseconds to make. */
static const double BALL_CLASSES = 1000, CLASSES = 64, JOINT_CLASSES = 256;
enum { MAX_SPREADS = 4 };

typedef struct made_size {
    const instance *shape;
    const scree_solid *solid;
    size_t count;
    struct setting {
        size_t offset;
        double value;
    } settings[];
} made_size;

static int by_settings(const void *left, const void *right) {
    const made_size *a = left, *b = right;
    if (a->shape != b->shape) return a->shape < b->shape ? -1 : 1;
    if (a->count != b->count) return a->count < b->count ? -1 : 1;
    return memcmp(a->settings, b->settings, a->count * sizeof *a->settings);
}

static const scree_solid *make_size(binder *reader, const made_size *wanted, scree_error *error) {
    const instance *shape = wanted->shape;
    instance varied = bind_new_instance(reader, shape->plugin, shape->place);
    for (const scree_param *param = shape->plugin->params; param && param->name; param++)
        memcpy((char *)varied.self + param->offset, (const char *)shape->self + param->offset, param->size);
    for (size_t k = 0; k < wanted->count; k++)
        *(double *)((char *)varied.self + wanted->settings[k].offset) = wanted->settings[k].value;
    return bind_solid(reader, &varied, shape->self, error);
}

/* Each is made once, however many rows of a table have it, and however often it comes from another rank. */
const scree_solid *sizes_vary(binder *reader, const instance *shape, size_t count, const scree_param *const *params,
                              const double *values, scree_error *error) {
    if (count > MOST_KEYS) return scree_describe(error, "at most %d of a shape's numbers can vary", MOST_KEYS), NULL;
    union {
        made_size size;
        char room[sizeof(made_size) + MOST_KEYS * sizeof(struct setting)];
    } key;
    made_size *wanted = &key.size;
    wanted->shape = shape, wanted->count = count;
    for (size_t k = 0; k < count; k++) wanted->settings[k] = (struct setting){params[k]->offset, values[k]};
    made_size **known = tfind(wanted, &reader->sizes, by_settings);
    if (known) return (*known)->solid;
    const size_t bytes = sizeof *wanted + count * sizeof *wanted->settings;
    if ((wanted->solid = make_size(reader, wanted, error)) &&
        !tsearch(memcpy(arena_alloc(&reader->memory, 1, bytes), wanted, bytes), &reader->sizes, by_settings))
        return scree_describe(error, "out of memory"), NULL;
    return wanted->solid;
}

void sizes_forget(binder *reader) {
    while (reader->sizes) tdelete(*(made_size **)reader->sizes, &reader->sizes, by_settings);
}

bool sizes_differs(const scree_solid *solid, const scree_solid *nominal, const scree_param *param) {
    return param->type == SCREE_NUMBER && !isnan(scree_solid_number(solid, param)) &&
           scree_solid_number(solid, param) != scree_solid_number(nominal, param);
}

/* Classes are cut at even steps of a measure that is half share and half range, so that a long tail keeps its sizes.
 * Each class has the mean of what falls in it. Returns their number. */
static size_t cut_classes(const size_spread *own, size_t most, size_band *classes) {
    enum { SLICES_PER_CLASS = 16 };
    double low = INFINITY, high = 0;
    bool are_single = own->band_count > 0 && own->band_count <= most;
    for (const size_band *band = own->bands; band < own->bands + own->band_count; band++)
        low = scree_min(low, band->min), high = scree_max(high, band->max), are_single &= band->min == band->max;
    if (are_single) return memcpy(classes, own->bands, own->band_count * sizeof *classes), own->band_count;
    double before = 0;
    for (const size_band *band = own->bands; band < own->bands + own->band_count; before += band++->share) {
        const long slices = 1 + (long)(SLICES_PER_CLASS * (double)most *
                                       scree_max(band->share, (band->max - band->min) / (high - low)));
        for (long k = 0; k < slices; k++) {
            const double part = ((double)k + 0.5) / (double)slices, value = band->min + part * (band->max - band->min);
            const double measure = (before + part * band->share + (value - low) / (high - low)) / 2;
            size_band *into = &classes[(size_t)scree_clamp(measure * (double)most, 0, (double)most - 1)];
            into->share += band->share / (double)slices, into->min += value * band->share / (double)slices;
        }
    }
    size_t kept = 0;
    for (size_t k = 0; k < most; k++)
        if (classes[k].share > 0) classes[kept++] = (size_band){classes[k].min / classes[k].share, 0, classes[k].share};
    return kept;
}

static void sum_up(scree_species *species, scree_size_class *classes) {
    double total = 0, so_far = 0;
    for (size_t k = 0; k < species->class_count; k++) total += classes[k].up_to;
    species->classes = classes, species->smallest = species->largest = classes->solid;
    for (scree_size_class *own = classes; own < classes + species->class_count; own++) {
        const scree_shape_facts *facts = &own->solid->facts;
        species->mean_volume += own->up_to / total * facts->volume,
            species->most_reach = scree_max(species->most_reach, facts->reach);
        if (facts->volume < species->smallest->facts.volume) species->smallest = own->solid;
        if (facts->volume > species->largest->facts.volume) species->largest = own->solid;
        own->up_to = so_far += own->up_to / total;
    }
}

bool sizes_make(binder *reader, const instance *shape, const size_spread *spreads, size_t count, scree_species *species,
                scree_error *error) {
    if (count > MAX_SPREADS)
        return scree_fail(error, "at most %d of a shape's numbers can have a distribution", MAX_SPREADS);
    const size_t most = (size_t)(species->solid->is_ball ? BALL_CLASSES
                                 : count <= 1            ? CLASSES
                                                         : pow(JOINT_CLASSES + 0.5, 1.0 / (double)count));
    size_band *bands = arena_alloc(&reader->memory, count * most, sizeof *bands);
    size_t counts[MAX_SPREADS];
    species->class_count = 1;
    for (size_t k = 0; k < count; k++)
        species->class_count *= counts[k] = cut_classes(&spreads[k], most, bands + k * most);
    scree_size_class *classes = arena_alloc(&reader->memory, species->class_count, sizeof *classes);
    for (size_t n = 0; n < species->class_count; n++) {
        const scree_param *params[MAX_SPREADS];
        double values[MAX_SPREADS], share = 1;
        for (size_t k = 0, rest = n; k < count; rest /= counts[k++]) {
            const size_band *own = &bands[k * most + rest % counts[k]];
            params[k] = spreads[k].param, values[k] = own->min, share *= own->share;
        }
        const scree_solid *solid = count ? sizes_vary(reader, shape, count, params, values, error) : species->solid;
        if (count && !solid)
            return scree_fail(error, "where '%s' is %g: %s", params[0]->name, values[0], error->message);
        classes[n] = (scree_size_class){solid, count && spreads->is_by_mass ? share / solid->facts.volume : share};
    }
    sum_up(species, classes);
    return true;
}
