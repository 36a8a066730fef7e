/* The search over whole surfaces. A node that is nearer to the other solid than its neighbours starts a descent, so
 * the result does not depend on where the nodes lie. */
#include "sdf.h"

/* Two meetings this close, in units of the pair's size, and this alike in normal, are one. */
static const double SAME_PLACE = 0.02, SAME_NORMAL = 0.95;
static const double CROWDED = 0.35; /* of the pair's size */
enum { MAX_SEEDS = 32 };

typedef struct seeds {
    int count;
    struct seed {
        scree_vec point;
        double distance, spacing;
        int owner;
        bool on_edge;
    } items[MAX_SEEDS];
} seeds;

static double distance_if_alike(const meeting *a, const meeting *b) {
    return vec_dot(a->normal, b->normal) > 0.999 ? vec_distance(a->point, b->point) : INFINITY;
}

/* Every start along one line of contact ends in a meeting of its own, and these must not crowd out another place. So
 * with no room left, the wider of the closest two that are alike goes first. Returns its index, or -1. */
static int most_crowded(const pairing *pair, const meetings *known, const meeting *found) {
    double closest = CROWDED * pair->size;
    int crowded = -1;
    for (int k = 0; k < known->count; k++) closest = scree_min(closest, distance_if_alike(&known->items[k], found));
    for (int k = 0; k < known->count; k++)
        for (int other = 0; other < k; other++) {
            double apart = distance_if_alike(&known->items[k], &known->items[other]);
            if (apart < closest) closest = apart, crowded = known->items[k].gap > known->items[other].gap ? k : other;
        }
    return crowded;
}

int add_meeting(const pairing *pair, meetings *known, const meeting *found) {
    int widest = 0;
    for (int k = 0; k < known->count; k++) {
        const meeting *old = &known->items[k];
        double same = SAME_PLACE * pair->size + scree_max(scree_min(old->gap, found->gap), 0) / 4;
        if (vec_norm2(vec_sub(old->point, found->point)) < same * same &&
            vec_dot(old->normal, found->normal) > SAME_NORMAL)
            return -1;
        if (old->gap > known->items[widest].gap) widest = k;
    }
    int index = known->count < MAX_PATCHES ? known->count++ : most_crowded(pair, known, found);
    bool is_crowded = false;
    for (int k = 0; index < 0 && k < known->count; k++)
        is_crowded |=
            distance_if_alike(&known->items[k], found) < CROWDED * pair->size && known->items[k].gap <= found->gap;
    if (index < 0 && !is_crowded && found->gap < known->items[widest].gap) index = widest;
    if (index >= 0) known->items[index] = *found;
    return index;
}

/* Keeps the nearest, in order. */
static void add_seed(seeds *list, struct seed seed) {
    if (list->count == MAX_SEEDS && seed.distance >= list->items[MAX_SEEDS - 1].distance) return;
    int at = list->count < MAX_SEEDS ? list->count++ : MAX_SEEDS - 1;
    for (; at > 0 && list->items[at - 1].distance > seed.distance; at--) list->items[at] = list->items[at - 1];
    list->items[at] = seed;
}

typedef struct view {
    scree_frame turn; /* from the owner of the nodes to the other solid */
    scree_vec origin;
    const scree_solid *other;
} view;

SCREE_VECTORISED static void measure(const view *seen, const scree_vec *points, size_t count, double *distances) {
    double x[SCREE_BLOCK], y[SCREE_BLOCK], z[SCREE_BLOCK];
    const scree_frame turn = seen->turn;
    const scree_vec origin = seen->origin;
    for (size_t i = 0; i < count; i++) {
        scree_vec point = vec_add(frame_rotate(turn, points[i]), origin);
        x[i] = point.x, y[i] = point.y, z[i] = point.z;
    }
    scree_solid_distances(seen->other, count, x, y, z, distances);
}

