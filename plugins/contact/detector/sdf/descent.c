/* Finds where two solids meet, as the point that minimises the greatest distance to any face of either. The weights
 * that balance the faces' normals there give the contact normal, for faces, edges and corners alike: where two rims
 * cross, it is at right angles to both. The solids are then moved apart along it, and the search repeats until they
 * just touch, so that the depth is that of the shortest separating move. Each step is Newton's. */
#include "sdf.h"

/* Lengths are in units of the pair's size. */
static const double FIRST_TRUST = 0.25;    /* the longest first step */
static const double NEARLY_THERE = 0.05;   /* a step this short makes the depth worth using */
static const double FINEST = 1e-7;         /* a last step this short leaves an error at rounding level */
static const double LEAST_DAMPING = 1e-5;  /* holds the point still between faces that are exactly parallel */
static const double ON_FACE_STIFFNESS = 2; /* outweighs a hollow face's curvature in directions that faces block */
/* The faces of a concave solid go on through its hollows. A slide that ends this much deeper has followed one there. */
static const double STRAY_DEPTH = 0.05;
enum { MAX_STEPS = 40 };

typedef struct descent {
    const pairing *pair;
    scree_vec point, shift; /* the first solid is moved by half the shift, and the second by minus half */
    scree_vec pull, last_step;
    double trust, damping;
    int count, first_count;
    scree_face faces[MAX_PLANES];
    double weights[MAX_PLANES];
    scree_sym bend, metric;
} descent;

static void weigh_nearest(descent *d, int begin, int end) {
    int nearest = begin;
    for (int k = begin; k < end; k++) {
        d->weights[k] = 0;
        if (d->faces[k].distance > d->faces[nearest].distance) nearest = k;
    }
    d->weights[nearest] = 0.5;
}

static void update_metric(descent *d) {
    scree_sym bend[2] = {{0}}, blocked = {0};
    for (int k = 0; k < d->count; k++) {
        if (d->weights[k] == 0) continue;
        bend[k >= d->first_count] = sym_step(bend[k >= d->first_count], d->weights[k], d->faces[k].curvature);
        blocked = sym_step(blocked, d->weights[k], sym_outer(d->faces[k].normal));
    }
    d->bend = sym_step(sym_rotate(d->pair->turn, bend[0]), 1, bend[1]);
    d->metric = sym_step(d->bend, ON_FACE_STIFFNESS / d->pair->size, blocked);
}

/* The first solid's curvatures stay in its own frame. */
static void read_faces(descent *d, bool fresh) {
    const pairing *pair = d->pair;
    int first_count = scree_solid_faces(pair->solid[0], to_first(pair, vec_step(d->point, -0.5, d->shift)), d->faces);
    for (int k = 0; k < first_count; k++) d->faces[k].normal = frame_rotate(pair->turn, d->faces[k].normal);
    int count =
        first_count + scree_solid_faces(pair->solid[1], vec_step(d->point, 0.5, d->shift), d->faces + first_count);
    bool same_faces = !fresh && count == d->count && first_count == d->first_count;
    d->count = count, d->first_count = first_count;
    if (!same_faces) weigh_nearest(d, 0, first_count), weigh_nearest(d, first_count, count);
    if (fresh) update_metric(d);
}

/* The inverse of a Cholesky factor, which is lower triangular. */
typedef struct whitening {
    double xx, yx, yy, zx, zy, zz;
} whitening;

static bool factor(scree_sym m, double damping, whitening *w) {
    double first = m.xx + damping;
    if (!(first > damping / 2)) return false;
    double a = m.xy / first, b = m.xz / first, second = m.yy + damping - a * m.xy;
    if (!(second > damping / 2)) return false;
    double coupling = m.yz - b * m.xy, c = coupling / second, third = m.zz + damping - b * m.xz - c * coupling;
    if (!(third > damping / 2)) return false;
    double y = 1 / sqrt(second), z = 1 / sqrt(third);
    *w = (whitening){1 / sqrt(first), -a * y, y, (a * c - b) * z, -c * z, z};
    return true;
}

