/* A convex hull whose faces are whole polygons. */
#ifndef HULL_H
#define HULL_H

#include <scree/mesh.h>

typedef struct hull_face {
    scree_vec normal;
    double offset;       /* of its plane from the origin */
    size_t begin, count; /* in `corners`, anticlockwise from outside */
} hull_face;

/* A face at a vertex, and the next vertex round it. */
typedef struct hull_link {
    uint32_t face, neighbour;
} hull_link;

typedef struct hull {
    scree_mesh mesh; /* the vertices, and the faces as fans of triangles */
    size_t face_count;
    hull_face *faces;
    uint32_t *corners;
    size_t *first_link; /* vertex v has the links from [v] up to [v + 1] */
    hull_link *links;
} hull;

/* Release the hull even after a failure. */
bool hull_build(hull *made, const scree_vec *points, size_t count, scree_error *error);
void hull_release(hull *made);

#endif
