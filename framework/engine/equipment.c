#include "simulation.h"

/* The least of `direction` dotted with a point of the box, which may be infinite along axes that do not count. */
static double lowest(scree_box box, scree_vec direction) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double part = vec_get(direction, axis);
        if (fabs(part) > 1e-12) sum += part * vec_get(part > 0 ? box.min : box.max, axis);
    }
    return sum;
}

static scree_box place_box(scree_box box, scree_placed pose) {
    scree_box placed = box;
    for (int axis = 0; axis < 3; axis++) {
        scree_vec along = quat_unrotate(pose.orientation, vec_with(vec(0, 0, 0), axis, 1));
        placed.min = vec_with(placed.min, axis, lowest(box, along));
        placed.max = vec_with(placed.max, axis, -lowest(box, vec_scale(along, -1)));
    }
    return (scree_box){vec_add(placed.min, pose.position), vec_add(placed.max, pose.position)};
}

static scree_placed compose(scree_placed outer, scree_placed inner) {
    return (scree_placed){inner.solid, vec_add(outer.position, quat_rotate(outer.orientation, inner.position)),
                          quat_mul(outer.orientation, inner.orientation)};
}

static bool has_extent(const equipment *own) { return own->layout.extent.min.x <= own->layout.extent.max.x; }
static bool is_periodic(const equipment *own) { return vec_norm2(own->layout.cell.length) > 0; }

void equipment_place(simulation *sim, equipment *own) {
    own->extent = has_extent(own) ? place_box(own->layout.extent, own->pose) : box_of_nothing();
    for (size_t w = own->first_wall; w < own->first_wall + own->wall_count; w++) {
        scree_wall *wall = &sim->walls[w];
        const scree_vec arm = quat_rotate(own->pose.orientation, sim->wall_solids[w]->facts.centre);
        wall->placed.position = vec_add(own->pose.position, arm), wall->placed.orientation = own->pose.orientation;
        wall->velocity = vec_add(own->velocity, vec_cross(own->spin, arm)), wall->spin = own->spin;
        wall->speed = own->speed, wall->travel = own->travel;
        wall->extent = has_extent(own) ? own->extent : box_around(vec(0, 0, 0), INFINITY);
    }
    if (has_extent(own) && !is_periodic(own)) sim->floor = scree_min(sim->floor, lowest(own->extent, sim->up));
    for (int64_t k = own->first_fixed; k < own->first_fixed + own->fixed_count; k++) {
        const scree_placed pose = compose(own->pose, sim->fixed[k].pose);
        sim->floor = scree_min(sim->floor, vec_dot(pose.position, sim->up) - pose.solid->facts.reach);
    }
}

void equipment_carry_fixed(const simulation *sim, size_t begin, size_t end, double step) {
    const scree_particles *p = &sim->store.particles;
    for (size_t i = begin; i < end; i++) {
        if (p->id[i] >= 0) continue;
        const equipment *own = &sim->equipment[p->boundary[i]];
        if (!own->described->motion_count) continue;
        const scree_placed pose = compose(own->pose, sim->fixed[-p->id[i] - 1].pose);
        scree_set(p->position, i, pose.position), scree_set_orientation(p, i, pose.orientation);
        scree_set(p->velocity, i,
                  vec_add(own->velocity, vec_cross(own->spin, vec_sub(pose.position, own->pose.position))));
        scree_set(p->spin, i, own->spin);
        p->travel[i] += step * own->speed;
    }
}

typedef struct span {
    scree_vec centre, axis;
    double radius;
} span;

static void reach_to(span *from, scree_vec point, double beyond) {
    from->radius = scree_max(from->radius, distance_from_line(point, from->centre, from->axis) + beyond);
}

static void reach_to_triangle(void *from, scree_vec a, scree_vec b, scree_vec c) {
    reach_to(from, a, 0), reach_to(from, b, 0), reach_to(from, c, 0);
}

