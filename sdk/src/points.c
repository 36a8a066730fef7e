#include <scree/points.h>

static const double TWO_POINTS = 0.2; /* of the finest feature: points this far apart each have their own weight */

static double ramp(double value, double from, double to) {
    if (value <= from) return 0;
    if (value >= to) return 1;
    double t = (value - from) / (to - from);
    return t * t * (3 - 2 * t);
}

/* The patch is flat once a far corner is half as deep as the deepest point. Near corners count only then, for on a
 * curved contact they would just repeat that point. */
static void weigh_corners(double spread, scree_point *points, int count) {
    double deepest = 0, flatness = 0, far[SCREE_MAX_POINTS];
    for (int k = 0; k < count; k++) deepest = scree_min(deepest, points[k].gap);
    for (int k = 1; k < count; k++) {
        far[k] = points[k].gap < 0 ? ramp(vec_norm2(vec_sub(points[k].position, points[0].position)), spread * spread, 4 * spread * spread) : 0;
        flatness = scree_max(flatness, far[k] * ramp(-points[k].gap, 0, -deepest / 2));
    }
    points[0].weight = 1 - flatness;
    for (int k = 1; k < count; k++) points[k].weight = far[k] + (1 - far[k]) * flatness;
}

static bool bears(const scree_point *point) { return point->gap < 0 && point->weight > 0; }

static void share(scree_point *points, int count, double feature) {
    double crowd[SCREE_MAX_POINTS];
    for (int i = 0; i < count; i++) {
        crowd[i] = points[i].weight;
        for (int j = 0; j < i && bears(&points[i]); j++) {
            double square = vec_norm2(vec_sub(points[i].position, points[j].position));
            if (square > TWO_POINTS * TWO_POINTS * feature * feature || !bears(&points[j])) continue;
            double alike = (1 - ramp(sqrt(square), SCREE_ONE_POINT * feature, TWO_POINTS * feature)) * ramp(vec_dot(points[i].normal, points[j].normal), 0.7, 0.95);
            crowd[i] += alike * points[j].weight * scree_min(points[j].gap / points[i].gap, 1);
            crowd[j] += alike * points[i].weight * scree_min(points[i].gap / points[j].gap, 1);
        }
    }
    for (int i = 0; i < count; i++)
        if (crowd[i] > 1) points[i].weight /= crowd[i];
}

void scree_weigh_points(const scree_anchor *anchors, scree_point *points, int count, double finest_feature) {
    for (int begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && anchors[end].patch == anchors[begin].patch) end++;
        if (anchors[begin].spread > 0 && end - begin > 1) weigh_corners(anchors[begin].spread, points + begin, end - begin);
    }
    share(points, count, finest_feature);
}
