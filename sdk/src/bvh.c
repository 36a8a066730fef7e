#include "bvh_walk.h"

#include <stdlib.h>

enum { LEAF_SIZE = 4, MOST_LEVELS = 32 };
/* From this many radii away, a group of triangles subtends the solid angle of its summed area (Barill et al. 2018). */
static const double FAR_RADII = 2.5;

typedef struct entry {
    uint32_t triangle;
    double key;
    scree_vec normal;
    double height; /* of its plane along the normal */
} entry;

typedef struct branch {
    scree_box box;
    scree_vec normal; /* the mean */
    double low, high; /* its vertices' heights along that: a slanting wall fills little of its box */
    scree_vec area, centre;
    double radius;
    size_t begin, count, second; /* the first child follows its parent */
} branch;

struct scree_bvh {
    const scree_mesh *mesh;
    entry *entries;
    branch *branches;
    size_t branch_count;
};

static scree_vec corner(const scree_mesh *mesh, uint32_t triangle, int k) {
    return mesh->vertices[mesh->triangles[triangle][k]];
}

static int by_key(const void *a, const void *b) {
    const entry *x = a, *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                            : (x->triangle > y->triangle) - (x->triangle < y->triangle);
}

static branch summarise(const scree_bvh *bvh, size_t begin, size_t count) {
    const scree_mesh *mesh = bvh->mesh;
    scree_vec any = corner(mesh, bvh->entries[begin].triangle, 0);
    branch made = {{any, any}, .begin = begin, .count = count};
    double total = 0;
    for (size_t i = begin; i < begin + count; i++) {
        uint32_t t = bvh->entries[i].triangle;
        for (int k = 0; k < 3; k++)
            made.box =
                (scree_box){vec_min(made.box.min, corner(mesh, t, k)), vec_max(made.box.max, corner(mesh, t, k))};
        scree_vec area = vec_scale(scree_mesh_area(mesh, t), 0.5);
        made.area = vec_add(made.area, area), total += vec_norm(area);
        made.centre = vec_step(made.centre, vec_norm(area), scree_mesh_middle(mesh, t));
    }
    made.centre = vec_scale(made.centre, 1 / total);
    made.radius = vec_norm(vec_max(vec_sub(made.box.max, made.centre), vec_sub(made.centre, made.box.min)));
    made.normal = vec_norm(made.area) > 1e-6 * total ? vec_unit(made.area) : vec(0, 0, 0), made.low = INFINITY,
    made.high = -INFINITY;
    for (size_t k = 3 * begin; k < 3 * (begin + count); k++) {
        const double height = vec_dot(made.normal, corner(mesh, bvh->entries[k / 3].triangle, (int)(k % 3)));
        made.low = scree_min(made.low, height), made.high = scree_max(made.high, height);
    }
    return made;
}

static void grow(scree_bvh *bvh, size_t begin, size_t count) {
    branch *made = &bvh->branches[bvh->branch_count++];
    *made = summarise(bvh, begin, count);
    if (count <= LEAF_SIZE) return;
    scree_vec low = made->box.max, high = made->box.min;
    for (size_t i = begin; i < begin + count; i++) {
        scree_vec middle = scree_mesh_middle(bvh->mesh, bvh->entries[i].triangle);
        low = vec_min(low, middle), high = vec_max(high, middle);
    }
    scree_vec size = vec_sub(high, low);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    for (size_t i = begin; i < begin + count; i++)
        bvh->entries[i].key = vec_get(scree_mesh_middle(bvh->mesh, bvh->entries[i].triangle), axis);
    qsort(bvh->entries + begin, count, sizeof(entry), by_key);
    grow(bvh, begin, count / 2);
    made->second = bvh->branch_count;
    grow(bvh, begin + count / 2, count - count / 2);
}

