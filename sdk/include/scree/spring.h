/* Parts for laws made of springs, dampers and Coulomb friction. */
#ifndef SCREE_SPRING_H
#define SCREE_SPRING_H

#include "law.h"

SCREE_BEGIN

/* The standard properties. Laws that share them can be compared on one material. */
#define SCREE_RESTITUTION                                                                                           \
    {                                                                                                               \
        {SCREE_PROPERTY("restitution"), NULL, SCREE_BETWEEN, 0, 1, NULL, "rebound speed over impact speed", "0.5"}, \
            SCREE_GEOMETRIC_MEAN, NAN                                                                               \
    }
#define SCREE_FRICTION                                                                                      \
    {                                                                                                       \
        {SCREE_PROPERTY("friction"), NULL, SCREE_NOT_NEGATIVE, 0, 0, NULL, "Coulomb's coefficient", "0.4"}, \
            SCREE_LESSER, NAN                                                                               \
    }

#define SCREE_POISSON_RATIO                                                                                           \
    {                                                                                                                 \
        {SCREE_PROPERTY("poisson_ratio"), NULL, SCREE_BETWEEN, 0, 0.5, .fallback = "0.3", .help = "Poisson's ratio"}, \
            SCREE_UNMIXED, NAN                                                                                        \
    }

#define SCREE_ROLLING_FRICTION                                          \
    {                                                                   \
        {SCREE_PROPERTY("rolling_friction"),                            \
         NULL,                                                          \
         SCREE_BETWEEN,                                                 \
         0,                                                             \
         2,                                                             \
         NULL,                                                          \
         "the greatest torque against rolling, over the load times R*", \
         "0.1"},                                                        \
            SCREE_LESSER, NAN                                           \
    }
#define SCREE_ADHESION                                       \
    {                                                        \
        {SCREE_PROPERTY("work_of_adhesion"),                 \
         "J/m2",                                             \
         SCREE_NOT_NEGATIVE,                                 \
         0,                                                  \
         0,                                                  \
         NULL,                                               \
         "to part a unit of area; twice the surface energy", \
         "0.5"},                                             \
            SCREE_GEOMETRIC_MEAN, NAN                        \
    }

/* The usual parameter of a linear law, whose `type` has a `double stiffness`. Name it as the law's `stiffness`. */
#define SCREE_STIFFNESS(type)                                                                \
    SCREE_PARAM(type, stiffness), SCREE_NUMBER, "N/m", SCREE_POSITIVE, 0, 0, SCREE_OPTIONAL, \
        "of each contact point; if left out, the softest that holds contact.overlap", "10 kN/m"

/* The ratio z for which a damper c = 2 z sqrt(m dF/dx), beside a spring F ~ x^exponent and never pulling, rebounds
 * with the given restitution. No finite damper gives 0, so anything lower than 0.005 is taken as that. */
double scree_damping_ratio(double restitution, double exponent);

/* Adds the push of a spring and its damper, which never pull, and returns it. A footprint over twice as wide as Hertz's
 * is a nearly flat contact: there the damper is spread out, and resists rocking as a patch's corners would. */
SCREE_KERNEL double scree_push(scree_contact *contact, double spring_force, double damper) {
    double push = scree_max(spring_force - damper * vec_dot(contact->velocity, contact->normal), 0);
    contact->force = vec_step(contact->force, push, contact->normal);
    contact->load += push, contact->secant += spring_force / scree_max(contact->overlap, SCREE_TINY);
    double spread = scree_max(contact->footprint * contact->footprint - 2 * contact->radius * contact->overlap, 0) / 4;
    contact->torque =
        vec_step(contact->torque, push > 0 ? -damper * spread : 0, vec_across(contact->spin, contact->normal));
    return push;
}

/* For a law that stacks on any normal law, also on one that does not use scree_push. */
SCREE_KERNEL double scree_load(const scree_contact *contact) {
    return contact->secant > 0 ? contact->load : scree_max(vec_dot(contact->force, contact->normal), 0);
}

SCREE_KERNEL double scree_secant(const scree_contact *contact) {
    return contact->secant > 0 ? contact->secant : scree_load(contact) / scree_max(contact->overlap, SCREE_TINY);
}

/* Adds the friction of the footprint against twisting: a damper spread evenly over it, up to the torque at which a
 * Hertzian contact slips all over. Without it, a body that rests on one point would spin there for ever. */
SCREE_KERNEL void scree_resist_twist(scree_contact *contact, double damper, double limit) {
    double a = contact->footprint, most = 3 * SCREE_PI / 16 * limit;
    double torque = a * scree_clamp(damper * a / 2 * vec_dot(contact->spin, contact->normal), -most, most);
    contact->torque = vec_step(contact->torque, -torque, contact->normal);
}

/* A contact that shrinks lets go of the shear that its lost rim carried. If it kept it, the spring would gain energy.
 * `size` is anything to which the tangential stiffness is proportional, and `last_size` is one more value of history.
 */
SCREE_KERNEL void scree_ease_grip(double *history, double *last_size, double size) {
    double kept = size / scree_max(scree_max(*last_size, size), SCREE_TINY);
    history[0] *= kept, history[1] *= kept, history[2] *= kept;
    *last_size = size;
}

/* Adds a tangential spring and damper that slide at the force `limit`, and resists twisting. `history` holds the
 * spring's force, as one tangent vector. It grows in increments: stiffness times total displacement would create energy
 * whenever the stiffness rose. Where the stiffness can fall, call scree_ease_grip first. */
SCREE_KERNEL void scree_grip(scree_contact *contact, double *history, double stiffness, double damper, double limit) {
    scree_vec slip = vec_across(contact->velocity, contact->normal);
    scree_vec spring = vec_step(vec(history[0], history[1], history[2]), -stiffness * contact->step, slip);
    spring = vec_scale(spring, scree_min(limit / scree_max(vec_norm(spring), SCREE_TINY), 1));
    scree_resist_twist(contact, damper, limit);
    scree_vec force = vec_step(spring, -damper, slip);
    contact->force = vec_step(contact->force, scree_min(limit / scree_max(vec_norm(force), SCREE_TINY), 1), force);
    contact->energy += vec_norm2(spring) / scree_max(2 * stiffness, SCREE_TINY);
    history[0] = spring.x, history[1] = spring.y, history[2] = spring.z;
}

SCREE_END
#endif
