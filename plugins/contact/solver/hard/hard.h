/* The hard solver: rigid bodies, and impulses in place of springs. `interact` works out the coming step. It leaves the
 * mean force over it, and the shift from the path that this force alone would give; `move` then takes the step. */
#ifndef HARD_H
#define HARD_H

#include <scree/pairs.h>
#include <scree/points.h>

typedef struct surface {
    double friction, restitution;
} surface;

typedef struct hard {
    long sweeps;
    surface *surfaces;      /* by pair of materials */
    double lookahead;       /* the widest gap that can close in a step */
    double reach_per_speed; /* the lookahead that the fastest particle's speed calls for */
    double slop;            /* the overlap that is left alone, as a share of the smaller width */
    /* Set where springs take over some contacts: their tolerances, by pair of materials. Pairs that they hold are
     * marked, and left alone. All others are sought to the full lookahead, since a spring found late would start
     * compressed. */
    const double *soft_tolerances;
} hard;

enum { SHIFT, TWIST = SHIFT + 3, STATE = TWIST + 3 };       /* of a particle */
enum { LASTING, WHOLE = LASTING + 3, HISTORY = WHOLE + 3 }; /* of a point: its lasting force, and that with impacts */

enum { CROWDED = -1 }; /* the colour of contacts that may share a body */

typedef struct motion {
    scree_vec linear, angular;
} motion;

/* At time t into the step, it has moved by `shift` plus t times `velocity`. */
typedef struct rigid_body {
    motion velocity, shift;
    double inverse_mass; /* 0 for a wall or a fixed particle, which is never written to */
    scree_sym inverse_inertia;
    long stirred; /* the last sweep that must look at its contacts again */
} rigid_body;

/* Impulses are on the first body. */
typedef struct contact_point {
    scree_vec arm[2], normal;
    double gap;   /* which changes with the motion along the normal */
    double floor; /* the true gap at the start, or 0 if that is less */
    double normal_mass, tangent_mass;
    double target; /* the least speed apart that a sweep allows */
    double push;   /* with `grip`, the lasting impulse */
    scree_vec grip;
    double nudge;     /* the push that moves the bodies out of overlap, and leaves them no speed */
    scree_vec impact; /* the sum of the impacts' impulses */
} contact_point;

typedef struct contact {
    rigid_body *bodies[2];
    contact_point *points;
    int count;
    surface material;
    double slop;     /* as a length */
    double radii[2]; /* of two balls, whose path is followed exactly; otherwise 0 */
    scree_vec offset, impact_torque[2];
    bool is_lasting; /* it bore a load in the last step */
    bool is_taken_out;
    int impacts, colour;
    double time;   /* of its next impact */
    uint32_t pair; /* in the host's list */
    uint32_t rank; /* in the order of ids */
} contact;

/* Bodies that contacts join. Its contacts are adjacent, in order of colour and then of ids. */
typedef struct island {
    size_t begin, count;
    double mass_ratio; /* of its heaviest free body to its lightest; set by resolve_impacts */
} island;

/* The work of one step. */
typedef struct stepping {
    const hard *solver;
    const scree_world *world;
    double step;
    rigid_body *bodies; /* the particles, and then the walls */
    contact *contacts;
    island *islands;
    size_t contact_count, island_count;
    uint32_t *by_rank;            /* the contacts in the order of ids */
    uint32_t *first_link, *links; /* free particle i has the contacts from first_link[i] up to [i + 1] */
    uint32_t *tournament;         /* two for each contact */
} stepping;

/* Twice the speed that gravity gives in a step. A slower approach is left to the sweeps, which stop it dead. That is
 * what ends an endless series of bounces. */
static inline double slowest_impact(const stepping *now) {
    return 2 * scree_greatest_acceleration(now->world->host) * now->step;
}

/* The acceleration of particle i, if it is free and touches nothing. */
SCREE_KERNEL scree_vec falling(const scree_host *host, size_t i) {
    const scree_particles *p = host->particles;
    return p->applied_force[0] ? vec_step(host->gravity, p->inverse_mass[i], scree_get(p->applied_force, i))
                               : host->gravity;
}

SCREE_KERNEL scree_vec relative(const contact_point *point, const motion *first, const motion *second) {
    return vec_sub(vec_add(first->linear, vec_cross(first->angular, point->arm[0])),
                   vec_add(second->linear, vec_cross(second->angular, point->arm[1])));
}

