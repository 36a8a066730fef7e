/* Gives a solid its twin on the device, with a number in place of each pointer to a function. */
#include "state.h"

#include <scree/sheet.h>

enum { NODE_STEP = 512 };

static void set_functions(device *own, scree_solid *twin, const char *distances, const char *faces) {
    const size_t numbers[2] = {program_number(own, &own->program.distances, distances),
                               faces ? program_number(own, &own->program.faces, faces) : 0};
    memcpy(&twin->distances, &numbers[0], sizeof *numbers), memcpy(&twin->faces, &numbers[1], sizeof *numbers);
}

/* Once the program is built, its arrays cannot grow. */
static void need_room(device *own, const scree_solid *solid, size_t *room, size_t count, size_t roomy) {
    if (count <= *room) return;
    if (own->program.is_built)
        device_refuse(own, solid->plugin, "one of its sizes has far more nodes or parts than those at the start");
    *room = roomy;
}

static void carry_nodes(device *own, scree_nodes *nodes) {
    scree_carrier *carrier = &own->cargo.carrier;
    nodes->points = scree_carry(carrier, nodes->points, nodes->count * sizeof *nodes->points);
    nodes->on_edge = scree_carry(carrier, nodes->on_edge, nodes->count * sizeof *nodes->on_edge);
    nodes->neighbours = scree_carry(carrier, nodes->neighbours, nodes->count * sizeof *nodes->neighbours);
    nodes->clusters = scree_carry(carrier, nodes->clusters, nodes->cluster_count * sizeof *nodes->clusters);
}

static void carry_parts(device *own, const scree_solid *solid, scree_solid *twin) {
    arena memory = {0};
    scree_placed *parts = arena_alloc(&memory, solid->parts.count, sizeof *parts);
    for (size_t k = 0; k < solid->parts.count; k++) {
        parts[k] = solid->parts.items[k];
        /* Such a part has no plugin of its own that a message could name. */
        if (!parts[k].solid->plugin->version)
            device_refuse(own, solid->plugin, "its parts have no device form at a `scale` other than 1");
        parts[k].solid = device_solid(own, parts[k].solid);
    }
    need_room(own, solid, &own->program.part_room, solid->parts.count, solid->parts.count);
    twin->parts = (scree_parts){solid->parts.count, cargo_add(own, parts, solid->parts.count * sizeof *parts)};
    own->program.probes_faces = true;
    arena_release(&memory);
}

static void carry_sheet(device *own, const scree_solid *solid, scree_solid *twin) {
    const scree_sheet *sheet = solid->self;
    const scree_carried_sheet carried = {
        {{.box = sheet->mesh.box}, scree_bvh_carry(sheet->bvh, &own->cargo.carrier), sheet->range},
        device_solid(own, &scree_plane)};
    twin->sheet = carried.sheet.bvh, twin->self = cargo_add(own, &carried, sizeof carried);
    set_functions(own, twin, "scree_sheet_distances", "scree_sheet_faces");
    own->program.has_sheets = true;
}

static void carry_shape(device *own, const scree_solid *solid, scree_solid *twin) {
    const form *found = FIND_FORM(own, solid->plugin, solid, distances);
    const form distances = found ? *found : (form){0},
               *faces = solid->faces ? FIND_FORM(own, solid->plugin, solid, faces) : NULL;
    if (own->has_failed) return;
    set_functions(own, twin, distances.name, faces ? faces->name : NULL);
    twin->self =
        cargo_instance(own, solid->plugin, solid->self,
                       faces && faces->self_size > distances.self_size ? faces->self_size : distances.self_size);
    own->program.probes_faces |= !faces && (solid->is_wall || solid->nodes.count);
    need_room(own, solid, &own->program.node_room, solid->nodes.count,
              (solid->nodes.count * 3 / 2 / NODE_STEP + 1) * NODE_STEP);
}

const scree_solid *device_solid(device *own, const scree_solid *solid) {
    const scree_solid *known = solid ? cargo_find(&own->cargo, solid, sizeof *solid) : NULL;
    if (known || !solid || own->has_failed) return known;
    scree_solid twin = {.facts = solid->facts,
                        solid->is_ball,
                        solid->is_wall,
                        solid->is_plane,
                        solid->equal_radius,
                        .nodes = solid->nodes};
    twin.convex =
        solid->convex ? (const scree_support_table *)own->cargo.slab_address : NULL; /* it can only be tested */
    carry_nodes(own, &twin.nodes);
    if (solid == &scree_plane) set_functions(own, &twin, "scree_plane_distances", "scree_plane_faces");
    else if (solid == &own->sim->nothing) set_functions(own, &twin, "equipment_far_away", "equipment_no_face");
    else if (solid->sheet) carry_sheet(own, solid, &twin);
    else if (solid->parts.count) carry_parts(own, solid, &twin);
    else carry_shape(own, solid, &twin);
    return own->cargo.carrier.carry(&own->cargo.carrier, solid, &twin, sizeof twin);
}
