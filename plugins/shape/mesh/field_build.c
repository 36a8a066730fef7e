#include "field.h"

#include <stdlib.h>
#include <string.h>

/* Values are first found at every STRIDE-th node. A block whose corners are all over FAR cells from the surface is
 * filled from them. */
enum { STRIDE = 3, PADDING = 5 };
static const double FAR = 4.5;
static const double SHARP_COSINE = 0.82; /* faces that turn by over 35 degrees meet in an edge */

typedef struct sampler sampler;
struct sampler {
    const scree_mesh *mesh;
    const scree_bvh *near, *all;
    double (*measure)(sampler *self, scree_vec point, scree_nearest nearest);
    uint32_t guess;
    /* For the whole mesh: */
    bool closed;
    scree_vec last_point;
    double last_value;
    /* For a region: */
    const uint32_t *region;
    scree_vec *vertex_normals;
    bool *on_border;
};

static scree_vec normal_of(const scree_mesh *mesh, uint32_t triangle) {
    return vec_unit(scree_mesh_area(mesh, triangle));
}

static double measure_whole(sampler *self, scree_vec point, scree_nearest nearest) {
    double distance = vec_distance(point, nearest.point);
    /* In a closed mesh, the side cannot change between two points with no surface in between. */
    bool same_side = self->closed && distance + fabs(self->last_value) > 1.001 * vec_distance(point, self->last_point);
    bool inside = same_side ? self->last_value < 0 : scree_bvh_winding(self->all, point) > 0.5;
    self->last_point = point;
    return self->last_value = inside ? -distance : distance;
}

/* Past its border, a region goes on along its tangent plane. */
static double measure_region(sampler *self, scree_vec point, scree_nearest nearest) {
    const scree_mesh *mesh = self->mesh;
    const uint32_t *corners = mesh->triangles[nearest.triangle];
    scree_vec area = scree_mesh_area(mesh, nearest.triangle), normal = vec_unit(area),
              offset = vec_sub(point, nearest.point);
    int edges = 0, edge = 0, other = 0; /* that the nearest point lies on */
    for (int k = 0; k < 3; k++) {
        scree_vec from = mesh->vertices[corners[k]], to = mesh->vertices[corners[(k + 1) % 3]];
        if (vec_dot(vec_cross(vec_sub(to, from), vec_sub(nearest.point, from)), area) < 1e-7 * vec_norm2(area))
            edges++, edge = k;
        else other = k;
    }
    bool past_border = false;
    if (edges == 2) {
        uint32_t vertex = corners[(other + 2) % 3];
        normal = vec_unit(self->vertex_normals[vertex]), past_border = self->on_border[vertex];
    } else if (edges == 1) {
        uint32_t beyond = mesh->across[nearest.triangle][edge];
        past_border = beyond == SCREE_NO_TRIANGLE || self->region[beyond] != self->region[nearest.triangle];
        if (!past_border) normal = vec_add(normal, normal_of(mesh, beyond));
    }
    return past_border ? vec_dot(offset, normal) : copysign(vec_norm(offset), vec_dot(offset, normal));
}

static float sample(sampler *from, const lattice *nodes, int i, int j, int k) {
    scree_vec point = vec_step(nodes->origin, nodes->spacing, vec(i, j, k));
    scree_nearest nearest = scree_bvh_nearest(from->near, point, from->guess);
    from->guess = nearest.triangle;
    return (float)from->measure(from, point, nearest);
}

/* Returns NaN if the surface is near. */
static float from_corners(const lattice *nodes, const float *values, const int at[3]) {
    double sum = 0, low = INFINITY, high = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        size_t index = 0;
        double weight = 1;
        for (int axis = 0; axis < 3; axis++) {
            int past = at[axis] % STRIDE, upper = past && corner >> axis & 1;
            index += (size_t)(at[axis] - past + upper * STRIDE) * lattice_stride(nodes, axis);
            weight *= corner >> axis & 1 ? (double)past / STRIDE : 1 - (double)past / STRIDE;
        }
        sum += weight * values[index], low = scree_min(low, values[index]), high = scree_max(high, values[index]);
    }
    return low > FAR * nodes->spacing || high < -FAR * nodes->spacing ? (float)sum : NAN;
}

static float *fill(const lattice *nodes, sampler *from) {
    float *values = from->near ? calloc(lattice_count(nodes), sizeof *values) : NULL;
    from->guess = SCREE_NO_TRIANGLE;
    for (int pass = 0; values && pass < 2; pass++) {
        float *value = values;
        for (int k = 0; k < nodes->size[2]; k++)
            for (int j = 0; j < nodes->size[1]; j++)
                for (int i = 0; i < nodes->size[0]; i++, value++) {
                    if ((i % STRIDE || j % STRIDE || k % STRIDE) != pass) continue;
                    *value = pass ? from_corners(nodes, values, (int[]){i, j, k}) : NAN;
                    if (isnan(*value)) *value = sample(from, nodes, i, j, k);
                }
    }
    return values;
}