SCREE_KERNEL void kick(motion *moved, const rigid_body *body, scree_vec arm, scree_vec impulse) {
    moved->linear = vec_step(moved->linear, body->inverse_mass, impulse);
    moved->angular = vec_add(moved->angular, sym_apply(body->inverse_inertia, vec_cross(arm, impulse)));
}

/* These work on copies of the two bodies' motions, which `put_back` stores. */
SCREE_KERNEL void kick_both(const contact *own, const contact_point *point, motion pair[2], scree_vec impulse) {
    kick(&pair[0], own->bodies[0], point->arm[0], impulse);
    kick(&pair[1], own->bodies[1], point->arm[1], vec_scale(impulse, -1));
}

SCREE_KERNEL void put_back(const contact *own, const motion pair[2], bool is_shift) {
    for (int b = 0; b < 2; b++)
        if (own->bodies[b]->inverse_mass > 0)
            *(is_shift ? &own->bodies[b]->shift : &own->bodies[b]->velocity) = pair[b];
}

/* These two adjust an impulse that has been given already, and return the square of the change in speed. */
SCREE_KERNEL double adjust_push(const contact *own, const contact_point *point, motion pair[2], double target,
                                double *push) {
    double change =
        scree_max(point->normal_mass * (target - vec_dot(relative(point, &pair[0], &pair[1]), point->normal)), -*push);
    *push += change;
    if (change != 0) kick_both(own, point, pair, vec_scale(point->normal, change));
    return change * change / (point->normal_mass * point->normal_mass);
}

SCREE_KERNEL double adjust_grip(const contact *own, const contact_point *point, motion pair[2], double push,
                                scree_vec *grip) {
    double limit = own->material.friction * push;
    if (limit == 0 && vec_norm2(*grip) == 0) return 0;
    scree_vec wanted =
        vec_step(*grip, -point->tangent_mass, vec_across(relative(point, &pair[0], &pair[1]), point->normal));
    if (vec_norm2(wanted) > limit * limit) wanted = vec_scale(wanted, limit / vec_norm(wanted));
    scree_vec change = vec_sub(wanted, *grip);
    *grip = wanted;
    kick_both(own, point, pair, change);
    return vec_norm2(change) / (point->tangent_mass * point->tangent_mass);
}

/* Of two balls, from the second's centre to the first's at a time into the step. */
SCREE_KERNEL scree_vec balls_apart(const contact *own, double time) {
    const rigid_body *a = own->bodies[0], *b = own->bodies[1];
    return vec_step(vec_sub(vec_sub(a->shift.linear, b->shift.linear), own->offset), time,
                    vec_sub(a->velocity.linear, b->velocity.linear));
}

SCREE_KERNEL void face_balls(const contact *own, double time) {
    scree_vec apart = balls_apart(own, time);
    contact_point *point = own->points;
    if (vec_norm2(apart) > 0) point->normal = vec_unit(apart);
    point->arm[0] = vec_scale(point->normal, -own->radii[0]), point->arm[1] = vec_scale(point->normal, own->radii[1]);
}

/* hard.c. A step is these two, between which contacts and islands can be taken out. The first fails if memory runs out.
 */
bool hard_arrange(stepping *now);
void hard_resolve(stepping *now);
void hard_move(const void *self, const scree_world *world, size_t begin, size_t end, double step);

/* plan.c */
bool hard_plan(void *self, const scree_world *world, scree_plan *plan, scree_error *error);

/* After a step is worked out: widens the lookahead if a particle will be faster than was foreseen. */
void hard_look_further(hard *solver, const scree_world *world);

/* contacts.c. Tasks whose context is a stepping: over the host's pairs, and then twice over the contacts. */
void find_points(void *context, size_t begin, size_t end);
void describe_contacts(void *context, size_t begin, size_t end);
void store_contacts(void *context, size_t begin, size_t end);
/* The deepest of a pair's points now. */
scree_point deepest_point(const hard *solver, const scree_world *world, size_t index);
/* Leaves out the pairs that are marked. */
void hard_list_touches(const void *self, const scree_world *world, scree_take_touch *take, void *context);

/* islands.c. Makes room for the step's work, and puts the contacts in order. Returns false if memory ran out. */
bool arrange_islands(stepping *now);

/* impacts.c */
void resolve_impacts(const stepping *now, island *own);
/* sweeps.c. The result is the same whether or not each colour is shared among the threads. */
void resolve_lasting(const stepping *now, const island *own, bool in_parallel);

#endif
