#include "half_space.h"

static const scree_param PARAMS[] = {
    {SCREE_PARAM(half_space, point), SCREE_VECTOR, "m", .fallback = "[0, 0, 0]", .help = "any point on it"},
    {SCREE_PARAM(half_space, normal), SCREE_VECTOR, .fallback = "[0, 0, 1]", .help = "towards the particles"},
    {0}};

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host;
    half_space *plane = self;
    if (vec_norm2(plane->normal) == 0) return scree_fail(error, "'normal' must not be zero");
    plane->normal = vec_unit(plane->normal);
    add_half_space(layout, plane);
    layout->extent = half_space_extent(plane);
    return true;
}

static const scree_boundary BOUNDARY = {
    {sizeof BOUNDARY, SCREE_BOUNDARY, "plane", SCREE_VERSION, "an endless flat wall", PARAMS, sizeof(half_space)},
    build};

SCREE_EXPORT(&BOUNDARY.plugin);