static scree_vec newton_step(descent *d) {
    whitening w = {0};
    for (int attempt = 0; attempt < 16 && !factor(d->metric, d->damping, &w); attempt++)
        d->damping = 6 * d->damping + 0.01 / d->pair->size;
    scree_vec vectors[MAX_PLANES];
    double heights[MAX_PLANES];
    for (int k = 0; k < d->count; k++) {
        scree_vec g = vec_sub(d->faces[k].normal, d->pull);
        vectors[k] = vec(w.xx * g.x, w.yx * g.x + w.yy * g.y, w.zx * g.x + w.zy * g.y + w.zz * g.z);
        heights[k] = d->faces[k].distance;
    }
    scree_vec s = solve_simplex(d->count, vectors, heights, d->weights);
    return vec(-(w.xx * s.x + w.yx * s.y + w.zx * s.z), -(w.yy * s.y + w.zy * s.z), -w.zz * s.z);
}

/* Takes a step no longer than the trust radius, which halves whenever the path turns back. Returns its length. */
static double advance(descent *d) {
    scree_vec step = newton_step(d);
    double turning = vec_dot(step, d->last_step), last = vec_norm(d->last_step), length = vec_norm(step);
    if (turning < -0.5 * last * length && length > 0.5 * last) d->trust = last / 2;
    else if (turning > 0 && last > 0.7 * d->trust && d->trust >= FIRST_TRUST * d->pair->size) d->trust *= 1.5;
    for (int attempt = 0; attempt < 2 && length > 1.5 * d->trust; attempt++) {
        d->damping *= 1.25 * length / d->trust; /* a step much shorter than the trust would never let it grow */
        step = newton_step(d), length = vec_norm(step);
    }
    if (length > d->trust) step = vec_scale(step, d->trust / length), length = d->trust;
    d->damping = scree_max(d->damping * scree_max(length / d->trust, 0.01) / 2, LEAST_DAMPING / d->pair->size);
    d->point = vec_add(d->point, step);
    d->last_step = step;
    update_metric(d);
    return length;
}

/* The weighted faces at the new point: their distance, and the push of the second solid's less the first one's. */
static double balance(const descent *d, scree_vec *push) {
    double distance = sym_form(d->bend, d->last_step) / 2;
    scree_vec own_step = frame_unrotate(d->pair->turn, d->last_step), turned = {0};
    *push = vec(0, 0, 0);
    for (int k = 0; k < d->count; k++) {
        if (d->weights[k] == 0) continue;
        const scree_face *face = &d->faces[k];
        distance += d->weights[k] * (face->distance + vec_dot(face->normal, d->last_step));
        if (k < d->first_count) turned = vec_step(turned, d->weights[k], sym_apply(face->curvature, own_step));
        else *push = vec_step(*push, d->weights[k] / 2, sym_apply(face->curvature, d->last_step));
        *push = vec_step(*push, k < d->first_count ? -d->weights[k] / 2 : d->weights[k] / 2, face->normal);
    }
    *push = vec_step(*push, -0.5, frame_rotate(d->pair->turn, turned));
    return distance;
}

static double first_weight(const descent *d) {
    double weight = 0;
    for (int k = 0; k < d->first_count; k++) weight += d->weights[k];
    return weight;
}

/* With one solid's middle inside the other, no faces balance. The way out is then by the other's nearest face. */
static scree_vec way_out(const descent *d) {
    bool first_is_inside = first_weight(d) > 0.5;
    int begin = first_is_inside ? d->first_count : 0, end = first_is_inside ? d->count : d->first_count,
        nearest = begin;
    for (int k = begin; k < end; k++)
        if (d->faces[k].distance > d->faces[nearest].distance) nearest = k;
    return vec_scale(d->faces[nearest].normal, first_is_inside ? 0.5 : -0.5);
}

