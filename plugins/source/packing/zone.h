/* The space that a packing or a lattice fills. */
#ifndef ZONE_H
#define ZONE_H

#include <scree/blend.h>
#include <scree/container.h>
#include <scree/source.h>

typedef struct zone {
    scree_box region;
    const scree_solid *within;
    scree_vec translate, inside;
    double level;

    const scree_host *host;
    bool has_container;
    scree_container container;
    scree_box box; /* around it */
} zone;

/* For an instance with the member `space`. */
#define ZONE_KEYS(type)                                                                                    \
    {SCREE_KEY("region", type, space.region),                                                              \
     SCREE_RECORD,                                                                                         \
     .fallback = SCREE_OPTIONAL,                                                                           \
     .fields = scree_box_fields,                                                                           \
     .help = "a box that holds the whole of each particle; by default the container or the periodic cell", \
     .example = "{min: [-20 mm, -20 mm, 0], max: [20 mm, 20 mm, 30 mm]}"},                                 \
        {SCREE_KEY("within", type, space.within), SCREE_SOLID, .fallback = SCREE_OPTIONAL,                 \
         .help = "or any shape that does"},                                                                \
        {SCREE_KEY("translate", type, space.translate), SCREE_VECTOR, "m", .fallback = SCREE_OPTIONAL,     \
         .help = "moves that shape"},                                                                      \
        {SCREE_KEY("level", type, space.level),                                                            \
         SCREE_NUMBER,                                                                                     \
         "m",                                                                                              \
         SCREE_POSITIVE,                                                                                   \
         .fallback = SCREE_OPTIONAL,                                                                       \
         .help = "the height over the container's floor at which it ends"},                                \
    {                                                                                                      \
        SCREE_KEY("inside", type, space.inside), SCREE_VECTOR, "m",                                        \
            .fallback = SCREE_OPTIONAL, .help = "a point in the container, if it cannot be found"          \
    }

bool zone_open(zone *space, const scree_host *host, scree_error *error);
/* How far a point is inside the zone's own limits, which are not walls, and the way further in. Any thread. */
scree_face zone_limit(const zone *space, scree_vec point);
/* Whether a ball there is inside those limits and the container, and clear of the walls. Any thread. */
bool zone_holds(const zone *space, scree_vec point, double radius);

extern const scree_source PACK, LATTICE;

#endif
