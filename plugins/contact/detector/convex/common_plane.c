/* Cundall's common plane: tilt a plane between the solids four ways, keep what widens the gap, and halve the tilt when
 * nothing does. On its own that sticks wherever the plane lies along an edge. So before halving, the plane is also laid
 * on the edges and faces through the corners that the tilts turned up, and tilted about each such edge. */
#include "convex.h"

static const double FINEST_TILT = 1e-4; /* radians */
static const double TWIST = 0.7;        /* radians: each round's four ways are turned from the last one's */
enum { MAX_ROUNDS = 200, WAYS = 4 };

static void tilt_about_edge(pairing *pair, scree_vec normal, scree_vec from, scree_vec to, double step) {
    scree_vec edge = vec_unit(vec_sub(to, from)), laid = vec_unit(vec_across(normal, edge)),
              way = vec_cross(laid, edge);
    if (!(vec_norm2(way) > 0.5)) return;
    probe(pair, laid);
    probe(pair, vec_unit(vec_step(laid, -copysign(step, vec_dot(from, way)), way)));
}

static void lay_on_face(pairing *pair, scree_vec normal, scree_vec a, scree_vec b, scree_vec c) {
    scree_vec face = vec_unit(vec_cross(vec_sub(b, a), vec_sub(c, a)));
    if (vec_norm2(face) > 0.5) probe(pair, vec_scale(face, copysign(1, vec_dot(face, normal))));
}

void tilt_common_plane(pairing *pair, double step) {
    scree_vec way = vec_perpendicular(pair->normal);
    for (int round = 0; round < MAX_ROUNDS && step > FINEST_TILT; round++) {
        const scree_vec normal = pair->normal;
        const double enough = pair->depth - pair->precision;
        scree_vec corners[WAYS];
        way = vec_unit(vec_step(vec_scale(vec_across(way, normal), cos(TWIST)), sin(TWIST), vec_cross(normal, way)));
        for (int k = 0; k < WAYS; k++, way = vec_cross(normal, way))
            corners[k] = probe(pair, vec_unit(vec_step(normal, step, way)));
        if (pair->depth < enough) continue;
        for (int k = 0; k < WAYS; k++) {
            lay_on_face(pair, normal, corners[k], corners[(k + 1) % WAYS], corners[(k + 2) % WAYS]);
            for (int other = 0; other < k; other++) tilt_about_edge(pair, normal, corners[other], corners[k], step);
        }
        if (!(pair->depth < enough)) step /= 2;
    }
}
