/* A round beam between two centres. Its stretch, shear, bending and twist are independent, when its loads are taken at
 * its middle. The three built-in bonds differ only in how much of their deformation is elastic. */
#ifndef BEAM_H
#define BEAM_H

#include <scree/bond.h>

/* Each instance begins with this. */
typedef struct beam {
    double youngs_modulus, poisson_ratio, diameter, width, normal_strength, shear_strength, damping_ratio;
    int theory;
    double shear_modulus, shear_give; /* from `prepare_beam` */
} beam;

enum { TIMOSHENKO, EULER_BERNOULLI };
static const char *const THEORIES[] = {"timoshenko", "euler_bernoulli", NULL};

#define BEAM_KEYS                                                                                   \
    {                                                                                               \
        SCREE_PARAM(beam, youngs_modulus),                                                          \
        SCREE_NUMBER,                                                                               \
        "Pa",                                                                                       \
        SCREE_POSITIVE,                                                                             \
        .help = "of the beam",                                                                      \
        .example = "1 MPa"},                                                                        \
        {SCREE_PARAM(beam, poisson_ratio),                                                          \
         SCREE_NUMBER,                                                                              \
         NULL,                                                                                      \
         SCREE_BETWEEN,                                                                             \
         0,                                                                                         \
         0.5,                                                                                       \
         .fallback = "0.3",                                                                         \
         .help = "of the beam"},                                                                    \
        {SCREE_LENGTH(beam, diameter), .fallback = SCREE_OPTIONAL,                                  \
         .help = "of the beam; by default the smaller sphere's"},                                   \
        {SCREE_PARAM(beam, width),                                                                  \
         SCREE_NUMBER,                                                                              \
         NULL,                                                                                      \
         SCREE_BETWEEN,                                                                             \
         1e-3,                                                                                      \
         2,                                                                                         \
         .fallback = SCREE_OPTIONAL,                                                                \
         .help = "or that as a share of the smaller sphere's"},                                     \
        {SCREE_PARAM(beam, normal_strength),                                                        \
         SCREE_NUMBER,                                                                              \
         "Pa",                                                                                      \
         SCREE_POSITIVE,                                                                            \
         .fallback = SCREE_OPTIONAL,                                                                \
         .help = "the tensile stress, from pull and bending, that breaks it",                       \
         .example = "100 kPa"},                                                                     \
        {SCREE_PARAM(beam, shear_strength),                                                         \
         SCREE_NUMBER,                                                                              \
         "Pa",                                                                                      \
         SCREE_POSITIVE,                                                                            \
         .fallback = SCREE_OPTIONAL,                                                                \
         .help = "the stress, from shear and torsion, that breaks it",                              \
         .example = "100 kPa"},                                                                     \
        {SCREE_PARAM(beam, damping_ratio),                                                          \
         SCREE_NUMBER,                                                                              \
         NULL,                                                                                      \
         SCREE_BETWEEN,                                                                             \
         0,                                                                                         \
         2,                                                                                         \
         .fallback = "0.05",                                                                        \
         .help = "of a lone pair's oscillation along it"},                                          \
    {                                                                                               \
        SCREE_PARAM(beam, theory), SCREE_CHOICE,                                                    \
            .fallback = "timoshenko", .choices = THEORIES,                                          \
            .help = "euler_bernoulli leaves out the give of shear, which is most of a short beam's" \
    }

static inline bool prepare_beam(void *self, scree_error *error) {
    beam *own = self;
    if (!isnan(own->diameter + own->width)) return scree_fail(error, "give 'diameter' or 'width', not both");
    own->width = isnan(own->diameter) ? isnan(own->width) ? 1 : own->width : 0, own->diameter = fmax(own->diameter, 0);
    own->shear_modulus = own->youngs_modulus / (2 * (1 + own->poisson_ratio));
    const double cowper = 6 * (1 + own->poisson_ratio) / (7 + 6 * own->poisson_ratio);
    own->shear_give = own->theory == TIMOSHENKO ? 3 * own->youngs_modulus / (cowper * own->shear_modulus) : 0;
    return true;
}

