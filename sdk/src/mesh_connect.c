#include <scree/mesh.h>

#include <stdlib.h>
#include <string.h>

static const double WELD = 2e-6; /* of the mesh's diagonal: a few roundings of a single-precision file */
#define UNUSED UINT32_MAX
enum { MAX_SEAM_EDGES = 20000 }; /* the search is quadratic; a mesh with more is left open */

typedef struct ranked {
    double key;
    uint32_t vertex;
} ranked;

static int by_rank(const void *a, const void *b) {
    const ranked *x = a, *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key) : (x->vertex > y->vertex) - (x->vertex < y->vertex);
}

static void measure_box(scree_mesh *mesh) {
    mesh->box = (scree_box){vec(INFINITY, INFINITY, INFINITY), vec(-INFINITY, -INFINITY, -INFINITY)};
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++) {
            scree_vec point = mesh->vertices[mesh->triangles[t][k]];
            mesh->box = (scree_box){vec_min(mesh->box.min, point), vec_max(mesh->box.max, point)};
        }
}

/* Sorted along a skew direction, only near neighbours in the order can coincide. */
static bool weld(scree_mesh *mesh, uint32_t *same_as) {
    ranked *order = malloc(mesh->vertex_count * sizeof *order);
    if (!order) return false;
    double tolerance = WELD * vec_distance(mesh->box.min, mesh->box.max);
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        order[v] = (ranked){vec_dot(mesh->vertices[v], vec(0.7549, 0.5698, 0.3247)), v};
    qsort(order, mesh->vertex_count, sizeof *order, by_rank);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t vertex = order[i].vertex;
        same_as[vertex] = vertex;
        for (size_t j = i; j-- > 0 && order[i].key - order[j].key <= tolerance && same_as[vertex] == vertex;)
            if (vec_distance(mesh->vertices[vertex], mesh->vertices[order[j].vertex]) <= tolerance)
                same_as[vertex] = same_as[order[j].vertex];
    }
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++) mesh->triangles[t][k] = same_as[mesh->triangles[t][k]];
    free(order);
    return true;
}

static void sort_corners(const uint32_t *corners, uint32_t sorted[3]) {
    for (int k = 0; k < 3; k++)
        sorted[(corners[k] > corners[(k + 1) % 3]) + (corners[k] > corners[(k + 2) % 3])] = corners[k];
}

static int by_corners(const void *a, const void *b) {
    uint32_t x[3] = {0}, y[3] = {0};
    sort_corners(a, x), sort_corners(b, y);
    int k = x[0] != y[0] ? 0 : x[1] != y[1] ? 1 : 2;
    return (x[k] > y[k]) - (x[k] < y[k]);
}

static void drop_useless_triangles(scree_mesh *mesh) {
    double least = 1e-14 * vec_norm2(vec_sub(mesh->box.max, mesh->box.min));
    qsort(mesh->triangles, mesh->triangle_count, sizeof *mesh->triangles, by_corners);
    size_t kept = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++)
        if (vec_norm(scree_mesh_area(mesh, t)) > least &&
            (kept == 0 || by_corners(mesh->triangles[kept - 1], mesh->triangles[t]) != 0))
            memmove(mesh->triangles[kept++], mesh->triangles[t], sizeof *mesh->triangles);
    mesh->triangle_count = kept;
}

static void drop_unused_vertices(scree_mesh *mesh, uint32_t *renumbered) {
    memset(renumbered, 0xff, mesh->vertex_count * sizeof *renumbered);
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++) renumbered[mesh->triangles[t][k]] = 0;
    uint32_t kept = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++)
        if (renumbered[v] != UNUSED) mesh->vertices[kept] = mesh->vertices[v], renumbered[v] = kept++;
    for (size_t t = 0; t < mesh->triangle_count; t++)
        for (int k = 0; k < 3; k++) mesh->triangles[t][k] = renumbered[mesh->triangles[t][k]];
    mesh->vertex_count = kept;
}

typedef struct edge {
    uint64_t ends;
    uint32_t triangle, side;
} edge;

static int by_ends(const void *a, const void *b) {
    uint64_t x = ((const edge *)a)->ends, y = ((const edge *)b)->ends;
    return (x > y) - (x < y);
}

