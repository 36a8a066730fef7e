/* Spreads nodes over a solid's surface, from its distance function. */
#include "nodes.h"

#include <stdlib.h>

static const double NODES_ACROSS_WIDTH = 7, NODES_ACROSS_WALL = 1.5;
static const double NODE_BUDGET = 1200; /* a large or thin shape gets wider spacing rather than more nodes */
static const double LEAST_SEPARATION = 0.68, COVER = 0.9; /* of the spacing */
static const double CREASE_RISE = 0.12;
static const double ON_SURFACE = 1e-4; /* of the spacing */

static bool is_crowded(const scree_nodes *nodes, scree_vec point) {
    double least = LEAST_SEPARATION * nodes->spacing;
    for (size_t i = nodes->count; i-- > 0;)
        if (vec_norm2(vec_sub(nodes->points[i], point)) < least * least) return true;
    return false;
}

static int by_distance_descending(const void *a, const void *b) {
    double x = ((const scree_face *)a)->distance, y = ((const scree_face *)b)->distance;
    return (x < y) - (x > y);
}

/* Moves the point to where its `meeting` nearest faces meet: a corner, an edge or a face. */
static bool project(const scree_solid *solid, int meeting, scree_vec *point) {
    double spacing = solid->nodes.spacing;
    for (int round = 0; round < 6; round++) {
        scree_face faces[SCREE_MAX_FACES];
        int count = scree_solid_faces(solid, *point, faces);
        qsort(faces, (size_t)count, sizeof *faces, by_distance_descending);
        if (count < meeting || faces[meeting - 1].distance < -spacing) return false;
        if (fabs(faces[0].distance) < ON_SURFACE * spacing && faces[meeting - 1].distance > -ON_SURFACE * spacing)
            return true;
        *point = vec_add(*point, scree_move_onto_faces(faces, meeting, 0));
    }
    return false;
}

static void place_nodes(scree_solid *solid, int meeting) {
    scree_nodes *nodes = &solid->nodes;
    scree_box box = solid->facts.box;
    scree_vec size = vec_sub(box.max, box.min);
    double pitch = 0.75 * nodes->spacing;
    int nx = (int)ceil(size.x / pitch), ny = (int)ceil(size.y / pitch), nz = (int)ceil(size.z / pitch);
    for (int k = 0; k <= nz; k++)
        for (int j = 0; j <= ny; j++)
            for (int i = 0; i <= nx && nodes->count < SCREE_MAX_NODES; i++) {
                scree_vec point = vec_add(box.min, vec(size.x * i / nx, size.y * j / ny, size.z * k / nz));
                if (fabs(scree_solid_distance(solid, point)) > 0.7 * pitch) continue;
                if (project(solid, meeting, &point) && !is_crowded(nodes, point)) nodes->points[nodes->count++] = point;
            }
}

static int compare(double a, double b) { return (a > b) - (a < b); }
static int by_x(const void *a, const void *b) { return compare(((const scree_vec *)a)->x, ((const scree_vec *)b)->x); }
static int by_y(const void *a, const void *b) { return compare(((const scree_vec *)a)->y, ((const scree_vec *)b)->y); }
static int by_z(const void *a, const void *b) { return compare(((const scree_vec *)a)->z, ((const scree_vec *)b)->z); }

static void cluster(scree_nodes *nodes, size_t begin, size_t count) {
    scree_vec *points = nodes->points + begin, low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) low = vec_min(low, points[i]), high = vec_max(high, points[i]);
    if (count <= SCREE_CLUSTER_SIZE) {
        scree_cluster made = {vec_middle(low, high), 0, begin, count};
        for (size_t i = 0; i < count; i++) made.radius = scree_max(made.radius, vec_distance(points[i], made.centre));
        nodes->clusters[nodes->cluster_count++] = made;
        return;
    }
    scree_vec size = vec_sub(high, low);
    qsort(points, count, sizeof *points, size.x >= size.y && size.x >= size.z ? by_x : size.y >= size.z ? by_y : by_z);
    cluster(nodes, begin, count / 2);
    cluster(nodes, begin + count / 2, count - count / 2);
}

