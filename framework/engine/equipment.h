/* The boundaries as they stand now: where their motion has taken them, and whether they are in this stage. */
#ifndef EQUIPMENT_H
#define EQUIPMENT_H

#include "../scene/scene.h"

#include <scree/boundary.h>

typedef struct simulation simulation;

typedef struct equipment {
    const scene_boundary *described;
    scree_layout layout;
    const scree_solid *sink; /* an outlet's space, or NULL */
    size_t first_wall, wall_count;
    int64_t first_fixed, fixed_count; /* its fixed particles, among `fixed` */
    bool is_present;
    scree_placed pose, start_pose; /* of its own frame: now, and when its present motions began */
    scree_placed last_pose;        /* before this step */
    double start_time;
    scree_vec velocity, spin; /* as a wall's */
    double speed;
    double listed_travel, travel;  /* the first is as of the last build of the lists */
    scree_box extent;              /* in the world; empty if it has none */
    double free_shift, free_speed; /* along the line on which it is free, in this stage */
} equipment;

/* equipment.c */
bool equipment_build(simulation *sim, scree_error *error);
/* Makes the walls and the fixed particles those of a stage. */
bool equipment_enter_stage(simulation *sim, int stage, scree_error *error);
/* The part of that which concerns one boundary's walls. */
void equipment_set_presence(const simulation *sim, equipment *own);
/* Brings a boundary's walls and extent to its pose. */
void equipment_place(simulation *sim, equipment *own);
/* The same for those of a range of particles that are fixed. Any thread. */
void equipment_carry_fixed(const simulation *sim, size_t begin, size_t end, double step);
/* The furthest that any of it is from a line; if it has no end, the furthest that a particle is. */
double equipment_radius(const simulation *sim, const equipment *own, scree_vec centre, scree_vec axis);

SCREE_KERNEL double distance_from_line(scree_vec point, scree_vec centre, scree_vec axis) {
    return vec_norm(vec_across(vec_sub(point, centre), axis));
}
/* Of the solid that stands in for an absent wall. */
void equipment_far_away(const void *self, size_t count, const double *x, const double *y, const double *z,
                        double *distance);
int equipment_no_face(const void *self, scree_vec point, scree_face *faces);

/* motion_plan.c. Turns Froude numbers into spins and revolutions into durations, and bounds what the motion can do. */
bool motion_prepare(simulation *sim, scree_error *error);
/* On the run's clock: when the last motion of this stage ends. */
double motion_end(const simulation *sim);

/* motion.c */
void motion_begin_stage(simulation *sim);
/* Takes the boundaries over a step that ends at the host's time; `next_step` is the one after it. */
void motion_advance(simulation *sim, double step, double next_step);
/* Of the particles' forces on a boundary, along a line: the greatest and then, once `unit` is set, the sum. */
typedef struct force_tally {
    scree_vec along;
    double unit, greatest;
    int64_t sum;
} force_tally;
/* The range counts through the listed pairs, and then the particles. */
void motion_count_forces(const simulation *sim, const equipment *own, force_tally *all, size_t begin, size_t end);
/* Lets the particles' forces act on the boundaries that are free. */
void motion_feel_loads(simulation *sim, double step);

#endif