static bool link_triangles(scree_mesh *mesh) {
    size_t count = 3 * mesh->triangle_count;
    edge *edges = malloc((count + 1) * sizeof *edges);
    free(mesh->across);
    mesh->across = malloc((mesh->triangle_count + 1) * sizeof *mesh->across);
    if (!edges || !mesh->across) return free(edges), false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (uint32_t k = 0; k < 3; k++) {
            uint64_t a = mesh->triangles[t][k], b = mesh->triangles[t][(k + 1) % 3];
            edges[3 * t + k] = (edge){a < b ? a << 32 | b : b << 32 | a, t, k};
            mesh->across[t][k] = SCREE_NO_TRIANGLE;
        }
    qsort(edges, count, sizeof *edges, by_ends);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && edges[end].ends == edges[begin].ends) end++;
        for (size_t i = begin; end - begin == 2 && i < end; i++)
            mesh->across[edges[i].triangle][edges[i].side] = edges[begin + end - 1 - i].triangle;
    }
    free(edges);
    return true;
}

/* The listed vertex that lies on the edge nearest to its start, or UNUSED. */
static uint32_t hanging_vertex(const scree_mesh *mesh, uint32_t from, uint32_t to, const uint32_t *listed,
                               size_t count) {
    scree_vec start = mesh->vertices[from], way = vec_unit(vec_sub(mesh->vertices[to], start));
    double tolerance = WELD * vec_distance(mesh->box.min, mesh->box.max),
           nearest = vec_distance(mesh->vertices[to], start) - tolerance;
    uint32_t found = UNUSED;
    for (size_t k = 0; k < count; k++) {
        scree_vec offset = vec_sub(mesh->vertices[listed[k]], start);
        double along = vec_dot(offset, way);
        if (along > tolerance && along < nearest && vec_norm2(vec_across(offset, way)) < tolerance * tolerance)
            nearest = along, found = listed[k];
    }
    return found;
}

/* Where fine triangles meet coarse ones, their vertices hang on the coarse edges, and the mesh only seems open. Each
 * split cuts the start off an edge, and leaves the rest in place. */
static bool close_seams(scree_mesh *mesh) {
    size_t open = 0, original = mesh->triangle_count;
    uint32_t *listed = malloc(MAX_SEAM_EDGES * sizeof *listed);
    for (size_t e = 0; listed && e < 3 * original && open < MAX_SEAM_EDGES; e++)
        if (mesh->across[e / 3][e % 3] == SCREE_NO_TRIANGLE) listed[open++] = mesh->triangles[e / 3][e % 3];
    uint32_t(*grown)[3] = listed ? realloc(mesh->triangles, (original + open + 1) * sizeof *grown) : NULL;
    if (grown) mesh->triangles = grown;
    for (size_t e = 0; grown && open < MAX_SEAM_EDGES && e < 3 * original; e++) {
        uint32_t *corners = grown[e / 3], k = (uint32_t)(e % 3), vertex;
        while (mesh->across[e / 3][k] == SCREE_NO_TRIANGLE && mesh->triangle_count < original + open &&
               (vertex = hanging_vertex(mesh, corners[k], corners[(k + 1) % 3], listed, open)) != UNUSED) {
            memcpy(grown[mesh->triangle_count++], (uint32_t[]){corners[k], vertex, corners[(k + 2) % 3]},
                   sizeof *grown);
            corners[k] = vertex;
        }
    }
    free(listed);
    return grown != NULL;
}

bool scree_mesh_connect(scree_mesh *mesh) {
    measure_box(mesh);
    uint32_t *scratch = malloc(mesh->vertex_count * sizeof *scratch);
    bool welded = scratch && weld(mesh, scratch);
    if (welded) drop_useless_triangles(mesh), drop_unused_vertices(mesh, scratch), measure_box(mesh);
    free(scratch);
    if (!welded) return false;
    /* A triangle with two such edges hands one of them to a piece, which the next round splits. */
    for (size_t round = 0, linked = SIZE_MAX; linked != mesh->triangle_count; round++) {
        linked = mesh->triangle_count;
        if (!link_triangles(mesh) || (round < 3 && !close_seams(mesh))) return false;
    }
    return true;
}
