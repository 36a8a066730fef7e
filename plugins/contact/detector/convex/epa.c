/* The expanding polytope algorithm. A hull of points of the difference lies within it, so no direction can be better
 * than the hull's nearest face. That face is pushed out until it is as far as the best direction found. */
#include "convex.h"

enum { MAX_VERTICES = 160, MAX_FACES = 2 * MAX_VERTICES };
/* Of the size. A face this close to a new point goes too, so that no face without area is made. */
static const double COPLANAR = 1e-12;

typedef struct face {
    scree_vec normal;
    double distance; /* negative while the origin is still outside */
    uint8_t corners[3];
} face;

typedef struct hull {
    int vertex_count, face_count;
    scree_vec vertices[MAX_VERTICES];
    face faces[MAX_FACES];
} hull;

static bool add_face(hull *inner, int a, int b, int c) {
    const scree_vec *v = inner->vertices;
    /* The edge of the old hull is the short one, so it is taken as it is. */
    scree_vec normal = vec_unit(vec_cross(vec_sub(v[b], v[a]), vec_sub(v[c], v[a])));
    if (inner->face_count == MAX_FACES || !(vec_norm2(normal) > 0.5)) return false;
    inner->faces[inner->face_count++] = (face){normal, vec_dot(normal, v[a]), {(uint8_t)a, (uint8_t)b, (uint8_t)c}};
    return true;
}

/* The point that is furthest from `from`, along the direction or against it. */
static scree_vec far_from(pairing *pair, scree_vec from, scree_vec direction) {
    scree_vec ahead = probe(pair, direction), behind = probe(pair, vec_scale(direction, -1));
    return vec_dot(vec_sub(vec_middle(ahead, behind), from), direction) >= 0 ? ahead : behind;
}

/* Fails if the difference is flat, as that of two segments is. Its plane's normal has then been tried. */
static bool begin(pairing *pair, hull *inner) {
    scree_vec *v = inner->vertices, normal = pair->normal;
    v[0] = probe(pair, normal), v[1] = probe(pair, vec_scale(normal, -1));
    v[2] = far_from(pair, v[0], vec_perpendicular(vec_distance(v[1], v[0]) > 0 ? vec_sub(v[1], v[0]) : normal));
    scree_vec up = vec_unit(vec_cross(vec_sub(v[1], v[0]), vec_sub(v[2], v[0])));
    if (!(vec_norm2(up) > 0.5)) return false;
    v[3] = far_from(pair, v[0], up);
    double height = vec_dot(vec_sub(v[3], v[0]), up);
    int b = height > 0 ? 2 : 1, c = 3 - b;
    inner->vertex_count = 4, inner->face_count = 0;
    return fabs(height) > pair->precision && add_face(inner, 0, b, c) && add_face(inner, b, 0, 3) &&
           add_face(inner, c, b, 3) && add_face(inner, 0, c, 3);
}

/* Replaces the faces that see the point by a fan from their outline. */
static bool expand(hull *inner, scree_vec point, double coplanar) {
    uint8_t outline[3 * MAX_FACES][2];
    int edge_count = 0, kept = 0;
    for (int f = 0; f < inner->face_count; f++) {
        const face *seen = &inner->faces[f];
        if (vec_dot(seen->normal, point) < seen->distance - coplanar) {
            if (kept++ < f) inner->faces[kept - 1] = *seen;
            continue;
        }
        for (int k = 0; k < 3; k++) {
            uint8_t from = seen->corners[k], to = seen->corners[(k + 1) % 3];
            int twin = 0;
            while (twin < edge_count && (outline[twin][0] != to || outline[twin][1] != from)) twin++;
            if (twin < edge_count)
                edge_count--, outline[twin][0] = outline[edge_count][0], outline[twin][1] = outline[edge_count][1];
            else outline[edge_count][0] = from, outline[edge_count++][1] = to;
        }
    }
    inner->face_count = kept, inner->vertices[inner->vertex_count++] = point;
    for (int k = 0; k < edge_count; k++)
        if (!add_face(inner, outline[k][0], outline[k][1], inner->vertex_count - 1)) return false;
    return edge_count > 0;
}

void epa_search(pairing *pair, double margin) {
    hull inner;
    if (!begin(pair, &inner)) return;
    while (inner.vertex_count < MAX_VERTICES) {
        const face *nearest = inner.faces;
        for (const face *other = inner.faces + 1; other < inner.faces + inner.face_count; other++)
            if (other->distance < nearest->distance) nearest = other;
        if (nearest->distance >= pair->depth - margin) return;
        scree_vec point = probe(pair, nearest->normal);
        if (nearest->distance >= pair->depth - margin || pair->depth < 0 ||
            !expand(&inner, point, COPLANAR * pair->size))
            return;
    }
}
