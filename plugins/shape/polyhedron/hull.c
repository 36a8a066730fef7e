#include "hull.h"

#include <libqhull_r/qhull_ra.h>

#include <stdlib.h>

/* Of the diagonal. Faces this close to one plane are merged, as those of a file in single precision must be. */
#define OPTIONS "qhull C-2e-6 Qs Q12 Pp"

static void copy_face(hull *made, qhT *qh, facetT *facet, const uint32_t *numbers, size_t *corner_count) {
    hull_face *face = &made->faces[made->face_count++];
    *face = (hull_face){vec(facet->normal[0], facet->normal[1], facet->normal[2]), -INFINITY, *corner_count};
    uint32_t *corners = made->corners + face->begin;
    setT *ordered = qh_facet3vertex(qh, facet);
    vertexT *vertex, **vertexp;
    FOREACHvertex_(ordered) corners[face->count++] = numbers[qh_pointid(qh, vertex->point)];
    qh_settempfree(qh, &ordered);
    *corner_count += face->count;

    const scree_vec *v = made->mesh.vertices;
    scree_vec area = {0};
    for (size_t k = 2; k < face->count; k++)
        area =
            vec_add(area, vec_cross(vec_sub(v[corners[k - 1]], v[corners[0]]), vec_sub(v[corners[k]], v[corners[0]])));
    for (size_t low = 0, high = face->count - 1; vec_dot(area, face->normal) < 0 && low < high; low++, high--) {
        uint32_t swapped = corners[low];
        corners[low] = corners[high], corners[high] = swapped;
    }
    for (size_t k = 0; k < face->count; k++) {
        face->offset = scree_max(face->offset, vec_dot(face->normal, v[corners[k]]));
        if (k < 2) continue;
        uint32_t *triangle = made->mesh.triangles[made->mesh.triangle_count++];
        triangle[0] = corners[0], triangle[1] = corners[k - 1], triangle[2] = corners[k];
    }
}

static void link_vertices(hull *made, size_t corner_count) {
    size_t *first = made->first_link;
    for (size_t k = 0; k < corner_count; k++) first[made->corners[k]]++;
    for (size_t v = 0; v < made->mesh.vertex_count; v++) first[v + 1] += first[v];
    for (uint32_t f = 0; f < made->face_count; f++) {
        const uint32_t *corners = made->corners + made->faces[f].begin;
        for (size_t k = 0, count = made->faces[f].count; k < count; k++)
            made->links[--first[corners[k]]] = (hull_link){f, corners[(k + 1) % count]};
    }
}

static bool copy_hull(hull *made, qhT *qh, const scree_vec *points, size_t count) {
    /* By Euler's formula, there are under six corners of faces, and under two triangles, for each vertex. */
    size_t vertices = (size_t)qh->num_vertices, corner_count = 0;
    uint32_t *numbers = calloc(count, sizeof *numbers);
    made->mesh.vertices = calloc(vertices, sizeof *made->mesh.vertices);
    made->mesh.triangles = calloc(2 * vertices, sizeof *made->mesh.triangles);
    made->faces = calloc((size_t)qh->num_facets, sizeof *made->faces);
    made->corners = calloc(6 * vertices, sizeof *made->corners);
    made->links = calloc(6 * vertices, sizeof *made->links);
    made->first_link = calloc(vertices + 1, sizeof *made->first_link);
    bool ok = numbers && made->mesh.vertices && made->mesh.triangles && made->faces && made->corners && made->links &&
              made->first_link;
    if (ok) {
        vertexT *vertex;
        facetT *facet;
        FORALLvertices {
            int id = qh_pointid(qh, vertex->point);
            numbers[id] = (uint32_t)made->mesh.vertex_count,
            made->mesh.vertices[made->mesh.vertex_count++] = points[id];
        }
        FORALLfacets copy_face(made, qh, facet, numbers, &corner_count);
        link_vertices(made, corner_count);
    }
    free(numbers);
    return ok;
}

static bool run_qhull(hull *made, const scree_vec *points, size_t count, double *coordinates, FILE *chatter,
                      scree_error *error) {
    qhT qh;
    qh_zero(&qh, chatter);
    int status = qh_new_qhull(&qh, 3, (int)count, coordinates, False, (char[]){OPTIONS}, NULL, chatter), left, bytes;
    bool ok = status == qh_ERRnone && copy_hull(made, &qh, points, count);
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &left, &bytes);
    if (status == qh_ERRnone || status == qh_ERRmem) return ok || scree_fail(error, "out of memory");
    if (status == qh_ERRsingular || status == qh_ERRinput)
        return scree_fail(error, "the vertices lie in one plane, and enclose no volume");
    return scree_fail(error, "Qhull cannot find the hull (its status is %d); the vertices may lie nearly in one plane",
                      status);
}

bool hull_build(hull *made, const scree_vec *points, size_t count, scree_error *error) {
    if (count < 4) return scree_fail(error, "a polyhedron needs at least 4 vertices, not %zu", count);
    scree_box *box = &made->mesh.box;
    *box = (scree_box){points[0], points[0]};
    for (size_t i = 1; i < count; i++) *box = (scree_box){vec_min(box->min, points[i]), vec_max(box->max, points[i])};
    double *coordinates = malloc(3 * count * sizeof *coordinates);
    double diagonal = scree_max(vec_distance(box->min, box->max), SCREE_TINY);
    for (size_t k = 0; coordinates && k < 3 * count; k++)
        coordinates[k] = vec_get(vec_sub(points[k / 3], vec_middle(box->min, box->max)), (int)(k % 3)) / diagonal;
    FILE *chatter = fopen("/dev/null", "w");
    bool ok = coordinates && chatter ? run_qhull(made, points, count, coordinates, chatter, error)
                                     : scree_fail(error, "out of memory");
    if (chatter) fclose(chatter);
    free(coordinates);
    return ok;
}

void hull_release(hull *made) {
    scree_mesh_release(&made->mesh);
    free(made->faces), free(made->corners), free(made->first_link), free(made->links);
}
