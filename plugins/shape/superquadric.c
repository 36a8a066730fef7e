/* ((|x/a|^m + |y/b|^m)^(n/m) + |z/c|^n)^(1/n) = 1. The left side is one norm within another, and the furthest point in
 * a direction is the gradient of the same with the dual exponents. */
#include <scree/shape.h>

typedef struct superquadric {
    scree_vec size;
    double blockiness, section_blockiness, scale;
    scree_vec half, inverse;
    double exponents[2], duals[2]; /* in the section, and along z */
    scree_shape_facts facts;
} superquadric;

static const double NEAR_FLAT = 0.02; /* radians */

static const scree_param PARAMS[] = {
    {SCREE_PARAM(superquadric, size), SCREE_SIZE, "m", SCREE_POSITIVE, .help = "its whole lengths along x, y and z",
     .example = "[12 mm, 10 mm, 7 mm]"},
    {SCREE_PARAM(superquadric, blockiness), SCREE_NUMBER, NULL, SCREE_BETWEEN, 2, 16, .fallback = "2",
     .help = "the exponent: 2 is an ellipsoid, and more is nearer a box", .example = "4"},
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

/* One norm within another, of a vector whose parts are first stretched. */
typedef struct nest {
    scree_vec stretch, stretched, gradient;
    norm section, whole;
} nest;

static nest nest_at(scree_vec vector, scree_vec stretch, const double exponents[2]) {
    nest made = {stretch, vec_times(vector, stretch)};
    made.section = norm_of(made.stretched.x, made.stretched.y, exponents[0]);
    made.whole = norm_of(made.section.value, made.stretched.z, exponents[1]);
    made.gradient = vec_times(
        vec(made.section.by_s * made.whole.by_s, made.section.by_t * made.whole.by_s, made.whole.by_t), stretch);
    return made;
}

/* Its Hessian, in the plane across `normal`. On the axis, every way round it is alike. */
static scree_sym hessian(const nest *at, scree_vec normal) {
    scree_vec p = at->stretched;
    double widest = scree_max(fabs(p.x), fabs(p.y)), tallest = scree_max(at->section.value, fabs(p.z));
    scree_vec round = vec(p.y / widest, -p.x / widest, 0),
              over = vec_scale(vec(p.z * at->section.by_s, p.z * at->section.by_t, -at->section.value), 1 / tallest);
    return sym_step(sym_scale(sym_outer(vec_across(vec_times(round, at->stretch), normal)),
                              at->whole.by_s * at->section.bend / widest),
                    at->whole.bend / tallest, sym_outer(vec_across(vec_times(over, at->stretch), normal)));
}

/* The Hessian has no one value on the axis, so a vector there is moved off it by a hair of `length`. */
static scree_vec off_axis(scree_vec vector, double length) {
    return fabs(vector.x) + fabs(vector.y) > 1e-12 * length ? vector : vec(1e-12 * length, 0, vector.z);
}

static scree_vec support(const void *self, scree_vec direction) {
    const superquadric *shape = self;
    return nest_at(direction, shape->half, shape->duals).gradient;
}

static void feature(const void *self, scree_vec direction, double slope, scree_feature *found) {
    const superquadric *shape = self;
    nest at = nest_at(off_axis(direction, 1), shape->half, shape->duals);
    scree_sym radii = hessian(&at, direction);
    double nearest = scree_min(fabs(direction.z), scree_min(fabs(direction.x), fabs(direction.y)));
    /* It flattens where its normal comes to lie in one of its planes of symmetry. */
    if (shape->facts.flattens && nearest < NEAR_FLAT && (nearest < 1e-9 || sym_trace(radii) > shape->facts.width))
        scree_probe_feature(&(scree_probed){self, support, &shape->facts}, direction, slope, found);
    else scree_point_feature(found, SCREE_SURFACE, at.gradient, radii);
}

/* The distance is that to the tangent plane where the line from the centre leaves the solid. */
static void distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                      double *distance) {
    const superquadric *shape = self;
    for (size_t i = 0; i < count; i++) {
        nest at = nest_at(off_axis(vec(x[i], y[i], z[i]), shape->half.x), shape->inverse, shape->exponents);
        distance[i] = (at.whole.value - 1) / vec_norm(at.gradient);
    }
}
SCREE_ON_DEVICE(distances, superquadric)

static int faces(const void *self, scree_vec point, scree_face *faces) {
    const superquadric *shape = self;
    nest at = nest_at(off_axis(point, shape->half.x), shape->inverse, shape->exponents);
    double steepness = vec_norm(at.gradient);
    scree_vec normal = vec_scale(at.gradient, 1 / steepness);
    faces[0] = (scree_face){(at.whole.value - 1) / steepness, normal,
                            sym_scale(hessian(&at, normal), scree_min(8 * at.whole.value, 1) / steepness)};
    return 1;
}
SCREE_ON_DEVICE(faces, superquadric)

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
    *facts = shape->facts =
        (scree_shape_facts){{vec_scale(h, -1), h},
                            stretch * moment(shape, 0, 0, 0),
                            .inertia = sym_scale(sym_diagonal(yy + zz, xx + zz, xx + yy), stretch),
                            .reach = furthest(furthest(h.x, h.y, shape->exponents[0]), h.z, shape->exponents[1]),
                            .width = width,
                            .thickness = width,
                            .flattens = scree_max(shape->exponents[0], shape->exponents[1]) > 2.5};
    return true;
}

static const scree_faces_table FACES = {faces};
static const scree_support_table SUPPORT = {support, feature};
static const scree_ability ABILITIES[] = {{SCREE_FACES, &FACES}, {SCREE_SUPPORT, &SUPPORT}, {0}};
static const scree_shape SHAPE = {{sizeof SHAPE, SCREE_SHAPE, "superquadric", SCREE_VERSION,
                                   "an ellipsoid, a rounded tablet or a rounded box", PARAMS, sizeof(superquadric),
                                   ABILITIES},
                                  prepare,
                                  distances};

SCREE_EXPORT(&SHAPE.plugin);
