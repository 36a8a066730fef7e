/* The smooth faces of a solid near a point: from the shape if it offers them, or else by probing its distances. */
#include <scree/solid.h>

/* In units of the thinnest wall. Probes go deep enough to see a face that is about to matter, but stay clear of the
 * far side. The stencil is small enough seldom to straddle the ridge between two faces. */
static const double PROBE_DEPTH = 0.08, STENCIL = 2e-4;

scree_vec scree_move_onto_faces(const scree_face *faces, int count, double distance) {
    scree_vec move = {0}, used[3];
    int rank = 0;
    for (int k = 0; k < count && rank < 3; k++) {
        scree_vec fresh = faces[k].normal;
        for (int j = 0; j < rank; j++) fresh = vec_across(fresh, used[j]);
        double length = vec_norm(fresh);
        if (length < 0.2) continue;
        used[rank] = vec_scale(fresh, 1 / length);
        move = vec_step(move, (distance - faces[k].distance - vec_dot(faces[k].normal, move)) / length, used[rank++]);
    }
    return move;
}

static scree_face differentiate(const scree_solid *solid, scree_vec at, double h) {
    enum { COUNT = 10 };
    static const double dx[COUNT] = {0, 1, -1, 0, 0, 0, 0, 1, 1, 0}, dy[COUNT] = {0, 0, 0, 1, -1, 0, 0, 1, 0, 1},
                        dz[COUNT] = {0, 0, 0, 0, 0, 1, -1, 0, 1, 1};
    double x[COUNT], y[COUNT], z[COUNT], d[COUNT];
    for (int k = 0; k < COUNT; k++) x[k] = at.x + h * dx[k], y[k] = at.y + h * dy[k], z[k] = at.z + h * dz[k];
    scree_solid_distances(solid, COUNT, x, y, z, d);
    scree_sym second = sym(d[1] + d[2] - 2 * d[0], d[3] + d[4] - 2 * d[0], d[5] + d[6] - 2 * d[0],
                           d[7] - d[1] - d[3] + d[0], d[8] - d[1] - d[5] + d[0], d[9] - d[3] - d[5] + d[0]);
    return (scree_face){d[0], vec_unit(vec(d[1] - d[2], d[3] - d[4], d[5] - d[6])), sym_scale(second, 1 / (h * h))};
}

/* A stencil across a ridge shows a huge curvature. */
static bool straddles(const scree_face *face, double h) {
    scree_sym c = face->curvature;
    return (fabs(c.xx) + fabs(c.yy) + fabs(c.zz) + fabs(c.xy) + fabs(c.xz) + fabs(c.yz)) * h > 0.005;
}

/* The face seen from `at`, continued to `point`. */
static scree_face probe(const scree_solid *solid, scree_vec at, scree_vec point) {
    double h = STENCIL * solid->facts.thickness;
    scree_face face = differentiate(solid, at, h);
    for (int attempt = 0; attempt < 6 && straddles(&face, h); attempt++) {
        at = vec_step(at, 8 * h, vec_with(vec(0.31, 0.17, 0.43), attempt % 3, -1));
        face = differentiate(solid, at, h);
    }
    if (straddles(&face, h)) face.curvature = sym_diagonal(0, 0, 0);
    scree_vec back = vec_sub(point, at), turn = sym_apply(face.curvature, back);
    face.distance += vec_dot(back, vec_step(face.normal, 0.5, turn));
    face.normal = vec_unit(vec_add(face.normal, turn));
    return face;
}

/* Sinking below the faces found so far uncovers the next one. */
int scree_probe_faces(const scree_solid *solid, scree_vec point, scree_face *faces) {
    double depth = PROBE_DEPTH * solid->facts.thickness;
    scree_face outer = differentiate(solid, point, STENCIL * solid->facts.thickness);
    /* Outside an edge the distance is rounded, and belongs to neither face. */
    faces[0] = probe(solid, vec_step(point, -scree_max(outer.distance + depth / 8, 0), outer.normal), point);
    int count = 1;
    while (count < 3 && outer.distance > -depth) {
        scree_vec at = vec_add(point, scree_move_onto_faces(faces, count, -depth));
        if (scree_solid_distance(solid, at) < -0.95 * depth) break;
        faces[count] = probe(solid, at, point);
        for (int k = 0; k < count; k++)
            if (vec_dot(faces[k].normal, faces[count].normal) > 0.98) return count;
        count++;
    }
    return count;
}

#ifndef SCREE_DEVICE
int scree_solid_faces(const scree_solid *solid, scree_vec point, scree_face faces[SCREE_MAX_FACES]) {
    return solid->faces ? solid->faces(solid->self, point, faces) : scree_probe_faces(solid, point, faces);
}
#endif

scree_face scree_solid_nearest_part(const scree_solid *solid, scree_vec point) {
    scree_face faces[SCREE_MAX_FACES];
    int count = scree_solid_faces(solid, point, faces), nearest = 0;
    for (int k = 1; k < count; k++)
        if (faces[k].distance > faces[nearest].distance) nearest = k;
    /* It is an edge if the foot of the perpendicular lies past another face. */
    for (int k = 0; k < count && faces[nearest].distance > 0; k++) {
        if (k == nearest ||
            faces[k].distance <= faces[nearest].distance * vec_dot(faces[k].normal, faces[nearest].normal))
            continue;
        scree_vec to_edge = scree_move_onto_faces((scree_face[]){faces[nearest], faces[k]}, 2, 0);
        return scree_flat_face(vec_norm(to_edge), vec_unit(vec_scale(to_edge, -1)));
    }
    return faces[nearest];
}
