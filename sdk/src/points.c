#include <scree/points.h>

/* In units of the finest feature: between these distances, two points go from sharing one weight to each having its
 * own. */
static const double ONE_POINT = 0.02, TWO_POINTS = 0.2;

scree_principal scree_in_plane(scree_sym tensor, scree_vec normal) {
    scree_vec u = vec_perpendicular(normal), v = vec_cross(normal, u);
    double uu = sym_form(tensor, u), vv = sym_form(tensor, v), uv = vec_dot(u, sym_apply(tensor, v));
    double mean = (uu + vv) / 2, radius = sqrt((uu - vv) * (uu - vv) / 4 + uv * uv), low = mean - radius;
    scree_vec direction = uu > vv ? vec_step(vec_scale(u, uv), low - uu, v) : vec_step(vec_scale(v, uv), low - vv, u);
    return (scree_principal){low, mean + radius, vec_norm2(direction) > 0 ? vec_unit(direction) : u};
}

void scree_set_roll(scree_vec roll[2], scree_sym bend, scree_vec normal, double size, double bluntness) {
    scree_principal axes = scree_in_plane(bend, normal);
    roll[0] = vec_scale(axes.direction, sqrt(bluntness / scree_max(axes.low, SCREE_LEAST_BEND / size)));
    roll[1] =
        vec_scale(vec_cross(normal, axes.direction), sqrt(bluntness / scree_max(axes.high, SCREE_LEAST_BEND / size)));
}

/* Shares of the corners that sum to 1 and whose centre is the deepest point, by moving least squares. If that point is
 * at a corner, the whole share is that corner's. */
static void interpolate(const scree_point *points, int count, double extent, double *shares) {
    scree_vec mean = {0}, arms[SCREE_MAX_POINTS];
    double total = 0;
    for (int k = 1; k < count; k++) {
        arms[k] = vec_scale(vec_across(vec_sub(points[k].position, points[0].position), points[0].normal), 1 / extent);
        total += shares[k] = points[k].weight / (vec_norm2(arms[k]) + 1e-6);
        mean = vec_step(mean, shares[k], arms[k]);
    }
    mean = vec_scale(mean, 1 / total);
    scree_sym scatter = sym_diagonal(0.01, 0.01, 0.01); /* corners in a line say nothing across it */
    for (int k = 1; k < count; k++) scatter = sym_step(scatter, shares[k], sym_outer(vec_sub(arms[k], mean)));
    scree_vec slope = sym_apply(sym_inverse(scatter), mean);
    for (int k = 1; k < count; k++) shares[k] *= 1 / total - vec_dot(slope, vec_sub(arms[k], mean));
}

void scree_weigh_patch(scree_point *points, int count, double spread) {
    double extent = 0, shares[SCREE_MAX_POINTS] = {0};
    points[0].weight = 1;
    for (int i = 1; i < count; i++) {
        double crowd = 0;
        for (int j = 1; j < count; j++) {
            double distance = vec_distance(points[i].position, points[j].position);
            crowd += 1 - scree_ramp(distance, spread / 4, 2 * spread), extent = scree_max(extent, distance);
        }
        points[i].weight = 1 / crowd;
    }
    double width = scree_ramp(extent, 1.5 * spread, 2.5 * spread);
    if (width > 0) interpolate(points, count, extent, shares);
    for (int k = 1; k < count; k++)
        points[k].weight = width * scree_clamp(points[k].weight - shares[k], 0, 1.25 * points[k].weight);
}

void scree_share_weights(scree_point *points, const uint8_t *patches, int count, double finest_feature,
                         double tolerance) {
    double crowd[SCREE_MAX_POINTS];
    for (int i = 0; i < count; i++) {
        crowd[i] = 0;
        double own = 0, depth = scree_max(-points[i].gap, 0) + tolerance;
        for (int j = 0; j < count; j++) {
            double close = 1 - scree_ramp(vec_distance(points[i].position, points[j].position) / finest_feature,
                                          ONE_POINT, TWO_POINTS);
            double as_deep = scree_clamp(1 - (points[j].gap - points[i].gap) / scree_max(depth, SCREE_TINY), 0, 1);
            double alike =
                points[j].weight * as_deep * close * scree_ramp(vec_dot(points[i].normal, points[j].normal), 0.7, 0.95);
            crowd[i] += alike, own += patches[i] == patches[j] ? alike : 0;
        }
        crowd[i] /= scree_max(own, 1); /* a patch has settled its own weights */
    }
    for (int i = 0; i < count; i++) points[i].weight /= scree_max(crowd[i], 1);
}