static void describe(const descent *d, double push, meeting *found) {
    double sharpness[2] = {0};
    int faces[2] = {0};
    found->wedging = found->edges = (scree_sym){0};
    for (int k = 0, last = -1; k < d->count; k++) {
        if (d->weights[k] == 0) continue;
        if (last >= 0 && (last < d->first_count) == (k < d->first_count))
            found->edges = sym_step(
                found->edges, 1,
                sym_outer(vec_unit(vec_across(vec_sub(d->faces[k].normal, d->faces[last].normal), found->normal))));
        last = k, faces[k >= d->first_count]++;
        scree_vec across = vec_scale(vec_across(d->faces[k].normal, found->normal), d->weights[k] / push);
        found->wedging = sym_step(found->wedging, 1, sym_outer(across));
        sharpness[k >= d->first_count] +=
            100 * vec_norm(across) + d->weights[k] * fabs(sym_trace(d->faces[k].curvature)) * d->pair->size;
    }
    found->bend = sym_scale(d->bend, 1 / push);
    found->is_off_edges[0] = faces[0] < 2, found->is_off_edges[1] = faces[1] < 2;
    found->flatter = sharpness[1] <= sharpness[0];
}

static double precision(const pairing *pair) { return scree_max(FINEST * pair->size, pair->tolerance / 4); }

static void begin(descent *d, const pairing *pair, scree_vec point, scree_vec shift, scree_vec pull) {
    d->pair = pair, d->point = point, d->shift = shift, d->pull = pull, d->last_step = vec(0, 0, 0);
    d->trust = FIRST_TRUST * pair->size,
    d->damping = vec_norm2(pull) > 0 ? vec_norm(pull) / d->trust : 0.2 / pair->size;
    d->count = d->first_count = 0;
}

bool descend(const pairing *pair, scree_vec start, meeting *found) {
    descent d;
    begin(&d, pair, start, vec(0, 0, 0), vec(0, 0, 0));
    for (int steps = 1;; steps++) {
        read_faces(&d, steps == 1);
        double length = advance(&d);
        scree_vec push;
        double distance = balance(&d, &push);
        bool buried = vec_norm2(push) < 0.1 * 0.1 && distance < 0;
        if (buried) push = way_out(&d);
        double strength = scree_max(vec_norm(push), 0.1);
        found->normal = vec_unit(push);
        found->gap = distance / strength - vec_dot(d.shift, found->normal);
        if (length > NEARLY_THERE * pair->size && steps < MAX_STEPS) continue;

        scree_vec shift = vec_scale(found->normal, scree_max(-found->gap, 0));
        double change = vec_distance(shift, d.shift);
        /* Far apart, all that is wanted is a bound. */
        double enough = scree_max(precision(pair), found->gap / 16);
        bool balanced = first_weight(&d) > 0 && first_weight(&d) < 1 - 1e-9 && !buried;
        if ((steps > 1 && length < enough && change < enough && balanced) || steps == MAX_STEPS) {
            found->point = d.point;
            describe(&d, strength, found);
            return length < NEARLY_THERE * pair->size && vec_norm2(found->normal) > 0.5 && (balanced || found->gap < 0);
        }
        d.shift = shift;
        /* The point has to follow the shift, and must not be held back for it. */
        if (change > length) d.last_step = vec(0, 0, 0), d.trust = scree_max(d.trust, 2 * change);
    }
}

bool slide(const pairing *pair, const meeting *from, scree_vec pull, meeting *found) {
    descent d;
    begin(&d, pair, from->point, vec_scale(from->normal, -from->gap), vec_scale(pull, 0.5));
    *found = *from;
    for (int steps = 1; steps <= MAX_STEPS; steps++) {
        read_faces(&d, steps == 1);
        double length = advance(&d);
        if (length > NEARLY_THERE * pair->size) continue;
        scree_vec push;
        double distance = balance(&d, &push), change = distance / scree_max(vec_dot(push, from->normal), 0.1);
        found->gap = change - vec_dot(d.shift, from->normal);
        found->point = d.point;
        if (steps > 1 && length < precision(pair) && fabs(change) < precision(pair)) {
            describe(&d, scree_max(vec_norm(push), 0.1), found);
            const bool may_stray = !has_one_meeting(pair) && !pair->solid[1]->is_wall;
            return vec_dot(vec_unit(push), from->normal) > 0.9 &&
                   !(may_stray && found->gap < from->gap - STRAY_DEPTH * pair->size);
        }
        d.shift = vec_scale(from->normal, -found->gap);
        if (fabs(change) > length) d.last_step = vec(0, 0, 0), d.trust = scree_max(d.trust, 2 * fabs(change));
    }
    return false;
}
