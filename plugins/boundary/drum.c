/* It lies along y, with its middle at the origin. The barrel and the ends are solid outward. The lifters are thin
 * plates. */
#include "half_space.h"

#include <scree/sheet.h>

typedef struct lifters {
    long count;
    double length, angle, gap;
} lifters;

typedef struct drum {
    double diameter, length;
    int ends;
    lifters lifters;
    half_space caps[2];
    scree_sheet plates;
} drum;

enum { CLOSED, OPEN };
static const char *const ENDS[] = {"closed", "open", NULL};

static const scree_param LIFTERS[] = {
    {SCREE_PARAM(lifters, count), SCREE_INTEGER, NULL, SCREE_BETWEEN, 0, 1000,
     .help = "evenly spaced; the first is at the bottom"},
    {SCREE_LENGTH(lifters, length), .help = "from the root to the tip"},
    {SCREE_PARAM(lifters, angle), SCREE_NUMBER, "rad", SCREE_BETWEEN, 0, SCREE_PI, .fallback = "90 deg",
     .help = "to the wall; under 90 deg, it leans forward in a spin along +y, and scoops"},
    {SCREE_PARAM(lifters, gap), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE, .fallback = "0",
     .help = "from the wall to the root"},
    {0}};

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(drum, diameter), .help = "inner; or give the radius", .example = "120 mm"},
    {SCREE_LENGTH(drum, length), .help = "along y", .example = "60 mm"},
    {SCREE_PARAM(drum, ends), SCREE_CHOICE, .fallback = "closed", .choices = ENDS,
     .help = "open is for a slice between periodic faces, or between ends of their own"},
    {SCREE_PARAM(drum, lifters), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = LIFTERS,
     .help = "plates along its whole length", .example = "{count: 4, length: 15 mm}"},
    {0}};

SCREE_KERNEL double barrel_distance(const double *diameter, scree_vec point) {
    return *diameter / 2 - sqrt(point.x * point.x + point.z * point.z);
}

SCREE_DISTANCE_LOOP(barrel_distances, double, barrel_distance)

static int barrel_faces(const void *self, scree_vec point, scree_face *faces) {
    const scree_face upright = scree_round_face(vec(point.x, point.z, 0), *(const double *)self / 2, -1);
    faces[0] = (scree_face){upright.distance, vec(upright.normal.x, 0, upright.normal.y),
                            sym(upright.curvature.xx, 0, upright.curvature.yy, 0, upright.curvature.xy, 0)};
    return 1;
}
SCREE_ON_DEVICE(barrel_faces, double)

enum { DRAWN_SIDES = 96 };

static scree_vec on_rim(const drum *shape, int side, double end) {
    const double angle = 2 * SCREE_PI * (side % DRAWN_SIDES) / DRAWN_SIDES;
    return vec(shape->diameter / 2 * cos(angle), end * shape->length / 2, shape->diameter / 2 * sin(angle));
}

/* The diameter is the drum's first member, so the barrel's instance is the drum. */
static void draw_barrel(const void *self, scree_take_triangle *take, void *context) {
    const drum *shape = self;
    for (int k = 0; k < DRAWN_SIDES; k++) {
        take(context, on_rim(shape, k, -1), on_rim(shape, k + 1, 1), on_rim(shape, k, 1));
        take(context, on_rim(shape, k, -1), on_rim(shape, k + 1, -1), on_rim(shape, k + 1, 1));
        if (shape->ends == OPEN) continue;
        take(context, vec(0, -shape->length / 2, 0), on_rim(shape, k + 1, -1), on_rim(shape, k, -1));
        take(context, vec(0, shape->length / 2, 0), on_rim(shape, k, 1), on_rim(shape, k + 1, 1));
    }
}

static void drawn_with_barrel(const void *self, scree_take_triangle *take, void *context) {
    (void)self, (void)take, (void)context;
}

/* A plate goes on past the periodic faces, so that no particle finds its ends. */
static bool add_lifters(drum *shape, const scree_host *host, scree_layout *layout, scree_error *error) {
    const lifters *plan = &shape->lifters;
    const scree_vec root = vec(0, 0, plan->gap - shape->diameter / 2),
                    tip = vec_step(root, plan->length, vec(-cos(plan->angle), 0, sin(plan->angle)));
    if (plan->gap >= shape->diameter / 2 || vec_norm(tip) > shape->diameter / 2 || tip.z >= 0)
        return scree_fail(
            error,
            "a lifter's tip must lie between the wall and the axis; a number with no unit is in metres or radians");
    double half = shape->length / 2;
    for (size_t s = 0; shape->ends == OPEN && s < host->species_count; s++)
        half = scree_max(half, shape->length / 2 + 1.5 * host->species[s].most_reach);
    for (long k = 0; k < plan->count; k++) {
        const scree_quat turn = quat_about(vec(0, 1, 0), 2 * SCREE_PI * (double)k / (double)plan->count);
        const scree_vec a = quat_rotate(turn, root), b = quat_rotate(turn, tip), along = vec(0, half, 0);
        scree_sheet_add(&shape->plates, vec_sub(a, along), vec_sub(b, along), vec_add(b, along));
        scree_sheet_add(&shape->plates, vec_sub(a, along), vec_add(b, along), vec_add(a, along));
    }
    if (!scree_sheet_wall(&shape->plates, host, layout, error)) return false;
    layout->walls[layout->wall_count - 1].is_fitting = true;
    return true;
}

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    drum *shape = self;
    layout->walls[layout->wall_count++] = (scree_wall_shape){self, barrel_distances, barrel_faces, .draw = draw_barrel};
    for (int k = 0; shape->ends == CLOSED && k < 2; k++) {
        shape->caps[k] = (half_space){vec(0, (k - 0.5) * shape->length, 0), vec(0, 1 - 2 * k, 0)};
        add_half_space(layout, &shape->caps[k]);
        layout->walls[layout->wall_count - 1].draw = drawn_with_barrel;
    }
    if (shape->lifters.count > 0 && !add_lifters(shape, host, layout, error)) return false;
    const scree_vec half = vec(shape->diameter / 2, shape->length / 2, shape->diameter / 2);
    layout->extent = box_between(vec_scale(half, -1), half), layout->is_container = true, layout->axis = vec(0, 1, 0);
    return true;
}

static void release(void *self) { scree_sheet_release(&((drum *)self)->plates); }

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "drum", SCREE_VERSION,
                                         "a closed cylinder that lies along y, with or without lifters", PARAMS,
                                         sizeof(drum), .release = release},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