scree_bvh *scree_bvh_build(const scree_mesh *mesh, const uint32_t *group, uint32_t wanted) {
    scree_bvh *bvh = calloc(1, sizeof *bvh);
    if (!bvh) return NULL;
    *bvh = (scree_bvh){mesh, malloc(mesh->triangle_count * sizeof(entry))};
    size_t count = 0;
    for (uint32_t t = 0; bvh->entries && t < mesh->triangle_count; t++)
        if (!group || group[t] == wanted) {
            const scree_vec normal = vec_unit(scree_mesh_area(mesh, t));
            bvh->entries[count++] = (entry){t, 0, normal, vec_dot(normal, corner(mesh, t, 0))};
        }
    if (count == 0 || !(bvh->branches = malloc(count * sizeof(branch)))) return scree_bvh_release(bvh), NULL;
    grow(bvh, 0, count);
    return bvh;
}

void scree_bvh_release(scree_bvh *bvh) {
    if (!bvh) return;
    free(bvh->entries);
    free(bvh->branches);
    free(bvh);
}

scree_bvh *scree_bvh_carry(const scree_bvh *bvh, scree_carrier *carrier) {
    scree_mesh mesh = *bvh->mesh;
    mesh.vertices = scree_carry(carrier, mesh.vertices, mesh.vertex_count * sizeof *mesh.vertices);
    mesh.triangles = scree_carry(carrier, mesh.triangles, mesh.triangle_count * sizeof *mesh.triangles);
    mesh.across = scree_carry(carrier, mesh.across, mesh.triangle_count * sizeof *mesh.across);
    const scree_bvh copy = {carrier->carry(carrier, bvh->mesh, &mesh, sizeof mesh),
                            scree_carry(carrier, bvh->entries, bvh->branches->count * sizeof(entry)),
                            scree_carry(carrier, bvh->branches, bvh->branch_count * sizeof(branch)), bvh->branch_count};
    return carrier->carry(carrier, bvh, &copy, sizeof copy);
}

scree_vec scree_nearest_on_triangle(const scree_mesh *mesh, uint32_t triangle, scree_vec point) {
    scree_vec area = scree_mesh_area(mesh, triangle);
    scree_vec best = vec_step(point, vec_dot(vec_sub(corner(mesh, triangle, 0), point), area) / vec_norm2(area), area);
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        scree_vec from = corner(mesh, triangle, k), edge = vec_sub(corner(mesh, triangle, (k + 1) % 3), from),
                  offset = vec_sub(point, from);
        if (vec_dot(vec_cross(edge, offset), area) >= 0) continue;
        scree_vec foot = vec_step(from, scree_clamp(vec_dot(offset, edge) / vec_norm2(edge), 0, 1), edge);
        double square = vec_norm2(vec_sub(point, foot));
        if (square < least) least = square, best = foot;
    }
    return best;
}

typedef struct search {
    scree_vec point;
    scree_nearest nearest;
    double square;
} search;

static void consider(const scree_bvh *bvh, uint32_t triangle, search *so_far) {
    scree_vec on = scree_nearest_on_triangle(bvh->mesh, triangle, so_far->point);
    double square = vec_norm2(vec_sub(on, so_far->point));
    if (square < so_far->square) so_far->square = square, so_far->nearest = (scree_nearest){on, triangle};
}

/* These two are bounds under the square of the distance, which allow for rounding. */
static double square_to_branch(const branch *at, scree_vec point) {
    const double height = vec_dot(at->normal, point),
                 beyond = scree_max(scree_max(at->low - height, height - at->high), 0);
    return scree_max(vec_norm2(vec_sub(point, vec_min(vec_max(point, at->box.min), at->box.max))),
                     (1 - 1e-9) * beyond * beyond);
}

static double square_to_plane(const entry *own, scree_vec point) {
    const double height = vec_dot(own->normal, point) - own->height;
    return (1 - 1e-9) * height * height;
}

/* The branches that are still to be looked at, since a device cannot recurse. */
typedef struct trail {
    int count;
    const branch *items[MOST_LEVELS];
} trail;