/* Over a hole in the mesh, the side changes with no triangle near. This puts the surface there, between the nodes. */
static void close_holes(const lattice *nodes, float *values) {
    size_t count = lattice_count(nodes);
    float h = (float)nodes->spacing;
    for (int axis = 0; axis < 3; axis++)
        for (size_t stride = lattice_stride(nodes, axis), a = 0, b = stride; b < count; a++, b++) {
            float span = fabsf(values[a] - values[b]);
            if (values[a] * values[b] < 0 && span > 1.05F * h) values[a] *= h / span, values[b] *= h / span;
        }
    for (int axis = 0; axis < 3; axis++)
        for (int direction = 0; direction < 2; direction++)
            for (size_t stride = lattice_stride(nodes, axis), n = stride; n < count; n++) {
                size_t later = direction ? count - 1 - n + stride : n, to = direction ? later - stride : later,
                       from = direction ? later : later - stride;
                if (later / stride % (size_t)nodes->size[axis] == 0) continue;
                values[to] = copysignf(fminf(fabsf(values[to]), fabsf(values[from]) + h), values[to]);
            }
}

/* Adds `share` of the second difference over `span` nodes along an axis, but none of a kink's beyond `limit`. */
static void add_bend(const lattice *nodes, int axis, size_t span, float share, float limit, const float *from,
                     float *to) {
    size_t stride = lattice_stride(nodes, axis), size = (size_t)nodes->size[axis], far = span * stride;
    for (size_t n = 0; n < lattice_count(nodes); n++) {
        size_t at = n / stride % size;
        float bend =
            at < span || at + span >= size ? 0 : (from[n - far] - 2 * from[n] + from[n + far]) / (float)(span * span);
        to[n] = from[n] + share * fmaxf(fminf(bend, limit), -limit);
    }
}

/* Where the mesh's edges cross the lattice they would leave ripples, each a contact of its own, so the values are
 * blurred. That and the spline shrink a curved face, which a wider difference puts back. */
static float *to_coefficients(const lattice *nodes, const float *values) {
    size_t bytes = lattice_count(nodes) * sizeof *values;
    float *coefficients = malloc(bytes), *blurred = calloc(1, bytes), kink = 0.15F * (float)nodes->spacing;
    if (!coefficients || !blurred) return free(coefficients), free(blurred), NULL;
    memcpy(coefficients, values, bytes);
    for (int axis = 0; axis < 3; axis++) {
        add_bend(nodes, axis, 1, 0.25F, INFINITY, coefficients, blurred);
        add_bend(nodes, axis, 3, -0.375F, kink, blurred, coefficients);
    }
    free(blurred);
    return coefficients;
}

/* Marks with 0 the triangles that have open air on their outer side. Where shells overlap, the rest are no surface. */
static void mark_buried(const scree_mesh *mesh, const scree_bvh *all, double spacing, uint32_t *buried) {
    size_t count = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        count += buried[t] =
            scree_bvh_winding(all, vec_step(scree_mesh_middle(mesh, t), spacing / 8, normal_of(mesh, t))) > 0.5;
    if (count == mesh->triangle_count) memset(buried, 0, count * sizeof *buried);
}

static bool build_whole(field *made, const scree_mesh *mesh, uint32_t *scratch) {
    scree_bvh *all = scree_bvh_build(mesh, NULL, 0), *exposed = NULL;
    sampler from = {mesh, all, all, measure_whole, .closed = true, .last_point = {INFINITY}};
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++) from.closed &= mesh->across[t][k] != SCREE_NO_TRIANGLE;
    if (all && scree_mesh_group(mesh, NULL, scratch) != 1) {
        mark_buried(mesh, all, made->nodes.spacing, scratch);
        from.near = exposed = scree_bvh_build(mesh, scratch, 0), from.closed = false;
    }
    made->whole = fill(&made->nodes, &from);
    if (made->whole && !from.closed) close_holes(&made->nodes, made->whole);
    scree_bvh_release(all);
    scree_bvh_release(exposed);
    return made->whole != NULL;
}

/* A hollow edge is left within its region: nothing can press on it, so it may be rounded. */
static bool is_smooth(const scree_mesh *mesh, uint32_t a, uint32_t b) {
    scree_vec normal = normal_of(mesh, a);
    return vec_dot(normal, normal_of(mesh, b)) > SHARP_COSINE ||
           vec_dot(vec_sub(scree_mesh_middle(mesh, b), scree_mesh_middle(mesh, a)), normal) > 0;
}