double equipment_radius(const simulation *sim, const equipment *own, scree_vec centre, scree_vec axis) {
    const scree_particles *p = &sim->store.particles;
    span world = {centre, axis}, local = {quat_unrotate(own->pose.orientation, vec_sub(centre, own->pose.position)),
                                          quat_unrotate(own->pose.orientation, axis)};
    bool is_drawn = !own->layout.outlet;
    for (size_t w = own->first_wall; w < own->first_wall + own->wall_count; w++)
        if (sim->walls[w].draw) sim->walls[w].draw(sim->wall_solids[w]->self, reach_to_triangle, &local);
        else is_drawn = false;
    for (int64_t k = own->first_fixed; k < own->first_fixed + own->fixed_count; k++)
        reach_to(&local, sim->fixed[k].pose.position, sim->fixed[k].pose.solid->facts.reach);
    const scree_box box = own->layout.extent;
    const bool has_end = isfinite(vec_norm2(box_size(box)));
    for (int k = 0; !is_drawn && has_end && k < 8; k++)
        reach_to(&local,
                 vec(k & 1 ? box.max.x : box.min.x, k & 2 ? box.max.y : box.min.y, k & 4 ? box.max.z : box.min.z), 0);
    if (!is_drawn && !has_end && device_is_ahead(sim->device))
        return scree_max(local.radius, device_radius(sim->device, centre, axis));
    if (!is_drawn && !has_end && team_is_ahead(sim->team))
        return scree_max(local.radius, team_radius(sim->team, centre, axis));
    for (size_t i = 0; !is_drawn && !has_end && i < p->count; i++)
        reach_to(&world, scree_get(p->position, i), p->reach[i]);
    return scree_max(local.radius, world.radius);
}

static void add_wall(simulation *sim, equipment *own, const scree_solid *solid, scree_draw *draw, bool is_fitting) {
    arena *memory = &sim->scene->reader.memory;
    size_t count = sim->host.wall_count;
    ARENA_APPEND(memory, sim->wall_solids, count, solid);
    ARENA_APPEND(
        memory, sim->walls, sim->host.wall_count,
        (scree_wall){
            {solid}, (int)(own - sim->equipment), own->described->material, .draw = draw, .is_fitting = is_fitting});
    sim->host.walls = sim->walls, own->wall_count++;
}

static const scree_solid ENDLESS = {
    .facts = {.reach = INFINITY, .width = INFINITY, .thickness = INFINITY}, .is_wall = true, .equal_radius = INFINITY};

static void add_walls(simulation *sim, equipment *own) {
    for (const scree_wall_shape *shape = own->layout.walls; shape < own->layout.walls + own->layout.wall_count;
         shape++) {
        scree_solid *solid = arena_alloc(&sim->scene->reader.memory, 1, sizeof *solid);
        *solid = ENDLESS;
        solid->plugin = own->described->instance.plugin, solid->self = shape->self, solid->distances = shape->distances,
        solid->faces = shape->faces;
        solid->facts.convex = shape->convex, solid->is_plane = shape->is_plane, solid->sheet = shape->sheet;
        add_wall(sim, own, solid, shape->draw, shape->is_fitting);
    }
    if (own->layout.obstacle) add_wall(sim, own, own->layout.obstacle, NULL, true);
    if (!own->layout.outlet) return;
    scree_solid *sink = arena_alloc(&sim->scene->reader.memory, 1, sizeof *sink);
    *sink = (scree_solid){own->described->instance.plugin, own->described->instance.self, own->layout.outlet};
    own->sink = sink;
}

static bool add_cell(simulation *sim, const scene_boundary *boundary, scree_cell cell, scree_error *error) {
    scree_cell *all = &sim->host.cell;
    if (boundary->motion_count || boundary->during)
        return scree_fail(error, "periodic faces cannot move, or come and go");
    if (!isnan(boundary->rotate.angle)) return scree_fail(error, "periodic faces cannot be turned");
    for (int axis = 0; axis < 3; axis++) {
        if (vec_get(cell.length, axis) == 0) continue;
        if (vec_get(all->length, axis) > 0) return scree_fail(error, "the %c axis is periodic already", "xyz"[axis]);
        all->min = vec_with(all->min, axis, vec_get(vec_add(cell.min, boundary->translate), axis));
        all->length = vec_with(all->length, axis, vec_get(cell.length, axis));
    }
    return true;
}