/* Gives every node its distance, or a bound under it that is at least `near`. Lists the clusters that came nearer. */
static size_t measure_nodes(const view *seen, const scree_nodes *nodes, double near, double *distances, uint16_t *close,
                            double *least) {
    size_t close_count = 0;
    for (size_t first = 0; first < nodes->cluster_count; first += SCREE_BLOCK) {
        size_t count = nodes->cluster_count - first < SCREE_BLOCK ? nodes->cluster_count - first : SCREE_BLOCK;
        scree_vec centres[SCREE_BLOCK];
        double to_centre[SCREE_BLOCK];
        for (size_t c = 0; c < count; c++) centres[c] = nodes->clusters[first + c].centre;
        measure(seen, centres, count, to_centre);
        for (size_t c = 0; c < count; c++) {
            const scree_cluster *cluster = &nodes->clusters[first + c];
            double *own = distances + cluster->begin, nearest = to_centre[c] - cluster->radius;
            if (nearest < near) {
                measure(seen, nodes->points + cluster->begin, cluster->count, own);
                nearest = INFINITY;
                for (size_t i = 0; i < cluster->count; i++) nearest = scree_min(nearest, own[i]);
            } else {
                for (size_t i = 0; i < cluster->count; i++) own[i] = nearest;
            }
            if (nearest < near) close[close_count++] = (uint16_t)(first + c);
            *least = scree_min(*least, nearest);
        }
    }
    return close_count;
}

static bool is_local_minimum(const scree_nodes *nodes, const double *distances, size_t node) {
    for (int k = 0; k < SCREE_NODE_NEIGHBOURS; k++) {
        size_t other = nodes->neighbours[node][k];
        if (distances[other] < distances[node] || (distances[other] == distances[node] && other < node)) return false;
    }
    return true;
}

static view view_from(const pairing *pair, int owner) {
    if (owner == 0) return (view){pair->turn, pair->origin, pair->solid[1]};
    const scree_frame *f = &pair->turn;
    return (view){{{f->x.x, f->y.x, f->z.x}, {f->x.y, f->y.y, f->z.y}, {f->x.z, f->y.z, f->z.z}},
                  to_first(pair, vec(0, 0, 0)),
                  pair->solid[0]};
}

/* Returns a bound under the gap. */
static double seed_from(const pairing *pair, int owner, double margin, seeds *list) {
    const scree_solid *solid = pair->solid[owner];
    const scree_nodes *nodes = &solid->nodes;
    view seen = view_from(pair, owner);
    if (solid->is_wall) return -INFINITY;
    if (solid->is_ball) {
        scree_vec centre = vec_add(frame_rotate(seen.turn, solid->facts.centre), seen.origin);
        double gap = scree_solid_distance(seen.other, centre) - solid->facts.reach;
        if (gap >= margin) return gap;
        scree_vec point = vec_step(centre, -solid->facts.reach, scree_solid_nearest_part(seen.other, centre).normal);
        add_seed(list, (struct seed){owner == 0 ? point : from_first(pair, point), gap, 0});
        return gap;
    }
    double distances[SCREE_NODE_ROOM + 1], near = margin + nodes->cover, least = INFINITY;
    uint16_t close[2 * SCREE_MAX_NODES / SCREE_CLUSTER_SIZE + 1];
    size_t close_count = measure_nodes(&seen, nodes, near, distances, close, &least);
    for (size_t c = 0; c < close_count; c++) {
        const scree_cluster *cluster = &nodes->clusters[close[c]];
        for (size_t i = cluster->begin; i < cluster->begin + cluster->count; i++)
            if (distances[i] < near && is_local_minimum(nodes, distances, i))
                add_seed(list, (struct seed){owner == 0 ? from_first(pair, nodes->points[i]) : nodes->points[i],
                                             distances[i], nodes->cover, owner, nodes->on_edge[i]});
    }
    return least - nodes->cover;
}

/* Beside a crease, and on and off an edge, two meetings can lie closer together than the nodes do. */
static bool is_explained(const pairing *pair, const meetings *known, const struct seed *seed) {
    if (pair->solid[0]->nodes.has_creases || pair->solid[1]->nodes.has_creases) return false;
    for (const meeting *old = known->items; old < known->items + known->count; old++) {
        if (seed->on_edge && old->is_off_edges[seed->owner]) continue;
        double range = seed->spacing + fabs(old->gap) / 2;
        if (old->gap <= seed->distance && vec_norm2(vec_sub(seed->point, old->point)) < range * range) return true;
    }
    return false;
}

double search_all(const pairing *pair, double margin, meetings *known) {
    bool one_meeting = has_one_meeting(pair);
    if (one_meeting && known->count) return margin;
    seeds list;
    list.count = 0;
    for (int owner = 0; owner < 2; owner++) {
        double bound = seed_from(pair, owner, margin, &list);
        if (bound >= margin) return bound;
    }
    for (int k = 0; k < list.count; k++) {
        meeting found;
        if (is_explained(pair, known, &list.items[k]) || !descend(pair, list.items[k].point, &found)) continue;
        add_meeting(pair, known, &found);
        if (one_meeting) break;
    }
    return margin;
}
