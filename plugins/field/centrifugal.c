#include <scree/field.h>

typedef struct frame {
    scree_vec spin, centre;
    int coriolis;
    double radius; /* the furthest that a particle is likely to be from the axis */
} frame;

static const char *const ANSWERS[] = {"false", "true", NULL};
static const scree_param PARAMS[] = {
    {SCREE_PARAM(frame, spin), SCREE_VECTOR, "rad/s", .help = "of the frame that the scene is in",
     .example = "[0, 0, 60 rpm]"},
    {SCREE_PARAM(frame, centre), SCREE_VECTOR, "m", .fallback = "[0, 0, 0]", .help = "a point on the axis"},
    {SCREE_PARAM(frame, coriolis), SCREE_CHOICE, .fallback = "true", .choices = ANSWERS,
     .help = "whether it adds Coriolis's force too"},
    {0}};

static bool prepare(void *self, const scree_host *host, scree_error *error) {
    (void)error;
    frame *turning = self;
    scree_box room = box_around(turning->centre, 0);
    for (size_t i = 0; i < host->particles->count; i++)
        room = box_joined(room, box_around(scree_get(host->particles->position, i), host->particles->reach[i]));
    for (size_t w = 0; w < host->wall_count; w++) {
        const scree_placed *wall = &host->walls[w].placed;
        if (isfinite(vec_norm2(box_size(host->walls[w].extent)))) room = box_joined(room, host->walls[w].extent);
        else if (wall->solid->is_plane)
            room = box_joined(room, box_around(turning->centre, fabs(scree_placed_distance(wall, turning->centre))));
    }
    const scree_vec far = vec_max(vec_sub(room.max, turning->centre), vec_sub(turning->centre, room.min));
    for (int k = 0; k < 4; k++)
        turning->radius = scree_max(
            turning->radius,
            vec_norm(vec_across(vec_times(far, vec(k & 1 ? -1 : 1, k & 2 ? -1 : 1, 1)), vec_unit(turning->spin))));
    return true;
}

static scree_load_bounds bounds(const void *self, double mass, double radius) {
    (void)mass, (void)radius;
    const frame *turning = self;
    const double spin = vec_norm(turning->spin);
    return (scree_load_bounds){spin * spin * turning->radius, spin * turning->radius, 2 * spin};
}

SCREE_KERNEL void centrifugal(const frame *turning, scree_field_body *body) {
    const scree_vec carried = vec_cross(turning->spin, vec_sub(body->position, turning->centre));
    body->force = vec_step(body->force, -body->mass,
                           vec_cross(turning->spin, vec_step(carried, 2 * turning->coriolis, body->velocity)));
}

SCREE_FIELD_LOOP(apply, frame, centrifugal)

static const scree_field FIELD = {{sizeof FIELD, SCREE_FIELD, "centrifugal", SCREE_VERSION,
                                   "the forces in a frame that turns steadily", PARAMS, sizeof(frame)},
                                  prepare,
                                  bounds,
                                  apply};

SCREE_EXPORT(&FIELD.plugin);
