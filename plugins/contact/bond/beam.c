#include "beam.h"

static const scree_param PARAMS[] = {BEAM_KEYS, {0}};

SCREE_KERNEL void deform(const beam *own, scree_link *link, const double *history) {
    (void)history;
    bear(own, section_of(own, link->rest_length, link->radius, link->mass), link, (six){link->shift, link->turn});
}

SCREE_BOND_LOOP(apply, beam, deform, 0)

static const scree_bond BOND = {{sizeof BOND, SCREE_BOND, "beam", SCREE_VERSION,
                                 "an elastic beam, which breaks on its normal or its shear strength", PARAMS,
                                 sizeof(beam)},
                                .bounds = beam_bounds,
                                .suits = beam_suits,
                                SCREE_APPLY_BOND(apply),
                                .prepare = prepare_beam};

SCREE_EXPORT(&BOND.plugin);
