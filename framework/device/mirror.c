/* Keeps the frame's simulation in step with the host's. It starts from zeros, so it holds no address of the host's. */
#include "state.h"

#include <scree/field.h>

static void *address_of(const device *own, size_t offset) { return (char *)own->frame_room.data + offset; }
#define ADDRESS_OF(own, member) address_of(own, offsetof(frame, member))

static void *staged_at(const device *own, size_t offset) { return (char *)own->staged + offset; }

static instance carry_instance(device *own, const instance *original, const form *callback) {
    return (instance){.self =
                          callback ? cargo_instance(own, original->plugin, original->self, callback->self_size) : NULL};
}

static void *carry_scene(device *own) {
    const simulation *sim = own->sim;
    const scene *loaded = sim->scene;
    arena memory = {0};
    instance *fields = arena_alloc(&memory, loaded->field_count, sizeof *fields),
             *detectors = arena_alloc(&memory, loaded->detector_count, sizeof *detectors);
    scene_bond *joints = arena_alloc(&memory, loaded->bond_count, sizeof *joints);
    for (size_t k = 0; k < loaded->field_count; k++) {
        const instance *field = &loaded->fields[k];
        fields[k] =
            carry_instance(own, field, FIND_FORM(own, field->plugin, (const scree_field *)field->plugin, apply));
    }
    for (size_t k = 0; k < loaded->bond_count; k++) {
        const instance *joint = &loaded->bonds[k].instance;
        joints[k].instance =
            carry_instance(own, joint, FIND_FORM(own, joint->plugin, (const scree_bond *)joint->plugin, apply));
    }
    for (size_t k = 0; k < loaded->species_count * sim->detectors.columns; k++) {
        const instance *detector = &loaded->detectors[sim->detectors.choice[k]];
        detectors[sim->detectors.choice[k]] = carry_instance(
            own, detector, FIND_FORM(own, detector->plugin, (const scree_detector *)detector->plugin, detect));
    }
    const scene twin = {.guards = loaded->guards,
                        .solver = {.self = address_of(own, own->solver_at)},
                        .detectors = cargo_add(own, detectors, loaded->detector_count * sizeof *detectors),
                        .fields = cargo_add(own, fields, loaded->field_count * sizeof *fields),
                        .bonds = cargo_add(own, joints, loaded->bond_count * sizeof *joints),
                        .field_count = loaded->field_count,
                        .boundary_count = loaded->boundary_count};
    arena_release(&memory);
    return cargo_add(own, &twin, sizeof twin);
}

/* The sizes between a species' least and greatest need nothing of the program that those do not. */
static const scree_species *carry_species(device *own) {
    const simulation *sim = own->sim;
    arena memory = {0};
    scree_species *twins = arena_alloc(&memory, sim->host.species_count, sizeof *twins);
    for (size_t s = 0; s < sim->host.species_count; s++) {
        scree_species *twin = &twins[s];
        *twin = sim->species[s], twin->name = NULL, twin->class_count = 0, twin->classes = NULL;
        twin->solid = device_solid(own, twin->solid), twin->smallest = device_solid(own, twin->smallest),
        twin->largest = device_solid(own, twin->largest);
    }
    const scree_species *address = cargo_add(own, twins, sim->host.species_count * sizeof *twins);
    arena_release(&memory);
    return address;
}

static void carry_boundaries(device *own, simulation *twin) {
    const simulation *sim = own->sim;
    arena memory = {0};
    const scree_solid **solids = arena_alloc(&memory, sim->host.wall_count, sizeof(const scree_solid *));
    fixture *fixed = arena_alloc(&memory, (size_t)sim->fixed_made, sizeof *fixed);
    equipment *staged = staged_at(own, own->equipment_at);
    for (size_t w = 0; w < sim->host.wall_count; w++) solids[w] = device_solid(own, sim->wall_solids[w]);
    for (int64_t k = 0; k < sim->fixed_made; k++)
        fixed[k] = sim->fixed[k], fixed[k].pose.solid = device_solid(own, fixed[k].pose.solid);
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        const scene_boundary described = {.motion_count = sim->equipment[b].described->motion_count};
        staged[b] = (equipment){cargo_add(own, &described, sizeof described),
                                .sink = device_solid(own, sim->equipment[b].sink)};
    }
    device_solid(own, &sim->nothing);
    twin->wall_solids = cargo_add(own, solids, sim->host.wall_count * sizeof(const scree_solid *));
    twin->fixed = cargo_add(own, fixed, (size_t)sim->fixed_made * sizeof *fixed);
    twin->host.held = cargo_add(own, sim->host.held, sim->scene->boundary_count * sizeof *sim->host.held);
    twin->host.walls = twin->walls = address_of(own, own->walls_at),
    twin->equipment = address_of(own, own->equipment_at);
    twin->has_moving_fixed = sim->has_moving_fixed, twin->has_outlets = sim->has_outlets,
    twin->fixed_made = sim->fixed_made;
    arena_release(&memory);
}

