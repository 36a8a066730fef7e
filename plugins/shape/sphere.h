/* The sphere, which is also what a multi-sphere is made of. */
#ifndef SPHERE_H
#define SPHERE_H

#include <scree/shape.h>

typedef struct sphere {
    double diameter;
} sphere;

static const scree_param SPHERE_PARAMS[] = {
    {SCREE_LENGTH(sphere, diameter), .help = "or give the radius", .example = "10 mm"}, {0}};

static bool sphere_prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    double d = ((const sphere *)self)->diameter, r = d / 2, volume = SCREE_PI * d * d * d / 6,
           moment = 0.4 * volume * r * r;
    *facts = (scree_shape_facts){{vec(-r, -r, -r), vec(r, r, r)},
                                 volume,
                                 .inertia = sym_diagonal(moment, moment, moment),
                                 .reach = r,
                                 .width = d,
                                 .thickness = d,
                                 .rounding = r,
                                 .area = SCREE_PI * d * d};
    return true;
}

SCREE_KERNEL double sphere_distance(const sphere *shape, scree_vec point) {
    return vec_norm(point) - shape->diameter / 2;
}
SCREE_DISTANCE_LOOP(sphere_distances, sphere, sphere_distance)

static int sphere_faces(const void *self, scree_vec point, scree_face *faces) {
    faces[0] = scree_ball_face(point, ((const sphere *)self)->diameter / 2);
    return 1;
}
SCREE_ON_DEVICE(sphere_faces, sphere)

/* Its core is its centre. */
static scree_vec sphere_support(const void *self, scree_vec direction) {
    (void)self, (void)direction;
    return vec(0, 0, 0);
}

static void sphere_feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    (void)slope;
    scree_point_feature(found, SCREE_SURFACE, sphere_support(self, direction), sym_diagonal(0, 0, 0));
}

static const scree_support_table SPHERE_SUPPORT = {sphere_support, sphere_feature};
static const scree_faces_table SPHERE_FACES = {sphere_faces};
static const scree_ability SPHERE_ABILITIES[] = {
    {SCREE_FACES, &SPHERE_FACES}, {SCREE_SUPPORT, &SPHERE_SUPPORT}, {SCREE_BALL, ""}, {0}};
static const scree_shape SPHERE = {
    {sizeof SPHERE, SCREE_SHAPE, "sphere", SCREE_VERSION, "a ball", SPHERE_PARAMS, sizeof(sphere), SPHERE_ABILITIES},
    sphere_prepare,
    sphere_distances};

#endif