/* The next branch in the order of depth, after going into `at` or past it; NULL at the end. */
static const branch *go_on(const scree_bvh *bvh, trail *left, const branch *at, bool goes_in) {
    if (!goes_in || at->count <= LEAF_SIZE) return left->count ? left->items[--left->count] : NULL;
    left->items[left->count++] = bvh->branches + at->second;
    return at + 1;
}

static void descend(const scree_bvh *bvh, search *so_far) {
    struct {
        const branch *at;
        double square;
    } left[MOST_LEVELS + 1];
    left[0].at = bvh->branches, left[0].square = -1;
    for (int count = 1; count-- > 0;) {
        const branch *at = left[count].at;
        if (!(left[count].square < so_far->square)) continue;
        for (size_t i = at->begin; at->count <= LEAF_SIZE && i < at->begin + at->count; i++)
            if (square_to_plane(&bvh->entries[i], so_far->point) < so_far->square)
                consider(bvh, bvh->entries[i].triangle, so_far);
        if (at->count <= LEAF_SIZE) continue;
        const branch *children[2] = {at + 1, bvh->branches + at->second};
        const double squares[2] = {square_to_branch(children[0], so_far->point),
                                   square_to_branch(children[1], so_far->point)};
        const int nearer = squares[1] < squares[0];
        left[count].at = children[!nearer], left[count++].square = squares[!nearer];
        left[count].at = children[nearer], left[count++].square = squares[nearer];
    }
}

scree_nearest scree_bvh_nearest(const scree_bvh *bvh, scree_vec point, uint32_t guess) {
    search so_far = {point, .square = INFINITY};
    if (guess != SCREE_NO_TRIANGLE) consider(bvh, guess, &so_far);
    descend(bvh, &so_far);
    return so_far.nearest;
}

scree_nearest scree_bvh_nearest_within(const scree_bvh *bvh, scree_vec point, double range) {
    search so_far = {point, {.triangle = SCREE_NO_TRIANGLE}, range * range};
    descend(bvh, &so_far);
    return so_far.nearest;
}

bool scree_bvh_is_within(const scree_bvh *bvh, scree_vec point, double range) {
    const double square = range * range;
    trail left;
    left.count = 0;
    for (const branch *at = bvh->branches; at;) {
        const bool is_near = square_to_branch(at, point) < square;
        for (size_t i = at->begin; is_near && at->count <= LEAF_SIZE && i < at->begin + at->count; i++)
            if (square_to_plane(&bvh->entries[i], point) < square &&
                vec_norm2(vec_sub(scree_nearest_on_triangle(bvh->mesh, bvh->entries[i].triangle, point), point)) <
                    square)
                return true;
        at = go_on(bvh, &left, at, is_near);
    }
    return false;
}

void scree_bvh_walk(const scree_bvh *bvh, scree_vec point, double range, bvh_visit *visit, bvh_filter *may_be_near,
                    void *context) {
    const double square = range * range;
    trail left;
    left.count = 0;
    for (const branch *at = bvh->branches; at;) {
        const bool is_near = square_to_branch(at, point) <= square && may_be_near(context, at->centre, at->radius);
        for (size_t i = at->begin; is_near && at->count <= LEAF_SIZE && i < at->begin + at->count; i++) {
            if (square_to_plane(&bvh->entries[i], point) > square) continue;
            const scree_vec on = scree_nearest_on_triangle(bvh->mesh, bvh->entries[i].triangle, point);
            if (vec_norm2(vec_sub(on, point)) <= square) visit(context, (scree_nearest){on, bvh->entries[i].triangle});
        }
        at = go_on(bvh, &left, at, is_near);
    }
}

void scree_bvh_visit(const scree_bvh *bvh, scree_vec point, double range, const scree_visitor *visitor) {
    scree_bvh_walk(bvh, point, range, visitor->visit, visitor->is_near ? visitor->is_near : bvh_takes_all,
                   visitor->context);
}

