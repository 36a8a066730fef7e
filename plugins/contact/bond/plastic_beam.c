/* The section yields as a whole, on an ellipsoid through its four fully plastic loads, and returns to it along the
 * radius. */
#include "beam.h"

typedef struct plastic {
    beam elastic;
    double yield_strength, hardening, breaking_strain;
} plastic;

enum { FLOW, PLASTIC_STRAIN = FLOW + 6, HISTORY };

static const scree_param PARAMS[] = {BEAM_KEYS,
                                     {SCREE_PARAM(plastic, yield_strength), SCREE_NUMBER, "Pa", SCREE_POSITIVE,
                                      .help = "in tension and in compression", .example = "5 kPa"},
                                     {SCREE_PARAM(plastic, hardening), SCREE_NUMBER, "Pa", SCREE_NOT_NEGATIVE,
                                      .fallback = "0", .help = "the rise of that with the plastic strain"},
                                     {SCREE_PARAM(plastic, breaking_strain), SCREE_NUMBER, NULL, SCREE_POSITIVE,
                                      .fallback = SCREE_OPTIONAL,
                                      .help = "the plastic strain, summed over its life, that breaks it"},
                                     {0}};

/* The stress that would bring a rod in tension as near to yielding. Shear yields at 1 / sqrt 3 of it. */
SCREE_KERNEL double equivalent_stress(section cut, scree_vec axis, six load) {
    const double pull = vec_dot(load.along, axis), twist = vec_dot(load.about, axis), per_bending = 0.75 * SCREE_PI;
    const double turning = per_bending * per_bending * vec_norm2(vec_across(load.about, axis)) + 6.75 * twist * twist;
    return sqrt(pull * pull + 3 * vec_norm2(vec_across(load.along, axis)) + turning / (cut.radius * cut.radius)) /
           cut.area;
}

SCREE_KERNEL void deform(const plastic *own, scree_link *link, double *history) {
    const section cut = section_of(&own->elastic, link->rest_length, link->radius, link->mass);
    const six trial = six_step((six){link->shift, link->turn}, -1, six_read(history + FLOW)),
              load = load_for(cut, link->rest_axis, trial);
    const double stress = equivalent_stress(cut, link->rest_axis, load), modulus = own->elastic.youngs_modulus;
    const double strain = scree_max(stress - own->yield_strength - own->hardening * history[PLASTIC_STRAIN], 0) /
                          (modulus + own->hardening);
    const double share = modulus * strain / scree_max(stress, SCREE_TINY);
    six_write(history + FLOW, six_step(six_read(history + FLOW), share, trial));
    history[PLASTIC_STRAIN] += strain;
    bear(&own->elastic, cut, link, six_scale(trial, 1 - share));
    link->loss += share * (1 - share) * six_dot(load, trial);
    link->breaks |= history[PLASTIC_STRAIN] > own->breaking_strain;
}

SCREE_BOND_LOOP(apply, plastic, deform, HISTORY)

static const scree_bond BOND = {{sizeof BOND, SCREE_BOND, "plastic_beam", SCREE_VERSION,
                                 "a beam that yields, and may harden", PARAMS, sizeof(plastic)},
                                .bounds = beam_bounds,
                                .suits = beam_suits,
                                SCREE_APPLY_BOND(apply),
                                .prepare = prepare_beam};

SCREE_EXPORT(&BOND.plugin);
