#include <scree/bond.h>

typedef struct spring {
    double stiffness, damping_ratio, strength;
} spring;

static const scree_param PARAMS[] = {{SCREE_PARAM(spring, stiffness), SCREE_NUMBER, "N/m", SCREE_POSITIVE,
                                      .help = "along the bond", .example = "1 kN/m"},
                                     {SCREE_PARAM(spring, damping_ratio), SCREE_NUMBER, NULL, SCREE_BETWEEN, 0, 1,
                                      .fallback = "0.05", .help = "of a lone pair's oscillation"},
                                     {SCREE_PARAM(spring, strength), SCREE_NUMBER, "N", SCREE_POSITIVE,
                                      .help = "the tension that breaks it", .example = "0.3 N"},
                                     {0}};

SCREE_KERNEL double damper(const spring *bond, double mass) {
    return 2 * bond->damping_ratio * sqrt(mass * bond->stiffness);
}

/* The time step is chosen from these. */
static scree_bond_bounds bounds(const void *self, double rest_length, double radius, double mass) {
    (void)rest_length, (void)radius;
    return (scree_bond_bounds){.axial_stiffness = ((const spring *)self)->stiffness, .damping = damper(self, mass)};
}

/* Runs for each bond at each step. This one needs no history. */
SCREE_KERNEL void pull(const spring *bond, scree_link *link, const double *history) {
    (void)history;
    double stretch = link->length - link->rest_length, tension = bond->stiffness * stretch;
    double rate = vec_dot(link->velocity, link->axis);
    link->force = vec_scale(link->axis, -tension - damper(bond, link->mass) * rate);
    link->loss = damper(bond, link->mass) * rate * rate * link->step;
    link->energy = tension * stretch / 2;
    link->breaks = tension > bond->strength;
}
SCREE_BOND_LOOP(apply, spring, pull, 0)

static const scree_bond BOND = {{sizeof BOND, SCREE_BOND, "my_plugin", "0.1.0",
                                 "a spring between two centres, which can break", PARAMS, sizeof(spring)},
                                .bounds = bounds,
                                SCREE_APPLY_BOND(apply)};
SCREE_EXPORT(&BOND.plugin);