static inline bool beam_suits(const void *self, double rest_length, double radius, scree_error *error) {
    const beam *own = self;
    return (void)rest_length,
           own->diameter < 20 * radius ||
               scree_fail(error, "a beam %g m wide would join a sphere of %g m; a number with no unit is in metres",
                          own->diameter, 2 * radius);
}

typedef struct section {
    double radius, area;
    double axial, shear, bending, torsion; /* stiffnesses */
    double lag;                            /* each damper is its spring times this time */
} section;

SCREE_KERNEL section section_of(const beam *own, double length, double sphere_radius, double mass) {
    const double radius = own->diameter / 2 + own->width * sphere_radius, square = radius * radius,
                 area = SCREE_PI * square;
    const double per_length = area / length, axial = own->youngs_modulus * per_length;
    return (section){radius,
                     area,
                     axial,
                     3 * axial * square / (length * length + own->shear_give * square),
                     axial * square / 4,
                     own->shear_modulus * per_length * square / 2,
                     2 * own->damping_ratio * sqrt(mass / axial)};
}

static inline scree_bond_bounds beam_bounds(const void *self, double rest_length, double radius, double mass) {
    const section cut = section_of(self, rest_length, radius, mass);
    const double turning = scree_max(cut.bending, cut.torsion);
    return (scree_bond_bounds){cut.axial, cut.shear, turning, cut.lag * scree_max(cut.axial, cut.shear),
                               cut.lag * turning};
}

/* A shift and a turn, or a force and a torque. */
typedef struct six {
    scree_vec along, about;
} six;

SCREE_KERNEL six six_step(six a, double s, six b) {
    return (six){vec_step(a.along, s, b.along), vec_step(a.about, s, b.about)};
}
SCREE_KERNEL six six_scale(six a, double s) { return (six){vec_scale(a.along, s), vec_scale(a.about, s)}; }
SCREE_KERNEL double six_dot(six a, six b) { return vec_dot(a.along, b.along) + vec_dot(a.about, b.about); }
SCREE_KERNEL six six_read(const double *h) { return (six){vec(h[0], h[1], h[2]), vec(h[3], h[4], h[5])}; }
SCREE_KERNEL void six_write(double *h, six a) {
    h[0] = a.along.x, h[1] = a.along.y, h[2] = a.along.z, h[3] = a.about.x, h[4] = a.about.y, h[5] = a.about.z;
}

/* The load that holds the beam at an elastic deformation. */
SCREE_KERNEL six load_for(section cut, scree_vec axis, six by) {
    return (six){
        vec_step(vec_scale(by.along, cut.shear), (cut.axial - cut.shear) * vec_dot(by.along, axis), axis),
        vec_step(vec_scale(by.about, cut.bending), (cut.torsion - cut.bending) * vec_dot(by.about, axis), axis)};
}

/* Sets the link's results from the elastic part of its deformation, and adds the dampers'. A missing strength is NaN.
 */
SCREE_KERNEL void bear(const beam *own, section cut, scree_link *link, six elastic) {
    const scree_vec axis = link->rest_axis;
    const six spring = load_for(cut, axis, elastic), rate = {link->velocity, link->spin};
    const six damper = six_scale(load_for(cut, axis, rate), cut.lag), whole = six_step(spring, 1, damper);
    link->force = vec_scale(whole.along, -1), link->torque = vec_scale(whole.about, -1);
    link->energy = six_dot(spring, elastic) / 2, link->loss = six_dot(damper, rate) * link->step;
    const double pull = vec_dot(spring.along, axis) * cut.radius + 4 * vec_norm(vec_across(spring.about, axis));
    const double shear = vec_norm(vec_across(spring.along, axis)) * cut.radius + 2 * fabs(vec_dot(spring.about, axis));
    link->breaks = pull > own->normal_strength * cut.area * cut.radius;
    link->breaks |= shear > own->shear_strength * cut.area * cut.radius;
}

#endif
