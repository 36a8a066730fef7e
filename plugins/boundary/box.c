#include "half_space.h"

typedef struct box {
    scree_vec min, max;
    half_space sides[6];
} box;

static const scree_param PARAMS[] = {
    {SCREE_PARAM(box, min), SCREE_VECTOR, "m", .help = "the lowest corner", .example = "[-50 mm, -50 mm, 0]"},
    {SCREE_PARAM(box, max), SCREE_VECTOR, "m", .help = "the highest corner", .example = "[50 mm, 50 mm, 100 mm]"},
    {0}};

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host;
    box *walls = self;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2;
        if (vec_get(walls->max, axis) <= vec_get(walls->min, axis))
            return scree_fail(error, "'max' must be above 'min' along %c", "xyz"[axis]);
        walls->sides[side] =
            (half_space){side % 2 ? walls->max : walls->min, vec_with(vec(0, 0, 0), axis, side % 2 ? -1 : 1)};
        add_half_space(layout, &walls->sides[side]);
    }
    layout->extent = (scree_box){walls->min, walls->max};
    layout->is_container = true;
    return true;
}

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "box", SCREE_VERSION,
                                         "a closed box, with the particles inside", PARAMS, sizeof(box)},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
