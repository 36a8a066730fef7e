#include "half_space.h"

typedef struct outlet {
    half_space plane;
    scree_box region;
} outlet;

static const scree_param PARAMS[] = {
    {SCREE_KEY("point", outlet, plane.point), SCREE_VECTOR, "m", .fallback = SCREE_OPTIONAL,
     .help = "on a plane; it takes each particle whose centre is behind that", .example = "[0, 0, 0]"},
    {SCREE_KEY("normal", outlet, plane.normal), SCREE_VECTOR, .fallback = SCREE_OPTIONAL,
     .help = "towards the particles; by default [0, 0, 1]"},
    {SCREE_PARAM(outlet, region), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = scree_box_fields,
     .help = "or a box that takes them"},
    {0}};

static void distances(const void *self, size_t count, const double *x, const double *y, const double *z,
                      double *distance) {
    const outlet *sink = self;
    for (size_t i = 0; i < count; i++)
        distance[i] = isnan(sink->region.min.x) ? half_space_distance(&sink->plane, vec(x[i], y[i], z[i]))
                                                : box_beyond(sink->region, vec(x[i], y[i], z[i]));
}
SCREE_ON_DEVICE(distances, outlet)

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host;
    outlet *sink = self;
    const bool is_box = !isnan(sink->region.min.x);
    if (is_box != (isnan(sink->plane.point.x) != 0) || (is_box && !isnan(sink->plane.normal.x)))
        return scree_fail(error, "give either a 'point' and perhaps a 'normal', or a 'region'");
    if (is_box && !(box_least_side(sink->region) > 0))
        return scree_fail(error, "the region's 'max' must be above its 'min'");
    if (vec_norm2(sink->plane.normal) == 0) return scree_fail(error, "'normal' must not be zero");
    sink->plane.normal = isnan(sink->plane.normal.x) ? vec(0, 0, 1) : vec_unit(sink->plane.normal);
    layout->outlet = distances, layout->extent = is_box ? sink->region : half_space_extent(&sink->plane);
    return true;
}

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "outlet", SCREE_VERSION,
                                         "removes the particles that reach it; outflow.csv has the flow rate", PARAMS,
                                         sizeof(outlet)},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
