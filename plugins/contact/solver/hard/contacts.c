/* Between the host's pairs and the step's contacts. */
#include "hard.h"

/* Of the smaller width. Nothing hides an anchor's error here, so it is carried less far than by the soft solver. */
static const double TOLERANCE = 1e-3;
static const double HASTE = 1.5; /* allows for a pair's speeding up within the step */
static const double CLOSED = 10; /* in slops: a point with a wider gap bore no load */

/* This solver's values come last in a point's history. */
static double *history_of(const scree_world *world, const scree_manifold *manifold, int point) {
    return scree_point_history(manifold) + (point + 1) * world->pairs->history_count - HISTORY;
}

static scree_vec read_vector(const double *values) { return vec(values[0], values[1], values[2]); }
static void write_vector(double *values, scree_vec v) { values[0] = v.x, values[1] = v.y, values[2] = v.z; }

/* The gap that could close in the step. A ball's points cost little, so it takes in all that an impact could pass on.
 */
static double margin_of(const stepping *now, const scree_pair *pair, bool is_wall) {
    const scree_particles *p = now->world->host->particles;
    if (now->solver->soft_tolerances ||
        (p->solid[pair->first]->is_ball && (is_wall || p->solid[pair->second]->is_ball)))
        return now->solver->lookahead;
    scree_vec closing = scree_get(p->velocity, pair->first);
    /* Points within the tolerance are listed anyway, which covers the fall in any but a very long step. */
    double fall = scree_greatest_acceleration(now->world->host) * now->step * now->step -
                  TOLERANCE * p->solid[pair->first]->facts.width;
    double speed = vec_norm(scree_get(p->spin, pair->first)) * p->reach[pair->first];
    if (is_wall) speed += now->world->host->walls[pair->second].speed;
    else
        closing = vec_sub(closing, scree_get(p->velocity, pair->second)),
        speed += vec_norm(scree_get(p->spin, pair->second)) * p->reach[pair->second];
    return scree_min(HASTE * now->step * (speed + vec_norm(closing)) + scree_max(fall, 0), now->solver->lookahead);
}

typedef struct posed_pair {
    scree_placed bodies[2];
    scree_frame frames[2];
    double slop;
} posed_pair;

static posed_pair pose(const hard *solver, const scree_host *host, const scree_pair *pair, bool is_wall) {
    posed_pair posed;
    scree_pose_pair(host, pair, is_wall, &posed.bodies[0], &posed.bodies[1]);
    for (int b = 0; b < 2; b++) posed.frames[b] = frame_of(posed.bodies[b].orientation);
    posed.slop = solver->slop * scree_min(posed.bodies[0].solid->facts.width, posed.bodies[1].solid->facts.width);
    return posed;
}

/* Two balls keep one anchor, only to hold their history. */
static scree_point place(const posed_pair *posed, const scree_anchor *anchor) {
    const scree_solid *first = posed->bodies[0].solid, *second = posed->bodies[1].solid;
    if (first->is_ball && second->is_ball) {
        double distance = vec_norm(posed->bodies[1].position),
               gap = distance - first->facts.reach - second->facts.reach;
        scree_vec normal = distance > 0 ? vec_scale(posed->bodies[1].position, -1 / distance) : vec(0, 0, 1);
        return (scree_point){vec_scale(normal, -first->facts.reach - gap / 2), normal, gap, 1};
    }
    return scree_place_anchor(anchor, &posed->frames[0], &posed->frames[1], posed->bodies[1].position);
}

static double lasting_load(const scree_world *world, const scree_manifold *manifold) {
    double load = 0;
    for (int k = 0; k < manifold->point_count; k++)
        load += vec_norm(read_vector(history_of(world, manifold, k) + LASTING));
    return load;
}

/* Several new points may each have inherited one old point's force. */
static void share_load(const scree_world *world, const posed_pair *posed, const scree_manifold *manifold, double load) {
    for (int k = 0; k < manifold->point_count; k++)
        if (place(posed, &manifold->anchors[k]).gap > CLOSED * posed->slop)
            write_vector(history_of(world, manifold, k) + LASTING, vec(0, 0, 0));
    double share = load / scree_max(lasting_load(world, manifold), SCREE_TINY);
    for (int k = 0; k < manifold->point_count; k++)
        write_vector(history_of(world, manifold, k) + LASTING,
                     vec_scale(read_vector(history_of(world, manifold, k) + LASTING), share));
}

