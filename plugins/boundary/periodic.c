#include <scree/boundary.h>

typedef struct periodic {
    unsigned axes;
    scree_vec min, max;
} periodic;

static const char *const AXES[] = {"x", "y", "z", NULL};
static const scree_param PARAMS[] = {{SCREE_PARAM(periodic, axes), SCREE_CHOICES, .fallback = "[x, y, z]",
                                      .choices = AXES, .help = "along which the cell repeats"},
                                     {SCREE_PARAM(periodic, min), SCREE_VECTOR, "m", .help = "the cell's lowest corner",
                                      .example = "[-50 mm, -50 mm, 0]"},
                                     {SCREE_PARAM(periodic, max), SCREE_VECTOR, "m",
                                      .help = "its highest; along an axis that does not repeat, it only bounds a pour",
                                      .example = "[50 mm, 50 mm, 100 mm]"},
                                     {0}};

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host;
    const periodic *cell = self;
    scree_vec size = vec_sub(cell->max, cell->min);
    for (int axis = 0; axis < 3; axis++) {
        if (!(cell->axes >> axis & 1)) continue;
        if (vec_get(size, axis) <= 0) return scree_fail(error, "'max' must be above 'min' along %s", AXES[axis]);
        layout->cell.length = vec_with(layout->cell.length, axis, vec_get(size, axis));
    }
    layout->cell.min = cell->min;
    layout->extent = (scree_box){cell->min, cell->max};
    layout->is_container = size.x > 0 && size.y > 0 && size.z > 0;
    return true;
}

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "periodic", SCREE_VERSION,
                                         "faces through which particles leave and come back", PARAMS, sizeof(periodic)},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
