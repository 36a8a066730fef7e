/* Finds where a bed is, so that every analysis of it measures the same space. */
#ifndef SCREE_REGION_H
#define SCREE_REGION_H

#include "sampling.h"

SCREE_BEGIN

/* Keep it as the member `where` of an instance, and declare its keys with the macros below. */
typedef struct scree_region_keys {
    scree_list species; /* empty for all */
    scree_box region;   /* NaN for none */
    scree_vec inside;   /* likewise */
    double trim;        /* NaN for the default */
} scree_region_keys;

#define SCREE_REGION_KEY(type)                                                                                         \
    {                                                                                                                  \
        SCREE_KEY("region", type, where.region), SCREE_RECORD, .fallback = SCREE_OPTIONAL, .fields = scree_box_fields, \
                                                               .help = "a box to which it is limited"                  \
    }
#define SCREE_INSIDE_KEY(type)                                                                              \
    {                                                                                                       \
        SCREE_KEY("inside", type, where.inside), SCREE_VECTOR, "m",                                         \
            .fallback = SCREE_OPTIONAL, .help = "a point in a container that is made of several boundaries" \
    }
#define SCREE_TRIM_KEY(type)                                                                 \
    {                                                                                        \
        SCREE_KEY("trim", type, where.trim), SCREE_NUMBER, "m", SCREE_NOT_NEGATIVE,          \
            .fallback = SCREE_OPTIONAL,                                                      \
            .help = "left out of the voidage at each end; by default 1.5 bounding diameters" \
    }

typedef struct scree_region {
    const scree_host *host;
    const scree_region_keys *keys;
    scree_container container; /* with none, only its axis and its `up` are set */
    bool has_sheets;           /* so the walls' distances do not tell what is outside */
    bool has_container;        /* with one section all the way down */
    bool is_enclosed;          /* by that, or by a container of any other form */
    bool is_whole_section;     /* of the container; the keys leave none of it out */
    bool stands_on_floor, is_endless;
    size_t count;            /* of the particles that it is made of */
    size_t left_out;         /* of those, the ones that move, or lie apart from the rest; none with a `trim` of 0 */
    double width, diameter;  /* their mean least width and bounding diameter */
    scree_box whole;         /* around the bed, without particles that fly above it */
    scree_box slab;          /* the same, less its ends */
    const char *why_no_slab; /* NULL if it has one */
} scree_region;

/* For an output's `prepare`. */
bool scree_check_region(const scree_region_keys *keys, const scree_host *host, scree_error *error);
/* Fails only if memory ran out. With no particles, `whole` is empty. */
bool scree_find_region(const scree_region_keys *keys, const scree_snapshot *now, scree_region *region,
                       scree_error *error);
/* Whether a particle is one of the bed's. */
bool scree_region_counts(const scree_region *region, size_t particle);
/* From the container's axis, across it. */
static inline scree_vec scree_from_axis(const scree_container *container, scree_vec point) {
    return vec_with(vec_sub(point, container->centre), container->axis, 0);
}
/* A bit for each point that is outside the container or `whole`, or in an obstacle. Any thread. */
uint64_t scree_samples_outside(const scree_region *region, const scree_samples *samples);
/* Enough points in the slab to know its voidage to a few parts in 10,000. */
static inline double scree_region_points(const scree_region *region) {
    return scree_clamp(2000 * (double)region->count, 2e6, 32e6);
}

SCREE_END
#endif