/* Returns the travel allowed until the next call. */
static double redetect(const stepping *now, const scree_pair *pair, scree_manifold *manifold, double margin,
                       scree_query *query) {
    double load = lasting_load(now->world, manifold);
    scree_pose_pair(now->world->host, pair, manifold->is_wall, &query->first, &query->second);
    const double *soft = now->solver->soft_tolerances;
    query->tolerance = soft ? soft[scree_pair_materials(now->world, pair, manifold->is_wall)] : TOLERANCE;
    query->margin = margin, manifold->mass_due = manifold->open_until = 0;
    now->world->detect(now->world, manifold, query);
    if (load > 0 && query->anchor_count > 0) {
        posed_pair posed = pose(now->solver, now->world->host, pair, manifold->is_wall);
        share_load(now->world, &posed, manifold, load);
    }
    return query->first.solid->is_ball && query->second.solid->is_ball && manifold->point_count ? INFINITY
                                                                                                : query->slack;
}

void find_points(void *context, size_t begin, size_t end) {
    const stepping *now = context;
    const scree_host *host = now->world->host;
    const scree_pairs *lists = now->world->pairs;
    scree_query query;
    for (size_t k = begin; k < end; k++) {
        const scree_pair *pair = &lists->pairs[k];
        scree_manifold *manifold = &lists->manifolds[k];
        if (manifold->touching) lists->slots[pair->slot[0]] = lists->slots[pair->slot[1]] = (scree_slot){0};
        manifold->touching = false;
        double travel = scree_pair_travel(host, pair, manifold->is_wall);
        if (manifold->is_marked || (!manifold->anchors && travel + now->solver->lookahead < manifold->due)) continue;
        double clearance = scree_pair_clearance(host, pair, manifold->is_wall),
               margin = margin_of(now, pair, manifold->is_wall);
        if (clearance >= now->solver->lookahead && manifold->anchors) now->world->forget(manifold);
        if (!manifold->anchors && clearance >= margin) manifold->due = travel + clearance;
        else if (!manifold->anchors || travel + margin >= manifold->due)
            manifold->due = travel + redetect(now, pair, manifold, margin, &query);
    }
}

/* The speed that a unit impulse gives along one direction, when it acts along another. */
static double mobility(const contact *own, const contact_point *point, scree_vec along, scree_vec acting) {
    double sum = 0;
    for (int b = 0; b < 2; b++)
        sum += own->bodies[b]->inverse_mass * vec_dot(along, acting) +
               vec_dot(vec_cross(point->arm[b], along),
                       sym_apply(own->bodies[b]->inverse_inertia, vec_cross(point->arm[b], acting)));
    return sum;
}

/* Friction takes the least mass of any direction, so that it opposes the slip squarely and never overshoots. */
static void set_masses(const contact *own, contact_point *point) {
    scree_vec u = vec_perpendicular(point->normal), v = vec_cross(point->normal, u);
    double uu = mobility(own, point, u, u), vv = mobility(own, point, v, v), uv = mobility(own, point, u, v);
    point->normal_mass = 1 / mobility(own, point, point->normal, point->normal);
    point->tangent_mass = 2 / (uu + vv + sqrt((uu - vv) * (uu - vv) + 4 * uv * uv));
}

static void describe_contact(const stepping *now, contact *own) {
    const scree_pair *pair = &now->world->pairs->pairs[own->pair];
    const scree_manifold *manifold = &now->world->pairs->manifolds[own->pair];
    const posed_pair posed = pose(now->solver, now->world->host, pair, manifold->is_wall);
    own->material = now->solver->surfaces[scree_pair_materials(now->world, pair, manifold->is_wall)];
    own->slop = posed.slop, own->offset = posed.bodies[1].position;
    for (int b = 0; b < 2 && posed.bodies[0].solid->is_ball && posed.bodies[1].solid->is_ball; b++)
        own->radii[b] = posed.bodies[b].solid->facts.reach;
    for (int k = 0; k < own->count; k++) {
        scree_point at = place(&posed, &manifold->anchors[k]);
        scree_vec impulse = vec_scale(read_vector(history_of(now->world, manifold, k) + LASTING), now->step);
        contact_point *point = &own->points[k];
        /* Each arm ends on its own surface, as it will when the gap has closed. */
        *point = (contact_point){{vec_step(at.position, at.gap / 2, at.normal),
                                  vec_sub(vec_step(at.position, -at.gap / 2, at.normal), own->offset)},
                                 at.normal,
                                 at.gap,
                                 scree_min(at.gap, 0),
                                 .push = scree_max(vec_dot(impulse, at.normal), 0),
                                 .grip = vec_across(impulse, at.normal)};
        set_masses(own, point);
        own->is_lasting |= point->push > 0;
    }
}

