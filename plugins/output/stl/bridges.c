#include "export.h"

SCREE_KERNEL double distance(const bridges *shape, scree_vec point) {
    return scree_corner_distance(sqrt(point.x * point.x + point.y * point.y) - shape->radius,
                                 fabs(point.z) - shape->half_length);
}
SCREE_DISTANCE_LOOP(distances, bridges, distance)

static scree_quat turning_z_to(scree_vec way) {
    const scree_vec up = way.z < 0 ? vec_scale(way, -1) : way;
    return quat_unit(quat(1 + up.z, -up.y, up.x, 0));
}

typedef struct builder {
    bridges *made;
    const scree_region *region;
    size_t body;
} builder;

static void add(bridges *made, scree_vec position, scree_vec normal) {
    if (made->count == made->room) {
        scree_placed *grown = realloc(made->items, (2 * made->room + 256) * sizeof *grown);
        made->is_out_of_memory |= !grown;
        if (!grown) return;
        made->items = grown, made->room = 2 * made->room + 256;
    }
    made->items[made->count++] = (scree_placed){&made->solid, position, turning_z_to(normal)};
}

/* The floor is not exported, so nothing is bridged to it. Points of one pair that a bridge covers get no other. */
static void bridge(void *context, const scree_meeting *meeting) {
    const builder *at = context;
    bridges *made = at->made;
    const size_t first = made->count;
    const bool is_container =
        meeting->is_wall && !scree_is_fitting(&at->region->container, &at->region->host->walls[meeting->other]);
    for (int k = 0; (meeting->is_wall || meeting->other > at->body) && k < meeting->count; k++) {
        bool is_needed = !is_container || fabs(vec_get(meeting->points[k].normal, at->region->container.axis)) < 0.7;
        for (size_t other = first; other < made->count; other++)
            is_needed &= vec_distance(made->items[other].position, meeting->points[k].position) > made->radius;
        if (is_needed) add(made, meeting->points[k].position, meeting->points[k].normal);
    }
}

bool bridges_build(bridges *made, const scree_snapshot *now, const scree_region *region, const scree_bins *particles,
                   double diameter, double gap) {
    static const scree_plugin NAME = {.name = "bridge"};
    /* It ends within the thinnest wall. */
    double length = diameter;
    for (size_t k = 0; k < now->free_count; k++)
        length = scree_min(length, now->host->particles->solid[now->order[k]]->facts.thickness);
    length += gap;
    const scree_vec half = vec(diameter / 2, diameter / 2, length / 2);
    *made = (bridges){diameter / 2,
                      length / 2,
                      {&NAME, made, distances,
                       .facts = {{vec_scale(half, -1), half},
                                 SCREE_PI * half.x * half.x * length,
                                 .reach = hypot(half.x, half.z),
                                 .width = scree_min(diameter, length),
                                 .thickness = scree_min(diameter, length)}}};
    for (size_t k = 0; k < now->free_count; k++)
        scree_list_meetings(now, particles, k, gap, bridge, &(builder){made, region, k});
    return !made->is_out_of_memory;
}
