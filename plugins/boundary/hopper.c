/* A round bin over a cone, as a sheet, so that what leaves it falls freely. The orifice is at the origin. */
#include <scree/sheet.h>

/* The flat sides stray from the circle by 0.03% of its radius. They are set out so that the area is the circle's. */
enum { SIDES = 96 };

typedef struct hopper {
    double diameter, height, orifice, angle;
    scree_sheet sheet;
} hopper;

static const scree_param PARAMS[] = {
    {SCREE_LENGTH(hopper, diameter), .help = "of the bin; or give the radius", .example = "100 mm"},
    {SCREE_LENGTH(hopper, height), .help = "from the orifice at z = 0 to the open top", .example = "100 mm"},
    {SCREE_LENGTH(hopper, orifice), .help = "its diameter; that of the bin makes a plain sleeve", .example = "50 mm"},
    {SCREE_PARAM(hopper, angle), SCREE_NUMBER, "rad", SCREE_BETWEEN, 0.01, 1.5708, .fallback = "90 deg",
     .help = "of the cone to the vertical; 90 deg is a flat floor", .example = "60 deg"},
    {0}};

static scree_vec on_circle(double diameter, double z, int side) {
    const double pitch = 2 * SCREE_PI / SIDES, radius = diameter / 2 * sqrt(pitch / sin(pitch));
    return vec(radius * cos(pitch * (side % SIDES)), radius * sin(pitch * (side % SIDES)), z);
}

static void add_band(hopper *shape, double lower, double low, double upper, double high) {
    for (int k = 0; k < SIDES; k++) {
        scree_sheet_add(&shape->sheet, on_circle(lower, low, k), on_circle(upper, high, k),
                        on_circle(upper, high, k + 1));
        scree_sheet_add(&shape->sheet, on_circle(lower, low, k), on_circle(upper, high, k + 1),
                        on_circle(lower, low, k + 1));
    }
}

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    hopper *shape = self;
    const double rise = (shape->diameter - shape->orifice) / 2 / tan(shape->angle),
                 shoulder = rise > 1e-4 * shape->diameter ? rise : 0;
    if (shape->orifice > shape->diameter)
        return scree_fail(error, "the 'orifice' must be no wider than the bin's %g m", shape->diameter);
    if (shoulder > shape->height * (1 + 1e-9))
        return scree_fail(error, "the cone alone is %.4g m tall, which is more than the 'height'", shoulder);
    add_band(shape, shape->orifice, 0, shape->diameter, shoulder);
    add_band(shape, shape->diameter, shoulder, shape->diameter, shape->height);
    layout->is_container = true, layout->axis = vec(0, 0, 1);
    return scree_sheet_wall(&shape->sheet, host, layout, error);
}

static void release(void *self) { scree_sheet_release(&((hopper *)self)->sheet); }

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "hopper", SCREE_VERSION,
                                         "a silo with a flat or conical floor, and an orifice in it", PARAMS,
                                         sizeof(hopper), .release = release},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
