/* Burgers's solid: the spring, in series with a dashpot and with a delayed spring. It is advanced by the backward Euler
 * rule, so no viscosity limits the step. */
#include "beam.h"

typedef struct creeping {
    beam elastic;
    double viscosity, delayed_modulus, delay;
    double flow_rate, delay_rate, delayed_share; /* from `prepare` */
} creeping;

enum { FLOW, DELAYED = FLOW + 6, HISTORY = DELAYED + 6 };

static const scree_param PARAMS[] = {
    BEAM_KEYS,
    {SCREE_PARAM(creeping, viscosity), SCREE_NUMBER, "Pa s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "stress over the rate of steady creep, in tension", .example = "1e18"},
    {SCREE_PARAM(creeping, delayed_modulus), SCREE_NUMBER, "Pa", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "stress over the strain that comes with a delay, and goes again"},
    {SCREE_PARAM(creeping, delay), SCREE_NUMBER, "s", SCREE_POSITIVE, .fallback = SCREE_OPTIONAL,
     .help = "the time constant of that"},
    {0}};

static bool prepare(void *self, scree_error *error) {
    creeping *own = self;
    if (isnan(own->delay) != isnan(own->delayed_modulus))
        return scree_fail(error, "give 'delayed_modulus' and 'delay' together");
    if (isnan(own->delay) && isnan(own->viscosity))
        return scree_fail(error, "give 'viscosity', or 'delayed_modulus' and 'delay', or all three");
    own->flow_rate = fmax(own->elastic.youngs_modulus / own->viscosity, 0), own->delay_rate = fmax(1 / own->delay, 0);
    own->delayed_share = fmax(own->elastic.youngs_modulus / own->delayed_modulus, SCREE_TINY);
    return prepare_beam(self, error);
}

SCREE_KERNEL void deform(const creeping *own, scree_link *link, double *history) {
    const section cut = section_of(&own->elastic, link->rest_length, link->radius, link->mass);
    const double flow = own->flow_rate * link->step, kept = 1 / (1 + own->delay_rate * link->step),
                 gain = (1 - kept) * own->delayed_share;
    const six before = six_read(history + DELAYED),
              unflowed = six_step((six){link->shift, link->turn}, -1, six_read(history + FLOW));
    const six elastic = six_scale(six_step(unflowed, -kept, before), 1 / (1 + flow + gain));
    const six delayed = six_step(six_scale(before, kept), gain, elastic), change = six_step(delayed, -1, before);
    six_write(history + FLOW, six_step(six_read(history + FLOW), flow, elastic)), six_write(history + DELAYED, delayed);
    bear(&own->elastic, cut, link, elastic);
    const six delayed_load = six_scale(load_for(cut, link->rest_axis, delayed), 1 / own->delayed_share);
    link->loss +=
        2 * flow * link->energy + six_dot(six_step(load_for(cut, link->rest_axis, elastic), -1, delayed_load), change);
    link->energy += six_dot(delayed_load, delayed) / 2;
}

SCREE_BOND_LOOP(apply, creeping, deform, HISTORY)

static const scree_bond BOND = {{sizeof BOND, SCREE_BOND, "creeping_beam", SCREE_VERSION,
                                 "a viscoelastic beam, which creeps and relaxes", PARAMS, sizeof(creeping)},
                                .bounds = beam_bounds,
                                .suits = beam_suits,
                                SCREE_APPLY_BOND(apply),
                                .prepare = prepare};

SCREE_EXPORT(&BOND.plugin);
