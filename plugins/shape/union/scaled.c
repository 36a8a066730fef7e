#include "union.h"

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    const scaled *shape = self;
    *facts = scree_scale_facts(shape->original->facts, shape->factor);
    return true;
}

static void distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                      double *distance) {
    const scaled *shape = self;
    double own[3][SCREE_BLOCK] = {{0}}, inverse = 1 / shape->factor;
    for (size_t i = 0; i < count; i++)
        own[0][i] = x[i] * inverse, own[1][i] = y[i] * inverse, own[2][i] = z[i] * inverse;
    shape->original->distances(shape->original->self, count, own[0], own[1], own[2], distance);
    for (size_t i = 0; i < count; i++) distance[i] *= shape->factor;
}

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const scaled *shape = self;
    int count = scree_solid_faces(shape->original, vec_scale(point, 1 / shape->factor), faces);
    for (int k = 0; k < count; k++)
        faces[k].distance *= shape->factor, faces[k].curvature = sym_scale(faces[k].curvature, 1 / shape->factor);
    return count;
}

static scree_vec support(const void *self, scree_vec direction) {
    const scaled *shape = self;
    return vec_scale(shape->original->convex->support(shape->original->self, direction), shape->factor);
}

static void feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    const scaled *shape = self;
    scree_solid_feature(shape->original, direction, slope, found);
    found->radius *= shape->factor, found->radii = sym_scale(found->radii, shape->factor);
    for (int k = 0; k < found->count; k++) found->corners[k] = vec_scale(found->corners[k], shape->factor);
}

static const scree_faces_table FACES = {faces};

bool scaled_make(scree_solid *made, scaled *shape, const scree_solid *original, double factor, scree_error *error) {
    *shape = (scaled){original, factor,
                      .support = {support, original->convex && original->convex->feature ? feature : NULL}};
    shape->abilities[0] = (scree_ability){SCREE_FACES, &FACES};
    if (original->convex) shape->abilities[1] = (scree_ability){SCREE_SUPPORT, &shape->support};
    if (original->is_ball) shape->abilities[original->convex ? 2 : 1] = (scree_ability){SCREE_BALL, ""};
    shape->kind = (scree_shape){{.name = original->plugin->name, .abilities = shape->abilities}, prepare, distances};
    return scree_solid_make(made, &shape->kind, shape, NULL, error);
}