static void describe_vertices(sampler *from, uint32_t region) {
    const scree_mesh *mesh = from->mesh;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; from->region[t] == region && k < 3; k++) {
            uint32_t vertex = mesh->triangles[t][k], next = mesh->triangles[t][(k + 1) % 3],
                     beyond = mesh->across[t][k];
            scree_vec to_next = vec_unit(vec_sub(mesh->vertices[next], mesh->vertices[vertex]));
            scree_vec to_last =
                vec_unit(vec_sub(mesh->vertices[mesh->triangles[t][(k + 2) % 3]], mesh->vertices[vertex]));
            from->vertex_normals[vertex] = vec_step(
                from->vertex_normals[vertex], acos(scree_clamp(vec_dot(to_next, to_last), -1, 1)), normal_of(mesh, t));
            if (beyond == SCREE_NO_TRIANGLE || from->region[beyond] != region)
                from->on_border[vertex] = from->on_border[next] = true;
        }
}

static float *sample_region(const lattice *nodes, const scree_mesh *mesh, const uint32_t *regions, uint32_t region) {
    scree_bvh *own = scree_bvh_build(mesh, regions, region);
    sampler from = {mesh,
                    own,
                    .measure = measure_region,
                    .region = regions,
                    .vertex_normals = calloc(mesh->vertex_count, sizeof(scree_vec)),
                    .on_border = calloc(mesh->vertex_count, sizeof(bool))};
    float *values = NULL;
    if (from.vertex_normals && from.on_border) {
        describe_vertices(&from, region);
        values = fill(nodes, &from);
    }
    free(from.vertex_normals);
    free(from.on_border);
    scree_bvh_release(own);
    return values;
}

/* Whether what lies behind all the continued regions is the solid, and nothing else. */
static bool regions_agree(const field *made) {
    float slack = 0.25F * (float)made->nodes.spacing;
    for (size_t n = 0; n < lattice_count(&made->nodes); n++) {
        float greatest = -INFINITY;
        for (int f = 0; f < made->face_count; f++) greatest = fmaxf(greatest, made->faces[f][n]);
        if (greatest * made->whole[n] < 0 && fabsf(greatest - made->whole[n]) > slack) return false;
    }
    return true;
}

/* Regions in one plane, such as the tips of a fork, are one face. */
static bool last_face_repeats(const field *made) {
    const float *last = made->faces[made->face_count - 1];
    for (int f = 0; f < made->face_count - 1; f++) {
        size_t n = 0, count = lattice_count(&made->nodes);
        while (n < count && fabsf(made->faces[f][n] - last[n]) < 0.01 * made->nodes.spacing) n++;
        if (n == count) return true;
    }
    return false;
}

static void release_faces(field *made) {
    while (made->face_count > 0) free(made->faces[--made->face_count]);
}

static bool build_faces(field *made, const scree_mesh *mesh, uint32_t *regions) {
    uint32_t count = scree_mesh_group(mesh, is_smooth, regions);
    for (uint32_t r = 0; count > 1 && count <= MAX_REGIONS && r < count; r++) {
        if (!(made->faces[made->face_count++] = sample_region(&made->nodes, mesh, regions, r))) return false;
        if (last_face_repeats(made)) free(made->faces[--made->face_count]);
    }
    if (made->face_count && !regions_agree(made)) release_faces(made);
    if (made->face_count == 0)
        return (made->faces[made->face_count++] = to_coefficients(&made->nodes, made->whole)) != NULL;
    for (int f = 0; f < made->face_count; f++) {
        float *values = made->faces[f];
        made->faces[f] = to_coefficients(&made->nodes, values);
        free(values);
        if (!made->faces[f]) return false;
    }
    return true;
}

bool field_build(field *made, const scree_mesh *mesh, double spacing, scree_error *error) {
    made->nodes.spacing = spacing;
    scree_vec span = {0};
    for (int axis = 0; axis < 3; axis++) {
        int blocks = (int)ceil((vec_get(vec_sub(mesh->box.max, mesh->box.min), axis) / spacing + 2 * PADDING) / STRIDE);
        made->nodes.size[axis] = blocks * STRIDE + 1;
        span = vec_with(span, axis, blocks * STRIDE * spacing);
    }
    made->nodes.origin = vec_step(vec_middle(mesh->box.min, mesh->box.max), -0.5, span);
    uint32_t *groups = malloc(mesh->triangle_count * sizeof *groups);
    bool ok = groups && build_whole(made, mesh, groups) && build_faces(made, mesh, groups);
    free(groups);
    return ok || scree_fail(error, "out of memory for the distance grid");
}

void field_release(field *made) {
    release_faces(made);
    free(made->whole);
}