void describe_contacts(void *context, size_t begin, size_t end) {
    const stepping *now = context;
    for (size_t k = begin; k < end; k++)
        if (!now->contacts[k].is_taken_out) describe_contact(now, &now->contacts[k]);
}

void store_contacts(void *context, size_t begin, size_t end) {
    const stepping *now = context;
    const scree_pairs *lists = now->world->pairs;
    const double rate = 1 / now->step;
    for (contact *own = now->contacts + begin; own < now->contacts + end; own++) {
        if (own->is_taken_out) continue;
        scree_manifold *manifold = &lists->manifolds[own->pair];
        double *history = history_of(now->world, manifold, 0), overlap = 0;
        scree_vec force = {0},
                  torque[2] = {vec_scale(own->impact_torque[0], rate), vec_scale(own->impact_torque[1], rate)};
        own->is_lasting = false;
        for (const contact_point *point = own->points; point < own->points + own->count;
             point++, history += lists->history_count) {
            scree_vec lasting = vec_scale(vec_step(point->grip, point->push, point->normal), rate),
                      whole = vec_step(lasting, rate, point->impact);
            write_vector(history + LASTING, lasting), write_vector(history + WHOLE, whole);
            force = vec_add(force, whole), overlap = scree_max(overlap, -point->floor),
            own->is_lasting |= point->push > 0;
            torque[0] = vec_add(torque[0], vec_cross(point->arm[0], lasting)),
            torque[1] = vec_sub(torque[1], vec_cross(point->arm[1], lasting));
        }
        lists->slots[lists->pairs[own->pair].slot[1]] = (scree_slot){vec_scale(force, -1), torque[1], 0, overlap};
        lists->slots[lists->pairs[own->pair].slot[0]] = (scree_slot){force, torque[0], 0, overlap};
        manifold->touching = true;
    }
}

scree_point deepest_point(const hard *solver, const scree_world *world, size_t index) {
    const scree_manifold *manifold = &world->pairs->manifolds[index];
    const posed_pair posed = pose(solver, world->host, &world->pairs->pairs[index], manifold->is_wall);
    scree_point deepest = {.gap = INFINITY};
    for (int k = 0; k < manifold->point_count; k++) {
        scree_point at = place(&posed, &manifold->anchors[k]);
        if (at.gap < deepest.gap) deepest = at;
    }
    return deepest;
}

void hard_list_touches(const void *self, const scree_world *world, scree_take_touch *take, void *context) {
    for (size_t index = 0; index < world->pairs->count; index++) {
        const scree_pair *pair = &world->pairs->pairs[index];
        const scree_manifold *manifold = &world->pairs->manifolds[index];
        if (!manifold->touching || manifold->is_marked) continue;
        const posed_pair posed = pose(self, world->host, pair, manifold->is_wall);
        for (uint8_t k = 0; k < manifold->point_count; k++) {
            const scree_anchor *anchor = &manifold->anchors[k];
            scree_point at = place(&posed, anchor);
            scree_vec force = read_vector(history_of(world, manifold, k) + WHOLE);
            if (at.gap < 0 || vec_norm2(force) > 0)
                take(context,
                     &(scree_touch){pair->first,
                                    pair->second,
                                    manifold->is_wall,
                                    k,
                                    anchor->patch,
                                    {anchor->feature[0], anchor->feature[1]},
                                    vec_add(scree_get(world->host->particles->position, pair->first), at.position),
                                    at.normal,
                                    scree_max(-at.gap, 0),
                                    force});
        }
    }
}