/* Each triangle is taken a little larger, so that no ray slips between two. */
static const double SEAM = 1e-9;

static bool ray_meets_box(scree_box box, scree_vec from, scree_vec direction, double limit) {
    double enters = 0;
    box = box_grown(box, SEAM * vec_norm(box_size(box)));
    for (int axis = 0; axis < 3; axis++) {
        const double speed = vec_get(direction, axis), low = vec_get(vec_sub(box.min, from), axis),
                     high = vec_get(vec_sub(box.max, from), axis);
        if (speed == 0 && (low > 0 || high < 0)) return false;
        if (speed != 0)
            enters = scree_max(enters, (speed > 0 ? low : high) / speed),
            limit = scree_min(limit, (speed > 0 ? high : low) / speed);
    }
    return enters <= limit;
}

static double cast_at_triangle(const scree_mesh *mesh, uint32_t triangle, scree_vec from, scree_vec direction) {
    const scree_vec area = scree_mesh_area(mesh, triangle);
    const double length = vec_dot(vec_sub(corner(mesh, triangle, 0), from), area) / vec_dot(direction, area);
    if (!(length >= 0) || isinf(length)) return INFINITY;
    for (int k = 0; k < 3; k++) {
        const scree_vec start = corner(mesh, triangle, k), edge = vec_sub(corner(mesh, triangle, (k + 1) % 3), start);
        if (vec_dot(vec_cross(edge, vec_sub(vec_step(from, length, direction), start)), area) < -SEAM * vec_norm2(area))
            return INFINITY;
    }
    return length;
}

double scree_bvh_cast(const scree_bvh *bvh, scree_vec from, scree_vec direction, double limit) {
    trail left;
    left.count = 0;
    for (const branch *at = bvh->branches; at;) {
        const bool is_met = ray_meets_box(at->box, from, direction, limit);
        for (size_t i = at->begin; is_met && at->count <= LEAF_SIZE && i < at->begin + at->count; i++)
            limit = scree_min(limit, cast_at_triangle(bvh->mesh, bvh->entries[i].triangle, from, direction));
        at = go_on(bvh, &left, at, is_met);
    }
    return limit;
}

const scree_mesh *scree_bvh_mesh(const scree_bvh *bvh) { return bvh->mesh; }

/* Van Oosterom and Strackee's formula. */
static double triangle_angle(const scree_mesh *mesh, uint32_t triangle, scree_vec point) {
    scree_vec a = vec_sub(corner(mesh, triangle, 0), point), b = vec_sub(corner(mesh, triangle, 1), point),
              c = vec_sub(corner(mesh, triangle, 2), point);
    double la = vec_norm(a), lb = vec_norm(b), lc = vec_norm(c);
    return 2 * atan2(vec_dot(a, vec_cross(b, c)),
                     la * lb * lc + vec_dot(a, b) * lc + vec_dot(b, c) * la + vec_dot(c, a) * lb);
}

static double solid_angle(const scree_bvh *bvh, const branch *at, scree_vec point) {
    scree_vec offset = vec_sub(at->centre, point);
    double square = vec_norm2(offset), angle = 0;
    if (square > FAR_RADII * FAR_RADII * at->radius * at->radius)
        return vec_dot(offset, at->area) / (square * sqrt(square));
    if (at->count > LEAF_SIZE)
        return solid_angle(bvh, at + 1, point) + solid_angle(bvh, bvh->branches + at->second, point);
    for (size_t i = at->begin; i < at->begin + at->count; i++)
        angle += triangle_angle(bvh->mesh, bvh->entries[i].triangle, point);
    return angle;
}

double scree_bvh_winding(const scree_bvh *bvh, scree_vec point) {
    return solid_angle(bvh, bvh->branches, point) / (4 * SCREE_PI);
}