void equipment_far_away(const void *self, size_t count, const double *x, const double *y, const double *z,
                        double *distance) {
    (void)self, (void)x, (void)y, (void)z;
    for (size_t i = 0; i < count; i++) distance[i] = INFINITY;
}

int equipment_no_face(const void *self, scree_vec point, scree_face *faces) {
    (void)self, (void)point;
    faces[0] = scree_flat_face(INFINITY, vec(0, 0, 1));
    return 1;
}

static bool build(simulation *sim, equipment *own, scree_error *error) {
    const instance *made = &own->described->instance;
    own->first_wall = sim->host.wall_count, own->first_fixed = sim->fixed_made;
    if (!((const scree_boundary *)made->plugin)->build(made->self, &sim->host, &own->layout, error) ||
        (is_periodic(own) && !add_cell(sim, own->described, own->layout.cell, error)))
        return instance_failed(made, error);
    own->fixed_count = sim->fixed_made - own->first_fixed;
    sim->has_moving_fixed |= own->fixed_count && own->described->motion_count;
    sim->has_outlets |= own->layout.outlet != NULL;
    add_walls(sim, own);
    equipment_place(sim, own);
    return true;
}

bool equipment_build(simulation *sim, scree_error *error) {
    const scene *loaded = sim->scene;
    sim->equipment = arena_alloc(&sim->scene->reader.memory, loaded->boundary_count, sizeof *sim->equipment);
    sim->floor = INFINITY;
    sim->nothing = ENDLESS, sim->nothing.distances = equipment_far_away, sim->nothing.faces = equipment_no_face;
    for (size_t i = 0; i < loaded->boundary_count; i++) {
        const scene_boundary *described = &loaded->boundaries[i];
        const scree_placed pose = described->start;
        sim->equipment[i] = (equipment){described,    {.extent = box_of_nothing()}, .is_present = true,
                                        .pose = pose, .start_pose = pose,           .last_pose = pose};
        sim->building = (int)i, sim->nothing.plugin = described->instance.plugin;
        if (!build(sim, &sim->equipment[i], error)) return false;
    }
    sim->building = -1;
    const bool falls_round = vec_norm2(vec_times(sim->up, sim->host.cell.length)) > 0;
    if (sim->floor == INFINITY || falls_round || vec_norm2(sim->up) == 0) sim->floor = -INFINITY;
    return true;
}

static bool is_present(const simulation *sim, size_t i) {
    const int32_t boundary = sim->store.particles.boundary[i];
    return boundary < 0 || sim->equipment[boundary].is_present;
}

void equipment_set_presence(const simulation *sim, equipment *own) {
    own->is_present = own->described->stages >> sim->stage & 1;
    for (size_t w = own->first_wall; w < own->first_wall + own->wall_count; w++)
        sim->walls[w].is_absent = !own->is_present,
        sim->walls[w].placed.solid = own->is_present ? sim->wall_solids[w] : &sim->nothing;
}

bool equipment_enter_stage(simulation *sim, int stage, scree_error *error) {
    bool some_left = false;
    sim->stage = stage, sim->lists_stale = true;
    for (size_t b = 0; b < sim->scene->boundary_count; b++) {
        equipment *own = &sim->equipment[b];
        const bool was_present = own->is_present;
        equipment_set_presence(sim, own);
        some_left |= was_present && !own->is_present && own->fixed_count;
        for (int64_t k = own->first_fixed; own->is_present && !was_present && k < own->first_fixed + own->fixed_count;
             k++)
            if (!bodies_fix(sim, k, compose(own->pose, sim->fixed[k].pose), error)) return false;
    }
    return !some_left || bodies_keep(sim, is_present, error);
}
