#include <scree/shape.h>

typedef struct sphere {
    double diameter;
} sphere;

static const scree_param PARAMS[] = {{SCREE_LENGTH(sphere, diameter), .help = "or give the radius"}, {0}};

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    double d = ((const sphere *)self)->diameter, r = d / 2, volume = SCREE_PI * d * d * d / 6,
           moment = 0.4 * volume * r * r;
    *facts = (scree_shape_facts){{vec(-r, -r, -r), vec(r, r, r)},
                                 volume,
                                 .inertia = sym_diagonal(moment, moment, moment),
                                 .reach = r,
                                 .width = d,
                                 .thickness = d,
                                 .convex = true};
    return true;
}

SCREE_KERNEL double distance(const sphere *shape, scree_vec point) { return vec_norm(point) - shape->diameter / 2; }
SCREE_DISTANCE_LOOP(distances, sphere, distance)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    double r = vec_norm(point), radius = ((const sphere *)self)->diameter / 2;
    scree_vec normal = r > 0 ? vec_scale(point, 1 / r) : vec(0, 0, 1);
    faces[0] =
        (scree_face){r - radius, normal,
                     sym_scale(sym_step(sym_diagonal(1, 1, 1), -1, sym_outer(normal)), 1 / scree_max(r, radius / 8))};
    return 1;
}

static const scree_faces_table FACES = {faces};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {SCREE_BALL, ""}, {0}};
static const scree_shape SHAPE = {
    {sizeof SHAPE, SCREE_SHAPE, "sphere", SCREE_VERSION, "a ball", PARAMS, sizeof(sphere), ABILITIES},
    prepare,
    distances};

SCREE_EXPORT(&SHAPE.plugin);