/* Across a crease the straight way between two nodes leaves the solid steeply. */
static bool spans_crease(const scree_solid *solid, scree_vec a, scree_vec b) {
    return !solid->facts.convex && scree_solid_distance(solid, vec_middle(a, b)) > CREASE_RISE * vec_distance(a, b);
}

static bool is_on_edge(const scree_solid *solid, scree_vec point) {
    scree_face faces[SCREE_MAX_FACES];
    int meeting = 0;
    for (int k = scree_solid_faces(solid, point, faces); k-- > 0;)
        meeting += faces[k].distance > -2 * ON_SURFACE * solid->nodes.spacing;
    return meeting > 1;
}

/* A node with few neighbours lists itself for the rest. One beside a crease lists only itself. One on an edge lists
 * only others on edges: a rim can cross another between nodes, while the face beside it is nearer at its own. */
static void link_node(scree_solid *solid, size_t node) {
    scree_nodes *nodes = &solid->nodes;
    uint16_t *nearest = nodes->neighbours[node];
    double square[SCREE_NODE_NEIGHBOURS], limit = 1.5 * nodes->spacing;
    for (int k = 0; k < SCREE_NODE_NEIGHBOURS; k++) nearest[k] = (uint16_t)node, square[k] = limit * limit;
    for (size_t other = 0; other < nodes->count; other++) {
        double here = vec_norm2(vec_sub(nodes->points[node], nodes->points[other]));
        int k = SCREE_NODE_NEIGHBOURS - 1;
        if (other == node || here >= square[k]) continue;
        if (solid->facts.faceted || spans_crease(solid, nodes->points[node], nodes->points[other])) {
            nodes->has_creases = true;
            for (k = 0; k < SCREE_NODE_NEIGHBOURS; k++) nearest[k] = (uint16_t)node;
            return;
        }
        if (nodes->on_edge[node] && !nodes->on_edge[other]) continue;
        for (; k > 0 && here < square[k - 1]; k--) square[k] = square[k - 1], nearest[k] = nearest[k - 1];
        square[k] = here, nearest[k] = (uint16_t)other;
    }
}

bool scree_spread_nodes(scree_solid *solid, double area, scree_error *error) {
    scree_nodes *nodes = &solid->nodes;
    nodes->spacing = scree_min(solid->facts.width / NODES_ACROSS_WIDTH, solid->facts.thickness / NODES_ACROSS_WALL);
    nodes->spacing = scree_max(nodes->spacing, sqrt(area / NODE_BUDGET));
    nodes->cover = COVER * nodes->spacing;
    nodes->points = malloc(SCREE_MAX_NODES * sizeof *nodes->points);
    if (!nodes->points) return scree_fail(error, "out of memory");
    for (int meeting = 3; meeting > 0; meeting--) place_nodes(solid, meeting);
    if (nodes->count == 0) return scree_fail(error, "the shape has no surface inside its box");
    if (nodes->count == SCREE_MAX_NODES) return scree_fail(error, "the shape has too much surface for its width");

    scree_vec *trimmed = realloc(nodes->points, nodes->count * sizeof *trimmed);
    if (trimmed) nodes->points = trimmed;
    nodes->neighbours = malloc(nodes->count * sizeof *nodes->neighbours);
    nodes->clusters = malloc((2 * nodes->count / SCREE_CLUSTER_SIZE + 1) * sizeof *nodes->clusters);
    nodes->on_edge = malloc(nodes->count * sizeof *nodes->on_edge);
    if (!nodes->on_edge || !nodes->neighbours || !nodes->clusters) return scree_fail(error, "out of memory");
    cluster(nodes, 0, nodes->count);

    for (size_t node = 0; node < nodes->count; node++) nodes->on_edge[node] = is_on_edge(solid, nodes->points[node]);
    for (size_t node = 0; node < nodes->count; node++) link_node(solid, node);
    return true;
}
