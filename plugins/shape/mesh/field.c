#include "field.h"

/* The point in units of cells, kept `margin` cells inside the lattice. `outside` gets what that took off. */
static scree_vec in_cells(const lattice *nodes, scree_vec point, double margin, scree_vec *outside) {
    scree_vec at = vec_scale(vec_sub(point, nodes->origin), 1 / nodes->spacing);
    scree_vec last = vec(nodes->size[0] - 1 - margin, nodes->size[1] - 1 - margin, nodes->size[2] - 1 - margin);
    scree_vec inside = vec_min(vec_max(at, vec(margin, margin, margin)), last);
    *outside = vec_scale(vec_sub(at, inside), nodes->spacing);
    return inside;
}

static double blend(double a, double b, double share) { return a + share * (b - a); }

double field_distance(const field *grid, scree_vec point) {
    scree_vec outside, at = in_cells(&grid->nodes, point, 0.01, &outside);
    int i = (int)at.x, j = (int)at.y, k = (int)at.z;
    size_t row = lattice_stride(&grid->nodes, 1), layer = lattice_stride(&grid->nodes, 2);
    const float *low = grid->whole + i + (size_t)j * row + (size_t)k * layer, *high = low + layer;
    double x = at.x - i, y = at.y - j;
    double distance = blend(blend(blend(low[0], low[1], x), blend(low[row], low[row + 1], x), y),
                            blend(blend(high[0], high[1], x), blend(high[row], high[row + 1], x), y), at.z - k);
    double beyond = vec_norm2(outside);
    return beyond > 0 ? sqrt(distance * distance + beyond) : distance;
}

/* A quadratic B-spline through three coefficients, with its first and second derivative. */
typedef struct curve {
    double value, slope, bend;
} curve;

static inline curve spline(double before, double middle, double after, double offset) {
    double bend = before - 2 * middle + after, slope = (after - before) / 2;
    return (curve){middle + slope * offset + bend * (0.125 + offset * offset / 2), slope + bend * offset, bend};
}

static scree_face evaluate(const lattice *nodes, const float *centre, scree_vec offset) {
    ptrdiff_t row = (ptrdiff_t)lattice_stride(nodes, 1), layer = (ptrdiff_t)lattice_stride(nodes, 2);
    curve value[3], slope[3], bend[3]; /* along y, of the value, slope and bend along x */
    for (int k = 0; k < 3; k++) {
        curve x[3];
        for (int j = 0; j < 3; j++) {
            const float *at = centre + (j - 1) * row + (k - 1) * layer;
            x[j] = spline(at[-1], at[0], at[1], offset.x);
        }
        value[k] = spline(x[0].value, x[1].value, x[2].value, offset.y);
        slope[k] = spline(x[0].slope, x[1].slope, x[2].slope, offset.y);
        bend[k] = spline(x[0].bend, x[1].bend, x[2].bend, offset.y);
    }
    double z = offset.z, h = nodes->spacing;
    curve f = spline(value[0].value, value[1].value, value[2].value, z),
          fx = spline(slope[0].value, slope[1].value, slope[2].value, z);
    curve fy = spline(value[0].slope, value[1].slope, value[2].slope, z);
    scree_sym second = sym(spline(bend[0].value, bend[1].value, bend[2].value, z).value,
                           spline(value[0].bend, value[1].bend, value[2].bend, z).value, f.bend,
                           spline(slope[0].slope, slope[1].slope, slope[2].slope, z).value, fx.slope, fy.slope);
    scree_vec gradient = vec(fx.value, fy.value, f.slope);
    double steepness = vec_norm(gradient), length = scree_max(steepness / h, 0.5); /* under 1 on a ridge */
    return (scree_face){f.value / length, steepness > 0 ? vec_scale(gradient, 1 / steepness) : vec(0, 0, 1),
                        sym_scale(second, 1 / (h * h * length))};
}

int field_faces(const field *grid, scree_vec point, double band, scree_face *faces) {
    scree_vec outside, at = in_cells(&grid->nodes, point, 1, &outside);
    int i = (int)(at.x + 0.5), j = (int)(at.y + 0.5), k = (int)(at.z + 0.5), count = 0;
    size_t node = (size_t)i + (size_t)j * lattice_stride(&grid->nodes, 1) + (size_t)k * lattice_stride(&grid->nodes, 2);
    for (int f = 0; f < grid->face_count; f++) {
        int ahead = 0;
        bool is_far = false;
        for (int g = 0; g < grid->face_count; g++) {
            float lead = grid->faces[g][node] - grid->faces[f][node];
            ahead += lead > 0 || (lead == 0 && g < f), is_far |= lead > band;
        }
        if (is_far || ahead >= SCREE_MAX_FACES) continue;
        scree_face face = evaluate(&grid->nodes, grid->faces[f] + node, vec_sub(at, vec(i, j, k)));
        face.distance += vec_dot(face.normal, outside);
        faces[count++] = face;
    }
    return count;
}