static size_t aligned(size_t bytes) {
    return (bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
}

void mirror_open(device *own) {
    const simulation *sim = own->sim;
    const scree_laws *laws = &sim->materials.laws;
    own->solver_at = aligned(sizeof(frame)),
    own->walls_at = own->solver_at + aligned(sim->scene->solver.plugin->self_size);
    own->equipment_at = own->walls_at + sim->host.wall_count * sizeof(scree_wall);
    own->frame_bytes = own->equipment_at + sim->scene->boundary_count * sizeof(equipment);
    own->staged = arena_alloc(&sim->scene->reader.memory, own->frame_bytes, 1);
    if (!device_fit(own, &own->frame_room, own->frame_bytes, 1)) return;

    simulation *twin = &own->staged->sim;
    twin->host = (scree_host){sim->host.size,
                              sim->host.gravity,
                              sim->host.seed,
                              .species = carry_species(own),
                              .species_count = sim->host.species_count,
                              .wall_count = sim->host.wall_count,
                              .cell = sim->host.cell,
                              .particles = ADDRESS_OF(own, sim.store.particles),
                              .applied = sim->host.applied,
                              .wall_load = sim->host.wall_load,
                              .quantity_count = sim->host.quantity_count,
                              .has_bonds = sim->host.has_bonds};
    /* The last is only tested for being there. */
    twin->world = (scree_world){sim->world.size,
                                ADDRESS_OF(own, sim.host),
                                ADDRESS_OF(own, sim.lists.pairs),
                                ADDRESS_OF(own, sim.materials.laws),
                                .all_balls = sim->world.all_balls,
                                .ball_detector = sim->world.ball_detector ? own->frame_room.data : NULL};
    const size_t coefficients = (size_t)(laws->material_count * laws->material_count) * (size_t)laws->coefficient_count;
    twin->materials.laws = (scree_laws){laws->count,
                                        laws->coefficient_count,
                                        laws->history_count,
                                        .material_count = laws->material_count,
                                        cargo_add(own, laws->coefficients, coefficients * sizeof(double)),
                                        .reach = laws->reach,
                                        laws->quantity_count};
    twin->capacities = cargo_add(own, sim->capacities, (sim->scene->materials->count + 1) * sizeof *sim->capacities);
    twin->detectors = sim->detectors,
    twin->detectors.choice = cargo_add(own, sim->detectors.choice, sim->host.species_count * sim->detectors.columns);
    twin->lists.pairs.history_count = twin->lists.history_count = sim->lists.history_count;
    twin->lifts_anchors = sim->lifts_anchors, twin->up = sim->up, twin->bonds.stride = sim->bonds.stride;
    twin->scene = carry_scene(own);
    carry_boundaries(own, twin);
}

static void stage_boundaries(device *own) {
    const simulation *sim = own->sim;
    scree_wall *walls = staged_at(own, own->walls_at);
    equipment *staged = staged_at(own, own->equipment_at);
    for (size_t w = 0; w < sim->host.wall_count; w++)
        walls[w] = sim->walls[w], walls[w].draw = NULL,
        walls[w].placed.solid = device_solid(own, walls[w].placed.solid);
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        const equipment *from = &sim->equipment[b];
        staged[b] = (equipment){staged[b].described,
                                .sink = staged[b].sink,
                                .first_wall = from->first_wall,
                                .wall_count = from->wall_count,
                                .fixed_count = from->fixed_count,
                                .is_present = from->is_present,
                                .pose = from->pose,
                                .last_pose = from->last_pose,
                                .velocity = from->velocity,
                                .spin = from->spin,
                                .speed = from->speed};
    }
}

void mirror_send(device *own) {
    const simulation *sim = own->sim;
    const instance *solver = &sim->scene->solver;
    simulation *twin = &own->staged->sim;
    twin->host.time = sim->host.time, twin->world.next_step = sim->world.next_step,
    twin->world.builds = sim->world.builds;
    twin->lists.skin = sim->lists.skin, twin->lists.lookahead = sim->lists.lookahead;
    twin->floor = sim->floor, twin->max_reach = sim->max_reach, twin->least_thickness = sim->least_thickness;
    twin->wall_stride = sim->wall_stride, twin->peak_overlap = sim->peak_overlap;
    twin->skin_crossed = twin->some_lost = false;
    stage_boundaries(own);
    cargo_copy_instance(own, solver->plugin, staged_at(own, own->solver_at), solver->self, solver->plugin->self_size);
    cargo_flush(own);
    device_write(own, own->frame_room.data, own->staged, own->frame_bytes);
}

void mirror_fetch(device *own) {
    simulation *sim = own->sim;
    const simulation *twin = &own->staged->sim;
    device_read(own, own->staged, own->frame_room.data, sizeof(frame));
    if (twin->skin_crossed) sim->skin_crossed = true;
    if (twin->some_lost) sim->some_lost = true;
    sim->peak_overlap = twin->peak_overlap;
    sim->crossing = twin->crossing;
}
