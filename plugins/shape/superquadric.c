/* ((|x/a|^m + |y/b|^m)^(n/m) + |z/c|^n)^(1/n) = 1. The left side is one norm within another, and the furthest point in
 * a direction is the gradient of the same with the dual exponents. */
#include <scree/shape.h>

typedef struct superquadric {
    scree_vec size;
    double blockiness, section_blockiness, scale;
    scree_vec half, inverse;
    double exponents[2], duals[2]; /* in the section, and along z */
} superquadric;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(superquadric, size), SCREE_SIZE, "m", SCREE_POSITIVE, .help = "its whole lengths along x, y and z"},
    {SCREE_PARAM(superquadric, blockiness), SCREE_NUMBER, NULL, SCREE_BETWEEN, 2, 16, .fallback = "2",
     .help = "the exponent: 2 is an ellipsoid, and more is nearer a box"},
    {SCREE_PARAM(superquadric, section_blockiness), SCREE_NUMBER, NULL, SCREE_BETWEEN, 2, 16,
     .fallback = SCREE_OPTIONAL, .help = "that of its sections across z, if it differs; 2 makes them round"},
    {SCREE_SCALE(superquadric)},
    {0}};

/* The norm of two numbers, and its two slopes. Its Hessian is `bend` times (t, -s) times itself, over the cube of the
 * larger number. */
typedef struct norm {
    double value, by_s, by_t, bend;
} norm;

static norm norm_of(double s, double t, double exponent) {
    bool s_is_larger = fabs(s) >= fabs(t);
    double larger = scree_max(fabs(s_is_larger ? s : t), SCREE_TINY), ratio = fabs(s_is_larger ? t : s) / larger;
    double power = exponent == 2 ? ratio : pow(ratio, exponent - 1), sum = 1 + power * ratio;
    double root = exponent == 2 ? sqrt(sum) : pow(sum, 1 / exponent), steep = root / sum, gentle = power * steep;
    double bend = (exponent - 1) * steep * steep * (exponent == 2 ? 1 : power / scree_max(ratio, SCREE_TINY)) / root;
    return (norm){larger * root, copysign(s_is_larger ? steep : gentle, s), copysign(s_is_larger ? gentle : steep, t),
                  bend};
}

static scree_vec each_times(scree_vec a, scree_vec b) { return vec(a.x * b.x, a.y * b.y, a.z * b.z); }

static scree_vec gradient_of(norm section, norm whole) {
    return vec(section.by_s * whole.by_s, section.by_t * whole.by_s, whole.by_t);
}

static scree_vec support(const void *self, scree_vec direction) {
    const superquadric *shape = self;
    scree_vec d = each_times(direction, shape->half);
    norm section = norm_of(d.x, d.y, shape->duals[0]);
    return each_times(gradient_of(section, norm_of(section.value, d.z, shape->duals[1])), shape->half);
}

/* The distance to the tangent plane where the line from the centre leaves the solid. */
static scree_face face_at(const superquadric *shape, scree_vec point, bool with_curvature) {
    scree_vec p = each_times(point, shape->inverse);
    p.z = vec_norm2(p) > 0 ? p.z : 1e-9;
    norm section = norm_of(p.x, p.y, shape->exponents[0]), whole = norm_of(section.value, p.z, shape->exponents[1]);
    scree_vec gradient = each_times(gradient_of(section, whole), shape->inverse);
    double slope = vec_norm(gradient);
    scree_face face = scree_flat_face((whole.value - 1) / slope, vec_scale(gradient, 1 / slope));
    if (!with_curvature) return face;
    double widest = scree_max(scree_max(fabs(p.x), fabs(p.y)), 1e-9),
           tallest = scree_max(scree_max(section.value, fabs(p.z)), 1e-9);
    scree_vec round = vec_across(each_times(vec(p.y / widest, -p.x / widest, 0), shape->inverse), face.normal);
    scree_vec over = vec_across(
        each_times(vec_scale(vec(p.z * section.by_s, p.z * section.by_t, -section.value), 1 / tallest), shape->inverse),
        face.normal);
    face.curvature = sym_step(sym_scale(sym_outer(round), whole.by_s * section.bend / (widest * slope)),
                              whole.bend / (scree_max(tallest, 0.125) * slope), sym_outer(over));
    return face;
}

static void distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                      double *distance) {
    for (size_t i = 0; i < count; i++) distance[i] = face_at(self, vec(x[i], y[i], z[i]), false).distance;
}

static int faces(const void *self, scree_vec point, scree_face *faces) {
    faces[0] = face_at(self, point, true);
    return 1;
}

static double beta(double a, double b) { return tgamma(a) * tgamma(b) / tgamma(a + b); }

/* The integral of |x|^i |y|^j |z|^k over the solid with half-lengths of 1. */
static double moment(const superquadric *shape, double i, double j, double k) {
    double m = shape->exponents[0], n = shape->exponents[1];
    return 8 / (m * n * (i + j + 2)) * beta((i + 1) / m, (j + 1) / m) * beta((k + 1) / n, (i + j + 2) / n + 1);
}

/* The furthest point of a section, and then of the profile through it, each by Hölder's inequality. */
static double furthest(double a, double b, double exponent) {
    return exponent > 2.001 ? norm_of(a, b, 2 * exponent / (exponent - 2)).value : 1.0002 * scree_max(a, b);
}

static bool prepare(void *self, const void *nominal, scree_shape_facts *facts, scree_error *error) {
    (void)nominal, (void)error;
    superquadric *shape = self;
    scree_vec h = shape->half = vec_scale(shape->size, shape->scale / 2);
    shape->inverse = vec(1 / h.x, 1 / h.y, 1 / h.z);
    shape->exponents[0] = isnan(shape->section_blockiness) ? shape->blockiness : shape->section_blockiness;
    shape->exponents[1] = shape->blockiness;
    for (int k = 0; k < 2; k++) shape->duals[k] = shape->exponents[k] / (shape->exponents[k] - 1);
    double stretch = h.x * h.y * h.z, width = 2 * scree_min(h.x, scree_min(h.y, h.z));
    double xx = h.x * h.x * moment(shape, 2, 0, 0), yy = h.y * h.y * moment(shape, 0, 2, 0),
           zz = h.z * h.z * moment(shape, 0, 0, 2);
    *facts = (scree_shape_facts){{vec_scale(h, -1), h},
                                 stretch * moment(shape, 0, 0, 0),
                                 .inertia = sym_scale(sym_diagonal(yy + zz, xx + zz, xx + yy), stretch),
                                 .reach = furthest(furthest(h.x, h.y, shape->exponents[0]), h.z, shape->exponents[1]),
                                 .width = width,
                                 .thickness = width,
                                 .flattens = scree_max(shape->exponents[0], shape->exponents[1]) > 2.5};
    return true;
}

static const scree_faces_table FACES = {faces};
static const scree_support_table SUPPORT = {support};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {SCREE_SUPPORT, &SUPPORT}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "superquadric", SCREE_VERSION,
                                   "an ellipsoid, a rounded tablet or a rounded box", PARAMS, sizeof(superquadric),
                                   ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
