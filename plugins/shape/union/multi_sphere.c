#include "../sphere.h"
#include "union.h"

#include <stdlib.h>

typedef struct multi_sphere {
    assembly whole;
    scree_list spheres;
    const scree_solid *fit;
    long count;
    double scale;
    ball *fitted;
    scree_list balls; /* the listed or the fitted */
} multi_sphere;

static const scree_param BALL[] = {
    {SCREE_PARAM(ball, position), SCREE_VECTOR, "m", .fallback = "[0, 0, 0]", .help = "of its centre"},
    {SCREE_LENGTH(ball, diameter), .help = "or give the radius"},
    {0}};
static const scree_param PARAMS[] = {{SCREE_PARAM(multi_sphere, spheres), SCREE_LIST, .fallback = SCREE_OPTIONAL,
                                      .help = "they may overlap", .fields = BALL, .item_size = sizeof(ball),
                                      .example = "[{diameter: 8 mm}, {diameter: 6 mm, position: [5 mm, 0, 0]}]"},
                                     {SCREE_PARAM(multi_sphere, fit), SCREE_SOLID, .fallback = SCREE_OPTIONAL,
                                      .help = "or a shape to fill with spheres, whose union then has its volume"},
                                     {SCREE_PARAM(multi_sphere, count), SCREE_INTEGER, NULL, SCREE_BETWEEN, 1,
                                      SCREE_MAX_PARTS, .fallback = SCREE_OPTIONAL,
                                      .help = "the most spheres to fit; by default 30, or more if the shape is thin"},
                                     {SCREE_SCALE(multi_sphere)},
                                     {0}};

static bool choose_balls(multi_sphere *shape, scree_error *error) {
    if (!shape->fit == !shape->spheres.count) return scree_fail(error, "give either 'spheres' or 'fit'");
    if (!shape->fit) {
        shape->balls = shape->spheres;
        return shape->count < 0 || scree_fail(error, "'count' goes with 'fit', not with 'spheres'");
    }
    bool ok = fit_balls(shape->fit, shape->count, &shape->fitted, &shape->balls.count, error);
    shape->balls.items = shape->fitted;
    return ok;
}

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    multi_sphere *shape = self;
    assembly *whole = &shape->whole;
    if (nominal) shape->balls = ((const multi_sphere *)nominal)->balls;
    if ((!nominal && !choose_balls(shape, error)) || !assembly_open(whole, shape->balls.count, sizeof(sphere), error))
        return false;
    for (size_t k = 0; k < whole->count; k++) {
        const ball *given = (const ball *)shape->balls.items + k;
        sphere *own = (sphere *)whole->shapes + k;
        own->diameter = given->diameter * shape->scale;
        if (!scree_solid_make(&whole->solids[k], &SPHERE, own, NULL, error)) return false;
        whole->parts[k] = (scree_placed){&whole->solids[k], vec_scale(given->position, shape->scale), {1, 0, 0, 0}};
    }
    assembly_measure(whole, nominal, shape->scale, facts);
    /* The small spheres of a fit fill its corners, and are no thin walls. */
    if (shape->fit) facts->thickness = scree_min(shape->fit->facts.thickness * shape->scale, facts->width);
    return true;
}

static void release(void *self) {
    assembly_release(self);
    free(((multi_sphere *)self)->fitted);
}

const scree_shape MULTI_SPHERE = {{sizeof MULTI_SPHERE, SCREE_SHAPE, "multi_sphere", SCREE_VERSION,
                                   "a rigid clump of spheres, listed or fitted to another shape", PARAMS,
                                   sizeof(multi_sphere), ASSEMBLY_ABILITIES, release},
                                  prepare,
                                  assembly_distances};
