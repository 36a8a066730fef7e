/* Drives one contact of a stack of laws along a path, with no bodies behind it. */
#ifndef CONTACT_RIG_H
#define CONTACT_RIG_H

#include <scree/batch.h>

/* Where the first body is against the second, in the contact's frame, whose z is the normal. */
typedef struct contact_pose {
    double overlap;
    double shear; /* along x */
    double roll;  /* about y */
    double twist; /* about z */
} contact_pose;

typedef struct contact_rig {
    scree_batch batch; /* the contact is in lane 0 */
    const scree_laws *laws;
    double radius, mass, footprint;
    double preload;  /* the stiffness of a spring that stands in for a normal law, or 0 */
    scree_quat turn; /* from the contact's frame to the world */
    double side;     /* -1 if the laws see the two bodies swapped */
    contact_pose pose;
    /* On the first body, in the contact's frame. */
    scree_vec force, torque;
    double energy, flux;
    double work; /* done on the contact so far */
} contact_rig;

void contact_open(contact_rig *rig, const scree_laws *laws, const double *coefficients, double radius, double mass);
/* A move is these two: the first fills the block, and the second applies the laws and reads it. */
void contact_stage(contact_rig *rig, contact_pose to, double step);
void contact_resolve(contact_rig *rig, contact_pose to);
void contact_move(contact_rig *rig, contact_pose to, double step);

contact_pose pose_between(contact_pose from, contact_pose to, double share);

#endif
