#include <scree/boundary.h>

typedef struct obstacle {
    const scree_solid *shape;
} obstacle;

static const scree_param PARAMS[] = {{SCREE_PARAM(obstacle, shape), SCREE_SOLID,
                                      .help = "any; `rotate` and `translate` place its own frame",
                                      .example = "{type: capsule, diameter: 6 mm, length: 16 mm}"},
                                     {0}};

static bool build(void *self, const scree_host *host, scree_layout *layout, scree_error *error) {
    (void)host, (void)error;
    layout->obstacle = ((const obstacle *)self)->shape;
    layout->extent = layout->obstacle->facts.box;
    return true;
}

static const scree_boundary BOUNDARY = {{sizeof BOUNDARY, SCREE_BOUNDARY, "obstacle", SCREE_VERSION,
                                         "a shape among the particles, such as a thermowell or a blade", PARAMS,
                                         sizeof(obstacle)},
                                        build};

SCREE_EXPORT(&BOUNDARY.plugin);
